from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.family_library import family_library
from tagger.engine.photos import Decisions, Photos
from tagger.engine.ranking import SHIPPED, Basis, Ranker, describe, fit, review_order
from tagger.engine.ranking.evidence import measure
from tagger.engine.ranking.index import PhotoIndex, TagIndex
from tagger.engine.ranking.surroundings import Surroundings

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli"]
ANA, BEN, CY, DEE, ELI = range(5)


def parties(count=6, size=20, gap=100.0):
    """Events 30 days apart, with `gap` seconds between their photos."""
    event = np.arange(count * size) // size
    time = 1.5e9 + event * 30 * 86_400 + np.arange(len(event)) % size * gap
    nowhere, none = np.full(len(event), np.nan), np.full(len(event), -1)
    return Photos(time, time, nowhere, nowhere, none, event, event, none)


def said(confirmed=(), rejected=(), complete=(), attended=(), invited=(), people=5):
    pairs = [np.array(each, int).reshape(-1, 2) for each in (confirmed, rejected, attended, invited)]
    return Decisions(people, *pairs[:2], np.array(complete, int), *pairs[2:])


def chance(photos, decisions, row, person, **options):
    [candidates] = Ranker(photos, decisions).rank([row], **options)
    return next(each.probability for each in candidates if each.person == person)


@pytest.fixture(scope="module")
def family():
    photos, truth = family_library(600, 50, seed=1000)
    known = np.random.default_rng(0).random(len(truth.confirmed)) < 0.4
    return photos, replace(truth, confirmed=truth.confirmed[known], complete=truth.complete[::9])


def test_who_is_usually_with_a_camera_comes_first_and_is_told_so():
    photos, camera = parties(count=41, size=1), np.random.default_rng(0).permutation(40) % 2
    decisions = said([(row, [ANA, BEN][whose]) for row, whose in enumerate(camera)])
    for mine, person in ((0, ANA), (1, BEN)):
        known = replace(photos, camera=np.append(camera, mine))
        [[best, *_]] = Ranker(known, decisions, fit(known, decisions)).rank([40])
        assert best.person == person
        assert "in 20 photos from this camera" in describe(best.reasons, NAMES)


def test_one_camera_for_all_says_nothing(family):
    photos, decisions = family
    alike = Ranker(replace(photos, camera=np.full(len(photos), 7)), decisions)
    assert alike.rank(range(40)) == Ranker(photos, decisions).rank(range(40))


@pytest.mark.parametrize(("slack", "words"), [(43_200, "of this moment"), (8e7, "in the photo just before")])
def test_photos_with_one_rough_date_are_no_burst(slack, words):
    photos, decisions = parties(gap=0), said([(3, ANA)])
    rough = replace(photos, slack=np.full(len(photos), slack))
    assert chance(rough, decisions, 15, ANA) < chance(photos, decisions, 15, ANA)
    assert words in describe(Ranker(rough, decisions).rank([4])[0][0].reasons, NAMES)


def test_the_very_first_tag_serves_without_overconfidence():
    photos, decisions = parties(), said([(3, ANA)])
    [near], [far] = Ranker(photos, decisions, fit(photos, decisions)).rank([4, 110])
    assert near.person == far.person == ANA
    assert far.probability < near.probability
    assert 0.25 < near.probability < 0.75


def test_reasons_count_the_photos_before():
    tags = [(row, ANA) for row in (0, 6, 7, 8, 9)] + [(70, BEN)]
    [[first, _]] = Ranker(parties(), said(tags)).rank([10])
    assert describe(first.reasons[:1], NAMES) == "in 4 photos in the 10 minutes before"


def test_undated_photos_go_by_order():
    photos = replace(parties(), time=np.full(120, np.nan), local_time=np.full(120, np.nan))
    [[first, _]] = Ranker(photos, said([(11, BEN), (50, ANA)])).rank([10])
    assert (first.person, describe(first.reasons[:1], NAMES)) == (BEN, "in the photo just after")


