from datetime import datetime, timedelta

import pytest
from PySide6.QtCore import Qt

from tagger.library import decisions, people
from tagger.library.importing import import_folders
from tagger.library.photos import photo_at


@pytest.fixture
def ana(library, faces):
    decisions.confirm(library, faces["ana"][:2], "Ana")
    decisions.confirm(library, faces["ben"][:1], "Ben")


@pytest.fixture
def many(library, make_photo, add_faces, tmp_path):
    """More faces of Ana than fit on a screen."""
    paths = [tmp_path / "many" / f"{number:02}.jpg" for number in range(45)]
    for number, path in enumerate(paths):
        make_photo(path, datetime(2020, 5, 1) + timedelta(minutes=number))
    import_folders(library, [tmp_path / "many"])
    found = [add_faces(library, photo_at(library, path), "ana")[0] for path in paths]
    decisions.confirm(library, found[:2], "Ana")
    return found


@pytest.fixture
def sheet(view, press, look):
    press(Qt.Key_Return)  # the first person has faces waiting, so their page opens on those
    look(view.page.suggested)
    return view.page.suggested


def test_one_key_confirms_the_rest_in_one_undo_step(ana, faces, sheet, press, tagged):
    assert sheet.title.text() == "Is this Ana?"
    chances = [int(tile.caption.rstrip("%")) for tile in sheet.grid.items]
    assert chances == sorted(chances, reverse=True)
    press(Qt.Key_Right, Qt.Key_Space)
    wrong = sheet.grid.current.target
    assert (sheet.confirm.text(), sheet.in_photo.face) == ("Confirm 5 faces", wrong)

    press(Qt.Key_Return)
    assert tagged("Ana") == set(faces["ana"]) - {wrong}
    assert sheet.is_empty  # the struck face does not come back
    press((Qt.Key_Z, Qt.ControlModifier))
    assert tagged("Ana") == set(faces["ana"][:2])
    assert [tile.target for tile in sheet.grid.struck] == [wrong]


def test_enter_goes_on_to_the_next_person(ana, sheet, press):
    press(Qt.Key_Return)
    assert sheet.empty.button.text() == "Go on to Ben"
    press(Qt.Key_Return)
    assert (sheet.title.text(), len(sheet.grid.items)) == ("Is this Ben?", 4)


def test_only_faces_that_were_on_screen_are_confirmed(many, sheet, press, qtbot, tagged, window):
    grid = sheet.grid

    def on_screen():
        rows = range(len(grid.items))
        return {
            grid.items[r].target for r in rows if grid.viewport().rect().contains(grid.tile_rect(r).center())
        }

    first = on_screen()
    grid.scrollToBottom()
    last, final = on_screen(), grid.items[-1]
    qtbot.waitUntil(lambda: final in grid.approved)
    assert len(first | last) < len(grid.items)
    ticked = {tile.target for tile in grid.approved}
    assert ticked <= first | last
    press(Qt.Key_Return)
    assert tagged("Ana") == ticked | set(many[:2])
    assert len(grid.items) == len(many) - len(ticked) - 2


def test_paging_through_ticks_every_face(many, sheet, press, look, tagged):
    while len(sheet.grid.approved) < len(sheet.grid.items):
        seen = len(sheet.grid.approved)
        press(Qt.Key_PageDown)
        look(sheet)
        assert len(sheet.grid.approved) > seen
    press(Qt.Key_Return)
    assert tagged("Ana") == set(many)


def test_a_second_enter_confirms_nothing_unseen(many, sheet, press, tagged):
    sheet.grid._glance.setInterval(60_000)
    seen = len(sheet.grid.approved)
    press(Qt.Key_Return, Qt.Key_Return)
    assert sheet.grid.items
    assert len(tagged("Ana")) == seen + 2


def test_new_suggestions_wait_until_they_are_asked_for(
    ana, sheet, library, imported, add_faces, settle, press
):
    before = [tile.target for tile in sheet.grid.items]
    (new,) = add_faces(library, imported[8], "ana")
    settle()
    assert [tile.target for tile in sheet.grid.items] == before
    assert sheet.more.text() == "Show 1 new suggestion (R)"
    press(Qt.Key_R)
    assert new in [tile.target for tile in sheet.grid.items]


def test_the_mouse_strikes_out_and_opens_the_photo(ana, sheet, qtbot, session, press):
    grid = sheet.grid
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, pos=grid.tile_rect(1).center())
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, Qt.ShiftModifier, grid.tile_rect(3).center())
    assert grid.struck == grid.items[1:4]
    press(Qt.Key_Right, (Qt.Key_Space, Qt.ShiftModifier))
    assert grid.struck == grid.items[1:]
    assert "struck out" in grid.model().index(1, 0).data()
    with qtbot.waitSignal(session.go.to_viewer) as opened:
        press("+")
    photos, position = opened.args
    assert photos[position] == grid.items[4].face.photo


def test_a_birth_date_takes_earlier_faces_off_the_sheet(ana, faces, sheet, press, library):
    press((Qt.Key_B, Qt.ControlModifier | Qt.ShiftModifier), "1 Jan 2020", Qt.Key_Return)
    assert str(people.find(library, "Ana").born) == "2020-01-01"
    assert {tile.target for tile in sheet.grid.items} == set(faces["ana"][4:])
