"""Make examples to learn from: hide known tags, then compute all evidence from what is left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from tagger.engine.photos import Bools, Decisions, Floats, Ints
from tagger.engine.ranking.evidence import measure
from tagger.engine.ranking.index import TagIndex
from tagger.engine.ranking.library_wide import LibraryWideEvidence
from tagger.engine.ranking.surroundings import Surroundings, chunks


class Hidden(IntEnum):
    """Which of a photo's tags are hidden."""

    ALL = 0
    ONE = 1  # any one, as in a photo that was left with someone missing
    LAST = 2  # the less expected ones, as in a photo that is being tagged from its candidates
    NONE = 3


@dataclass(frozen=True)
class Examples:
    hidden: Ints  # a Hidden for each
    size: Ints  # how many people the photo really holds
    usual_size: Floats  # of a tagged photo in its library
    groups: Floats  # the share of its library's tagged photos that hold several people
    pieces: Floats
    setting: Floats
    offered: Bools
    chosen: Bools  # the hidden people

    @property
    def importance(self) -> Floats:
        """A crowd is not as many independent lessons as it has people."""
        return 1 / np.sqrt(np.maximum(self.chosen.sum(axis=1), 1))

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, which: Bools | Ints | slice) -> "Examples":
        return Examples(*(getattr(self, field.name)[which] for field in fields(self)))


def hide(
    truth: TagIndex, decisions: Decisions, rows: Ints, hidden: Ints, unseen: Ints, rng: np.random.Generator
) -> Decisions:
    """The decisions with `rows` hidden each in its own way, and `unseen` rows hidden wholly."""
    sizes, keep = truth.sizes[rows], truth.sizes.copy()
    keep[unseen] = 0
    keep[rows] = np.choose(hidden, [0, sizes - 1, rng.integers(1, np.maximum(sizes, 2)), sizes])
    row, person = truth.confirmed.nonzero()
    kept = np.arange(len(row)) - truth.confirmed.indptr[row] < keep[row]
    priority = rng.lognormal(0, 0.3, len(row))  # people do not always take the first candidate that is right
    if len(in_hand := np.sort(rows[hidden == Hidden.LAST])):
        around = replace(decisions, confirmed=np.column_stack([row, person])[keep[row] > 0])
        priority[np.isin(row, in_hand)] *= _promise_of_tags(TagIndex(truth.photo_index, around), in_hand)
    shuffled = person[np.lexsort((-priority, row))]
    return replace(
        decisions,
        confirmed=np.column_stack([row, shuffled])[kept],
        rejected=decisions.rejected[~np.isin(decisions.rejected[:, 0], rows)],
        complete=decisions.complete[~np.isin(decisions.complete, np.append(rows, unseen))],
    )


def _promise_of_tags(index: TagIndex, rows: Ints) -> Floats:
    """How well each tag of these rows would have been expected, in the order of rows and people."""
    found = []
    for part in chunks(index, len(rows)):
        around = Surroundings(index, None, rows[part], own_tags=False)
        promise = np.zeros(around.given.shape)
        np.put_along_axis(promise, around.people, around.promise, axis=1)
        found.append(promise[index.confirmed[rows[part]].nonzero()])
    return np.concatenate(found)


def examples(
    truth: TagIndex, left: Decisions, library_wide: LibraryWideEvidence | None, rows: Ints, hidden: Ints
) -> Iterator[Examples]:
    """The truth only marks the answers: evidence sees nothing but what is `left`."""
    index = TagIndex(truth.photo_index, left)
    sizes = truth.sizes[truth.sizes > 0]
    facts = np.broadcast_arrays(hidden, truth.sizes[rows], sizes.mean(), (sizes > 1).mean())
    for part in chunks(index, len(rows)):
        around = Surroundings(index, library_wide, rows[part])
        chosen = around.pick(truth.confirmed[rows[part]].toarray()) & around.offered
        pieces, setting = measure(around)
        how, size, usual_size, groups = (fact[part] for fact in facts)
        yield Examples(how, size, usual_size, groups, pieces, setting, around.offered, chosen)