def test_a_confirmed_person_brings_their_usual_company():
    couples = [(ANA, BEN), (CY, DEE)]
    tags = [(row, person) for row in range(80) for person in couples[row % 2]]
    ranked = Ranker(parties(), said([*tags, (90, BEN), (110, DEE)])).rank([90, 110])
    assert [candidates[0].person for candidates in ranked] == [ANA, CY]
    assert "usually with Ben" in describe(ranked[0][0].reasons, NAMES)


def test_someone_who_attended_leads_though_never_tagged():
    tags = [(row, person) for row in range(0, 60, 2) for person in (ANA, BEN)]
    here, elsewhere = Ranker(parties(), said(tags, attended=[(4, ELI)])).rank([85, 105])
    assert (here[0].person, describe(here[0].reasons, NAMES)) == (ELI, "was at this event")
    assert ELI not in [each.person for each in elsewhere]


def test_an_invitation_counts_for_less_than_attendance():
    tags = [(row, row % 4) for row in range(60)]
    plain, invited, attended = (
        chance(parties(), said(tags, **mark), 85, CY)
        for mark in ({}, {"invited": [(4, CY)]}, {"attended": [(4, CY)]})
    )
    assert plain < invited < attended


def test_a_rejection_next_door_lowers_a_person():
    tags = [(2, ANA), (2, BEN)]
    assert chance(parties(), said(tags, [(9, ANA)]), 10, ANA) < chance(parties(), said(tags), 10, ANA)


def test_photos_of_nobody_lower_everyone():
    tags = [(2, ANA)]
    assert chance(parties(), said(tags, complete=range(5, 10)), 10, ANA) < 0.6 * chance(
        parties(), said(tags), 10, ANA
    )


def test_a_photo_in_hand_is_likelier_to_lack_someone():
    decisions = said([(row, person) for row in range(9) for person in (ANA, BEN, CY)] + [(9, ANA)])
    assert chance(parties(), decisions, 9, BEN, in_hand=[9]) > max(
        0.4, 2 * chance(parties(), decisions, 9, BEN)
    )


def test_with_no_evidence_it_says_so():
    photos = parties(count=60)
    [[only]] = Ranker.quick(photos, said([(0, ANA)])).rank([1199])
    assert describe(only.reasons, NAMES).startswith("no evidence for this photo")
    assert Ranker(photos, said()).rank([0, 1]) == [[], []]


def test_strangers_years_and_continents_away_are_given_no_link():
    time, places = 1.5e9 + np.arange(4) * 1e8, np.array([-120.0, -40, 40, 120])
    photos = replace(parties(4, 1), time=time, local_time=time, lat=places / 3, lon=places)
    [candidates] = Ranker(photos, said([(0, ANA), (1, BEN), (2, CY)])).rank([3])
    assert [each.reasons[0].basis for each in candidates] == [Basis.NOTHING] * 3


@pytest.mark.parametrize("seed", range(25))
def test_any_small_library_gives_sound_candidates(seed):
    rng = np.random.default_rng(seed)
    size, people = rng.choice([1, 2, 9, 60]), rng.choice([1, 3, 70])
    photos = parties(size, 1) if seed % 2 else parties(1, size, gap=0.0)
    if seed % 3 == 0:
        time = np.where(np.arange(size) < size // 2, photos.time, np.nan)
        photos = replace(photos, time=time, local_time=time, event=photos.kind, moment=photos.kind)
    confirmed, rejected = rng.integers([size, people], size=(2, rng.integers(2 * size), 2))
    decisions = said(
        confirmed, rejected, rng.integers(size, size=size // 4), [(0, 0)], [(0, people - 1)], people
    )
    ranker = Ranker(photos, decisions, fit(photos, decisions))
    barred = {tuple(pair) for pair in np.vstack([confirmed, rejected])}
    for row, candidates in enumerate(ranker.rank(range(size))):
        chances = [each.probability for each in candidates]
        assert chances == sorted(chances, reverse=True)
        assert all(0 <= each < 1 for each in chances)
        assert all((row, each.person) not in barred and each.reasons for each in candidates)
        assert not (candidates and row in decisions.complete)


@pytest.mark.parametrize(("size", "people"), [(0, 0), (0, 3), (4, 0)])
def test_no_photos_or_no_people(size, people):
    photos, decisions = parties(size, 1), said(people=people)
    ranker = Ranker(photos, decisions, fit(photos, decisions))
    assert ranker.rank(range(size)) == [[]] * size
    assert ranker.shortlist(range(size)).people.size == 0


def test_the_quick_refresh_sees_a_new_person_and_leaves_the_old_ranker_alone():
    before = Ranker(parties(), said([(0, ANA)], people=1))
    after = before.with_decisions(said([(0, ANA), (50, BEN)], people=2))
    assert [each.person for each in after.rank([51])[0]] == [BEN, ANA]
    assert [each.person for each in before.rank([51])[0]] == [ANA]


def test_a_row_ranks_the_same_alone_in_bulk_and_from_threads(family):
    ranker, rows = Ranker(*family), np.arange(0, 600, 13)
    bulk = ranker.shortlist(np.arange(600), 3).probability[rows]
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda row: ranker.rank([row], 3)[0], rows))
    for candidates, expected in zip(alone, bulk, strict=True):
        assert [each.probability for each in candidates] == pytest.approx(expected[expected > 0], abs=1e-4)


