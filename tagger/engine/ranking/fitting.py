"""Fit the weights to the user's own decisions: hide some, recompute the evidence, predict them."""

from dataclasses import replace

import numpy as np

from tagger.engine.photos import Decisions, Photos
from tagger.engine.ranking.evidence import Evidence
from tagger.engine.ranking.index import Occasions, TagIndex
from tagger.engine.ranking.softmax import fit_softmax
from tagger.engine.ranking.weights import SHIPPED, Weights


def fit(photos: Photos, decisions: Decisions, prior: Weights = SHIPPED, ontology: object = None) -> Weights:
    if len(decisions.confirmed) < 10:
        return prior
    rng, occasions = np.random.default_rng(0), Occasions(photos)
    hidden = np.zeros(len(decisions.confirmed), bool)
    hidden[rng.permutation(len(hidden))[: min(len(hidden) // 5, 1500)]] = True
    rows = np.unique(decisions.confirmed[hidden, 0])
    left = replace(decisions, confirmed=decisions.confirmed[~hidden], complete=rows[:0])
    evidence = Evidence(TagIndex(occasions, left), rows)
    chosen = evidence.pick(TagIndex(occasions, decisions).confirmed[rows].toarray())
    fitted = [
        fit_softmax(evidence.pieces[part], chosen[part], evidence.offered[part], weights, 3.0)
        for part, weights in zip((~evidence.tagged, evidence.tagged), prior.ordering, strict=True)
    ]
    return Weights(np.array(fitted))
