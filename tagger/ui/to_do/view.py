"""The To do view leads from the overview to the cast of some photos, and back."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from tagger.ui.session import Session
from tagger.ui.to_do.overview import Overview

if TYPE_CHECKING:
    from tagger.ui.cast.page import CastPage


class ToDoView(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._back: Callable[[], object] = lambda: None
        self.overview = Overview(session)
        self.addWidget(self.overview)
        self.setFocusProxy(self.overview)

    @cached_property
    def cast(self) -> "CastPage":
        from tagger.ui.cast.page import CastPage  # a launch can spare the sheets

        page = CastPage(self._session)
        page.left.connect(self._leave)
        page.finished.connect(self.show_overview)
        self.addWidget(page)
        return page

    def show_cast(self, title: str, photos: np.ndarray, back: Callable[[], object]) -> None:
        """`back` leads to the view that the user came from."""
        self._back = back
        self.cast.open(title, np.asarray(photos, np.int64))
        self._turn_to(self.cast)

    def show_overview(self) -> None:
        self._turn_to(self.overview)

    def _leave(self) -> None:
        self.show_overview()
        self._back()

    def _turn_to(self, page: QWidget) -> None:
        self.setCurrentWidget(page)
        self.setFocusProxy(page)
        page.setFocus()
