"""Copying photos to a folder."""

import filecmp
import itertools
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.export.report import MISSING, Report
from tagger.library.photos.lookup import Photo, photos_by_id
from tagger.library.photos.problems import Problem
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.library.text.paths import absolute
from tagger.library.text.words import displayed
from tagger.media import safe_writing

_PHOTOS_PER_QUERY = 200


def copy_photos(
    library: Library, photos: Iterable[int], folder: Path, progress: Progress | None = None
) -> Report:
    """Copy each photo's files, RAW and Live Photo clips included. Nothing in the folder is ever replaced."""
    progress = progress or Progress()
    folder = absolute(folder)
    safe_writing.check_allowed(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        target = _Target(folder)
    except OSError as error:
        raise TaggerError(f"Nothing can be copied to {displayed(folder)}: {error.strerror}.") from error
    report = Report("Copied", "photo")
    ids = list(dict.fromkeys(photos))
    details = (photos_by_id(library, batch).values() for batch in batches(ids, _PHOTOS_PER_QUERY))
    for done, photo in enumerate(itertools.chain.from_iterable(details)):
        progress.report("Copying", done, len(ids))
        _copy(photo, target, report)
    return report


class _Target:
    """A folder in which the files of one photo share a stem that no other photo has."""

    def __init__(self, folder: Path) -> None:
        safe_writing.remove_abandoned_drafts(folder)
        self._folder = folder
        self._stems = {path.stem.casefold() for path in folder.iterdir()}

    def add(self, sources: Sequence[Path]) -> bool:
        """False if an earlier copy is there already."""
        stem = self._stem_for(sources[0])
        self._stems.add(stem.casefold())
        copied = False
        for source in sources:
            path = self._folder / (stem + source.suffix)
            if not _is_same(source, path):
                with safe_writing.draft_in(self._folder) as draft:
                    shutil.copyfile(source, draft)
                    status = source.stat()
                    os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
                    safe_writing.publish_new(draft, path)
                copied = True
        return copied

    def _stem_for(self, source: Path) -> str:
        for number in itertools.count(1):
            stem = source.stem if number == 1 else f"{source.stem} ({number})"
            if stem.casefold() not in self._stems or _is_same(source, self._folder / (stem + source.suffix)):
                break
        return stem


def _copy(photo: Photo, target: _Target, report: Report) -> None:
    by_suffix: dict[str, Path] = {}  # one of each, which leaves out exact copies
    for path in (Path(file.path) for file in photo.files if file.is_online):
        if path.is_file():
            by_suffix.setdefault(path.suffix.lower(), path)
    if not by_suffix:
        report.skipped.append(Problem(Path(photo.file.path), MISSING))
        return
    try:
        is_new = target.add(list(by_suffix.values()))
    except OSError as error:
        report.problems.append(Problem(Path(photo.file.path), f"It was not copied ({error.strerror})."))
    else:
        report.done += is_new
        report.unchanged += not is_new


def _is_same(source: Path, path: Path) -> bool:
    return path.is_file() and filecmp.cmp(source, path, shallow=False)
