import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tagger.library import events
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Verdict, decisions_of
from tagger.ui.review.slots import SlotState
from tagger.ui.widgets.keymap import Platform
from tests.ui.driving import press, tagged, type_name
from tests.ui.keyboards import compose, press_number


@pytest.fixture
def six(library, imported):
    for name in ("Alice", "Ben", "Cleo", "Dan", "Eve", "Finn"):
        decisions.confirm(library, [Target(imported[0])], name)


def attendees(library, photo):
    return events.attendees(library, events.event_at(library, photo))


@pytest.mark.parametrize("platform", Platform, indirect=True)
@pytest.mark.parametrize("layout", ["us", "fr", "cz"])
def test_number_keys_confirm_and_reject(platform, layout, six, review, offered, settle, library, imported):
    shown = offered()
    for number in (6, 1, 2):
        press_number(layout, number)
    press_number(layout, 4, Qt.AltModifier)
    press_number(layout, 5, repeat=True)
    settle()
    assert tagged(library, imported[1]) == [shown[6], shown[1], shown[2]]
    assert [slot.key for slot in review.reviewer.slots.shown if slot.state is SlotState.REJECTED] == [4]
    assert (attendees(library, imported[1]), review.panel.name_field.text()) == ([], "")


def test_zero_goes_by_position_on_a_box_just_drawn(two_faces, review, settle, faces):
    review.stage.drawn.emit(review.stage.middle_box())
    settle()
    press_number("fr", 0)
    settle()
    assert [face.is_stranger for face in faces()] == [False, False, True]


@pytest.mark.parametrize(
    ("platform", "rejected"), [(Platform.LINUX, 1), (Platform.WINDOWS, 0)], indirect=["platform"]
)
def test_the_keypad_works_but_leaves_windows_its_alt_codes(
    platform, rejected, six, review, offered, settle, library, imported
):
    QTest.keyClick(review.stage, Qt.Key_2, Qt.KeypadModifier)
    QTest.keyClick(review.stage, Qt.Key_1, Qt.KeypadModifier | Qt.AltModifier)
    settle()
    assert tagged(library, imported[1]) == [offered()[2]]
    assert len(decisions_of(library, [imported[1]])[imported[1]].having(Verdict.REJECTED)) == rejected


def test_every_sign_has_a_letter_too(two_faces, review, session, settle, faces, library, imported, qtbot):
    ben = review.reviewer.slots.shown[0].person.id
    press("Ctrl+G", "Ctrl+T", "Ctrl+R")
    settle()
    assert review.stage.zoom > 1
    assert (attendees(library, imported[1]), faces()[0].rejected) == ([ben], {ben})
    with qtbot.waitSignal(session.go.to_network):
        press("Ctrl+I")


def test_a_name_may_begin_and_go_on_in_the_number_row(six, review, settle, library, imported):
    press_number("fr", 2, text="É")
    type_name("lo", then=None)
    press_number("fr", 2)
    press("Return", "F2")
    press_number("cz", 4)
    type_name("ert")
    settle()
    assert tagged(library, imported[1]) == ["Éloé", "čert"]


def test_a_dead_key_begins_a_name(six, review, settle, library, imported):
    compose("Á")
    type_name("n")
    compose(preedit="ˇ")  # as a Mac shows one
    compose("Š")
    press_number("cz", 8)
    type_name("rka")
    settle()
    assert tagged(library, imported[1]) == ["Án", "Šárka"]
    assert review.stage.hasFocus()


def test_the_focus_stays_while_an_input_method_composes(review, settle, library, imported):
    compose(preedit="기")
    compose("김")
    compose(preedit="ㅊ")
    QTest.keyRelease(review.stage, Qt.Key_C)
    assert (review.stage.hasFocus(), review.panel.name_field.text()) == (True, "김")
    compose("철", preedit="수")
    compose("수")
    press("Return")
    settle()
    assert tagged(library, imported[1]) == ["김철수"]


def test_a_digit_from_an_input_method_is_a_number_key(six, review, offered, settle, library, imported):
    compose(preedit="２")
    compose("２")
    compose("³")
    settle()
    assert (tagged(library, imported[1]), review.panel.name_field.text()) == ([offered()[2]], "")


@pytest.mark.parametrize("platform", [Platform.MAC], indirect=True)
def test_the_delete_key_of_a_mac_removes_the_box(platform, two_faces, review, settle, faces):
    ben = faces()[0]
    press("1", "Backspace")
    settle()
    assert [(face.box, bool(face.person)) for face in faces()] == [(ben.box, True)]
    press("Tab")
    type_name("x", then="Ctrl+Backspace")  # the field's own
    press("Esc")
    settle()
    assert faces()[0].person
    press("Ctrl+Backspace")
    settle()
    assert [(face.box, face.person) for face in faces()] == [(ben.box, None)]