def test_own_tags_left_out_reach_no_evidence(family):
    photos, decisions = family
    for row in np.unique(decisions.confirmed[:, 0])[::25]:
        changed = decisions.confirmed.copy()
        changed[changed[:, 0] == row, 1] = (changed[changed[:, 0] == row, 1] + 1) % decisions.people
        one, other = (
            Ranker(photos, replace(decisions, confirmed=tags)).shortlist([row], own_tags=False)
            for tags in (decisions.confirmed, changed)
        )
        assert np.array_equal(one.people, other.people)
        assert np.array_equal(one.probability, other.probability)


def test_contributions_add_up_to_the_score(family):
    photos, decisions = family
    pieces, setting = measure(Surroundings(TagIndex(PhotoIndex(photos), decisions), None, np.arange(99)))
    state = np.arange(99) % 3
    gained = SHIPPED.scores(pieces, setting, state) - SHIPPED.scores(0 * pieces, setting, state)
    assert SHIPPED.contributions(pieces, setting, state).sum(axis=2) == pytest.approx(gained, abs=1e-3)


def test_every_count_in_a_reason_is_true(family):
    photos, decisions = family
    groups = {
        Basis.EVENT: photos.event,
        Basis.MOMENT: photos.moment,
        Basis.ALBUM: photos.album,
        Basis.KIND: photos.kind,
    }
    tagged = np.zeros((len(photos), decisions.people), bool)
    tagged[*decisions.confirmed.T] = True
    checked = set()
    for row, candidates in enumerate(Ranker(photos, decisions).rank(range(len(photos)), 4)):
        for person, reason in ((each.person, reason) for each in candidates for reason in each.reasons):
            if reason.basis in groups:
                among = groups[reason.basis] == groups[reason.basis][row]
            elif reason.seconds:
                gap = (photos.time - photos.time[row]) * (1 if reason.basis is Basis.AFTER else -1)
                among = (gap > 0) & (gap <= reason.seconds)
            elif reason.other is not None:
                among = tagged[:, reason.other]
            else:
                continue
            count = tagged[among, person].sum()
            assert 0 < reason.count <= count if reason.at_least else reason.count == count
            checked.add(reason.basis)
    assert checked >= {Basis.BEFORE, Basis.AFTER, Basis.EVENT, Basis.KIND, Basis.COMPANY}


def test_review_halves_the_longest_untagged_run_first_and_skips_complete_photos():
    order = review_order(parties(1, 12), said([(3, ANA), (0, BEN)], complete=[0, 11])).tolist()
    assert order[:3] == [7, 5, 9]
    assert order[-1] == 3
    assert sorted(order) == list(range(1, 11))


def test_only_someone_who_shares_an_event_goes_to_events_with_the_people_here():
    """Ana and Ben go out together, and Cy goes out alone."""
    tags = [(row, person) for row in (0, 20) for person in (ANA, BEN)] + [(40, CY), (60, CY), (100, ANA)]
    ranked = Ranker(parties(), said(tags)).rank(range(100, 120))
    reasons = {(each.person, reason.basis) for row in ranked for each in row for reason in each.reasons}
    assert CY in {person for person, _ in reasons}
    assert (CY, Basis.FRIENDS) not in reasons
