"""The main window: it holds the views and leads from one to another."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QStackedWidget, QWidget

from tagger.library.changes import Change
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.shell.pages import Page
from tagger.ui.shell.sidebar import Sidebar
from tagger.ui.shell.status_bar import StatusBar
from tagger.ui.widgets import column, row
from tagger.ui.widgets.banner import Banner
from tagger.ui.widgets.toast import Toast

DEMO_NOTE = "This is a generated sample library: its pictures are drawn and its people made up."


class MainWindow(QMainWindow):
    def __init__(self, session: Session, folders: Sequence[Path] = (), *, demo: bool = False) -> None:
        super().__init__(windowTitle="Tagger – generated sample library" if demo else "Tagger")
        self.session = session
        self.search_bar: Any = None
        self.page = Page.__members__.get(str(session.settings.value("page")), Page.REVIEW)
        self._folders = folders
        self._views: dict[Page, Any] = {}
        self._has_started = False
        self._follow_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)

        self.sidebar, self.status_bar = Sidebar(), StatusBar(session)
        self._top = QFrame(objectName="top", minimumHeight=53)
        self._top.setLayout(row(margins=(16, 8, 16, 8)))
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())
        self.demo_banner = Banner(DEMO_NOTE)
        content, centre = QWidget(), QWidget()
        content.setLayout(column(self._top, self.demo_banner, spacing=0))
        content.layout().addWidget(self._stack, 1)
        centre.setLayout(row(self.sidebar, content, spacing=0))
        self.demo_banner.setVisible(demo)
        self.toast = Toast(content)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status_bar)
        self.setAcceptDrops(True)
        self.resize(1280, 800)
        if geometry := session.settings.value("geometry"):
            self.restoreGeometry(geometry)
        self.sidebar.mark(self.page)
        self._connect()

    def show_page(self, page: Page) -> Any:
        """Returns the page's view."""
        if page not in self._views:
            self._views[page] = page.build(self.session)
            self._stack.addWidget(self._views[page])
        self.page, view = page, self._views[page]
        self.sidebar.mark(page)
        self._stack.setCurrentWidget(view)
        view.setFocus()
        return view

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._has_started:
            self._has_started = True
            QTimer.singleShot(0, self, self._start)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.settings.setValue("geometry", self.saveGeometry())
        self.session.settings.setValue("page", self.page.name)

    def _connect(self) -> None:
        session, go = self.session, self.session.go
        self.sidebar.chosen.connect(self.show_page)
        session.noticed.connect(self.toast.tell)
        session.changed.connect(self._notice)
        go.to_event.connect(lambda event: self.show_page(Page.EVENTS).show_event(event))
        go.to_person.connect(lambda person: self.show_page(Page.PEOPLE).show_person(person))
        go.to_review.connect(lambda photos: self.show_page(Page.REVIEW).review(photos))
        go.to_photos.connect(lambda: self.show_page(Page.PHOTOS))
        go.to_map.connect(lambda: self.show_page(Page.MAP))
        go.to_view.connect(lambda: self.show_page(self.page))
        go.to_network.connect(self._show_network)

    def _start(self) -> None:
        """Whatever the first paint can do without."""
        session = self.session
        session.background.import_folders(self._folders)
        session.background.start()
        session.courier.run(self.page.load, self._show_first_view, session.fail)

    def _show_first_view(self, _: object) -> None:
        self.show_page(self.page)
        self.status_bar.start()
        self.session.courier.run(
            lambda: importlib.import_module("tagger.ui.search"), self._add_search, self.session.fail
        )

    def _add_search(self, search: Any) -> None:
        self.search_bar = search.SearchBar(self.session)
        self._top.layout().addWidget(self.search_bar)

    def _follow_theme(self) -> None:
        theme.apply(str(self.session.settings.value("theme")))

    def _notice(self, change: Change) -> None:
        if change.label:
            self.toast.withdraw_action()

    def _show_network(self, event: int, person: int | None) -> None:
        from tagger.ui.network import show_network

        show_network(self.session, self, event, person)
