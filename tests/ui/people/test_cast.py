"""To do, and the cast of an event, a search or a new import."""

import random
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tagger.library import events
from tagger.library.analysis.search_state import SearchState
from tagger.library.importing import import_folders
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.search import Filter
from tagger.library.tagging import decisions, merging
from tagger.library.tagging.records import decisions_of
from tagger.ui.shell.pages import Page

ENTER, CONTROL = Qt.Key_Return, Qt.ControlModifier


@pytest.fixture
def to_do(faces, window, settle):
    settle()
    assert window.page is Page.TO_DO
    return window.show_page(Page.TO_DO)


@pytest.fixture
def seen(qtbot, settle, to_do):
    """Waits until the rows are on screen, and returns the name and size of each."""

    def seen():
        settle()
        rows = to_do.cast.board.rows.shown
        qtbot.waitUntil(lambda: not any(row.grid.unseen for row in rows))
        settle()
        return [(row.taken_for and row.taken_for.name, len(row.grid.items)) for row in rows]

    return seen


def test_a_first_import_is_named_on_one_page_in_one_step(to_do, faces, press, seen, tagged, library, window):
    overview = to_do.overview
    assert overview.title.text() == "0 of 12 photos done"
    assert (overview.steps.items[0].title, overview.steps.items[0].detail) == (
        "12 new photos",
        "12 to ask",
    )
    press(ENTER)
    assert seen() == [(None, 8), (None, 5), (None, 3)]
    odd = to_do.cast.board.rows.shown[0].grid.items[1].target
    press(Qt.Key_Right, Qt.Key_Space, "Ana", ENTER, "Tom", ENTER, "0")
    assert seen() == [("Ana", 8), ("Tom", 5), ("Stranger", 3)]
    assert not people.everyone(library)
    assert to_do.cast.board.primary.text() == "Confirm 12 tags"
    press(ENTER)
    assert (tagged("Ana"), tagged("Tom")) == (set(faces["ana"]) - {odd}, set(faces["ben"]))
    assert all(decisions_of(library, [photo])[photo].regions[0].is_stranger for photo, _ in faces["cy"])
    assert window.toast.notice.text.startswith("Tagged 2 people in ")

    press((Qt.Key_Z, CONTROL))
    assert not people.everyone(library)
    assert seen() == [("Ana", 8), ("Tom", 5), ("Stranger", 3)]
    assert [tile.target for tile in to_do.cast.board.rows.shown[0].grid.struck] == [odd]


def test_what_stays_doubtful_goes_to_review(to_do, faces, press, seen, window, library, imported):
    press(ENTER)
    seen()
    odd = to_do.cast.board.rows.shown[0].grid.current.target
    press(Qt.Key_Space, "Ana", ENTER, "Ben", ENTER, "Cy", ENTER, ENTER)
    assert seen() == []
    assert set(to_do.cast.cast.to_review) == {odd.photo, imported[8]}
    press(ENTER)
    assert window.page is Page.REVIEW
    assert window.show_page(Page.REVIEW).reviewer.photo in (odd.photo, imported[8])


def test_a_name_given_to_one_row_completes_for_the_next(to_do, press, seen, library, faces, tagged):
    press(ENTER)
    seen()
    press("Anastasia", ENTER, Qt.Key_Tab, "an", ENTER)
    assert seen() == [("Anastasia", 8), (None, 5), ("Anastasia", 3)]
    press(ENTER)
    assert [person.name for person in people.everyone(library).values()] == ["Anastasia"]
    assert tagged("Anastasia") == {*faces["ana"], *faces["cy"]}


def test_an_event_opens_with_its_people_proposed_and_why(
    to_do, faces, library, window, press, seen, tagged, settle
):
    decisions.confirm(library, faces["ana"][:3], "Ana")
    window.session.go.to_event.emit(events.event_at(library, faces["ana"][4].photo))
    settle()
    press("t")
    assert window.page is Page.TO_DO
    assert seen() == [("Ana", 4), (None, 4)]
    row = to_do.cast.board.rows.shown[0]
    assert all(row.proposal.why in tile.note and "3 confirmed faces" in tile.note for tile in row.grid.items)
    press(ENTER)
    assert tagged("Ana") == {*faces["ana"][:3], *faces["ana"][4:]}


def test_enter_takes_only_the_sure_and_a_second_button_the_likely(
    to_do, faces, library, window, press, seen, tagged, monkeypatch
):
    monkeypatch.setattr("tagger.ui.cast.row.SURE", 1.1)
    decisions.confirm(library, faces["cy"][:1], "Cy")
    window.session.go.to_cast.emit("Three", [photo for photo, _ in faces["cy"]])
    assert seen() == [("Cy", 2)]
    assert to_do.cast.board.primary.text() == "Review one by one"
    assert to_do.cast.board.with_likely.text() == "Confirm 2 tags (2 only likely)"
    press(Qt.Key_Space, (ENTER, CONTROL))
    assert len(tagged("Cy")) == 2


