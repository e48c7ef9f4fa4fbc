import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.catalogue.changes import Topic
from tagger.library.events import regrouping
from tagger.library.events.loading import load_timeline
from tagger.library.events.ontology import ontology_of
from tagger.library.opening import open_library
from tagger.library.people import people
from tests.generated_rows import PARIS, ROME, add_photos, event_of, live_in_paris, weekend_in_rome


def state(library):
    tables = ("timeline", "events", "event_edits", "attendances")
    return [library.rows(f"SELECT * FROM {table} ORDER BY 1, 2") for table in tables]


def new_person(library, name="Ana"):
    with library.action("Add") as action:
        return people.add(action.db, name).id


def regroup_afresh(library):
    with library.following_later():
        library.touch(Topic.GROUPING)
        return events.regroup(library)


def test_an_empty_library(library):
    assert len(load_timeline(library).photos()) == 0
    assert load_timeline(library).row(1) == -1
    events.regroup(library)
    events.describe_events(library)
    assert events.event_ids(library) == []


def test_a_trip_has_days_and_moments(library):
    live_in_paris(library)
    photos = weekend_in_rome(library)
    trip = event_of(library, photos[0])
    saturday, sunday = events.sub_events(library, trip)
    assert events.event_photos(library, trip) == photos
    assert [events.event_photos(library, each) for each in events.sub_events(library, saturday)] == [
        photos[:6],
        photos[6:12],
    ]
    assert events.sub_events(library, sunday) == []
    assert events.event_ids(library, everyday=False) == [trip]
    assert events.event_ids(library, load_timeline(library).rows(photos[:1])) == [trip]


def test_the_timeline_is_shared_and_needs_no_cache(library):
    scans, late, early = (
        add_photos(library, start, 11) for start in (None, "2020-01-05T10:00", "2019-01-05T10:00")
    )
    timeline = load_timeline(library)
    assert timeline.ids.tolist() == early + late + scans
    assert timeline.rows([late[0], 999]).tolist() == [11, -1]
    assert not regroup_afresh(library)
    assert load_timeline(library) is timeline
    (snapshot,) = library.cache_folder.glob("timeline-*")
    for damage in (lambda: snapshot.write_bytes(snapshot.read_bytes()[:500]), snapshot.unlink):
        damage()
        with open_library(library.folder) as again:
            assert load_timeline(again).revision == timeline.revision


def test_the_engine_sees_the_users_class(library):
    party = add_photos(library, "2019-06-01T19:00")
    events.reclassify_event(library, event_of(library, party[0]), "Wedding")
    assert set(load_timeline(library).photos().kind) == {ontology_of(library).index("wedding")}


@pytest.mark.parametrize("title", [None, "Ana's party"])
def test_a_late_photo_joins_its_old_event(library, title):
    live_in_paris(library)
    party = add_photos(library, "2019-02-16T19:00", 12)
    before, event = events.event_ids(library), event_of(library, party[0])
    events.rename_event(library, event, title)
    late = add_photos(library, "2019-02-16T18:50", 1, None, album="From Ben")
    assert events.event_ids(library) == before
    assert events.event_photos(library, event) == late + party
    assert events.event_card(library, event).title_is_users == bool(title)


def test_an_event_keeps_its_id_when_its_first_photo_leaves(library):
    party = add_photos(library, "2019-06-01T19:00")
    event = event_of(library, party[0])
    events.set_date(library, party[:1], "2018-01-01 10:00")
    assert events.event_photos(library, event) == party[1:]


def test_photos_that_bridge_two_edited_events_lose_neither(library):
    lunch, dinner = add_photos(library, "2019-06-01T12:00"), add_photos(library, "2019-06-01T19:00")
    first, second = event_of(library, lunch[0]), event_of(library, dinner[0])
    events.rename_event(library, first, "Lunch")
    events.set_attendance(library, second, new_person(library))
    between = add_photos(library, "2019-06-01T12:50", 18, minutes=20)
    assert events.event_ids(library) == [second, first]
    assert (event_of(library, between[0]), event_of(library, between[-1])) == (first, second)


def test_titled_snapshots_do_not_swallow_a_party(library):
    everyday = event_of(library, live_in_paris(library)[0])
    events.rename_event(library, everyday, "Our first spring")
    assert event_of(library, add_photos(library, "2019-02-01T08:05", 20)[0]) != everyday
    assert event_of(library, add_photos(library, "2019-02-20T15:00", 1)[0]) == everyday


def test_merge_split_and_move_survive_imports_and_undo(library):
    one, two, three = (add_photos(library, f"2019-06-{day}T19:00") for day in (10, 20, 30))
    a, b, c = (event_of(library, photos[0]) for photos in (one, two, three))
    ana = new_person(library)
    events.rename_event(library, b, "Summer")
    events.reclassify_event(library, a, "barbecue")
    events.set_attendance(library, a, ana)
    events.merge_events(library, [a, b])
    events.split_event(library, c, three[3])
    events.move_photos(library, three[:1], b)
    early, before, after = (
        add_photos(library, f"2019-06-{when}", 1) for when in ("10T18:55", "30T18:55", "30T19:40")
    )

    card = events.event_card(library, b)
    assert (card.title, card.kind, card.people) == ("Summer", "barbecue", ((ana, "Ana"),))
    assert events.event_photos(library, b) == early + one + two + three[:1]
    assert events.event_photos(library, c) == before + three[1:3]
    assert events.event_photos(library, event_of(library, three[3])) == three[3:] + after

    for _ in range(3):
        library.undo()
    assert {each: events.event_photos(library, each) for each in events.event_ids(library)} == {
        a: early + one,
        b: two,
        c: before + three + after,
    }
    assert (events.attendees(library, a), events.attendees(library, b)) == ([ana], [])


