from datetime import datetime

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tagger.library.importing import import_folders
from tagger.ui.editing.prompt import Prompt
from tagger.ui.importing import import_dropped
from tagger.ui.shell.pages import Page
from tests.sample_tracks import gpx, latitude_after
from tests.ui.driving import click


def test_a_dropped_track_places_photos_and_its_clock_can_be_set(
    library, window, settle, tmp_path, make_photo
):
    make_photo(tmp_path / "hike" / "a.jpg", datetime(2019, 6, 8, 10))
    (tmp_path / "walk.gpx").write_text(gpx())
    import_folders(library, [tmp_path / "hike"])
    view = window.show_page(Page.MAP)
    import_dropped(window.session, [tmp_path / "walk.gpx"])
    settle()
    assert view.tally.text() == "1 photo on the map"
    dialog = view.show_tracks()
    settle()
    assert len(dialog.map.shown.photos) == 1
    click(dialog.buttons["Set the clock…"])
    field = window.findChild(Prompt).field
    QTest.keyClicks(field, "+1h")
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle()
    assert dialog.items[0].clock == "1 h fast, as you set it"
    assert library.rows("SELECT lat FROM timeline") == [(pytest.approx(latitude_after(10)),)]
    click(dialog.switch)
    settle()
    assert (dialog.switch.text(), view.empty.isVisible()) == ("Use", True)
