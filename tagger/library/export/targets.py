"""Where copies go: a folder in which nothing is replaced, or a new zip file."""

import filecmp
import itertools
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.text.words import displayed
from tagger.media import safe_writing
from tagger.media.formats import kind_of

Drafts = Mapping[str, Path]  # the files of one photo, by how their names end


class Folder:
    """The files of one photo share a stem that no other photo has."""

    def __init__(self, path: Path) -> None:
        self.scratch = path
        self._stems = {_stem(each.name) for each in path.iterdir()}
        self._used: set[str] = set()  # by this export

    def add(self, stem: str, drafts: Drafts) -> bool:
        """False if an earlier copy is there already."""
        for name in _numbered(stem):
            paths = {self.scratch / (name + ending): draft for ending, draft in drafts.items()}
            there = [path for path in paths if os.path.lexists(path)]
            is_earlier_copy = there and all(_is_same(paths[path], path) for path in there)
            if name.casefold() not in self._used and (is_earlier_copy or name.casefold() not in self._stems):
                break
        self._used.add(name.casefold())
        for path in paths.keys() - there:
            safe_writing.publish_new(paths[path], path)
        return len(there) < len(paths)


class Zip:
    def __init__(self, archive: zipfile.ZipFile, scratch: Path) -> None:
        self.scratch, self._archive = scratch, archive
        self._stems: set[str] = set()

    def add(self, stem: str, drafts: Drafts) -> bool:
        name = next(name for name in _numbered(displayed(stem)) if name.casefold() not in self._stems)
        self._stems.add(name.casefold())
        for ending, draft in drafts.items():
            self._archive.write(draft, name + ending)
        return True


@contextmanager
def target_at(path: Path) -> Iterator[Folder | Zip]:
    """A zip file appears whole, or not at all."""
    is_zip = path.suffix.lower() == ".zip" and not path.is_dir()
    folder = path.parent if is_zip else path
    safe_writing.check_allowed(folder)
    if is_zip and os.path.lexists(path):
        raise TaggerError(f"{displayed(path)} exists already, and is never replaced: choose another name.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        safe_writing.remove_abandoned_drafts(folder)
        if not is_zip:
            yield Folder(folder)
            return
        with safe_writing.draft_in(folder) as draft:
            with zipfile.ZipFile(draft, "x", strict_timestamps=False) as archive:
                yield Zip(archive, folder)
            if archive.namelist():
                safe_writing.publish_new(draft, path)
    except OSError as error:
        raise TaggerError(f"Cannot copy to {displayed(path)}: {error.strerror}.") from error


def _numbered(stem: str) -> Iterator[str]:
    return itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))


def _stem(name: str) -> str:
    """A stray sidecar claims its stem too, or it would speak for the copy."""
    stem, suffix = os.path.splitext(name.casefold())
    return os.path.splitext(stem)[0] if suffix == ".xmp" and kind_of(stem) else stem


def _is_same(draft: Path, path: Path) -> bool:
    return path.is_file() and filecmp.cmp(draft, path, shallow=False)
