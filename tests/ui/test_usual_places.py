from PySide6.QtWidgets import QPushButton

from tagger.library import events
from tagger.ui.editing.usual_places import UsualPlacePicker, UsualPlaces
from tagger.ui.shell.pages import Page
from tests.generated_rows import commute_to_reims
from tests.ui.driving import choose, press, type_name


def test_the_library_menu_lists_them(library, window, settle):
    commute_to_reims(library)
    choose(window, "Library", "Usual places")
    settle()
    assert [place.name for place in window.findChild(UsualPlaces).items] == ["Paris, France", "Reims, France"]


def test_a_usual_place_is_removed_and_added_again_for_one_camera(library, window, settle):
    commute_to_reims(library)
    view = window.show_page(Page.EVENTS)
    settle()
    next(each for each in view.findChildren(QPushButton) if each.text() == "Usual places…").click()
    (dialog := view.findChild(UsualPlaces)).activateWindow()
    settle()
    press("Down")
    assert (dialog.chosen[0].name, dialog.map.pin) == ("Reims, France", dialog.chosen[0].position)
    press("Del")
    settle()
    assert [place.name for place in dialog.items] == ["Paris, France"]
    assert len(events.event_ids(library, everyday=False)) == 14

    dialog.buttons["Add a place…"].click()
    (picker := dialog.findChild(UsualPlacePicker)).activateWindow()
    settle()
    picker.camera.setCurrentText("Pixel 3")
    type_name("Reim", then=None)
    settle()
    press("Return")
    settle()
    assert (dialog.items[1].name, dialog.items[1].cameras) == ("Reims, France", ("Pixel 3",))
    assert events.event_ids(library, everyday=False) == []
