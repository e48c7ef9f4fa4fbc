from functools import partial

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tagger.errors import TaggerError
from tagger.library.runtime.jobs import Cancelled
from tagger.library.runtime.workers import Workers
from tagger.ui.session import Session
from tagger.ui.shell.window import MainWindow
from tagger.ui.widgets.keymap import Platform


class LastingWorkers(Workers):
    def close(self):
        pass


@pytest.fixture(scope="session")
def lasting_workers():
    workers = LastingWorkers()
    yield workers
    Workers.close(workers)


@pytest.fixture(autouse=True)
def shared_workers(lasting_workers, monkeypatch):
    """Starting processes for each test would take longer than the tests."""
    monkeypatch.setattr("tagger.library.catalogue.library.Workers", lambda *_: lasting_workers)


@pytest.fixture(autouse=True)
def platform(request, monkeypatch):
    """Whose keys the window has, wherever the tests run."""
    monkeypatch.setattr("tagger.ui.widgets.keymap.PLATFORM", getattr(request, "param", Platform.LINUX))


@pytest.fixture(autouse=True)
def glance(monkeypatch):
    """Sets how long something must be on screen before Enter answers it: no time, unless a test says so."""
    set_to = partial(monkeypatch.setattr, "tagger.ui.widgets.glance.GLANCE_MS")
    set_to(0)
    return set_to


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """Opens the real window on a library. An unexpected error, in any thread, fails the test."""
    windows, unexpected = [], []
    fail = Session.fail

    def recording_fail(session, error):
        if not isinstance(error, TaggerError | Cancelled):
            unexpected.append(error)
        fail(session, error)

    def open_on(library, folders=(), **options):
        window = MainWindow(Session(library), folders, **options)
        windows.append(window)
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        qtbot.waitUntil(lambda: window.search_bar is not None or bool(unexpected), timeout=30_000)
        wait_until_settled(qtbot, window.session)
        return window

    monkeypatch.setattr(Session, "fail", recording_fail)
    monkeypatch.setattr("tagger.ui.session.COALESCING_MS", 10)
    # Loading the gazetteer takes seconds; a test that needs place names calls describe_events itself.
    monkeypatch.setattr("tagger.library.background.Background._describe", lambda *_: None)
    monkeypatch.setattr(  # without the pause that lets a run of keys go first
        "tagger.library.background.Background._propagate",
        lambda jobs, progress: jobs.suggestions.refresh(progress),
    )
    yield open_on
    for window in windows:
        window.close()
        window.session.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if unexpected:
        raise unexpected[0]


@pytest.fixture
def window(open_window, library):
    """Name `imported` before it, for a window that opens on photos."""
    return open_window(library)


@pytest.fixture
def session(window):
    return window.session


@pytest.fixture
def settle(qtbot, window):
    """Waits until all that was asked for is on disk and on screen."""
    return lambda: wait_until_settled(qtbot, window.session)


def wait_until_settled(qtbot, session):
    def is_settled():
        for _ in range(3):  # one piece of work may set off the next by a timer or a paint
            QApplication.processEvents()
            if not session.is_settled:
                return False
        return True

    qtbot.waitUntil(is_settled, timeout=60_000)
