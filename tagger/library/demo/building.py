"""Putting the sample library together, the way a user's own is made."""

from pathlib import Path

from tagger.library import export
from tagger.library.demo.drawing import draw
from tagger.library.demo.story import shots
from tagger.library.importing import import_folders
from tagger.library.opening import open_library
from tagger.library.photos.lookup import photo_at
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target

TAGGED_ONE_IN = 7
_BUILT = "demo_is_built"


def build_demo(folder: Path, progress: Progress) -> Path:
    """Returns the library's folder. It is built once, and keeps what a visitor does to it."""
    with open_library(folder / "library") as library:
        if library.setting(_BUILT):
            return library.folder
        paths = {
            shot: folder / "photos" / shot.occasion.album / f"SAMPLE_{shot.number:03}.jpg" for shot in shots()
        }
        drawings = {
            shot: library.workers.submit(Priority.IMPORT, draw, shot, path) for shot, path in paths.items()
        }
        for done, drawing in enumerate(drawings.values(), 1):
            progress.result_of(drawing)
            progress.report("Drawing sample photos", done, len(paths))
        import_folders(library, [folder / "photos"])
        with library.action("Tag the sample photos"):
            for shot in list(paths)[::TAGGED_ONE_IN]:
                photo = photo_at(library, paths[shot])
                for name, box in drawings[shot].result().items():
                    decisions.confirm(library, [Target(photo, box)], name)
                decisions.set_complete(library, [photo])
        export.decline_switch(library)  # no other program has a use for these tags
        library.set_setting(_BUILT, True)
        return library.folder
