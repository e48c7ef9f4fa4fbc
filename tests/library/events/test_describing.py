from datetime import date

import pytest

from tagger.library import events
from tagger.library.people import people
from tagger.library.tagging import decisions
from tagger.library.text.moments import parse_shift
from tests.generated_rows import FLORENCE, PARIS, ROME, add_photos, event_of, live_in_paris, weekend_in_rome


@pytest.fixture
def card(library):
    """The described event of some photos, in a library whose home is Paris."""
    live_in_paris(library)

    def card(photos):
        events.describe_events(library)
        return events.event_card(library, event_of(library, photos[0]))

    return card


def test_a_weekend_in_rome(library, card):
    trip = card(weekend_in_rome(library))
    assert (trip.title, trip.kind, trip.place) == ("Weekend in Rome, March 2019", "weekend-trip", "Rome")
    assert (trip.dates, trip.photos, trip.everyday) == ("9–10 March 2019", 18, False)
    days = events.event_cards(library, events.sub_events(library, trip.id))
    assert [day.title for day in days] == ["Saturday 9 March in Rome", "Sunday 10 March in Rome"]
    assert not events.describe_events(library)


def test_a_journey_is_named_after_what_its_stops_share(library, card):
    photos = [
        add_photos(library, f"2019-07-0{day}T12:00", place=ROME if day < 4 else FLORENCE)
        for day in range(1, 8)
    ]
    assert (card(photos[0]).title, card(photos[0]).kind) == ("7 days in Italy, July 2019", "vacation")


@pytest.mark.parametrize(
    ("start", "place", "album", "title", "kind"),
    [
        ("2019-12-24T19:00", PARIS, "Camera", "Christmas Eve 2019", "christmas"),
        ("2020-01-01T00:10", PARIS, "Camera", "New Year's Eve 2019", "new-year"),
        ("2019-07-14T12:00", PARIS, "Camera", "National Day 2019", "public-holiday"),
        ("2019-07-14T12:00", PARIS, "Ben visits", "Ben visits, 14 July 2019", "public-holiday"),
        ("2019-06-15T20:00", PARIS, "Camera", "Saturday evening in Paris, 15 June 2019", "party"),
        ("2019-06-15T12:00", (49.258, 4.032), "Camera", "Day trip to Reims, 15 June 2019", "day-trip"),
        ("2019-06-15T12:00", PARIS, "2019-06-15 Ana's wedding", "Ana's wedding, 15 June 2019", "wedding"),
    ],
)
def test_suggestions(library, card, start, place, album, title, kind):
    found = card(add_photos(library, start, 12, place, album=album))
    assert (found.title, found.kind, found.kind_is_users) == (title, kind, False)


def test_a_birthday_party_on_the_nearest_saturday(library, card):
    party = add_photos(library, "2019-06-15T15:00", 12)
    decisions.confirm(library, [decisions.Target(party[0])], "Ana")
    assert card(party).kind != "birthday"
    people.set_birth_date(library, "Ana", date(2012, 6, 13))
    assert (card(party).title, card(party).kind) == ("Ana’s birthday, 2019", "birthday")


def test_the_users_classes_spread_to_like_events_only(library, card):
    pitch = (48.82, 2.45)
    saturdays = [add_photos(library, f"2019-06-{day:02}T10:00", 12, pitch) for day in (1, 15, 22)]
    elsewhere, next_year = (
        add_photos(library, start, 12) for start in ("2019-06-29T10:00", "2020-06-29T14:00")
    )
    events.reclassify_event(library, card(saturdays[0]).id, "match")
    assert [card(each).kind for each in [*saturdays, elsewhere]] == ["match"] * 3 + ["gathering"]
    events.reclassify_event(library, card(elsewhere).id, "anniversary")
    assert (card(next_year).kind, card(next_year).kind_is_users) == ("anniversary", False)
    library.undo()
    assert card(next_year).kind == "gathering"


def test_places_can_be_named_in_a_worker(library):
    add_photos(library, "2019-06-15T12:00", place=ROME)
    assert events.describe_events(library, isolated=True)
    assert [place[:4] for place in events.place_names(library).values()] == [("Rome", "Lazio", "Italy", "IT")]


def test_scans_get_a_rough_date_and_a_place(library, card):
    scans = add_photos(library, None, place=None, album="Scans")
    assert card(scans).title == "Scans"
    events.set_date(library, scans, "about 1985")
    events.set_place(library, scans, "rome")
    assert (card(scans).title, card(scans).dates, card(scans).photos) == ("Rome, about 1985", "about 1985", 6)


def test_undated_events_are_told_apart_by_their_albums(library, card):
    albums = ["100CANON", "1985", "Grandma"]
    assert [card(add_photos(library, None, place=None, album=name)).title for name in albums] == albums


def test_one_photo_far_away_is_called_a_trip_only_by_the_user(library, card):
    photo = add_photos(library, "2019-06-15T12:00", 1, ROME)
    assert card(photo).title == "Saturday afternoon in Rome, 15 June 2019"
    events.reclassify_event(library, card(photo).id, "trip")
    assert card(photo).title == "Trip to Rome, 15 June 2019"


def test_a_country_keeps_its_article(library, card):
    london, edinburgh = (51.507, -0.128), (55.953, -3.188)
    for day in range(1, 8):
        photos = add_photos(library, f"2019-07-0{day}T12:00", place=london if day < 4 else edinburgh)
    assert (card(photos).title, card(photos).place) == (
        "7 days in the United Kingdom, July 2019",
        "United Kingdom",
    )


def test_a_wrong_clock_is_shifted_into_its_party(library, card):
    party = add_photos(library, "2019-06-15T20:00", 12)
    strays = add_photos(library, "2018-06-15T19:02", place=None, camera="compact")
    assert events.same_camera(library, strays[0]) == strays
    events.shift_clock(library, strays, parse_shift("365 days"))
    events.shift_clock(library, strays, parse_shift("+1h"))
    assert card(party).photos == 18
    library.undo()
    library.undo()
    assert card(strays).dates == "15 June 2018"
