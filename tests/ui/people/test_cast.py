"""To do, and the cast of an event, a search or a new import."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tagger.library import events
from tagger.library.importing import import_folders
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.search import Filter
from tagger.library.tagging import decisions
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
        rows = to_do.cast.rows.shown
        qtbot.waitUntil(lambda: not any(row.grid.unseen for row in rows))
        settle()
        return [(row.taken_for and row.taken_for.name, len(row.grid.items)) for row in rows]

    return seen


def test_a_first_import_is_named_on_one_page_in_one_step(to_do, faces, press, seen, tagged, library, window):
    overview = to_do.overview
    assert overview.title.text() == "0 of 12 photos done"
    assert (overview.steps.items[0].title, overview.steps.items[0].detail) == (
        "12 new photos",
        "0 sure, 12 to ask",
    )
    press(ENTER)
    assert seen() == [(None, 8), (None, 5), (None, 3)]
    odd = to_do.cast.rows.shown[0].grid.items[1].target
    press(Qt.Key_Right, Qt.Key_Space, "Ana", ENTER, "Tom", ENTER, "0")
    assert seen() == [("Ana", 8), ("Tom", 5), ("Stranger", 3)]
    assert not people.everyone(library)
    assert to_do.cast.primary.text() == "Confirm 12 tags"
    press(ENTER)
    assert (tagged("Ana"), tagged("Tom")) == (set(faces["ana"]) - {odd}, set(faces["ben"]))
    assert all(decisions_of(library, [photo])[photo].regions[0].is_stranger for photo, _ in faces["cy"])
    assert window.toast.notice.text.startswith("Tagged 2 people in ")

    press((Qt.Key_Z, CONTROL))
    assert not people.everyone(library)
    assert seen() == [("Ana", 8), ("Tom", 5), ("Stranger", 3)]
    assert [tile.target for tile in to_do.cast.rows.shown[0].grid.struck] == [odd]


def test_what_stays_doubtful_goes_to_review(to_do, faces, press, seen, window, library, imported):
    press(ENTER)
    seen()
    odd = to_do.cast.rows.shown[0].grid.current.target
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
    row = to_do.cast.rows.shown[0]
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
    assert to_do.cast.primary.text() == "Review one by one"
    assert to_do.cast.with_likely.text() == "Confirm 2 tags (2 only likely)"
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
    page = window.show_page(Page.TO_DO).cast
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
    page = to_do.cast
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
