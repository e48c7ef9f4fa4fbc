"""The analyzer that makes thumbnails."""

from tagger.library.analysis.analyzer import Analyzer, Result, Run
from tagger.library.catalogue.changes import Topic
from tagger.media.formats import THUMBNAIL_SIDE
from tagger.media.models import Folders


def _load(folders: Folders) -> Run:
    from tagger.media.pixels import thumbnail

    return lambda subject: Result(thumbnail(subject.image))


THUMBNAILS = Analyzer("thumbnails", 1, "Making thumbnails", Topic.THUMBNAILS, _load, THUMBNAIL_SIDE)
