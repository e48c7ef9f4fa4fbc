"""What a view shows when it has nothing to show: why, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.basics import button, column, label, literal, row


class EmptyState(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._icon = ""
        self._action: Callable[[], object] | None = None
        self._badge = QWidget()
        self._badge.setFixedSize(84, 84)
        self.title, self.text = label(role="title"), label(role="muted", wrap=True)
        self.text.setFixedWidth(400)
        self.text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.button = button("", lambda: self._action and self._action(), "primary")
        self.button.hide()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        badge, title, text, action = (
            row(None, w, None) for w in (self._badge, self.title, self.text, self.button)
        )
        self.setLayout(column(None, badge, 10, title, text, 10, action, 40, None))

    def say(
        self, icon: str, title: str, text: str, button: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self._icon, self._action = icon, action
        self.title.setText(title)
        self.text.setText(text)
        self.text.setFixedHeight(
            self.text.fontMetrics().boundingRect(0, 0, 400, 0, Qt.TextFlag.TextWordWrap, text).height()
        )
        self.button.setText(literal(button))
        self.button.setVisible(bool(button))
        self.update()

    def say_no_photos(self, session: Session) -> None:
        """Whether it is the library or the filter that has none."""
        if session.filter:
            text = "Try fewer words, or a wider range of dates."
            self.say("magnify", "No photos match", text, "Clear the search", lambda: session.set_filter(None))
        else:
            text = "Your photos stay where they are and are never changed.\nNothing leaves this computer."
            action = session.go.to_import.emit
            self.say("folder-plus-outline", "Drop a folder of photos here", text, "Choose a folder…", action)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._icon:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent_soft"))
                painter.drawEllipse(self._badge.geometry())
                paint_icon(painter, self._badge.geometry().adjusted(22, 22, -22, -22), self._icon, "accent")
