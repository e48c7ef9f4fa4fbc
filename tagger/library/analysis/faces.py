"""The analyzer that finds and describes faces."""

from pathlib import Path

from tagger.library.analysis.analyzer import Analyzer, Result, Run
from tagger.library.catalogue.changes import Topic
from tagger.media.faces.profiles import MODELS
from tagger.media.regions import RegionKind

SIDE = 2000  # half of a 12 MP photo, which a JPEG decoder gives almost as quickly as a quarter


def _load(models: Path) -> Run:
    from tagger.media.faces.finder import FaceFinder

    finder = FaceFinder(models)
    return lambda image, boxes: Result(regions=finder.find(image, boxes))


FACES = Analyzer("faces", 1, "Finding faces", Topic.FACES, _load, SIDE, MODELS, RegionKind.FACE)
