"""Families in several places, their usual places, and libraries that are one journey."""

import numpy as np
import pytest

from benchmarks.event_grouping import read_trip
from tagger.engine.events.capture import settle
from tagger.engine.events.grouping import group
from tagger.engine.events.habits import Habits
from tagger.engine.events.usual_places import Chosen
from tests.engine.events.test_grouping import (
    NOWHERE,
    PARIS,
    ROME,
    daily,
    pattern,
    per_part,
    recorded,
    settled,
    shots,
)

LYON, REIMS, VERSAILLES, FLORENCE = (45.76, 4.84), (49.26, 4.03), (48.80, 2.13), (43.77, 11.26)
HOME = daily(range(0, 360, 4))


@pytest.mark.parametrize("camera", [0, 1], ids=["like phones", "two models"])
@pytest.mark.parametrize("places", [(LYON, ROME), (REIMS, LYON), (PARIS, VERSAILLES)])
def test_two_places_on_one_afternoon_are_two_events(camera, places):
    first, second = shots(41, 13, 12, places[0]), shots(41, 13.01, 12, places[1], camera=camera)
    assert pattern(HOME, first, second) == ".ab"


@pytest.mark.parametrize("place", [PARIS, ROME])
def test_cameras_that_are_together_make_one_event(place):
    assert pattern(HOME, shots(41, 13, place=place), shots(41, 13.4, 2, place, camera=1)) == ".aa"


def test_a_family_that_parts_after_breakfast():
    breakfast = shots(41, 8), shots(41, 8.03, camera=1)
    outings = shots(41, 11, place=VERSAILLES), shots(41, 11.03, place=(48.87, 2.78), camera=1)
    assert pattern(HOME, *breakfast, *outings) == ".aabc"


@pytest.mark.parametrize("camera", [0, 1], ids=["like phones", "two models"])
def test_a_childs_evening_at_home_is_no_part_of_the_parents_trip(camera):
    trip = [shots(day, 14, place=ROME) for day in (41, 42, 43)]
    assert pattern(HOME, *trip, shots(42, 20, 15, camera=camera)) == ".aaab"


def test_an_outing_together_is_not_tied_to_the_next():
    together = shots(41, 13, place=REIMS), shots(41, 13.01, place=REIMS, camera=1)
    assert pattern(HOME, *together, shots(70, 13, place=ROME), shots(99, 13, place=LYON, camera=1)) == ".aabc"


def test_two_trips_that_cross_stay_two():
    one = [shots(day, 14, place=ROME) for day in range(41, 44)]
    other = [shots(day, 14.1, place=place, camera=1) for day, place in enumerate([LYON, ROME, FLORENCE], 41)]
    assert pattern(HOME, *one, *other) == ".aaabbb"


def test_a_camera_with_no_gps_stays_with_the_phone_that_it_went_with():
    phone, camera = shots(41, 13, 20, ROME, minutes=10), shots(41, 13.01, 20, NOWHERE, minutes=10, camera=1)
    child = shots(41, 14.011, 3, LYON, minutes=10, camera=2)
    parts = HOME, phone, camera, child
    assert set(per_part(parts, settled(*parts), settled(*parts).lat)[2]) == {ROME[0]}
    assert pattern(*parts) == ".aab"


def test_photos_from_a_plane_are_one_track():
    flight = [shots(41, 9 + step / 6, 1, (48 - step, 3 + step)) for step in range(7)]
    assert settled(HOME, *flight).track.max() == 0


def test_folders_tell_like_phones_apart_for_good():
    clash = shots(41, 13, place=LYON, album=0), shots(41, 13.01, place=ROME, album=2)
    later = shots(200, 13, album=1), shots(200, 18, album=3)
    captures = settle(recorded(*clash, *later), ["Mum/2019", "Mum/2020", "Ella/2019", "Ella/2020"])
    mum, ella, mum_later, ella_later = (
        set(each) for each in per_part((*clash, *later), captures, captures.camera)
    )
    assert mum == mum_later != ella == ella_later


