"""The shape of whatever learns from pixels. To add one, write its file and list it in `analyzers.py`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagger.library.catalogue.changes import Topic
from tagger.media.facts import Box
from tagger.media.models import Folders, Model
from tagger.media.regions import Finding

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Result:
    data: bytes | None = None
    regions: Sequence[Finding] = ()
    problem: str | None = None  # why there is neither


@dataclass(frozen=True)
class Subject:
    image: "Image"  # upright; what is kept of it to be shown goes through `colour.in_srgb`
    faces: Sequence[Box] = ()  # as far as they are known, by detection or by the user's word
    later_frames: Iterable["Image"] = ()  # of a video; each is decoded when it is asked for


Run = Callable[[Subject], Result]


@dataclass(frozen=True)
class Analyzer:
    name: str  # and that of its table in the cache
    version: int  # a new one redoes its own work, and nobody else's
    doing: str  # for the status bar
    topic: Topic
    load: Callable[[Folders], Run]  # runs once in each worker, given where the models are
    side: int | None  # the longest side that it reads the file at; None reads the thumbnail, in a later pass
    models: tuple[Model, ...] = ()
    finds_regions: bool = False
    follows: "Analyzer | None" = None  # whose results it needs

    def is_done(self, photo: str = "photo", condition: str = "1") -> str:
        """SQL for whether it has seen the present picture of this row of `photos`."""
        return f"""EXISTS (SELECT 1 FROM cache.{self.name} INDEXED BY {self.name}_keys
            WHERE (photo_id, cache_key) = ({photo}.id, {photo}.cache_key) AND {condition})"""
