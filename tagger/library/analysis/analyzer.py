"""The shape of whatever learns from pixels. To add one, write its file and list it in `analyzers.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tagger.library.catalogue.changes import Topic
from tagger.media.facts import Box
from tagger.media.models import Model
from tagger.media.regions import Finding, RegionKind

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Result:
    data: bytes | None = None
    regions: Sequence[Finding] = ()
    problem: str | None = None  # why there is neither


Run = Callable[["Image", Sequence[Box]], Result]
"""Given the upright picture, and the user's boxes on it in which nothing has been found."""


@dataclass(frozen=True)
class Analyzer:
    name: str  # and that of its table in the cache
    version: int  # a new one redoes its own work, and nobody else's
    doing: str  # for the status bar
    topic: Topic
    load: Callable[[Path], Run]  # runs once in each worker, given the folder of the models
    side: int | None  # the longest side that it reads the file at; None reads the thumbnail, in a later pass
    models: tuple[Model, ...] = ()
    kind: RegionKind | None = None  # of the regions that it finds

    def is_done(self, photo: str = "photo", condition: str = "1") -> str:
        """SQL for whether it has seen the present picture of this row of `photos`."""
        return f"""EXISTS (SELECT 1 FROM cache.{self.name} INDEXED BY {self.name}_keys
            WHERE (photo_id, cache_key) = ({photo}.id, {photo}.cache_key) AND {condition})"""
