"""The analyzer that describes what each picture shows, for search and for the classes of events."""

from tagger.library.analysis.analyzer import Analyzer, Result, Run
from tagger.library.catalogue.changes import Topic
from tagger.media.content.profiles import MODELS, SIGLIP
from tagger.media.models import Folders


def _load(folders: Folders) -> Run:
    from tagger.media.content.packing import packed
    from tagger.media.content.siglip import PictureEncoder

    encoder = PictureEncoder(SIGLIP.path(folders))
    return lambda subject: Result(packed(encoder.encode(subject.image)))


CONTENT = Analyzer("content", 1, "Looking at what the pictures show", Topic.CONTENT, _load, None, MODELS)
