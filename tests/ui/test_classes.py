import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tagger.library import events
from tagger.library.events.ontology import ontology_of
from tagger.ui.editing.class_picker import ClassPicker, ParentPicker
from tagger.ui.editing.prompt import Prompt
from tests.ui.driving import click


@pytest.fixture
def enter(settle):
    def enter(field, text):
        settle()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        settle()

    return enter


def test_a_new_class_goes_under_the_one_highlighted_from_the_start(library, imported, window, enter):
    event = events.event_at(library, imported[0])
    events.reclassify_event(library, event, "party")
    (picker := ClassPicker(window.session, window, [events.event_card(library, event)])).open()
    enter(picker.field, "Pub quiz")  # on the way, "Pub" matches Public holiday
    assert ontology_of(library)["pub-quiz"].is_a == ("party",)


def test_a_class_is_added_renamed_moved_and_deleted(library, window, enter, settle):
    (picker := ClassPicker(window.session, window, [])).open()
    enter(picker.field, "Darts")
    assert picker.current == "darts"
    click(picker.rename)
    enter(window.findChild(Prompt).field, "Arrows")
    click(picker.move_under)
    enter(window.findChild(ParentPicker).field, "Sport")
    item = picker.tree.currentItem()
    assert (item.text(0), item.parent().text(0)) == ("Arrows", "Sport")
    click(picker.delete)
    settle()
    assert ("darts" in ontology_of(library), picker.current, picker.isVisible()) == (False, "sport", True)
