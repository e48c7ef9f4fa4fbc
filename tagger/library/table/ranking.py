"""Rank people for each row of a table, by the engine code that serves a library."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
import pandas as pd

from tagger.engine.photos import Floats, Ints
from tagger.engine.propagation.context import Context
from tagger.engine.ranking import NOBODY_IN_TABLES, Ranker, fit
from tagger.library.table.reading import Table

COLUMNS = ("item", "rank", "person", "score")
Method = Literal["learned", "propagation", "diffusion"]
_Shortlist = Callable[[Ints], tuple[Ints, Floats]]  # people and their scores by row, padded with person -1
_SCORES_AT_ONCE = 2_000_000


def rank_table(table: Table, method: Method, top: int) -> Iterator[pd.DataFrame]:
    """Frames of COLUMNS in the order of the file, without the people already in each row."""
    if not table.names:
        return
    top = min(top, len(table.names))
    shortlist = _learned(table, top) if method == "learned" else _from_context(table, method, top)
    items, names = np.array(table.items, object), np.array(table.names, object)
    step = min(4096, max(1, _SCORES_AT_ONCE // len(names)))
    for first in range(0, len(table.rows), step):
        rows = table.rows[first : first + step]
        people, scores = shortlist(rows)
        row, place = offered = np.nonzero(people >= 0)
        columns = items[rows[row]], place + 1, names[people[offered]], scores[offered].astype(float)
        yield pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def _learned(table: Table, top: int) -> _Shortlist:
    weights = fit(table.photos, table.decisions, ontology=table.ontology)
    ranker = Ranker(table.photos, table.decisions, weights, table.ontology, of_nobody=NOBODY_IN_TABLES)

    def shortlist(rows: Ints) -> tuple[Ints, Floats]:
        best = ranker.shortlist(rows, top)
        return best.people, best.probability

    return shortlist


def _from_context(table: Table, method: Method, top: int) -> _Shortlist:
    context = Context(table.photos, table.decisions, table.ontology.similarity)
    # Among equal scores, such as those of people whom nothing reaches, the most seen come first.
    most_seen = np.argsort(-np.bincount(table.decisions.confirmed[:, 1]), kind="stable")

    def shortlist(rows: Ints) -> tuple[Ints, Floats]:
        scores = context.propagated(rows) if method == "propagation" else context.diffused(rows)
        scores[context.captures.present[rows].nonzero()] = -1
        people = most_seen[np.argsort(-scores[:, most_seen], axis=1, kind="stable")[:, :top]]
        scores = np.take_along_axis(scores, people, axis=1)
        return np.where(scores < 0, -1, people), scores

    return shortlist
