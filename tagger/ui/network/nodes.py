"""The nodes of the drawing. Each is a button, so that the keyboard and screen readers reach it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from tagger.library.events import EventCard
from tagger.library.people.people import Person
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets import ENTER_KEYS, paint_avatar, tooltip
from tagger.ui.widgets.event_cards import paint_card, paint_listed, spoken
from tagger.ui.widgets.painting import paint_box, paint_line

if TYPE_CHECKING:
    from tagger.library.suggestions.network import Link

NAMES_TOLD = 3
# The five transfer functions: a link's field, its heading, and what it measures.
TRANSFERS = (
    ("temporal", "Time", "how close in time"),
    ("spatial", "Place", "how close on the map"),
    ("type", "Class", "how alike in class"),
    ("object", "People", "how many people they share"),
    ("structural", "Part", "the share that an event hands each sub-event"),
)


class Node(QAbstractButton):
    """A rounded box, with whatever `paint_inside` puts in it."""

    def __init__(
        self,
        name: str,
        paint_inside: Callable[[QPainter, QRect, "Node"], object],
        action: Callable[[], object] | None = None,
        *,
        hint: str = "",
        is_lit: bool = False,
    ) -> None:
        super().__init__()
        self._paint_inside, self._is_lit, self._acts = paint_inside, is_lit, action is not None
        self.setAccessibleName(name)
        self.setToolTip(tooltip(hint or name))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if action:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(lambda: action())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        is_pointed = self.hasFocus() or (self._acts and self.underMouse())
        fill = theme.colour("accent_soft" if self._is_lit else "card")
        with QPainter(self) as painter:
            edge = theme.colour("accent" if is_pointed else "border")
            paint_box(painter, self.rect(), min(self.height() / 2, 14), fill, edge)
            self._paint_inside(painter, self.rect(), self)


def centre_node(session: Session, card: EventCard, action: Callable[[], object]) -> Node:
    def paint(painter: QPainter, box: QRect, node: Node) -> None:
        paint_card(painter, box.adjusted(8, 8, -8, -8), card, session.thumbnails, node)

    return Node(spoken(card), paint, action, hint="Open this event")


def sender_node(session: Session, link: "Link", action: Callable[[], object]) -> Node:
    note = f"counts {link.share:.0%}" if link.share >= 0.005 else "counts under 1%"
    if not link.score:
        note = "adds nobody new" if link.object else "shares nobody"

    def paint(painter: QPainter, box: QRect, node: Node) -> None:
        paint_listed(painter, box.adjusted(7, 7, -8, -7), link.event, session.thumbnails, node, note)

    return Node(f"{link.event.title}, {note}", paint, action, hint=spoken(link.event))


def reason_node(link: "Link") -> Node:
    names = [name for _, name in link.event.people]
    who = ", ".join(names[:NAMES_TOLD]) + f" and {len(names) - NAMES_TOLD} more" * (len(names) > NAMES_TOLD)
    lines = f"{who} {'were' if names[1:] else 'was'} there" if names else "Nobody is tagged there", link.why

    def paint(painter: QPainter, box: QRect, node: Node) -> None:
        line = QRect(12, 3, box.width() - 22, 16)
        paint_line(painter, line, lines[0], pixels=12)
        paint_line(painter, line.translated(0, 15), lines[1], "muted", 11)

    return Node(". ".join(lines), paint)


def ratios_node(link: "Link") -> Node:
    ratios = [getattr(link, field) for field, _, _ in TRANSFERS]

    def paint(painter: QPainter, box: QRect, node: Node) -> None:
        for cell, ratio in zip(ratio_cells(box), ratios, strict=True):
            words = "<0.01" if 0 < ratio < 0.005 else f"{ratio:.2f}"
            paint_line(
                painter, cell.adjusted(0, 0, 0, -8), words, pixels=12, align=Qt.AlignmentFlag.AlignHCenter
            )
            track = QRect(cell.left() + 7, cell.bottom() - 10, cell.width() - 14, 4)
            paint_box(painter, track, 2, theme.colour("hover"))
            track.setWidth(round(track.width() * ratio))
            paint_box(painter, track, 2, theme.colour("accent"))

    lines = [
        f"{title} {ratio:.2f}: {meaning}"
        for (_, title, meaning), ratio in zip(TRANSFERS, ratios, strict=True)
    ]
    return Node("\n".join(lines), paint)


def ratio_cells(box: QRect) -> list[QRect]:
    width = (box.width() - 12) // len(TRANSFERS)
    return [QRect(box.left() + 6 + n * width, box.top(), width, box.height()) for n in range(len(TRANSFERS))]


def leaf_node(
    session: Session,
    text: str,
    picture: str | int | Person,
    action: Callable[[], object] | None = None,
    *,
    hint: str = "",
    is_lit: bool = False,
) -> Node:
    """The picture is an icon's name, a photo's id or a person."""

    def paint(painter: QPainter, box: QRect, node: Node) -> None:
        square = QRect(4, 4, box.height() - 8, box.height() - 8)
        if isinstance(picture, Person):
            paint_avatar(painter, square, picture, session, node)
        elif isinstance(picture, int):
            session.thumbnails.paint(painter, square, picture, node, square.height() / 2)
        else:
            paint_icon(painter, square.adjusted(3, 3, -3, -3), picture)
        paint_line(painter, box.adjusted(box.height() + 3, 0, -8, 0), text)

    return Node(text, paint, action, hint=hint, is_lit=is_lit)
