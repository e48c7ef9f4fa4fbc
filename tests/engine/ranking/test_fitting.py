from dataclasses import replace

import numpy as np
import pytest

from benchmarks.family_library import family_library
from benchmarks.ranking_accuracy import measure
from benchmarks.ranking_trials import NO_PAIRS, Trial, generated_trial, trial_parser, trials
from tagger.engine.photos import Decisions, Photos
from tagger.engine.ranking import SHIPPED, Weights, fit
from tagger.engine.ranking.evidence import PIECES
from tagger.engine.ranking.fitting import own_examples
from tagger.engine.ranking.hiding import Examples, Hidden
from tagger.engine.ranking.index import PhotoIndex, TagIndex
from tagger.errors import TaggerError


def one_a_day(days):
    time, nowhere, none = 1.5e9 + np.arange(days) * 86_400.0, np.full(days, np.nan), np.full(days, -1)
    return Photos(time, time, nowhere, nowhere, none, np.arange(days), np.arange(days), none)


def test_fitting_is_repeatable_and_survives_json():
    library = family_library(200, 30, seed=1000)
    saved = fit(*library).to_json()
    assert saved == fit(*library).to_json() == Weights.from_json(saved).to_json()
    assert saved != SHIPPED.to_json()


@pytest.mark.parametrize("text", ["", "[]", "{}", SHIPPED.to_json().replace("burst", "flurry")], ids=range(4))
def test_weights_of_another_version_are_refused(text):
    with pytest.raises(TaggerError, match="another version"):
        Weights.from_json(text)


def test_no_hidden_tag_reaches_the_evidence():
    # Everyone is in one photo only, so a hidden person could be shortlisted only through a leak.
    tags = np.column_stack([np.arange(120) // 3, np.arange(120)])
    decisions = Decisions(120, tags, NO_PAIRS, NO_PAIRS[:, 0], NO_PAIRS, NO_PAIRS)
    seen = Examples.join(list(own_examples(TagIndex(PhotoIndex(one_a_day(40)), decisions), decisions, None)))
    assert set(seen.hidden) == set(Hidden)
    assert seen.offered.any(axis=1).all()
    assert not seen.chosen.any()


def test_no_hidden_tag_reaches_propagation_or_diffusion():
    # With people drawn at random, no piece can tell the hidden ones from the rest.
    truth = np.random.default_rng(0).random((300, 20)) < 0.15
    decisions = Trial("", one_a_day(300), truth).decisions(truth)
    seen = Examples.join(list(own_examples(TagIndex(PhotoIndex(one_a_day(300)), decisions), decisions, None)))
    seen = seen[seen.hidden == Hidden.ALL]
    gap = seen.pieces[seen.chosen].mean(axis=0) - seen.pieces[seen.offered & ~seen.chosen].mean(axis=0)
    assert dict(zip(PIECES, gap, strict=True)) == pytest.approx(dict.fromkeys(PIECES, 0), abs=0.06)


def test_it_learns_a_habit_that_the_shipped_weights_do_not_expect():
    # Seven people take turns, so the one seen yesterday is never the one today.
    trial = Trial("rota", one_a_day(280), np.arange(280)[:, None] % 7 == np.arange(7))
    trial = replace(trial, photos=replace(trial.photos, kind=np.zeros(280, int)))
    known = trial.truth & (np.random.default_rng(0).random((280, 1)) < 0.6)
    decisions = trial.decisions(known)
    shipped, fitted = (
        trial.found_within(trial.ranker(decisions, weights).shortlist(range(280)).people, known)[0]
        for weights in (SHIPPED, fit(trial.photos, decisions))
    )
    assert fitted > max(0.95, shipped)


def test_probabilities_hold_in_a_generated_library():
    trial = generated_trial(6000)  # with fewer photos, luck alone moves the error by 0.02
    with_people = trial.truth.any(axis=1)
    photos = Photos(*(column[with_people] for column in vars(trial.photos).values()))
    trial = Trial("no scenery", photos, trial.truth[with_people], of_nobody=0)
    first, top_five, error = measure(trial, "untagged", seed=10)
    assert first > 0.48
    assert top_five > 0.84
    assert error < 0.05


def test_a_real_table_is_ranked_well(shared):
    [caving, _] = trials(trial_parser("").parse_args([str(shared / "ranking" / "caving.csv")]))
    first, top_five, error = measure(caving, "missing", seed=10)
    assert first > 0.417
    assert top_five > 0.748
    assert error < 0.05
