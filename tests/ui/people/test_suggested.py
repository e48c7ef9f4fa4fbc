from datetime import datetime, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt

from tagger.library.importing import import_folders
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.suggestions.recognition import Guess
from tagger.library.tagging import decisions
from tagger.library.tagging.records import decisions_of
from tests.ui.keyboards import hold


@pytest.fixture
def ana(library, faces):
    decisions.confirm(library, faces["ana"][:2], "Ana")
    decisions.confirm(library, faces["ben"][:1], "Ben")


@pytest.fixture
def many(library, make_photo, add_faces, tmp_path):
    """More faces of Ana than fit on a screen."""
    paths = [tmp_path / "many" / f"{number:02}.jpg" for number in range(60)]
    for number, path in enumerate(paths):
        make_photo(path, datetime(2020, 5, 1) + timedelta(minutes=number))
    import_folders(library, [tmp_path / "many"])
    found = [add_faces(library, photo_at(library, path), "ana")[0] for path in paths]
    decisions.confirm(library, found[:2], "Ana")
    return found


@pytest.fixture
def chances(ana, faces, session, monkeypatch):
    """Name it before `sheet`. Caps the chance of a face, by its photo; Ana's last four start low."""
    caps = dict(zip((face.photo for face in faces["ana"][4:]), (0.899, 0.8, 0.5, 0.25), strict=True))
    photo_of = session.background.suggestions.recognition().decided.index.graph.sightings.photo
    ranked = Guess.ranked

    def capped(guess):
        return ((rank, who, min(p, caps.get(photo_of[guess.row], 1))) for rank, who, p in ranked(guess))

    monkeypatch.setattr(Guess, "ranked", capped)
    return caps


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
    assert (sheet.confirm.text(), sheet.in_photo.face) == ("Confirm 5 faces, reject 1", wrong)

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


def rejected(library, faces):
    decided = decisions_of(library, [face.photo for face in faces])
    return [face for face in faces if decided[face.photo].region_at(face.box).rejected]


def test_a_run_of_enters_confirms_only_the_sure(chances, faces, sheet, press, look, tagged, library):
    assert [tile.caption for tile in sheet.grid.items[2:]] == ["89%", "80%", "50%", "25%"]
    said = []
    for _ in range(6):
        said.append(sheet.confirm.text())
        assert (f"Enter {said[-1]}," in sheet.hints.accessibleName()) == sheet.confirm.isEnabled()
        press(Qt.Key_Return)
        look(sheet)
    assert said == ["Confirm 2 faces", "Go on to Ben", *["Nothing is ticked"] * 4]
    assert (tagged("Ana"), tagged("Ben")) == (set(faces["ana"][:4]), set(faces["ben"][:1]))
    assert rejected(library, faces["ana"] + faces["ben"]) == []


def test_less_likely_faces_are_ticked_by_key_or_mouse(chances, faces, sheet, press, qtbot, tagged, library):
    grid, targets = sheet.grid, [tile.target for tile in sheet.grid.items]
    press(Qt.Key_Right, Qt.Key_Right, Qt.Key_Space, Qt.Key_Right, (Qt.Key_T, Qt.ShiftModifier))
    press(Qt.Key_Home, Qt.Key_T)
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, pos=grid.tile_rect(5).topRight() + QPoint(-20, 20))
    assert (sheet.confirm.text(), sheet.tally.text()) == (
        "Confirm 3 faces, reject 1",
        "1 struck out · 2 not ticked",
    )
    assert grid.model().index(5, 0).data() == "Face, 25%, ticked"
    press(Qt.Key_Return)
    assert tagged("Ana") == {*faces["ana"][:2], targets[1], targets[3], targets[5]}
    assert rejected(library, faces["ana"]) == [targets[2]]


def test_a_face_that_becomes_sure_is_ticked_only_when_asked(chances, faces, sheet, press, look):
    del chances[faces["ana"][-1].photo]
    press(Qt.Key_Return)
    look(sheet)
    assert (sheet.grid.items[-1].caption, sheet.grid.approved) == ("99%", [])
    assert (sheet.confirm.text(), sheet.more.text()) == ("Go on to Ben", "Tick 1 now sure (R)")
    press(Qt.Key_R)
    look(sheet)
    assert [tile.target for tile in sheet.grid.approved] == faces["ana"][-1:]


def test_the_enter_that_opens_a_sheet_does_not_confirm(ana, faces, sheet, press, tagged):
    hold(Qt.Key_Return)
    sheet.grid._glance.setInterval(60_000)
    press(Qt.Key_Escape, Qt.Key_Return, Qt.Key_Return)
    assert (sheet.isVisible(), len(sheet.grid.items)) == (True, 6)
    assert tagged("Ana") == set(faces["ana"][:2])


def test_the_enter_that_goes_on_does_not_confirm(ana, faces, sheet, press, tagged):
    sheet.grid._glance.setInterval(60_000)
    press(*[Qt.Key_Return] * 4)
    assert (sheet.title.text(), tagged("Ben")) == ("Is this Ben?", set(faces["ben"][:1]))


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


@pytest.mark.parametrize("key", ["+", Qt.Key_F11])
def test_the_mouse_strikes_out_and_opens_the_photo(ana, sheet, qtbot, session, press, key):
    grid = sheet.grid
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, pos=grid.tile_rect(1).center())
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, Qt.ShiftModifier, grid.tile_rect(3).center())
    assert grid.struck == grid.items[1:4]
    press(Qt.Key_Right, (Qt.Key_Space, Qt.ShiftModifier))
    assert grid.struck == grid.items[1:]
    assert "struck out" in grid.model().index(1, 0).data()
    with qtbot.waitSignal(session.go.to_viewer) as opened:
        press(key)
    photos, position = opened.args
    assert photos[position] == grid.items[4].face.photo


def test_a_birth_date_takes_earlier_faces_off_the_sheet(ana, faces, sheet, press, library):
    press((Qt.Key_B, Qt.ControlModifier | Qt.ShiftModifier), "1 Jan 2020", Qt.Key_Return)
    assert str(people.find(library, "Ana").born) == "2020-01-01"
    assert {tile.target for tile in sheet.grid.items} == set(faces["ana"][4:])
