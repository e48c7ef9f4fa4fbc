import threading

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget

from tagger.library.analysis import pictures
from tagger.ui import thumbnails
from tagger.ui.session import Session


@pytest.fixture
def bare(qapp, library):
    """A session with no window, and no work of its own."""
    session = Session(library)
    yield session
    session.close()


def test_only_the_newest_request_is_answered(bare, qtbot):
    gate, asked, answers = threading.Event(), [], []
    reader = bare.reader(bare, answers.append)
    for number in range(5):
        reader.request(lambda n: gate.wait() and (asked.append(n) or n), number)
    gate.set()
    qtbot.waitUntil(lambda: bare.is_settled)
    assert (asked, answers) == ([0, 4], [4])


def test_operations_keep_their_order_and_closing_waits_for_them(bare):
    done = []
    for number in range(50):
        bare.perform(lambda _, n: done.append(n), number)
    bare.close()
    assert done == list(range(50))


def test_scrolled_away_thumbnails_are_not_made_and_memory_is_bounded(imported, bare, qtbot, monkeypatch):
    def make_when_let(library, photo):
        made.append(photo)
        gate.wait(30)
        return make(library, photo)

    made, make, gate = [], pictures.make_thumbnail, threading.Event()
    monkeypatch.setattr(pictures, "make_thumbnail", make_when_let)
    monkeypatch.setattr(thumbnails._Lane.UNMADE, "threads", 2)
    widget = QWidget()
    qtbot.addWidget(widget)
    widget.show()

    def paint(photos, side=50):
        return [bare.thumbnails.get(photo, widget, QSize(side, side)) for photo in photos]

    paint(imported[:10])
    qtbot.waitUntil(lambda: bool(made))
    paint(imported[10:])
    QApplication.processEvents()
    gate.set()
    qtbot.waitUntil(lambda: all(paint(imported[10:])), timeout=30_000)
    assert sorted(made) == sorted(imported[:2] + imported[10:])

    too_many = range(1500, 1500 + thumbnails.BUDGET_BYTES // (4 * 1500**2) + 2)
    for side in too_many:
        qtbot.waitUntil(lambda side=side: paint(imported[10:11], side)[0] is not None)
    assert paint(imported[11:]) == [None]
