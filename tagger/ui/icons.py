"""Material Design icons by name, in the theme's colours.

They come from qtawesome's font file. Importing qtawesome would load eleven more fonts before the first paint.
"""

import functools
import json
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from tagger.bundled import RESOURCES
from tagger.ui import theme


@functools.cache
def icon(name: str, token: str = "muted", checked_token: str = "accent") -> QIcon:
    return QIcon(_GlyphEngine(name, token, checked_token))


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "tagger.svg"))


def paint_icon(painter: QPainter, rect: QRect | QRectF, name: str, token: str = "muted") -> None:
    family, code_points = _icon_font()
    font = QFont(family)
    font.setPixelSize(max(1, round(min(rect.width(), rect.height()))))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    painter.save()
    painter.setFont(font)
    painter.setPen(theme.colour(token))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(code_points[name], 16)))
    painter.restore()


@functools.cache
def _icon_font() -> tuple[str, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package
    fonts = Path(str(package.origin)).with_name("fonts")
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("materialdesignicons6*.ttf"))))
    code_points = json.loads(next(fonts.glob("materialdesignicons6*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], code_points


class _GlyphEngine(QIconEngine):
    def __init__(self, name: str, token: str, checked_token: str) -> None:
        super().__init__()
        self._name, self._token, self._checked_token = name, token, checked_token

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._name, self._token, self._checked_token)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        token = self._checked_token if state is QIcon.State.On else self._token
        paint_icon(painter, rect, self._name, "border" if mode is QIcon.Mode.Disabled else token)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap
