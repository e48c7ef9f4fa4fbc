"""Analyzers that need no model. Worker processes import them from here."""

from tagger.library.analysis.analyzer import Analyzer, Result
from tagger.library.catalogue.changes import Topic
from tagger.media.facts import Box
from tagger.media.models import Model
from tagger.media.regions import Finding, RegionKind


def _load_widths(models):
    return lambda image, boxes: Result(b"%d" % image.width)


def _load_long_vectors(models):
    return lambda image, boxes: Result(regions=[Finding(Box(0, 0, 1, 1), 1, 1, bytes(1024), bytes(128), b"")])


WIDTHS = Analyzer("widths", 1, "Measuring", Topic.THUMBNAILS, _load_widths, side=None)
LONG_VECTORS = Analyzer(
    "long_vectors",
    1,
    "Describing",
    Topic.FACES,
    _load_long_vectors,
    side=None,
    models=(Model("", "", 0, "", vector_length=128),),
    kind=RegionKind.FACE,
)
