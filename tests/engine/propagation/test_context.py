import numpy as np
import pytest

from tagger.engine import Context, Decisions, Photos

DAY = 86400.0


def photos(event, **columns):
    size = len(event)
    known = {"time": np.nan, "lat": np.nan, "lon": np.nan, "album": -1, "moment": -1, "kind": -1} | columns
    arrays = {name: np.broadcast_to(values, size) for name, values in known.items()}
    return Photos(event=np.array(event, int), local_time=arrays["time"], **arrays)


def decisions(people, confirmed=(), rejected=(), complete=(), attended=()):
    confirmed, rejected, attended = (
        np.array(each, int).reshape(-1, 2) for each in (confirmed, rejected, attended)
    )
    return Decisions(people, confirmed, rejected, np.array(complete, int), attended, np.empty((0, 2), int))


@pytest.mark.parametrize("method", [Context.propagated, Context.diffused])
def test_own_moment_beats_own_event_beats_other_events(method):
    library = photos([0, 0, 0, 3], moment=[1, 1, 2, 3], time=[0, 60, 7200, 30 * DAY])
    scores = method(Context(library, decisions(4, [(1, 0), (2, 1), (3, 2)])), np.array([0]))[0]
    assert 1 > scores[0] > scores[1] > scores[2] > scores[3] == 0


def test_decisions_are_pinned():
    said = decisions(2, confirmed=[(0, 0), (0, 1)], rejected=[(1, 0)], complete=[2])
    scores = Context(photos([0, 0, 0], time=[0.0, 1, 2]), said).propagated(np.arange(3))
    assert scores[:, 0].tolist() == [1, 0, 0]
    assert scores[1, 1] > scores[2, 1] == 0


def test_attendance_pins_the_event_and_only_informs_its_photos():
    context = Context(photos([0, 0], moment=[1, 1], time=0.0), decisions(1, attended=[(1, 0)]))
    assert context.event_scores(np.array([0])) == 1
    assert 0 < context.propagated(np.array([0])) < 1


def test_someone_rejected_in_all_its_photos_is_absent_from_an_event():
    library = photos([0, 1, 1, 2, 2], time=DAY * np.array([0, 1, 1, 2, 2]))
    context = Context(library, decisions(1, [(0, 0)], rejected=[(1, 0), (2, 0), (3, 0)]))
    assert (context.event_scores(np.array([1, 3])).ravel() > 0).tolist() == [False, True]


def test_undated_photos_find_neighbours_by_album_and_order():
    library = photos([-1] * 8, album=[0] * 6 + [1] * 2)
    scores = Context(library, decisions(3, [(0, 0), (5, 1), (7, 2)])).propagated(np.array([1, 4, 6]))
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]


def test_the_same_place_reaches_past_many_events_and_over_the_date_line():
    lon = [179.99, -179.99, *[20.0] * 100, 179.99]
    library = photos([0, 0, *range(1, 102)], time=DAY * np.arange(103), lat=0.0, lon=lon)
    context = Context(library, decisions(2, [(0, 0), *((row, 1) for row in range(2, 102))]))
    assert abs(context.events.lon[0]) == pytest.approx(180)
    assert context.propagated(np.array([102])).argmax() == 0


@pytest.mark.parametrize("seed", range(3))
def test_inflow_adds_up_to_the_scores_and_rows_do_not_depend_on_each_other(seed):
    rng = np.random.default_rng(seed)
    event = np.unique(np.sort(rng.integers(60, size=300)), return_inverse=True)[1]
    lat = np.where(rng.random(300) < 0.3, np.nan, rng.normal(size=300) / 10)
    library = photos(event, time=event * DAY + np.arange(300), lat=lat, lon=lat, kind=event % 2)
    said = decisions(12, rng.integers((300, 12), size=(90, 2)))
    context = Context(library, said, np.array([[1, 0.5], [0.5, 1]]))
    for row in range(0, 300, 30):
        scores, inflow = context.event_scores(np.array([row]))[0], context.inflow(event[row])
        assert inflow.score.sum() == pytest.approx(scores[scores < 1].sum(), abs=2e-3)
        assert len(inflow.source) <= 24
    rows = rng.integers(300, size=20)
    assert context.propagated(rows) == pytest.approx(context.propagated(np.arange(300))[rows])


@pytest.mark.parametrize(("size", "people"), [(0, 0), (1, 0), (1, 2), (50, 2)])
def test_nobody_tagged_at_one_instant_gives_zeros(size, people):
    context = Context(photos([0] * size, time=5.0), decisions(people))
    for method in (context.propagated, context.diffused):
        assert np.array_equal(method(np.arange(size)), np.zeros((size, people)))
