import numpy as np
import pytest

from tagger.engine.ranking.softmax import fit_logistic, fit_softmax, log_shares

TRUE = np.array([1.5, -1.0, 0.0])


def choices(count):
    rng = np.random.default_rng(0)
    evidence, offered = rng.normal(size=(count, 6, 3)), rng.random((count, 6)) < 0.8
    offered[:, 0] = True
    luck = np.where(offered, evidence @ TRUE + rng.gumbel(size=offered.shape), -np.inf)
    return evidence, luck == luck.max(axis=1, keepdims=True), offered


def test_many_examples_overrule_the_prior():
    assert fit_softmax(*choices(8000), np.full(3, 2.0), 1.0) == pytest.approx(TRUE, abs=0.08)


def test_a_strong_prior_holds_only_its_own_weight():
    weights = fit_softmax(*choices(2000), np.zeros(3), np.array([1, 1e9, 1]))
    assert weights[0] > 1
    assert weights[1] == pytest.approx(0, abs=1e-4)


def test_no_examples_give_the_prior():
    assert fit_softmax(*choices(0), TRUE, 1.0).tolist() == TRUE.tolist()


def test_logistic_odds_follow_the_importance():
    odds = fit_logistic(np.ones((2, 1)), np.array([True, False]), np.zeros(1), 1e-6, np.array([30.0, 10.0]))
    assert odds == pytest.approx(np.log(3), abs=1e-2)


def test_an_option_that_is_not_offered_has_no_share():
    shares = np.exp(log_shares(np.array([[900.0, 1.0, 1.0]]), np.array([[False, True, True]])))
    assert shares[0] == pytest.approx([0, 0.5, 0.5])
