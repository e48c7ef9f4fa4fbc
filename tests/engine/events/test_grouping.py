import numpy as np
import pytest

from benchmarks.generated_lives import STYLES, generate
from tagger.engine.events.albums import is_telling
from tagger.engine.events.capture import Recorded, settle
from tagger.engine.events.grouping import group
from tagger.engine.events.labels import joined

HOUR, DAY, NAN = 3600, 86400, np.nan
PARIS, ROME, TOKYO, NOWHERE = (48.86, 2.35), (41.9, 12.5), (35.7, 139.7), (NAN, NAN)


def shots(day, hour, count=10, place=PARIS, *, minutes=4, zone=NAN, album=0, camera=0):
    start = (18_000 + day) * DAY + hour * HOUR
    return [(start + 60 * minutes * n, zone * HOUR, *place, album, camera) for n in range(count)]


def daily(days, **options):
    return [row for day in days for row in shots(day, 8.5, **{"count": 1} | options)]


def recorded(*parts):
    clock, offset, lat, lon, album, camera = np.array([row for part in parts for row in part]).T
    exact = np.zeros(len(clock), int)
    return Recorded(clock, exact > 0, offset, exact, lat, lon, album.astype(int), camera.astype(int))


def settled(*parts):
    return settle(recorded(*parts))


def per_part(parts, captures, values):
    return np.split(values[np.argsort(captures.source)], np.cumsum([len(part) for part in parts])[:-1])


def pattern(*parts, albums=("Camera",)):
    """A letter for each part's event, "." for everyday snapshots, "?" for a part that was torn apart."""
    captures = settled(*parts)
    grouping, letters = group(captures, albums), {}
    events = per_part(parts, captures, np.where(grouping.everyday, -1, grouping.event))
    return "".join(
        "?" if np.ptp(each) else "." if each[0] < 0 else letters.setdefault(each[0], "abcdef"[len(letters)])
        for each in events
    )


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("place", [PARIS, NOWHERE])
def test_a_party_stands_out_from_daily_snapshots(count, place):
    parts = daily(range(60), count=count, place=place), shots(20, 19, 25, place)
    assert pattern(*parts) == ".a"
    assert group(settled(*parts), ["Camera"]).event.max() <= 3


@pytest.mark.parametrize("place", [PARIS, NOWHERE])
def test_a_day_with_two_occasions(place):
    assert pattern(shots(0, 10, place=place), shots(0, 18, place=place)) == "ab"


def test_a_party_runs_past_midnight_and_through_a_lull():
    assert pattern(shots(0, 22), shots(1, 0.5), shots(1, 14)) == "aab"


def test_a_trip_outlasts_a_day_with_no_photos_and_ends_at_home():
    away = shots(30, 12, place=ROME), shots(32, 12, place=ROME)
    assert pattern(daily(range(30)), *away, daily([33]), shots(34, 12, place=ROME)) == ".aa.b"


def test_a_few_days_of_snapshots_are_enough_to_know_home():
    away = shots(6, 12, place=ROME), shots(7, 12, place=ROME)
    assert pattern(daily(range(5)), shots(5, 19), *away) == ".abb"


def test_a_holiday_in_one_resort_is_no_home():
    days = [shots(day, 11, count, ROME) for day, count in enumerate([2, 3, 1, 9, 2, 4, 2, 3, 12, 2])]
    assert pattern(*days) == "a" * 10


def test_someone_who_stayed_at_home_does_not_cut_a_trip():
    trip = [shots(day, 14, place=ROME, camera=1) for day in (30, 31, 32)]
    assert pattern(daily(range(60)), *trip) == ".aaa"


def test_full_days_in_a_row_are_a_trip_without_gps():
    days = [shots(day, 10, 20, NOWHERE, minutes=25) for day in (0, 1, 2, 9)]
    assert pattern(*days) == "aaab"


def test_a_trip_across_the_date_line_is_one_event():
    west, east = shots(30, 12, place=(-16.8, 179.99), zone=12), shots(30, 15, place=(-16.8, -179.99), zone=12)
    samoa = shots(30, 9, place=(-14.3, -170.7), zone=-11)  # the next morning, though the date is the same
    parts = daily(range(28), zone=1), west, east, samoa
    assert pattern(*parts) == ".aaa"
    assert list(settled(*parts).source) == sorted(settled(*parts).source)


