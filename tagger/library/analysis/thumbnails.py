"""The analyzer that makes thumbnails."""

from pathlib import Path

from tagger.library.analysis.analyzer import Analyzer, Result, Run
from tagger.library.catalogue.changes import Topic
from tagger.media.formats import THUMBNAIL_SIDE


def _load(models: Path) -> Run:
    from tagger.media.pixels import thumbnail

    return lambda image, boxes: Result(thumbnail(image))


THUMBNAILS = Analyzer("thumbnails", 1, "Making thumbnails", Topic.THUMBNAILS, _load, THUMBNAIL_SIDE)