def test_enter_shows_the_rest_before_it_confirms(
    library, tmp_path, make_photo, add_faces, open_window, qtbot
):
    paths = [make_photo(tmp_path / "many" / f"{number}.jpg", seed=number) for number in range(90)]
    import_folders(library, [tmp_path / "many"])
    found = [add_faces(library, photo_at(library, path), "ana")[0] for path in paths]
    decisions.confirm(library, found[:3], "Ana")
    window = open_window(library)
    window.session.go.to_cast.emit("Many", [photo for photo, _ in found])
    page = window.show_page(Page.TO_DO).cast.board
    qtbot.waitUntil(lambda: page.primary.text() == "See more" and page.rows.shown[0].grid.was_seen)
    grid = page.rows.shown[0].grid
    assert len(grid.approved) < 60

    def on_screen():
        sight = grid.viewport().visibleRegion().boundingRect()
        return {tile.target for row, tile in enumerate(grid.items) if sight.contains(grid.tile_rect(row))}

    while page.primary.text() == "See more":
        qtbot.waitUntil(lambda: grid.unseen[0].target not in on_screen())
        qtbot.keyClick(QApplication.focusWidget(), ENTER)
        qtbot.wait(20)
    qtbot.waitUntil(lambda: page.primary.text() == "Confirm 87 tags")
    assert people.photo_counts(library) == {1: 3}


def test_the_mouse_alone_renames_a_row(to_do, faces, library, window, seen, qtbot, settle, tagged):
    decisions.confirm(library, faces["cy"][:1], "Cy")
    settle()
    steps = to_do.overview.steps
    qtbot.mouseClick(steps.viewport(), Qt.LeftButton, pos=steps.tile_rect(0).center())
    assert seen() == [("Cy", 2), (None, 8), (None, 5)]
    page = to_do.cast.board
    qtbot.mouseClick(page.rows.shown[2], Qt.LeftButton, pos=page.rows.shown[2].rect().topLeft())
    qtbot.mouseClick(page.stranger, Qt.LeftButton)
    assert seen() == [("Cy", 2), (None, 8), ("Stranger", 5)]
    qtbot.mouseClick(page.primary, Qt.LeftButton)
    assert seen() == [(None, 8)]
    assert tagged("Cy") == set(faces["cy"])


def test_progress_is_told_by_year_and_album_and_by_status(to_do, faces, library, settle, tagger):
    decisions.confirm(library, faces["ana"][:4], "Ana")
    decisions.set_stranger(library, faces["cy"])
    settle()
    overview = to_do.overview
    assert overview.title.text() == "6 of 12 photos done"
    assert [(part.title, part.to_review) for part in overview.years.items] == [
        ("2021", 1),
        ("2020", 4),
        ("2019", 1),
    ]
    assert [(part.title, part.to_review) for part in overview.albums.items] == [("photos", 6)]
    (status,) = tagger("status", "--json").json
    assert status.items() >= {"photos": 12, "to_review": 6, "unnamed_faces": 9, "sure": 4}.items()
    assert (status["thumbnails_left"], status["faces_left"], status["figures_left"]) == (0, 0, 12)


def test_only_the_latest_import_is_new(to_do, faces, library, tmp_path, make_photo, add_faces, settle):
    decisions.confirm(library, faces["ana"], "Ana")
    paths = [make_photo(tmp_path / "later" / f"{number}.jpg", seed=50 + number) for number in range(3)]
    import_folders(library, [tmp_path / "later"])
    for path, word in zip(paths, ("ana", "ana", "dee"), strict=True):
        add_faces(library, photo_at(library, path), word)
    settle()
    step = to_do.overview.steps.items[0]
    assert (step.title, step.detail) == ("3 new photos", "2 sure, 1 to ask")


def test_with_no_work_the_window_opens_where_it_was_left(faces, library, imported, open_window):
    first = open_window(library)
    first.show_page(Page.PHOTOS)
    first.close()
    first.session.close()
    for word, theirs in faces.items():
        decisions.confirm(library, theirs, word)
    decisions.set_complete(library, [imported[8]])
    assert open_window(library).page is Page.PHOTOS


def test_a_search_for_a_person_leads_to_their_likely_photos(to_do, faces, library, window, settle, seen):
    decisions.confirm(library, faces["ana"][:2], "Ana")
    for query, words in (("Ana", "Likely in 6 more photos"), ("Ana 2020", "Likely in 4 more photos")):
        window.session.set_filter(Filter(query))
        settle()
        assert window.leads.more.text() == words
    window.leads.more.click()
    assert seen()[0] == ("Ana", 4)
    window.session.set_filter(Filter("2021"))
    settle()
    assert window.leads.more.isHidden()
    window.leads.name.click()
    assert seen() == [(None, 3)]
    window.session.set_filter(Filter("2020"))
    assert (seen(), to_do.cast.title.text()) == ([(None, 3)], "Search: 2021")


