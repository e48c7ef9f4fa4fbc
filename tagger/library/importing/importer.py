"""An import from end to end: survey, read, store, group into events."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.analysis import results, signing
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.importing.known_files import KnownFile, known_files
from tagger.library.importing.matching import Matcher
from tagger.library.importing.reading import Failure, FileReader, Reading
from tagger.library.importing.storing import join_edits, store
from tagger.library.importing.survey import UNDER_ROOT, Survey, under
from tagger.library.photos import holdups, latest_import, removal
from tagger.library.photos.lookup import photo_at
from tagger.library.photos.problems import Problem
from tagger.library.runtime.jobs import Progress
from tagger.library.tagging.doubts import Doubt, open_doubts
from tagger.library.tagging.settling import settle_pending
from tagger.library.text.paths import absolute
from tagger.library.text.words import counted, displayed


@dataclass
class ImportReport:
    read: int = 0  # new, changed and moved files
    unchanged: int = 0
    new_photos: int = 0
    new_tags: int = 0
    problems: list[Problem] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)  # new ones

    @property
    def summary(self) -> str:
        if not (self.read or self.unchanged or self.problems):
            return "No photos were found."
        parts = [f"Imported {counted(self.new_photos, 'new photo')}" if self.new_photos else "No new photos"]
        if self.read and not self.new_photos:
            parts.append(f"{counted(self.read, 'file')} moved, copied or changed")
        parts += [f"{counted(self.new_tags, 'tag')} from the files"] * bool(self.new_tags)
        parts += [f"{counted(self.unchanged, 'file')} unchanged"] * bool(self.unchanged)
        parts += [f"{counted(len(self.problems), 'file')} with a problem"] * bool(self.problems)
        parts += [f"{counted(len(self.doubts), 'doubt')} for you to settle"] * bool(self.doubts)
        return "; ".join(parts) + "."


def import_folders(
    library: Library, folders: Iterable[Path], progress: Progress | None = None, *, as_it_goes: bool = False
) -> ImportReport:
    """Add folders to the library. `as_it_goes` groups events along the way, for someone who is watching."""
    roots = _add_roots(library, folders)
    report = rescan(library, roots, progress, as_it_goes=as_it_goes)
    _bring_back_removed_albums(library, roots)  # the scan may have found that one has moved here
    return report


def checked_folders(folders: Iterable[Path]) -> list[Path]:
    resolved = [absolute(folder).resolve() for folder in folders]
    for path in resolved:
        if not path.is_dir():
            raise TaggerError(
                f"{displayed(path)} {'is not a folder' if path.exists() else 'does not exist'}."
            )
    return resolved


def _add_roots(library: Library, folders: Iterable[Path]) -> list[Path]:
    """Remember the folders before reading them: after a crash, the next rescan finishes the job."""
    roots = checked_folders(folders)
    with library.write(Topic.FILES) as db:
        db.executemany("INSERT OR IGNORE INTO roots VALUES (?)", [(os.fsencode(root),) for root in roots])
    _bring_back_removed_albums(library, roots)
    _forgive_failures(library, roots)
    return roots


def rescan(
    library: Library,
    roots: Sequence[Path] | None = None,
    progress: Progress | None = None,
    *,
    as_it_goes: bool = False,
) -> ImportReport:
    """Read what is new or changed under the given folders, or under all that were ever imported."""
    if roots is None:
        roots = [Path(os.fsdecode(path)) for (path,) in library.rows("SELECT path FROM roots")]
    run = _Import(library, progress or Progress(), as_it_goes)
    with library.following_later():
        signing.sign_from_thumbnails(library, None, run.progress)
        for root in sorted(set(roots)):
            run.scan(root)
        run.finish()
    signing.sign(library, None, run.progress)
    return run.report


def photo_now_at(library: Library, path: Path) -> int:
    """For a decision about what a path shows now, which may be another picture than at the last scan."""
    photo = photo_at(library, path)
    with library.read() as db:
        files = known_files(db, "photo_id = ? AND status != 'replaced'", photo)
    for file in files:
        with suppress(OSError):
            if os.path.samefile(file.path, absolute(path)) and (file.status != "online" or file.has_left()):
                rescan(library)
                return photo_at(library, path)
    return photo


class _Import:
    def __init__(self, library: Library, progress: Progress, as_it_goes: bool) -> None:
        self.report = ImportReport()
        self._library = library
        self.progress = progress
        self._found = self._done = 0
        self._visited: set[Path] = set()
        self._vacated: dict[bytes, KnownFile] = {}
        self._reached: list[Survey] = []
        self._new_albums: set[int] = set()
        self._known_doubts = {doubt.id for doubt in open_doubts(library)}
        self._last_before = latest_import.last_photo(library)
        self._next_grouping = 0.0 if as_it_goes else float("inf")

    def scan(self, root: Path) -> None:
        if root in self._visited:  # as part of a folder above it
            return
        self.progress.report(f"Looking through {displayed(root.name)}")
        done_before = self._done
        survey, reader = Survey(self._library, root), FileReader(self._library.workers, self.progress)
        for file in survey.files_to_read(self.progress):
            self._found += 1
            reader.add(file)
            for outcomes in reader.results(wait=False):
                self._store(outcomes, survey, total=0)
        for outcomes in reader.results(wait=True):
            self._store(outcomes, survey, total=self._found)
        survey.read_tracks(self.progress)
        survey.save()
        settle_pending(self._library)
        if survey.unchanged or self._done > done_before:  # else the drive may be unplugged
            self._reached.append(survey)
        self._visited |= survey.visited
        self.report.unchanged += survey.unchanged
        self.report.problems += [
            Problem(Path(os.fsdecode(path)), cause) for path, cause in survey.problems.items()
        ]

    def finish(self) -> None:
        """What can be told only once every file has been seen."""
        has_edits = self._library.rows("SELECT 1 FROM doubts WHERE kind = 'edit' LIMIT 1")
        if has_edits or self._vacated:
            with self._library.write(Topic.FILES, Topic.GROUPING, Topic.DECISIONS) as db:
                join_edits(db)
        for survey in self._reached:
            survey.forget_deleted_copies()
        removal.bring_back_found(self._library)
        holdups.drop_missing(self._library)
        self.report.doubts = [
            doubt for doubt in open_doubts(self._library) if doubt.id not in self._known_doubts
        ]

    def _store(self, outcomes: list[Reading | Failure], survey: Survey, total: int) -> None:
        readings = [outcome for outcome in outcomes if isinstance(outcome, Reading)]
        failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
        for reading in readings:
            if reading.facts.warnings:
                survey.problems[os.fsencode(reading.file.path)] = " ".join(reading.facts.warnings)
        if readings:
            matcher = Matcher(self._library, readings, self._vacated, self.progress)
            topics = [Topic.FILES, Topic.GROUPING]
            if any(reading.facts.people for reading in readings):
                topics += [Topic.DECISIONS, Topic.PEOPLE]
            with self._library.write(*topics) as db:
                stored = store(db, readings, matcher, self._new_albums)
                if stored.new_photos:
                    latest_import.note_import(db, self._last_before)
            if stored.decided:
                self._library.touch(Topic.DECISIONS, photos=stored.decided)
            holdups.clear(self._library, [reading.file.path for reading in readings])
            failures += stored.failures
            self.report.read += len(readings) - len(stored.failures)
            self.report.new_photos += stored.new_photos
            self.report.new_tags += stored.new_tags
        for failure in failures:
            survey.problems[os.fsencode(failure.file.path)] = failure.cause
            if failure.is_holdup:
                holdups.note(self._library, failure.file.path, failure.file.mtime_ns, failure.cause)
        self._done += len(outcomes)
        self.progress.report("Importing", self._done, total)
        if (started := time.monotonic()) >= self._next_grouping:
            self._library.catch_up()  # regrouping looks at everything, so it gets a fifth of the time at most
            self._next_grouping = time.monotonic() + max(1.0, 4 * (time.monotonic() - started))


def _forgive_failures(library: Library, roots: Sequence[Path]) -> None:
    """A file that hung may only have met a slow disk, so asking for its folder tries it again."""
    undecoded = []
    for root in roots:
        with library.write() as db:
            db.execute(f"DELETE FROM holdups WHERE {UNDER_ROOT}", under(root))
        with library.read() as db:
            undecoded += db.execute(
                "SELECT photo_id FROM cache.thumbnails INDEXED BY thumbnails_keys "
                "CROSS JOIN files USING (photo_id) CROSS JOIN albums ON albums.id = album_id "
                f"WHERE problem IS NOT NULL AND {UNDER_ROOT}",
                under(root),
            ).fetchall()
    results.erase(library, (photo for (photo,) in undecoded))


def _bring_back_removed_albums(library: Library, roots: Sequence[Path]) -> None:
    """Importing a removed album's own folder brings it back, as does importing a tree with no other."""
    with library.action("Bring back albums") as action:
        for root in roots:
            action.db.execute(
                f"""
                DELETE FROM removed_albums WHERE album_id IN (
                    SELECT id FROM albums WHERE {UNDER_ROOT} AND (path = :root OR NOT EXISTS (
                        SELECT 1 FROM albums WHERE {UNDER_ROOT} AND id NOT IN removed_albums
                    ))
                )""",
                under(root),
            )
