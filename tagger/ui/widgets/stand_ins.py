"""Makes the tiles that a widget paints by hand into items that a screen reader can find."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRect, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QLabel, QWidget

RESTING_MS = 120  # they are not moved for every frame of a scroll


class StandIns(QObject):
    """An empty label lies over each tile on screen, and bears its description."""

    def __init__(self, widget: QWidget, describe: Callable[[int], str]) -> None:
        super().__init__(widget)
        self._widget, self._describe = widget, describe
        self._painted: list[tuple[int, QRect, bool, bool]] = []
        self._labels: list[QLabel] = []
        self._announced = ""
        self._resting = QTimer(self, singleShot=True, interval=RESTING_MS)
        self._resting.timeout.connect(self._place)

    def begin(self) -> None:
        self._painted = []
        self._resting.start()

    def add(self, item: int, rect: QRect, *, is_selected: bool, is_current: bool) -> None:
        self._painted.append((item, rect, is_selected, is_current))

    def _place(self) -> None:
        while len(self._labels) < len(self._painted):
            self._labels.append(QLabel(self._widget))
            self._labels[-1].setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        while len(self._labels) > len(self._painted):
            self._labels.pop().deleteLater()
        for label, (item, rect, is_selected, is_current) in zip(self._labels, self._painted, strict=True):
            name = self._describe(item).replace("\n", ", ") + (", selected" if is_selected else "")
            label.setAccessibleName(name)
            label.setGeometry(rect)
            label.show()
            if is_current and name != self._announced and QAccessible.isActive():
                self._announced = name
                QAccessible.updateAccessibility(QAccessibleEvent(label, QAccessible.Event.Focus))
