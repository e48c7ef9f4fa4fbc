"""Making one of a photo's versions a photo of its own."""

import os
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.importing import lineage
from tagger.library.importing.known_files import known_files
from tagger.library.photos.lookup import photo_at
from tagger.library.photos.versions import note_versions
from tagger.library.text.words import displayed


def part(library: Library, path: Path) -> Change:
    """Both photos have the decisions so far, and are never joined again. Exact copies go with the file."""
    photo, name = photo_at(library, path), displayed(path.name)
    with library.action(f"Part {name} from its photo") as action:
        files = known_files(action.db, "photo_id = ? AND status != 'replaced'", photo)
        pictures = [file.picture for file in files if _is_at(Path(os.fsdecode(file.path)), path)]
        if not pictures or all(file.picture == pictures[0] for file in files):
            raise TaggerError(f"{name} has no other version to be parted from.")
        note_versions(action.db, [photo])
        new = lineage.branch(action.db, photo, in_action=True)
        action.db.execute("INSERT INTO partings VALUES (?, ?, ?)", (new, photo, pictures[0]))
    return action.change


def _is_at(known: Path, path: Path) -> bool:
    try:
        return known.samefile(path)
    except OSError:  # it is offline
        return known.resolve() == path.resolve()
