"""Whether something has been on screen long enough for a key to be the answer to it."""

from PySide6.QtCore import QElapsedTimer

GLANCE_MS = 400  # as long as a double click: what came up under a second Enter, or flew past, was not seen


class Glance:
    def __init__(self) -> None:
        self._clock = QElapsedTimer()
        self._clock.start()

    def restart(self) -> None:
        self._clock.restart()

    @property
    def is_over(self) -> bool:
        return self._clock.elapsed() >= GLANCE_MS
