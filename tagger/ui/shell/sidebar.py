"""The column of views on the left."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QFrame, QLabel

from tagger.ui.icons import app_icon
from tagger.ui.shell.pages import Page
from tagger.ui.widgets import button, column, label, row

WIDTH = 160


class Sidebar(QFrame):
    chosen = Signal(object)  # a Page
    wants_import = Signal()
    wants_albums = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(WIDTH)
        logo = QLabel(pixmap=app_icon().pixmap(QSize(24, 24), self.devicePixelRatioF()))
        self.buttons = {p: button(f" {p.title}", partial(self.chosen.emit, p), icon=p.icon) for p in Page}
        for page, each in self.buttons.items():
            each.setCheckable(True)
            each.setAccessibleName(page.title)
        tools = [
            button(" Albums", self.wants_albums.emit, icon="folder-multiple-outline"),
            button(" Add folder", self.wants_import.emit, icon="folder-plus-outline"),
        ]
        for each in [*self.buttons.values(), *tools]:
            each.setIconSize(QSize(20, 20))
        brand = row(logo, label("Tagger", "heading"), None, margins=(9, 6, 0, 14))
        self.setLayout(column(brand, *self.buttons.values(), None, *tools, spacing=2, margins=8))

    def mark(self, current: Page) -> None:
        for page, each in self.buttons.items():
            each.setChecked(page is current)