def test_work_is_everyday_life_only_for_whoever_works_there():
    office = [row for day in range(1, 300, 3) for row in shots(day, 11, 2, REIMS, camera=1)]
    away = [shots(day, 14, place=REIMS) for day in (41, 42)]
    assert pattern(HOME, office, *away) == "..aa"


def test_a_term_away_and_a_second_home_are_no_trips():
    term = daily(range(100, 160, 2), place=LYON, camera=1)
    cottage = daily([day + each for day in range(1, 360, 28) for each in (0, 1)], place=REIMS)
    assert pattern(HOME, term, cottage, shots(121, 20, 25, LYON, camera=1)) == "...a"


def test_the_user_has_the_last_word_on_usual_places():
    parts = HOME, daily(range(100, 160, 2), place=LYON, camera=1), daily([201, 202, 203], place=ROME)
    captures = settled(*parts)

    def everyday(*chosen):
        found = group(captures, ["Camera"], chosen=chosen).everyday
        return [bool(each.all()) for each in per_part(parts, captures, found)]

    assert everyday() == [True, True, False]
    assert everyday(Chosen(*LYON, False), Chosen(*ROME, True)) == [True, False, True]
    assert everyday(Chosen(*ROME, True, camera=1)) == [True, True, False]


def troubled(rows, trouble, rng):
    """Rows of clock, offset, latitude, longitude, album and camera, as real trips come."""
    some, half = rng.random(len(rows)) < 0.4, len(rows) // 2
    if trouble == "a few photos for a diary":
        return rows[rng.random(len(rows)) < 0.15]
    if trouble == "GPS off for the second half":
        rows[half:, 2:4] = np.nan
    elif trouble == "a second camera with no GPS":
        rows[some, 2:4], rows[some, 5] = np.nan, 1
    elif trouble == "a second phone on home time":
        rows[some, 0], rows[some, 5] = rows[some, 0] + 3 * 3600, 1
    elif trouble == "a phone lost on the way":
        rows[half:, 5] = 1
    elif trouble == "wrong positions":
        rows[rng.integers(len(rows), size=3), 2] -= rng.uniform(2, 20, 3)
    return rows


@pytest.mark.parametrize(
    "trouble",
    [
        "a few photos for a diary",
        "GPS off for the second half",
        "a second camera with no GPS",
        "a second phone on home time",
        "a phone lost on the way",
        "wrong positions",
    ],
)
def test_a_real_tour_stays_whole(shared, trouble):
    trip = read_trip(shared / "cases" / "trips" / "coast.csv").recorded
    rows = np.column_stack([trip.clock, trip.offset, trip.lat, trip.lon, trip.album, trip.camera])
    for seed in range(20):
        assert pattern(troubled(rows.copy(), trouble, np.random.default_rng(seed))) == "a"


def wander(days, place, count, seed):
    rng = np.random.default_rng(seed)
    return [row for day in days for row in shots(day, 12, count, place + rng.normal(0, 0.02, 2))]


@pytest.mark.parametrize("count", [1, 3, 30])
@pytest.mark.parametrize(
    "stays",
    [
        [(range(6), ROME)],
        [(range(24), ROME)],
        [(range(5), ROME), (range(8, 12), FLORENCE), (range(20, 23), LYON)],
        [
            (range(3), ROME),
            (range(3, 20), FLORENCE),
            (range(20, 24), ROME),
            (range(24, 44), LYON),
            ([45], ROME),
        ],
    ],
    ids=["a city break", "weeks in one city", "a week with no photos", "through one city again and again"],
)
def test_a_library_that_is_one_journey_has_no_home(stays, count):
    habits = Habits()
    captures = settled(*(wander(days, place, count, seed) for seed, (days, place) in enumerate(stays)))
    grouping = group(captures, ["Camera"], habits)
    assert (len(habits.places), grouping.event.max(), grouping.everyday.any()) == (0, 0, False)