@pytest.fixture
def page(to_do, press, seen):
    press(ENTER)
    assert seen() == [(None, 8), (None, 5), (None, 3)]
    return to_do.cast.board


def test_undo_takes_back_what_is_unconfirmed_before_anything_saved(page, press, seen, library, faces, tagged):
    press("Ana", ENTER, ENTER)
    assert seen() == [(None, 5), (None, 3)]
    press("Bne", ENTER, Qt.Key_Space, (Qt.Key_Z, CONTROL))
    assert not page.rows.shown[1].grid.struck
    press((Qt.Key_Z, CONTROL))
    assert seen() == [(None, 5), (None, 3)]
    press((Qt.Key_Z, CONTROL | Qt.ShiftModifier))
    assert seen() == [("Bne", 5), (None, 3)]
    assert tagged("Ana") == set(faces["ana"])


def test_every_undone_page_comes_back_beside_what_was_said_since(page, press, seen, window, library):
    press("Ana", ENTER, ENTER)
    seen()
    press("Ben", ENTER, ENTER)
    seen()
    press("Cy", ENTER)
    undo, redo = window.session.undo, window.session.redo
    rows = [("Ana", 8), ("Ben", 5), ("Cy", 3)]
    for step, first in ((undo, 1), (undo, 0), (redo, 1), (undo, 0)):
        step()
        assert seen() == rows[first:]
    assert not people.everyone(library)


def test_names_and_strikes_outlast_leaving(page, press, seen, window, library, faces, tagged, settle):
    odd = page.rows.shown[0].grid.current.target
    press(Qt.Key_Space, "A & <b>", ENTER, Qt.Key_Escape, ENTER)
    assert seen() == [("A & <b>", 8), (None, 5), (None, 3)]
    window.show_page(Page.PHOTOS)
    other = next(face for face in faces["ana"] if face != odd)
    decisions.set_stranger(library, [other])
    settle()
    window.show_page(Page.TO_DO)
    assert seen()[0] == ("A & <b>", 7)
    press(ENTER)
    assert tagged("A & <b>") == set(faces["ana"]) - {odd, other}


def test_rows_follow_a_person_who_is_added_renamed_or_deleted(page, press, seen, library, imported):
    decisions.confirm(library, [decisions.Target(imported[8])], "Dee")
    seen()
    press("Dee", ENTER, "Ben", ENTER)
    people.rename(library, "Dee", "Di")
    assert seen() == [("Di", 8), ("Ben", 5), (None, 3)]
    merging.delete_person(library, "Di")
    assert seen() == [(None, 8), ("Ben", 5), (None, 3)]


def test_a_double_enter_after_a_name_confirms_nothing(page, press, library, monkeypatch):
    monkeypatch.setattr("tagger.ui.widgets.glance.Glance.is_over", True)
    monkeypatch.setattr(
        "tagger.ui.widgets.glance.Glance.restart", lambda self: setattr(self, "is_over", False)
    )
    page._glance.is_over = True
    press("Ana", ENTER, ENTER)
    assert not people.everyone(library)


def test_a_half_given_name_holds_up_the_confirming(page, press, seen, faces, tagged, library):
    press("Ana", ENTER, "Ben", (ENTER, CONTROL))
    assert seen() == [("Ana", 8), ("Ben", 5), (None, 3)]
    press("Cy")
    page.rows.setFocus()
    press(ENTER)
    assert not people.everyone(library)
    press(ENTER, ENTER)
    assert tagged("Cy") == set(faces["cy"])


def test_two_new_people_of_one_name_stay_two(page, press, library, window):
    press(Qt.Key_Tab, "Ana", ENTER)
    page.rows.go_to(page.rows.shown[0])
    press("Ana", (ENTER, Qt.ShiftModifier), ENTER)
    assert sorted(people.photo_counts(library).values()) == [5, 8]
    assert window.toast.notice.text.startswith("Tagged 2 people")


