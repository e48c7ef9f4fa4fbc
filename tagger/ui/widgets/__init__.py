"""Widgets that several views share."""

from tagger.ui.widgets.avatar import Avatar, paint_avatar
from tagger.ui.widgets.basics import (
    ElidedLabel,
    button,
    column,
    label,
    literal,
    popup_menu,
    row,
    styled,
    tool_button,
    tooltip,
)
from tagger.ui.widgets.binding import ENTER_KEYS, bind
from tagger.ui.widgets.empty_state import EmptyState
from tagger.ui.widgets.keys import Hint, KeyHints
from tagger.ui.widgets.name_field import NameField
from tagger.ui.widgets.outside import open_outside
from tagger.ui.widgets.repeats import is_repeat
from tagger.ui.widgets.type_ahead import TypeAhead

__all__ = [
    "ENTER_KEYS",
    "Avatar",
    "ElidedLabel",
    "EmptyState",
    "Hint",
    "KeyHints",
    "NameField",
    "TypeAhead",
    "bind",
    "button",
    "column",
    "is_repeat",
    "label",
    "literal",
    "open_outside",
    "paint_avatar",
    "popup_menu",
    "row",
    "styled",
    "tool_button",
    "tooltip",
]
