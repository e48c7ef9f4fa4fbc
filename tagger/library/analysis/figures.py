"""The analyzer that finds and describes whole people.

Its data has a byte for everyone who may be in the picture, however doubtful or distant.
"""

from tagger.library.analysis.analyzer import Analyzer, Result, Run, Subject
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.changes import Topic
from tagger.media.figures.profiles import MODELS
from tagger.media.models import Folders


def _load(folders: Folders) -> Run:
    from tagger.media.figures.finder import FigureFinder

    finder = FigureFinder(folders)

    def run(subject: Subject) -> Result:
        people = finder.people(subject.image)
        return Result(bytes(len(people)), finder.find(subject.image, subject.faces, people))

    return run


FIGURES = Analyzer(
    "figures", 1, "Finding people", Topic.FIGURES, _load, None, MODELS, finds_regions=True, follows=FACES
)
