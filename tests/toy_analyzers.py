"""Analyzers that need no model. Worker processes import them from here."""

from tagger.library.analysis.analyzer import Analyzer, Result
from tagger.library.catalogue.changes import Topic
from tagger.media.facts import Box
from tagger.media.models import Model
from tagger.media.regions import Finding


def _load_widths(models):
    return lambda subject: Result(b"%d" % subject.image.width)


def _load_long_vectors(models):
    return lambda subject: Result(regions=[Finding(Box(0, 0, 1, 1), 1, 1, bytes(1024))])


WIDTHS = Analyzer("widths", 1, "Measuring", Topic.THUMBNAILS, _load_widths, side=None)
LONG_VECTORS = Analyzer(
    "long_vectors",
    1,
    "Describing",
    Topic.FACES,
    _load_long_vectors,
    side=None,
    models=(Model("empty", "", 0, "", vector_length=128),),
    finds_regions=True,
)