def test_albums_join_and_part_occasions_only_if_their_names_tell():
    parts = shots(0, 10, album=0), shots(0, 18, album=0), shots(0, 19, album=1)
    assert pattern(*parts, albums=["Ana's wedding", "Ben's concert"]) == "aab"
    assert pattern(*parts, albums=["Camera", "2019"]) == "abb"


def test_two_guests_albums_of_one_party_stay_together():
    parts = shots(0, 19, minutes=30, album=0), shots(0, 19.25, minutes=30, album=1)
    assert pattern(*parts, albums=["Party by Ana", "Party by Ben"]) == "aa"


@pytest.mark.parametrize(
    "name", ["Camera", "2019", "2019-03-14", "100APPLE", "Photos from 2019", "March 2019", "Ana's iPhone", ""]
)
def test_folders_that_are_no_hint(name):
    assert not is_telling(name)


def test_undated_photos_go_by_album_and_file_order():
    scans = [shots(NAN, 0, place=NOWHERE, album=album) for album in (1, 2)]
    parts = shots(0, 10), shots(NAN, 0, 1, NOWHERE), shots(0, 11), *scans
    assert pattern(*parts, albums=["Camera", "Box", "Attic"]) == "aaabc"


@pytest.mark.parametrize(
    "name",
    [
        "101ND750",
        "100_FUJI",
        "102MSDCF",
        "100EOS5D",
        "103_0614",
        "100D3300",
        "100GOPRO (2)",
        "EOS_DIGITAL",
        "Nikon D750",
    ],
)
def test_a_memory_cards_folder_is_no_hint(name):
    assert not is_telling(name)


@pytest.mark.parametrize("name", ["2019Rome", "100 days", "100years", "Route 66", "Canon Street", "150_Oslo"])
def test_names_like_a_memory_cards_that_tell(name):
    assert is_telling(name)


@pytest.mark.parametrize(("camera_hour", "zone"), [(14.05, 9), (6.05, 1)], ids=["set", "left on home time"])
def test_a_camera_with_no_zone_falls_in_beside_the_phone(camera_hour, zone):
    phone, camera = shots(40, 14, place=TOKYO, zone=9), shots(40, camera_hour, place=NOWHERE, camera=1)
    parts = daily(range(38), zone=1), phone, camera
    captures = settled(*parts)
    assert set(per_part(parts, captures, captures.offset)[2]) == {zone * HOUR}
    assert set(per_part(parts, captures, captures.lat)[2]) == {TOKYO[0]}
    assert pattern(*parts) == ".aa"


def test_only_a_near_neighbour_lends_its_place_and_offset():
    captures = settled(shots(0, 10, 1, zone=2), shots(0, 11, 1, NOWHERE), shots(5, 11, 1, NOWHERE))
    assert list(captures.inferred) == [False, True, False]
    np.testing.assert_equal(captures.lat, [PARIS[0], PARIS[0], NAN])
    np.testing.assert_equal(captures.offset, [2 * HOUR, 2 * HOUR, NAN])


def test_home_follows_a_move_but_not_a_long_holiday():
    parts = daily(range(100)), daily(range(100, 128), place=TOKYO), daily(range(128, 200))
    parts += (daily(range(200, 400), place=ROME),)
    captures = settled(*parts)
    distances = per_part(parts, captures, group(captures, ["Camera"]).km_from_home)
    assert [bool(each.max() < 1) for each in distances] == [True, False, True, True]
    assert distances[1].min() > 9000


def test_all_photos_at_one_instant():
    assert pattern(shots(0, 12, 50, minutes=0)) == "a"


@pytest.mark.parametrize("style", STYLES)
def test_the_order_of_files_does_not_matter_to_dated_photos(style):
    life = generate(7, STYLES[style], days=120)
    rows = np.unique(life.recorded.clock, return_index=True)[1]
    results = []
    for order in (rows, np.random.default_rng(0).permutation(rows)):
        captures = settle(Recorded(*(column[order] for column in vars(life.recorded).values())))
        results.append(group(captures, life.album_names).event[np.argsort(order[captures.source])])
    np.testing.assert_array_equal(*results)


def test_joined_agrees_with_connected_components():
    from scipy.sparse import coo_array, csgraph

    rng = np.random.default_rng(0)
    labels, ties = np.repeat(np.arange(300), 2), rng.integers(0, 700, 600)
    components = csgraph.connected_components(coo_array((np.ones(600), (labels, 300 + ties)), (1000, 1000)))[
        1
    ]
    ours = joined(labels, ties)
    np.testing.assert_array_equal(ours[:, None] == ours, components[labels][:, None] == components[labels])
