"""The analyzer that finds and describes faces."""

from tagger.library.analysis.analyzer import Analyzer, Result, Run
from tagger.library.catalogue.changes import Topic
from tagger.media.faces.profiles import MODELS
from tagger.media.models import Folders

SIDE = 2000  # half of a 12 MP photo, which a JPEG decoder gives almost as quickly as a quarter


def _load(folders: Folders) -> Run:
    from tagger.media.faces.finder import FaceFinder

    finder = FaceFinder(folders)
    return lambda subject: Result(
        regions=finder.with_glimpses(finder.find(subject.image, subject.faces), subject.later_frames)
    )


FACES = Analyzer("faces", 1, "Finding faces", Topic.FACES, _load, SIDE, MODELS, finds_regions=True)