def test_a_photo_can_move_into_a_moment_of_another_day(library):
    photos = weekend_in_rome(library)
    evening = events.sub_events(library, events.sub_events(library, event_of(library, photos[0]))[0])[1]
    events.move_photos(library, photos[-1:], evening)
    assert events.event_photos(library, evening) == photos[6:12] + photos[-1:]


@pytest.mark.parametrize("seed", [0, 17, 22, 42])
def test_random_edits_do_what_they_say_and_undo_exactly(library, seed):
    rng, ana = random.Random(seed), new_person(library)
    photos = live_in_paris(library) + weekend_in_rome(library) + add_photos(library, None, album="Box")
    titles = {}

    def some_time():
        return f"2019-03-{rng.randint(7, 13):02}T{rng.randint(8, 22):02}:00"

    def rename(event, _):
        titles[event] = f"Title {len(titles)} {rng.random()}"
        return events.rename_event(library, event, titles[event])

    def merge(event, _):
        parent = events.event_card(library, event).parent
        other = rng.choice(events.sub_events(library, parent) if parent else events.event_ids(library))
        together = {*events.event_photos(library, event), *events.event_photos(library, other)}
        change = events.merge_events(library, [event, other])
        assert together <= {*events.event_photos(library, event), *events.event_photos(library, other)}
        assert len(events.event_cards(library, [event, other])) == 1
        titles.pop(other if events.event_cards(library, [event]) else event, None)
        return change

    def split(event, _):
        own = events.event_photos(library, event)
        cut = rng.randrange(len(own))
        change = events.split_event(library, event, own[cut])
        assert events.event_photos(library, event) == own[:cut]
        return change

    def move(event, some):
        change = events.move_photos(library, some, event)
        assert set(some) <= set(events.event_photos(library, event))
        return change

    edits = [
        *(rename, merge, split, move),
        lambda event, _: events.set_attendance(library, event, ana),
        lambda _, some: events.move_photos(library, some, None),
        lambda _, some: events.set_date(library, some, rng.choice([some_time(), "about 1985"])),
        lambda _, some: events.set_place(library, some, "41.9, 12.5"),
    ]
    for _ in range(25):
        before = state(library)
        with suppress(TaggerError):
            if rng.choice(edits)(rng.choice(before[1])[0], rng.sample(photos, 3)):
                after = state(library)
                assert not regroup_afresh(library)
                library.undo()
                assert state(library) == before
                library.redo()
                assert state(library) == after
        if rng.random() < 0.3:
            titled = events.event_cards(library, titles)
            photos += add_photos(library, some_time(), rng.randint(1, 8), rng.choice([PARIS, ROME, None]))
            assert [events.event_card(library, card.id).title for card in titled] == [
                titles[card.id] for card in titled
            ]
        cards = {card.id: card for card in events.event_tree(library)}
        assert sum(card.photos for card in cards.values() if card.parent is None) == len(photos)
        for card in cards.values():
            inside = sum(each.photos for each in cards.values() if each.parent == card.id)
            assert inside in (0, card.photos)


def test_a_regrouping_that_was_cut_short_is_finished_by_the_next(library, monkeypatch):
    live_in_paris(library)
    update = regrouping.update_table
    with monkeypatch.context() as patch:
        patch.setattr(regrouping, "update_table", lambda *arguments: update(*arguments) or 1 / 0)
        with pytest.raises(ZeroDivisionError):
            add_photos(library, "2019-06-01T19:00")
    assert len(load_timeline(library)) == 28
    assert events.regroup(library)
    assert len(load_timeline(library)) == len(library.rows("SELECT * FROM timeline")) == 34


def test_two_open_libraries_regroup_at_once(library):
    def add(month):
        with open_library(library.folder) as own:
            for day in range(10, 20):
                add_photos(own, f"2019-{month:02}-{day}T19:00")

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, [3, 6]))
    assert not regroup_afresh(library)
    assert len(load_timeline(library)) == 120


def test_a_route_does_not_jump_at_the_date_line(library):
    first = add_photos(library, "2019-06-01T10:00", place=(-16.8, 179.95))
    add_photos(library, "2019-06-01T10:40", place=(-16.8, -179.95))
    np.testing.assert_allclose(events.route(library, event_of(library, first[0]))[1], [179.95, 180.05])


def test_grouping_loads_nothing_heavier_than_numpy():
    heavy = {"scipy", "holidays", "icalendar", "dateutil"}
    code = f"import sys, tagger.library.events; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
