"""The doubts that rescans have left, each beside the pictures that it is about."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemView, QWidget

from tagger.library.tagging.doubts import Doubt, open_doubts, settle_doubts
from tagger.library.tagging.records import Box
from tagger.library.text.words import displayed
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.widgets import bind
from tagger.ui.widgets.list_dialog import Columns, ListDialog

HEIGHT, CAPTION, GAP = 240, 22, 12


def show_doubts(session: Session, parent: QWidget) -> ListDialog:
    def answer(yes: bool, chosen: list[Doubt]) -> None:
        session.perform(settle_doubts, [doubt.id for doubt in chosen], yes)

    columns: Columns = {
        "Photo": (170, lambda doubt: displayed(doubt.path.name)),
        "Question": (0, lambda doubt: doubt.question),
    }
    text = "Other programs have changed these files. Until you answer, nothing is tagged or untagged."
    dialog = ListDialog(session, parent, "Doubts", text, open_doubts, columns, "Nothing is in doubt.")
    dialog.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    dialog.keeps_a_row_chosen = True
    pictures = _Pictures(session)
    dialog.below_table.addWidget(pictures)
    dialog.chosen_changed.connect(lambda: pictures.show_doubt(next(iter(dialog.chosen), None)))
    for word, yes in (("No", False), ("Yes", True)):
        bind(dialog, word[0], dialog.add_item_button(word, partial(answer, yes)).click, repeats=False)
    dialog.resize(820, 620)
    return dialog


class _Pictures(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT + CAPTION)
        self._session = session
        self._shown: list[tuple[str, int, Box | None]] = []

    def show_doubt(self, doubt: Doubt | None) -> None:
        self._shown = [("Now" if doubt.other else "", doubt.photo, doubt.box)] if doubt else []
        if doubt and doubt.other:
            self._shown.insert(0, ("Before", doubt.other, None))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            for number, (caption, photo, box) in enumerate(self._shown):
                width = (self.width() + GAP) // len(self._shown)
                cell = QRect(number * width, 0, width - GAP, HEIGHT)
                self._paint_photo(painter, cell, photo, box)
                painter.setPen(theme.colour("muted"))
                painter.drawText(
                    QRect(cell.left(), HEIGHT, cell.width(), CAPTION), Qt.AlignmentFlag.AlignCenter, caption
                )

    def _paint_photo(self, painter: QPainter, cell: QRect, photo: int, box: Box | None) -> None:
        pixmap = self._session.thumbnails.get(photo, self)
        if pixmap is None or pixmap.isNull():
            self._session.thumbnails.paint(painter, cell, photo, self, 8)
            return
        frame = QRect(cell.topLeft(), pixmap.size().scaled(cell.size(), Qt.AspectRatioMode.KeepAspectRatio))
        frame.moveCenter(cell.center())
        painter.drawPixmap(frame, pixmap)
        if box:
            left, top, width, height = (
                round(side * extent)
                for side, extent in zip(box, (frame.width(), frame.height()) * 2, strict=True)
            )
            painter.setPen(QPen(theme.colour("accent"), 2.5))
            painter.drawRoundedRect(QRect(left, top, width, height).translated(frame.topLeft()), 4, 4)
