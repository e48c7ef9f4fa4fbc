"""How an event is painted: as a card with its cover, or as a line in a list."""

import re

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tagger.library.events import EventCard
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.thumbnails import Thumbnails
from tagger.ui.widgets.painting import paint_box, paint_line, text_width

COVER_RATIO = 0.64
CAPTION_HEIGHT = 86
LINE_HEIGHT = 60
_NAMES_SHOWN = 3
_DATED, _PLACED = re.compile(r"(.+), ([^,]*\d[^,]*)"), re.compile(r"(.+?) (?:in |(?=near ))(.+)")


def spoken(card: EventCard) -> str:
    return ", ".join(filter(None, (card.title, card.place, _names(card), counted(card.photos, "photo"))))


def paint_card(
    painter: QPainter, box: QRect, card: EventCard, thumbnails: Thumbnails, widget: QWidget
) -> None:
    cover = QRect(box.left(), box.top(), box.width(), box.height() - CAPTION_HEIGHT)
    thumbnails.paint(painter, cover, card.cover, widget, 10)
    if card.kind_label and not card.everyday:
        width = min(text_width(card.kind_label, 11, bold=True) + 18, cover.width() - 16)
        pill = QRect(cover.left() + 8, cover.bottom() - 28, width, 21)
        paint_box(painter, pill, 10.5, theme.colour("black", 0.58))
        paint_line(painter, pill.adjusted(9, 0, -8, 0), card.kind_label, "white", 11, bold=True)
    line = QRect(box.left() + 2, cover.bottom() + 9, box.width() - 4, 19)
    for text in _in_two_lines(card.title, line.width()):
        paint_line(painter, line, text, pixels=14, bold=True)
        line.translate(0, 19)
    paint_line(painter, line.translated(0, 1), facts_of(card), "muted", 12)
    if card.people:
        paint_icon(painter, QRect(line.left(), line.top() + 22, 14, 14), "account-multiple")
        paint_line(painter, line.adjusted(19, 19, 0, 19), _names(card), "muted", 12)


def paint_listed(
    painter: QPainter, box: QRect, card: EventCard, thumbnails: Thumbnails, widget: QWidget, note: str = ""
) -> None:
    thumbnails.paint(painter, QRect(box.left(), box.top(), box.height(), box.height()), card.cover, widget, 7)
    line = QRect(box.left() + box.height() + 10, box.center().y() - 18, box.width() - box.height() - 10, 19)
    head, rest = title_within(card.title, line.width())
    paint_line(painter, line, head, bold=True)
    note = note or " · ".join(filter(None, (counted(card.photos, "photo"), _names(card))))
    paint_line(painter, line.translated(0, 19), f"{rest} · {note}" if rest else note, "muted", 12)


def unsaid_place(card: EventCard) -> str | None:
    """Unless its title has it."""
    return card.place if card.place and card.place.casefold() not in card.title.casefold() else None


def facts_of(card: EventCard) -> str:
    """What its title does not say."""
    place = unsaid_place(card)
    is_dated_by_title = card.start and str((card.end or card.start).year) in card.title
    dates = None if card.dates in card.title or (place and is_dated_by_title) else card.dates
    return " · ".join(filter(None, (place, dates, counted(card.photos, "photo"))))


def title_within(title: str, width: int) -> tuple[str, str]:
    """A title that is too long hands its date, or else its place, to the line below."""
    if text_width(title, bold=True) > width and (
        parts := _DATED.fullmatch(title) or _PLACED.fullmatch(title)
    ):
        return parts[1], parts[2]
    return title, ""


def _names(card: EventCard) -> str:
    names = [name for _, name in card.people]
    if len(names) > _NAMES_SHOWN - 1:
        names = [name.split()[0] for name in names]
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" +{more}" if more > 0 else "")


def _in_two_lines(title: str, width: int) -> list[str]:
    """A title that is too long breaks before its date if it can."""
    if text_width(title, 14, bold=True) <= width:
        return [title]
    what, comma, when = title.rpartition(", ")
    if comma and text_width(what + ",", 14, bold=True) <= width:
        return [what + ",", when]
    words = title.split()
    fitting = (
        n for n in range(len(words) - 1, 0, -1) if text_width(" ".join(words[:n]), 14, bold=True) <= width
    )
    first = next(fitting, len(words))
    return [line for line in (" ".join(words[:first]), " ".join(words[first:])) if line]
