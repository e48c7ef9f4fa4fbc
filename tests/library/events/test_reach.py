"""An edit regroups only what it touches, and ends as regrouping everything would."""

import random
from contextlib import suppress

import numpy as np
import pytest

from benchmarks.generated_lives import STYLES, generate
from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.catalogue.changes import Topic
from tagger.library.events import arranging, regrouping
from tagger.library.events.loading import load_timeline, snapshot_of
from tagger.library.events.records import stored_habits
from tagger.library.photos import removal
from tagger.library.text.clock import moment_at
from tests.generated_rows import add_life, add_photos, event_of
from tests.library.events.test_regrouping import state


@pytest.fixture
def whole_regroupings(monkeypatch):
    """Counts them, in a library that passes for a large one."""
    calls = []
    monkeypatch.setattr(regrouping, "SMALL_LIBRARY", 0)
    monkeypatch.setattr(
        regrouping, "arrange_all", lambda *given: calls.append(1) or arranging.arrange_all(*given)
    )
    return calls


def assert_as_if_regrouped_whole(library):
    with library.read() as db:
        whole = arranging.arrange_all(db, stored_habits(db)[0])
    assert not whole.timeline
    assert not whole.events
    for name, column in snapshot_of(whole.rows, whole.records).items():
        np.testing.assert_array_equal(getattr(load_timeline(library), name), column, name)


@pytest.mark.parametrize(
    ("seed", "style"),
    [(0, "two cameras, two zones"), (1, "named folders, little GPS"), (2, "a family in several places")],
)
def test_random_edits(library, whole_regroupings, seed, style):
    rng = random.Random(seed)
    photos = add_life(library, generate(seed, STYLES[style] | {"size": 8}, days=300))
    photos += add_photos(library, None, place=None, album="Box")
    whole_regroupings.clear()

    def some_time():
        timeline = load_timeline(library)
        near = rng.choice(timeline.local_time[np.isfinite(timeline.local_time)]) + rng.gauss(0, 40_000)
        return moment_at(near).strftime(rng.choice(["%Y-%m-%d %H:%M"] * 3 + ["%Y-%m-%d", "about 1985"]))

    def some_place():
        timeline = load_timeline(library)
        row = rng.choice(np.flatnonzero(np.isfinite(timeline.lat)))
        return f"{timeline.lat[row]:.4f}, {timeline.lon[row]:.4f}"

    def beside(event):
        parent = events.event_card(library, event).parent
        return rng.choice(events.sub_events(library, parent) if parent else events.event_ids(library))

    edits = [
        lambda event, _: events.merge_events(library, [event, beside(event)]),
        lambda event, _: events.split_event(library, event, rng.choice(events.event_photos(library, event))),
        lambda event, some: events.move_photos(library, some, rng.choice([event, None])),
        lambda event, _: events.rename_event(library, event, f"Title {rng.random()}"),
        lambda event, _: events.set_place(library, events.event_photos(library, event), some_place()),
        lambda _, some: events.set_place(library, some, some_place()),
        lambda _, some: events.set_date(library, some, some_time()),
        lambda _, some: events.set_date(library, photos[-2:], some_time()),
        lambda _, some: events.shift_clock(library, some, rng.choice([-7200, 30_000, 400_000])),
    ]
    for _ in range(20):
        before, first = state(library), rng.randrange(len(photos))
        with suppress(TaggerError):
            if rng.choice(edits)(rng.choice(before[1])[0], photos[first : first + rng.randint(1, 6)]):
                assert_as_if_regrouped_whole(library)
                after = state(library)
                library.undo()
                assert state(library) == before
                library.redo()
                assert state(library) == after
    assert not whole_regroupings


def test_an_import_that_is_yet_to_be_grouped_is_not_passed_over(library, whole_regroupings):
    party = add_photos(library, "2019-06-01T19:00")
    with library.following_later():
        later = add_photos(library, "2021-06-01T19:00")
        events.set_place(library, party, "41.9, 12.5")
    assert events.event_photos(library, event_of(library, later[0])) == later


def test_an_edit_of_a_removed_photo_touches_nothing(library, whole_regroupings):
    party = add_photos(library, "2019-06-01T19:00")
    removal.remove_photos(library, party[:1])
    before = state(library)
    events.set_date(library, party[:1], "2020-01-01 10:00")
    assert state(library) == before


def test_amendments_outlive_the_cache_and_go_into_the_next_snapshot(library, whole_regroupings):
    first, second = (add_photos(library, f"{year}-06-01T19:00") for year in (2019, 2021))
    events.shift_clock(library, second, -3 * 365 * 86_400)
    for snapshot in library.cache_folder.glob("timeline-*"):
        snapshot.unlink()
    assert load_timeline(library).ids.tolist() == second + first
    library.undo()
    assert load_timeline(library).ids.tolist() == first + second
    library.redo()
    library.touch(Topic.GROUPING)
    assert (load_timeline(library).ids.tolist(), library.rows("SELECT * FROM amended")) == (
        second + first,
        [],
    )


@pytest.mark.parametrize("is_large", [False, True])
def test_undoing_a_title_lets_go_of_the_event_at_once(library, monkeypatch, is_large):
    monkeypatch.setattr(regrouping, "SMALL_LIBRARY", 0 if is_large else 3000)
    first, second = (add_photos(library, f"2019-06-01T{hour}:00") for hour in ("09", "19"))
    events.rename_event(library, event_of(library, first[0]), "Breakfast")
    add_photos(library, "2019-06-01T09:30", 57, minutes=10)
    assert event_of(library, first[0]) != event_of(library, second[0])
    for step, is_one in ((library.undo, True), (library.redo, False)):
        step()
        assert (event_of(library, first[0]) == event_of(library, second[0])) == is_one
        assert_as_if_regrouped_whole(library)
