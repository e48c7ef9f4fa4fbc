"""Light and dark: the colours that views paint with, and the style sheet made from them."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from tagger.bundled import RESOURCES


@dataclass(frozen=True)
class Tokens:
    is_dark: bool
    window: str  # behind a view
    panel: str  # sidebar, status bar, side panels
    card: str  # fields, buttons, menus
    stage: str  # behind a large photo
    hover: str  # also a tile that has no picture yet
    border: str
    text: str
    muted: str
    accent: str
    accent_soft: str  # behind what is selected
    on_accent: str
    good: str
    warning: str
    danger: str


LIGHT = Tokens(
    is_dark=False,
    window="#ffffff",
    panel="#f6f7f9",
    card="#ffffff",
    stage="#e9ebef",
    hover="#e9ebf0",
    border="#dcdfe5",
    text="#191c22",
    muted="#626a78",
    accent="#2f62e8",
    accent_soft="#e2eafe",
    on_accent="#ffffff",
    good="#15804a",
    warning="#a35c00",
    danger="#c8322f",
)
DARK = Tokens(
    is_dark=True,
    window="#16181c",
    panel="#1d2025",
    card="#272a31",
    stage="#0d0e11",
    hover="#30343d",
    border="#353943",
    text="#eceef2",
    muted="#9aa2b1",
    accent="#7aa2ff",
    accent_soft="#26344f",
    on_accent="#0d1526",
    good="#52cc8b",
    warning="#f0b252",
    danger="#ff817a",
)
CHOICES = {"system": None, "light": LIGHT, "dark": DARK}
BODY_PIXELS = 13

_current = LIGHT


def tokens() -> Tokens:
    """Read them while painting: every widget is repainted when they change."""
    return _current


def colour(token: str, opacity: float = 1.0) -> QColor:
    """A token by its name, or any colour that Qt can read."""
    found = QColor(getattr(_current, token, token))
    found.setAlphaF(found.alphaF() * opacity)
    return found


def font(pixels: int = BODY_PIXELS, *, bold: bool = False) -> QFont:
    sized = QApplication.font()
    sized.setPixelSize(pixels)
    sized.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return sized


def apply(choice: str) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    # The system draws title bars and file dialogs, so it is told of an override.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    QGuiApplication.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    system = DARK if QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark else LIGHT
    wanted = CHOICES.get(choice) or system
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(_body_font())
    elif wanted is _current:
        return
    _current = wanted
    app.setPalette(_palette())
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(wanted)))


def _body_font() -> QFont:
    body = font()
    if body.family() == "Sans Serif":  # no desktop has named a font
        body.setFamilies(["Inter", "Adwaita Sans", "Noto Sans", "Cantarell", "Ubuntu", "Sans Serif"])
    return body


def _palette() -> QPalette:
    palette = QPalette(colour("card"), colour("window"))
    role = QPalette.ColorRole
    for token, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "card": (role.Base, role.ToolTipBase),
        "panel": (role.AlternateBase,),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Link, role.Accent),
        "on_accent": (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, colour(token))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("muted", 0.6))
    return palette
