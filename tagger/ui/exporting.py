"""The ways out of the library, as the window offers them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.errors import TaggerError
from tagger.library import export
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.runtime.jobs import Progress
from tagger.library.text.words import displayed
from tagger.ui.copy_dialog import CopyDialog
from tagger.ui.session import Session
from tagger.ui.widgets.banner import Banner


def export_sidecars(session: Session) -> None:
    session.start_job(partial(export.export_sidecars, session.library, None), partial(_tell, session))


def save_table(session: Session, parent: QWidget, table: export.TableKind) -> None:
    def save(progress: Progress) -> None:
        progress.report(f"Saving the table of {table}")
        export.save_table(session.library, table, Path(path))

    suggestion = str(Path.home() / f"{table}.csv")
    path, _ = QFileDialog.getSaveFileName(parent, f"Save a table of {table}", suggestion, "CSV (*.csv)")
    if path:
        session.start_job(save, lambda _: session.notify(f"Saved {displayed(path)}."))


def copy_photos(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    def copy(destination: Path, options: export.CopyOptions) -> None:
        work = partial(export.copy_photos, session.library, photos, destination, options=options)
        session.start_job(work, partial(_tell, session))

    CopyDialog(session, parent, len(photos), copy)


def copy_search(session: Session, parent: QWidget) -> None:
    if session.photo_ids is None:
        session.notify("Search for the photos first, or select some and use their menu.")
    else:
        copy_photos(session, parent, session.photo_ids.tolist())


class SidecarOffer(Banner):
    """Offers, once, to keep sidecars in step."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            "Let other programs read your tags? Tagger can keep an XMP file beside each tagged photo.",
            {"Keep sidecars in step": partial(session.perform, export.set_keep_in_step, True)},
            partial(session.perform, export.decline_switch),
        )
        self._reader = session.reader(self, self.setVisible)
        self._library = session.library
        session.changed.connect(self._notice)

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.DECISIONS, Topic.SETTINGS):
            self._reader.request(export.should_offer_switch, self._library)


def _tell(session: Session, report: export.Report) -> None:
    if report.complaint:
        session.fail(TaggerError(f"{report.summary} {report.complaint}"))
    else:
        session.notify(report.summary)
