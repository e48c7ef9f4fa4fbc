"""A slideshow: full screen, oldest first, each photo fading into the next."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QCloseEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QFrame, QWidget

from tagger.library.browsing.slides import slides, subtitle
from tagger.ui import icons, theme
from tagger.ui.session import Session
from tagger.ui.widgets import bind, column, label, row, tool_button
from tagger.ui.widgets.canvas import Canvas
from tagger.ui.widgets.painting import paint_box, paint_line, text_width

SECONDS = (2, 3, 5, 8, 15, 30)
USUAL_SECONDS = 5
FADE_MS = 500
CONTROLS_MS = 2500


def start_slideshow(session: Session, parent: QWidget, photos: Sequence[int] | np.ndarray | None) -> None:
    """None is the whole library."""

    def start(found: list[int]) -> None:
        if not found:
            session.notify("There are no photos to show.")
            return
        show = Slideshow(session, found, window)
        show.setGeometry(window.geometry())
        show.showFullScreen()
        show.activateWindow()

    window = parent.window()
    session.reader(window, start).request(slides, session.library, photos)


class Slideshow(Canvas):
    ground = "#000000"

    def __init__(self, session: Session, photos: list[int], parent: QWidget) -> None:
        super().__init__(session)
        self.setParent(parent, Qt.WindowType.Window)
        self.setWindowTitle("Slideshow")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMouseTracking(True)
        self._photos, self.position = photos, 0
        self._subtitle, self.shown_subtitle = "", ""
        self._fading = QPixmap()
        self._fade = QVariantAnimation(self, startValue=1.0, endValue=0.0, duration=FADE_MS)
        self._fade.valueChanged.connect(lambda _: self.update())
        self._subtitler = session.reader(self, self._set_subtitle)
        self.timer, self._idle = QTimer(self), QTimer(self, singleShot=True, interval=CONTROLS_MS)
        self.timer.timeout.connect(partial(self.step, 1))
        self._idle.timeout.connect(self._hide_controls)
        saved = str(session.settings.value("slide_seconds", ""))
        self.seconds = next((each for each in SECONDS if str(each) == saved), USUAL_SECONDS)
        self._state = label()
        self._controls = self._make_controls()
        self.setLayout(column(None, row(None, self._controls, None), margins=24))
        self.timer.start(1000 * self.seconds)
        self.setFocus()
        self.step(0)
        self._show_controls()

    def step(self, by: int) -> None:
        """After the last photo it starts again."""
        if by:
            self._fading = self._still()
            self._fade.stop()
            self._fade.start()
        self.position = (self.position + by) % len(self._photos)
        following = self._photos[(self.position + (by or 1)) % len(self._photos)]
        self.show_photo(self._photos[self.position], [following])
        self.shown_subtitle = ""
        self._subtitler.request(subtitle, self.session.library, self.photo)
        if self.timer.isActive():
            self.timer.start()
        self._word_the_state()

    def pause_or_play(self) -> None:
        self.timer.stop() if self.timer.isActive() else self.timer.start()
        self._show_controls()

    def change_pace(self, by: int) -> None:
        self.seconds = SECONDS[min(max(SECONDS.index(self.seconds) + by, 0), len(SECONDS) - 1)]
        self.session.settings.setValue("slide_seconds", self.seconds)
        self.timer.setInterval(1000 * self.seconds)
        self._show_controls()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            if self.shown_subtitle:
                box = QRect(28, 24, min(text_width(self.shown_subtitle, 20) + 32, self.width() - 56), 44)
                paint_box(painter, box, 12, theme.colour("black", 0.55))
                paint_line(painter, box.adjusted(16, 0, -14, 0), self.shown_subtitle, "white", 20)
            if self._fade.state() is QVariantAnimation.State.Running:
                painter.setOpacity(self._fade.currentValue())
                painter.drawPixmap(0, 0, self._fading)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._show_controls()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.step(-1 if event.button() is Qt.MouseButton.RightButton else 1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if abs(turn := event.angleDelta().y()) >= 120:
            self.step(-1 if turn > 0 else 1)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.timer.stop()

    def _make_controls(self) -> QFrame:
        tools: dict[str, tuple[str, str, Callable[[], object]]] = {
            "chevron-left": ("Previous (←)", "Left PgUp", partial(self.step, -1)),
            "pause": ("Pause or play (Space)", "Space", self.pause_or_play),
            "chevron-right": ("Next (→)", "Right PgDown", partial(self.step, 1)),
            "minus": ("Slower (−)", "- Down", partial(self.change_pace, 1)),
            "plus": ("Faster (+)", "+ = Up", partial(self.change_pace, -1)),
            "close": ("End (Esc)", "Esc", self.close),
        }
        buttons = {icon: tool_button(icon, name, action, "text") for icon, (name, _, action) in tools.items()}
        for icon, (_, keys, action) in tools.items():
            buttons[icon].setFocusPolicy(Qt.FocusPolicy.NoFocus)
            bind(self, keys, action)
        self._play = buttons["pause"]
        controls = QFrame()
        controls.setObjectName("floating")
        controls.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        controls.setLayout(row(self._state, 6, *buttons.values(), spacing=4, margins=(16, 6, 8, 6)))
        return controls

    def _still(self) -> QPixmap:
        """The screen as it is, without the controls."""
        still = QPixmap(self.size() * self.devicePixelRatioF())
        still.setDevicePixelRatio(self.devicePixelRatioF())
        self.render(still, renderFlags=QWidget.RenderFlag.DrawWindowBackground)
        return still

    def _set_subtitle(self, text: str) -> None:
        self.shown_subtitle = text if text != self._subtitle else ""
        self._subtitle = text
        self.update()

    def _word_the_state(self) -> None:
        pace = f"{self.seconds} seconds each" if self.timer.isActive() else "Paused"
        self._state.setText(f"{self.position + 1:,} of {len(self._photos):,} · {pace}")
        self._play.setIcon(icons.icon("pause" if self.timer.isActive() else "play", "text"))

    def _show_controls(self) -> None:
        self._word_the_state()
        self._controls.show()
        self.unsetCursor()
        self._idle.start()

    def _hide_controls(self) -> None:
        if self.timer.isActive() and not self._controls.underMouse():
            self._controls.hide()
            self.setCursor(Qt.CursorShape.BlankCursor)
