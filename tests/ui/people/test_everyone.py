import pytest
from PySide6.QtCore import Qt

from tagger.library.people import circles, people
from tagger.library.search import Filter
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.ui.shell.pages import Page


@pytest.fixture
def cast(library, imported):
    """A family at the first two events, and two friends at the third."""
    for name, photos in {
        "Ana": range(8),
        "Ben": (0, 1, 4),
        "Cleo": (2, 5),
        "Dan": (8, 9),
        "Émile": (8,),
    }.items():
        decisions.confirm(library, [Target(imported[photo]) for photo in photos], name)


@pytest.fixture
def crowd(library):
    with library.action("Add people") as action:
        for number in range(2000):
            people.add(action.db, f"Person {number}")


def listed(grid):
    return [person.name for person in grid.items]


def test_people_are_found_hidden_and_filtered(cast, view, press, library, session, settle):
    pane = view.everyone
    assert pane.grid.model().index(0, 0).data() == "Ana, 8 photos"
    people.set_hidden(library, "Dan", True)
    settle()
    assert listed(pane.grid) == ["Ana", "Ben", "Cleo", "Émile"]
    press((Qt.Key_H, Qt.ControlModifier | Qt.ShiftModifier))
    assert "Dan" in listed(pane.grid)

    session.set_filter(Filter("2019"))
    settle()
    assert pane.grid.model().stringList() == ["Ana, 4 photos", "Ben, 2 photos", "Cleo, 1 photo"]
    session.set_filter(None)
    press("emi", Qt.Key_Return)
    assert view.page.name.text() == "Émile"


def test_only_the_portraits_on_screen_are_loaded(crowd, window, settle, monkeypatch):
    asked, get = set(), window.session.thumbnails.get
    monkeypatch.setattr(
        window.session.thumbnails, "get", lambda who, *rest: asked.add(who) or get(who, *rest)
    )
    view = window.show_page(Page.PEOPLE)
    settle()
    assert len(view.everyone.grid.items) == 2000
    assert 10 < len(asked) < 60


def test_a_circle_is_found_named_used_and_deleted(cast, view, window, press, library, imported, session):
    panel = view.everyone.circle
    press(Qt.Key_Space, Qt.Key_Right, Qt.Key_Space)
    assert listed(panel.list) == ["Ana", "Ben", "Cleo"]
    press(Qt.Key_Tab, Qt.Key_Tab, Qt.Key_Space, Qt.Key_Tab, "Cousins", Qt.Key_Return)  # without Ana
    assert [person.name for person in circles.find_circle(library, "Cousins").members] == ["Ben", "Cleo"]

    press(Qt.Key_Return)
    assert window.page is Page.PHOTOS
    assert list(session.photo_ids) == [imported[photo] for photo in (0, 1, 2, 4, 5)]
    window.show_page(Page.PEOPLE)
    press(Qt.Key_Delete)
    assert (circles.named_circles(library), session.filter) == ([], None)
    press((Qt.Key_Z, Qt.ControlModifier))
    assert [circle.name for circle in view.circles.grid.items] == ["Cousins"]


def test_the_mouse_picks_people_and_shows_them_together(cast, view, qtbot, settle, session, imported):
    grid = view.everyone.grid
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, Qt.ControlModifier, grid.tile_rect(0).center())
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, pos=grid.tile_rect(2).center())
    view.everyone.circle.together.click()
    settle()
    assert list(session.photo_ids) == [imported[2], imported[5]]


def test_a_circle_filters_before_it_is_named(cast, view, window, press, settle, library, session, imported):
    press(Qt.Key_Space, Qt.Key_Right, Qt.Key_Space, Qt.Key_Tab, Qt.Key_Tab, Qt.Key_Space)  # without Ana
    view.everyone.circle.anyone.click()
    settle()
    assert list(session.photo_ids) == [imported[photo] for photo in (0, 1, 2, 4, 5)]
    (chip,) = window.search_bar.chips
    assert (chip.facet.label, circles.named_circles(library)) == ("Ben or Cleo", [])
    chip.click()
    assert not session.filter
