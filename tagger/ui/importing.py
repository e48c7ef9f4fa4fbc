"""The ways into the library, as the window offers them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.text.words import counted, displayed
from tagger.ui.session import Notice, Session

if TYPE_CHECKING:
    from tagger.library.events import CalendarImport


def choose_folder(session: Session, parent: QWidget) -> None:
    pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    if folder := QFileDialog.getExistingDirectory(parent, "Add a folder of photos", pictures):
        session.background.import_folders([Path(folder)])


def choose_calendars(session: Session, parent: QWidget) -> None:
    paths, _ = QFileDialog.getOpenFileNames(parent, "Import calendars", "", "Calendars (*.ics)")
    import_calendars(session, [Path(path) for path in paths])


def choose_tracks(session: Session, parent: QWidget) -> None:
    paths, _ = QFileDialog.getOpenFileNames(parent, "Add GPS tracks", "", "GPS tracks (*.gpx)")
    import_tracks(session, [Path(path) for path in paths])


def local_paths(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]


def import_dropped(session: Session, paths: Sequence[Path]) -> None:
    """A single photo is not imported unasked: its folder may be a whole home folder."""

    def sort_out() -> tuple[list[Path], list[Path]]:
        files = [path for path in paths if not path.is_dir()]
        return [path for path in paths if path not in files], files

    def take(kinds: tuple[list[Path], list[Path]]) -> None:
        folders, files = kinds
        if folders:
            session.background.import_folders(folders)
        for suffix, take_these in ((".ics", import_calendars), (".gpx", import_tracks)):
            take_these(session, [path for path in files if path.suffix.lower() == suffix])
            files = [path for path in files if path.suffix.lower() != suffix]
        if files:
            parents = list(dict.fromkeys(file.parent for file in files))
            where = (
                f"“{displayed(parents[0].name)}”" if len(parents) == 1 else counted(len(parents), "folder")
            )
            add = partial(session.background.import_folders, parents)
            session.noticed.emit(Notice("Tagger takes whole folders.", button=f"Add {where}", action=add))

    session.courier.run(sort_out, take, session.fail)


def import_calendars(session: Session, paths: Sequence[Path]) -> None:
    def read(library: Library) -> "CalendarImport":
        from tagger.library import events

        return events.import_calendars(library, paths)

    def tell(outcome: "CalendarImport") -> None:
        summary = f"Read {counted(outcome.entries, 'calendar entry', 'calendar entries')}"
        if outcome.skipped:
            session.fail(TaggerError(f"{summary} and skipped {len(outcome.skipped):,}. {outcome.skipped[0]}"))
        else:
            session.notify(f"{summary}; {outcome.changed:,} new or changed.")

    if paths:
        session.perform(read, then=tell)


def import_tracks(session: Session, paths: Sequence[Path]) -> None:
    def read(library: Library) -> int:
        from tagger.library.places.gps.fits import camera_fits
        from tagger.library.places.gps.storing import pick_tracks

        tracks = pick_tracks(library, paths)
        return sum(fit.placed for fit in camera_fits(library) if fit.track in tracks)

    def tell(placed: int) -> None:
        text = f"Placed {counted(placed, 'photo')}." if placed else "No photo was placed."
        session.notify(f"{text} To check the camera’s clock, choose File › GPS tracks.")

    if paths:
        session.perform(read, then=tell)
