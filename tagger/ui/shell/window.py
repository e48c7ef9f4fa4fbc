"""The main window: it holds the views and leads from one to another."""

import pkgutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QStackedWidget, QWidget

from tagger.library.catalogue.changes import Change
from tagger.ui import importing, theme
from tagger.ui.exporting import SidecarOffer
from tagger.ui.session import Session
from tagger.ui.shell import upkeep
from tagger.ui.shell.doubts import show_doubts
from tagger.ui.shell.menus import Menus
from tagger.ui.shell.pages import Page
from tagger.ui.shell.sidebar import Sidebar
from tagger.ui.shell.status_bar import StatusBar
from tagger.ui.widgets import column, row
from tagger.ui.widgets.banner import Banner
from tagger.ui.widgets.toast import Toast

TITLE_BAR = 32  # at most; the system adds it to the window's height
DEMO_NOTE = "This is a generated sample library: its pictures are drawn and its people made up."


class MainWindow(QMainWindow):
    loaded = Signal()  # every view, and the ranker, has been imported

    def __init__(self, session: Session, folders: Sequence[Path] = (), *, demo: bool = False) -> None:
        super().__init__()
        self.setWindowTitle("Tagger – generated sample library" if demo else "Tagger")
        self.session = session
        self.search_bar: Any = None
        self.page = Page.__members__.get(str(session.settings.value("page")), Page.TO_DO)
        self._folders = folders
        self._views: dict[Page, Any] = {}
        self._has_started = False
        self._follow_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(
            self._follow_theme, Qt.ConnectionType.QueuedConnection
        )

        self.sidebar, self.status_bar = Sidebar(), StatusBar(session)
        self._top = row(margins=(16, 8, 16, 8))
        top = QFrame()
        top.setObjectName("topbar")
        top.setMinimumHeight(54)
        top.setLayout(self._top)
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())
        self.demo_banner, self.sidecar_offer = Banner(DEMO_NOTE), SidecarOffer(session)
        content, centre = QWidget(), QWidget()
        layout = column(top, self.demo_banner, self._stack, self.sidecar_offer, spacing=0)
        layout.setStretchFactor(self._stack, 1)
        content.setLayout(layout)
        centre.setLayout(row(self.sidebar, content, spacing=0))
        self.demo_banner.setVisible(demo)
        self.toast = Toast(centre)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status_bar)
        self._menus = Menus(session, self)
        self.setAcceptDrops(True)
        self.resize(QSize(1360, 860).boundedTo(self.screen().availableSize() - QSize(0, TITLE_BAR)))
        if geometry := session.settings.value("geometry"):
            self.restoreGeometry(geometry)
        self._stack.setFocus()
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

    def focus_search(self) -> None:
        if self.search_bar:
            self.search_bar.setFocus()

    def set_theme(self, choice: str) -> None:
        self.session.settings.setValue("theme", choice)
        self._follow_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if importing.local_paths(event.mimeData()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        importing.import_dropped(self.session, importing.local_paths(event.mimeData()))
        _accept_as_copy(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._has_started:
            self._has_started = True
            QTimer.singleShot(0, self, self._start)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.settings.setValue("geometry", self.saveGeometry())
        self.session.settings.setValue("page", self.page.name)

    def _connect(self) -> None:
        session, go = self.session, self.session.go
        self._menus.wants_search.connect(self.focus_search)
        self._menus.wants_page.connect(self._choose_page)
        self._menus.wants_theme.connect(self.set_theme)
        self.sidebar.chosen.connect(self._choose_page)
        self.sidebar.wants_import.connect(go.to_import)
        self.sidebar.wants_albums.connect(partial(upkeep.show_albums, session, self))
        self.status_bar.wants_problems.connect(partial(upkeep.show_problems, session, self))
        self.status_bar.wants_doubts.connect(partial(show_doubts, session, self))
        go.to_import.connect(partial(importing.choose_folder, session, self))
        go.to_viewer.connect(self._show_viewer)
        session.noticed.connect(self.toast.tell)
        session.changed.connect(self._notice)
        go.to_event.connect(lambda event: self.show_page(Page.EVENTS).show_event(event))
        go.to_cast.connect(self._show_cast)
        go.to_groups.connect(lambda: self.show_page(Page.PEOPLE).show_groups())
        go.to_person.connect(lambda person: self.show_page(Page.PEOPLE).show_person(person))
        go.to_review.connect(lambda photos: self.show_page(Page.REVIEW).review(photos))
        go.to_photos.connect(lambda: self.show_page(Page.PHOTOS))
        go.to_map.connect(lambda: self.show_page(Page.MAP))
        go.to_view.connect(lambda: self.show_page(self.page))
        go.to_network.connect(self._show_network)

    def _choose_page(self, page: Page) -> None:
        is_again, view = page is self.page, self.show_page(page)
        if is_again and page is Page.TO_DO:
            view.show_overview()

    def _start(self) -> None:
        """Whatever the first paint can do without."""
        session = self.session
        session.background.import_folders(self._folders)
        session.background.start()
        session.courier.run(self._load_first_view, self._show_first_view, session.fail)

    def _load_first_view(self) -> Any:
        has_work = pkgutil.resolve_name("tagger.library.review.to_do:has_work")
        page = Page.TO_DO if self._folders or has_work(self.session.library) else self.page
        page.load()
        return page, *map(pkgutil.resolve_name, ("tagger.ui.search:SearchBar", "tagger.ui.shell.leads:Leads"))

    def _show_first_view(self, loaded: Any) -> None:
        page, search_bar, leads = loaded
        self.search_bar, self.leads = search_bar(self.session), leads(self.session)
        self._top.addWidget(self.search_bar, 1)
        self._top.addWidget(self.leads)
        self.show_page(self.page if self._views else page)
        self.status_bar.start()
        self.session.courier.run(self._load_the_rest, lambda _: self.loaded.emit(), self.session.fail)

    def _load_the_rest(self) -> object:
        """In a thread, so that switching to a view does not stall."""
        return self.session.background.suggestions, [page.load() for page in Page]

    def _follow_theme(self) -> None:
        theme.apply(str(self.session.settings.value("theme")))

    def _notice(self, change: Change) -> None:
        if change.label:
            self.toast.withdraw_action()

    def _show_cast(self, title: str, photos: Sequence[int]) -> None:
        back = partial(self.show_page, self.page)
        self.show_page(Page.TO_DO).show_cast(title, photos, back)

    def _show_network(self, event: int, person: int | None) -> None:
        from tagger.ui.network import show_network

        show_network(self.session, self, event, person)

    def _show_viewer(self, photos: Sequence[int], position: int) -> None:
        from tagger.ui.photos.viewer import Viewer

        self.viewer = Viewer(self.session, photos, position, self)
        self.viewer.setGeometry(self.geometry())
        self.viewer.showFullScreen()
        self.viewer.activateWindow()


def _accept_as_copy(event: QDropEvent) -> None:
    """Never as a move, after which a file manager would delete the originals."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
