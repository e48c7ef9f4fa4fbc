"""Score flows rightwards: from other events, through five ratios, into the event and what it holds."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QWidget

from tagger.library.people.people import Person
from tagger.ui import theme
from tagger.ui.network.nodes import (
    TRANSFERS,
    Node,
    centre_node,
    leaf_node,
    ratio_cells,
    ratios_node,
    reason_node,
    sender_node,
)
from tagger.ui.session import Session
from tagger.ui.widgets.painting import paint_line

if TYPE_CHECKING:
    from tagger.library.suggestions.network import EventNetwork

MOST_PEOPLE, MOST_PARTS = 5, 3
SENDER_HEIGHT, RATIOS_WIDTH, RATIOS_HEIGHT, LEAF_HEIGHT, HEADING = 56, 236, 38, 30, 24
CENTRE_WIDTH, CENTRE_HEIGHT = 200, 222
NO_SENDERS = "No other event says who may be here yet. Tag people in events near it."
NO_SENDERS_FOR_ONE = "No other event speaks for this person being here."


class Drawing(QWidget):
    event_chosen = Signal(int)
    person_chosen = Signal(int)
    centre_chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(minimumWidth=940, minimumHeight=470)
        self._session = session
        self.centre: Node | None = None
        self.shows_ratios = False
        self._why_no_links = ""
        self.links: list[tuple[Node, Node, float]] = []  # the sender, the ratios, and the share
        self.groups: dict[str, list[Node]] = {}

    def show_network(self, network: "EventNetwork", everyone: dict[int, Person], person: int | None) -> None:
        for node in self.findChildren(Node):
            node.hide()
            node.deleteLater()
        session, card = self._session, network.event
        self._why_no_links = NO_SENDERS_FOR_ONE if person else NO_SENDERS
        self.links = [
            (
                sender_node(session, link, partial(self.event_chosen.emit, link.event.id)),
                ratios_node(link) if self.shows_ratios else reason_node(link),
                link.share,
            )
            for link in network.links
        ]
        self.centre = centre_node(session, card, self.centre_chosen.emit)
        people = [
            leaf_node(
                session,
                name,
                everyone.get(id, "account-outline"),
                partial(self.person_chosen.emit, id),
                hint=f"Why {name} is suggested here",
                is_lit=id == person,
            )
            for id, name in sorted(card.people, key=lambda each: each[0] != person)[:MOST_PEOPLE]
        ]
        parts = [
            leaf_node(session, part.title, part.cover, partial(self.event_chosen.emit, part.id))
            for part in network.sub_events[:MOST_PARTS]
        ]
        groups = {
            "Class": [leaf_node(session, card.kind_label or "No class yet", "shape-outline")],
            "Place": [leaf_node(session, card.place or "Unknown", "map-marker-outline")],
            _heading("People", len(people), len(card.people)): people
            or [leaf_node(session, "Nobody tagged yet", "account-outline")],
            _heading("Sub-events", len(parts), len(network.sub_events)): parts,
        }
        self.groups = {heading: nodes for heading, nodes in groups.items() if nodes}
        nodes = [*(node for link in self.links for node in link[:2]), self.centre, *self._leaves]
        for node in nodes:
            node.setParent(self)
        self._arrange()
        for node in nodes:
            node.show()

    @property
    def _leaves(self) -> list[Node]:
        return [node for nodes in self.groups.values() for node in nodes]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.centre:
            return
        centre = self.centre.geometry()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for leaf in self._leaves:
                pen = QPen(theme.colour("muted", 0.45), 1.2)
                painter.strokePath(_curve(_right(centre), _left(leaf.geometry())), pen)
            for heading, nodes in self.groups.items():
                above = QRect(nodes[0].x() + 8, nodes[0].y() - HEADING + 4, nodes[0].width(), HEADING - 6)
                paint_line(painter, above, heading, "muted", 12, bold=True)
            if self.links:
                self._paint_links(painter, centre)
            else:
                painter.setPen(theme.colour("muted"))
                room = QRect(60, 0, centre.left() - 120, self.height())
                painter.drawText(
                    room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._why_no_links
                )

    def _paint_links(self, painter: QPainter, centre: QRect) -> None:
        tip, largest = _left(centre) - QPointF(2, 0), max(share for _, _, share in self.links) or 1
        for sender, ratios, share in self.links:
            path = QPainterPath(_right(sender.geometry()))
            path.lineTo(_left(ratios.geometry()))
            path.connectPath(_curve(_right(ratios.geometry()), tip - QPointF(11, 0)))
            pen = QPen(theme.colour("accent", 0.3 + 0.5 * share / largest), 1.2 + 4.8 * share / largest)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.strokePath(path, pen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawPolygon(QPolygonF([tip, tip + QPointF(-12, -8), tip + QPointF(-12, 8)]))
        sender, ratios, _ = self.links[0]
        top = sender.y() - HEADING
        is_reached = any(share for _, _, share in self.links)
        heading = "Events that hint at who is here" if is_reached else "Closest events, which give no hint"
        paint_line(painter, QRect(8, top, sender.width(), 18), heading, "muted", 12, bold=True)
        if not self.shows_ratios:
            paint_line(
                painter, QRect(ratios.x() + 12, top, ratios.width(), 18), "Why", "muted", 12, bold=True
            )
            return
        for cell, (_, title, _) in zip(
            ratio_cells(QRect(ratios.x(), top, ratios.width(), 18)), TRANSFERS, strict=True
        ):
            paint_line(painter, cell, title, "muted", 12, bold=True, align=Qt.AlignmentFlag.AlignHCenter)

    def _arrange(self) -> None:
        if not self.centre:
            return
        middle, free = self.height() // 2, self.width() - RATIOS_WIDTH - CENTRE_WIDTH
        sender_width, leaf_width, gap = (round(free * share) for share in (0.45, 0.31, 0.03))
        step = min((self.height() - HEADING) // max(len(self.links), 1), SENDER_HEIGHT + 20)
        top = middle - (step * (len(self.links) - 1) + SENDER_HEIGHT) // 2
        for sender, ratios, _ in self.links:
            sender.setGeometry(0, top, sender_width, SENDER_HEIGHT)
            inset = (SENDER_HEIGHT - RATIOS_HEIGHT) // 2
            ratios.setGeometry(sender_width + gap, top + inset, RATIOS_WIDTH, RATIOS_HEIGHT)
            top += step
        left = self.width() - leaf_width - 3 * gap - CENTRE_WIDTH
        self.centre.setGeometry(left, middle - CENTRE_HEIGHT // 2, CENTRE_WIDTH, CENTRE_HEIGHT)
        top = middle - (len(self._leaves) * (LEAF_HEIGHT + 4) + len(self.groups) * (HEADING + 4)) // 2
        for nodes in self.groups.values():
            top += HEADING + 4
            for node in nodes:
                node.setGeometry(self.width() - leaf_width, top, leaf_width, LEAF_HEIGHT)
                top += LEAF_HEIGHT + 4
        self.update()


def _heading(title: str, shown: int, total: int) -> str:
    return title if shown == total else f"{title} ({shown} of {total})"


def _left(box: QRect) -> QPointF:
    return QPointF(box.left(), box.top() + box.height() / 2)


def _right(box: QRect) -> QPointF:
    return _left(box) + QPointF(box.width(), 0)


def _curve(start: QPointF, end: QPointF) -> QPainterPath:
    path, bend = QPainterPath(start), QPointF((end.x() - start.x()) * 0.55, 0)
    path.cubicTo(start + bend, end - bend, end)
    return path
