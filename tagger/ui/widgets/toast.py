"""A short message that floats over a view and asks for nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from tagger.ui.session import Notice
from tagger.ui.widgets.basics import button, label, literal, row

SHOWN_MS, ERROR_SHOWN_MS = 4000, 12_000
WIDEST = 480
CLEARANCE = 176  # above a filmstrip with an offer on it, or a selection's bar


class Toast(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setObjectName("toast")
        self._over = over
        self.notice = Notice("")
        self._text = label(wrap=True)
        self.button = button("", self._act)
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(self._text, self.button, margins=(14, 7, 10, 7)))
        self.setMinimumHeight(38)
        self._fading = QTimer(self, singleShot=True)
        self._fading.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def tell(self, notice: Notice) -> None:
        if notice.is_error != self.notice.is_error:
            self.setProperty("role", "failure" if notice.is_error else "")
            self.style().polish(self)
        self.notice = notice
        self._text.setText(notice.text)
        self._text.setFixedWidth(min(WIDEST, self._text.fontMetrics().horizontalAdvance(notice.text) + 6))
        self.button.setText(literal(notice.button))
        self.button.setVisible(bool(notice.button))
        self.show()
        self._place()
        self._fading.start(ERROR_SHOWN_MS if notice.is_error else SHOWN_MS)
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))

    def withdraw_action(self) -> None:
        """Its Undo would now take back something other than it says."""
        if self.notice.action:
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def _place(self) -> None:
        self.adjustSize()
        self.move((self._over.width() - self.width()) // 2, self._over.height() - self.height() - CLEARANCE)
        self.raise_()

    def _act(self) -> None:
        self.hide()
        if self.notice.action:
            self.notice.action()
