import pytest

from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import decisions_of
from tagger.ui.shell.pages import Page


@pytest.fixture
def review(imported, window, settle):
    """Review, on the second of the first occasion's four photos."""
    view = window.show_page(Page.REVIEW)
    view.review([imported[1]])
    settle()
    return view


@pytest.fixture
def family(library, imported):
    """Name it before `review`. Alice, Ben and Cleo are in the first photo."""
    for name in ("Alice", "Ben", "Cleo"):
        decisions.confirm(library, [Target(imported[0])], name)


@pytest.fixture
def two_faces(library, imported, add_faces):
    """Ana and Ben are named in the first photo. The second shows Ben on the left and Ana on the right."""
    for face, name in zip(add_faces(library, imported[0], "ana", "ben"), ("Ana", "Ben"), strict=True):
        decisions.confirm(library, [face], name)
    add_faces(library, imported[1], "ben", "ana")


@pytest.fixture
def faces(library, imported):
    return lambda: decisions_of(library, [imported[1]])[imported[1]].regions


@pytest.fixture
def offered(review):
    """The names beside the number keys, as they are on screen."""
    return lambda: {row.slot.key: row.slot.person.name for row in review.panel.rows if row.isVisible()}
