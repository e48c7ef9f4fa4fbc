import pytest

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.events.usual_places import add_usual_place, remove_usual_place, usual_places
from tests.generated_rows import ROME, add_photos, commute_to_reims, event_of, live_in_paris, weekend_in_rome


def listed(library):
    return [(each.name, each.why, each.when, each.cameras) for each in usual_places(library)]


def is_everyday(library, photos):
    return {events.event_card(library, event_of(library, photo)).everyday for photo in photos}


def test_home_and_work_are_listed_and_work_can_be_removed_and_added_again(library):
    office = commute_to_reims(library)
    home = ("Paris, France", "home", "always", ())
    assert listed(library) == [home, ("Reims, France", "frequented", "January–April 2019", ("Pixel 3",))]
    assert is_everyday(library, office) == {True}
    assert remove_usual_place(library, "Reims").label == "Remove Reims from the usual places"
    assert (listed(library), is_everyday(library, office)) == ([home], {False})
    add_usual_place(library, "Reims")
    assert is_everyday(library, office) == {True}
    library.undo()
    library.undo()
    assert len(listed(library)) == 2


def test_a_move_gives_two_homes(library):
    add_photos(library, "2019-01-01T08:00", 30, minutes=5 * 1440)
    add_photos(library, "2019-06-01T08:00", 30, ROME, minutes=5 * 1440)
    assert [each[:3] for each in listed(library)] == [
        ("Paris, France", "home", "until June 2019"),
        ("Rome, Italy", "home", "since May 2019"),
    ]


def test_an_added_place_is_no_trip_for_its_camera_and_leaves_an_edited_trip_alone(library):
    live_in_paris(library)
    edited = event_of(library, (weekend := weekend_in_rome(library))[0])
    events.rename_event(library, edited, "Roman holiday")
    mine, theirs = (
        add_photos(library, f"2019-{month}-01T12:00", 2, ROME, minutes=1440, camera=camera)
        for month, camera in (("06", "phone"), ("07", "Pixel 3"))
    )
    add_usual_place(library, "Rome", "pixel")
    assert listed(library)[1] == ("Rome, Italy", "added", "always", ("Pixel 3",))
    assert (is_everyday(library, mine), is_everyday(library, theirs)) == ({False}, {True})
    add_usual_place(library, "41.9, 12.5")
    assert (len(listed(library)), is_everyday(library, mine)) == (2, {True})
    assert events.event_photos(library, edited) == weekend
    remove_usual_place(library, "Rome")
    assert (len(listed(library)), is_everyday(library, theirs)) == (1, {False})


def test_mistakes_are_named(library):
    live_in_paris(library)
    with pytest.raises(TaggerError, match="Rome is not one of the usual places"):
        remove_usual_place(library, "Rome")
    with pytest.raises(TaggerError, match="There are: “phone”"):
        add_usual_place(library, "Rome", "Leica")