def test_a_click_beside_the_faces_picks_their_row(page, press, seen, qtbot):
    beside = page.rows.shown[2].grid.viewport()
    qtbot.mouseClick(beside, Qt.LeftButton, pos=beside.rect().center() + QPoint(beside.width() // 3, 0))
    press("Cy", ENTER)
    assert seen() == [(None, 8), (None, 5), ("Cy", 3)]


def test_escape_goes_back_to_the_event(to_do, faces, library, window, press, seen, settle):
    window.session.go.to_event.emit(events.event_at(library, faces["ana"][4].photo))
    settle()
    press("t")
    seen()
    press(Qt.Key_Escape)
    assert window.page is Page.EVENTS


def test_enter_in_an_empty_library_asks_for_a_folder(library, open_window, monkeypatch, qtbot):
    asked = []
    monkeypatch.setattr("tagger.ui.importing.choose_folder", lambda *_: asked.append(True))
    overview = open_window(library).show_page(Page.TO_DO).overview
    qtbot.waitUntil(overview.empty.button.isVisible)
    qtbot.keyClick(QApplication.focusWidget(), ENTER)
    assert asked


def test_photos_that_are_still_being_searched_lead_to_their_people(imported, window, settle, monkeypatch):
    monkeypatch.setattr("tagger.library.review.to_do.search_state", lambda *_: SearchState.UNFINISHED)
    overview = window.show_page(Page.TO_DO).overview
    overview.refresh()
    settle()
    assert [step.title for step in overview.steps.items] == ["12 new photos", "One question at a time"]


def test_enter_goes_back_for_faces_that_the_cursor_left_unseen(to_do, window, press, qtbot, faces, tagged):
    window.resize(880, 500)
    press(ENTER)
    board = to_do.cast.board
    press("Ana", ENTER)
    grid = board.rows.shown[0].grid
    board.rows.verticalScrollBar().setValue(board.rows.verticalScrollBar().maximum())
    grid.show_items(grid.items, from_top=True)  # as if it had scrolled past at once
    qtbot.waitUntil(lambda: board.primary.text() == "See more")
    while grid.unseen:
        unseen = len(grid.unseen)
        press(ENTER)
        qtbot.waitUntil(lambda unseen=unseen: len(grid.unseen) < unseen and not grid._glance.isActive())
    press(ENTER)
    assert tagged("Ana") == set(faces["ana"])


def test_the_page_fits_a_low_window(page, press, seen, window, library, imported, settle):
    for name in ("Di", "Ed", "Flo"):
        decisions.confirm(library, [decisions.Target(imported[8])], name)
    seen()
    first = page.rows.shown[0]
    first.proposal = replace(first.proposal, guesses=tuple(people.everyone(library).values()))
    press(Qt.Key_Tab, "Ben", ENTER)
    page.rows.go_to(first)
    window.resize(1024, 600)
    settle()
    assert window.height() == 600
    assert page.guesses[0].isVisible()
    assert page.stranger.height() >= page.stranger.minimumSizeHint().height()
    window.resize(1024, 900)
    settle()
    assert all(each.isVisible() for each in (*page.guesses, page.note, page.in_photo))


def test_faces_found_meanwhile_are_offered_and_the_names_stay(
    page, to_do, press, seen, library, imported, add_faces
):
    press("Ana", ENTER)
    assert to_do.cast.more.isHidden()
    add_faces(library, imported[8], "cy")
    assert seen() == [("Ana", 8), (None, 5), (None, 3)]
    assert to_do.cast.more.text().startswith("Show 1 more")
    press((Qt.Key_R, CONTROL))
    assert seen() == [("Ana", 8), (None, 5), (None, 4)]
    assert to_do.cast.more.isHidden()


def test_the_steps_are_whole_where_there_is_room(to_do, window, settle):
    window.resize(1024, 600)
    settle()
    steps = to_do.overview.steps
    assert window.height() == 600
    assert steps.height() == steps.whole_height


def test_hasty_keys_raise_nothing_and_can_be_undone(
    page, window, library, imported, qtbot, settle, monkeypatch
):
    # Tab may reach "Add folder", whose dialog would wait for ever.
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: "")
    plain = [Qt.Key_Space, Qt.Key_Down, Qt.Key_Tab, Qt.Key_Escape, Qt.Key_Backspace, Qt.Key_0, Qt.Key_1]
    keys = [
        *[(key, Qt.NoModifier) for key in (*plain, Qt.Key_A, Qt.Key_B, *[ENTER] * 5)],
        *[(key, CONTROL) for key in (Qt.Key_Z, Qt.Key_Z, Qt.Key_T, Qt.Key_R, ENTER)],
        (Qt.Key_Z, CONTROL | Qt.ShiftModifier),
        (ENTER, Qt.ShiftModifier),
    ]
    rng, steps = random.Random(0), set()
    for _ in range(250):
        qtbot.keyClick(QApplication.focusWidget() or window, *rng.choice(keys))  # QTest aborts on None
        qtbot.wait(rng.choice([1, 1, 25]))
        steps.add(library.undo_and_redo_labels()[0])
        if not page.parentWidget().isVisible():
            window.session.go.to_cast.emit("New photos", imported)
    settle()
    assert steps - {None}
    while library.undo():
        pass
    assert not library.rows("SELECT * FROM decisions")
