"""Fit the ranker's shipped weights on who-was-where tables and generated libraries.

python -m scripts.fit_ranking_weights TABLE.csv...

It also fits weights without each table, and only those are ever scored on it.
No table says who took each photo, so the camera's weights are fitted last, on generated libraries, with all
others held still. `--cameras` does that alone.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.family_library import family_library
from benchmarks.ranking_trials import LEFT_OUT, weights_without
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Decisions, Ints, Photos
from tagger.engine.ranking import Weights
from tagger.engine.ranking.confidence import CLUES
from tagger.engine.ranking.evidence import PIECES, SETTING
from tagger.engine.ranking.fitting import fit_examples
from tagger.engine.ranking.hiding import Examples, Hidden, examples, hide
from tagger.engine.ranking.index import PhotoIndex, TagIndex
from tagger.engine.ranking.library_wide import LibraryWideEvidence
from tagger.engine.ranking.reasons import Basis
from tagger.engine.ranking.softmax import log_shares
from tagger.engine.ranking.surroundings import SHORTLIST
from tagger.engine.ranking.weights import SHIPPED_FILE, State
from tagger.library.table.reading import read_table

UNITS = 32
STEPS, BATCH, RATE, DECAY = 8000, 64, 0.01, 5e-4
LEAST_ALIVE = 1.0  # the sum of the weights into a unit; weight decay takes most units to nothing
LIBRARIES, LIBRARIES_WITH_CAMERAS = 210, 60
HELD_STILL = 1e9
Stage = tuple[Ints, Ints, Ints]  # the rows to ask about, how each is hidden, and the rows not yet answered


def later_stage(truth: TagIndex, rng: np.random.Generator) -> Stage:
    """From a fiftieth of the photos answered to all: scattered, event by event, or in runs."""
    tagged, size, event = np.flatnonzero(truth.sizes), len(truth.complete), truth.photo_index.photos.event
    share = rng.choice(
        [rng.uniform(0.02, 0.1), rng.uniform(0.1, 0.3), rng.uniform(0.3, 1), 1], p=[0.15, 0.3, 0.3, 0.25]
    )
    scattered, by_event = rng.random(size), rng.random(event.max() + 1)[event]
    in_runs = (np.arange(size) / rng.choice([60, size]) + rng.random()) % 1
    unseen = np.flatnonzero([scattered, scattered, by_event, in_runs][rng.integers(4)] >= share)
    # Half are asked after an answered photo, as in Review.
    follows = np.isin(tagged - 1, unseen, invert=True)
    chance = 1 + follows * len(tagged) / (follows.sum() + 1)
    rows = rng.choice(tagged, min(100, len(tagged) // 6), replace=False, p=chance / chance.sum())
    return rows, rng.choice(list(Hidden), len(rows), p=[0.35, 0.25, 0.25, 0.15]), unseen


def first_tags(truth: TagIndex, rng: np.random.Generator) -> Stage:
    """A few short runs of answered photos. Most questions are about the photos beside them."""
    tagged = np.flatnonzero(truth.sizes)
    lengths = rng.geometric(rng.uniform(0.1, 1), rng.geometric(0.4))
    ends = rng.integers(len(tagged), size=len(lengths))
    answered = np.concatenate(
        [tagged[max(end - length, 0) : end] for end, length in zip(ends, lengths, strict=True)]
    )
    beside = tagged.take(rng.choice(ends, 6) + rng.geometric(0.4, 6) * rng.choice([1, -1], 6), mode="wrap")
    untagged = np.setdiff1d(np.append(beside, rng.choice(tagged, 3)), np.append(answered, tagged[ends]))
    begun = np.unique(tagged[ends])
    hidden = np.append(
        np.full(len(untagged), Hidden.ALL), rng.choice(list(Hidden), len(begun), p=[0.1, 0.2, 0.4, 0.3])
    )
    return np.append(untagged, begun), hidden, np.setdiff1d(np.arange(len(truth.complete)), answered)


def staged(
    photos: Photos,
    decisions: Decisions,
    ontology: Ontology | None,
    stages: Sequence[Callable],
    rng: np.random.Generator,
) -> Iterator[Examples]:
    """Examples from one library at several stages, with slow evidence that is fresh, stale or absent."""
    truth = TagIndex(PhotoIndex(photos), decisions)
    for stage in stages:
        rows, hidden, unseen = stage(truth, rng)
        # A photo of one person cannot be partly hidden: ask about the next photo of several.
        several = np.flatnonzero(truth.sizes > 1)
        partly = np.isin(hidden, (Hidden.ONE, Hidden.LAST))
        rows[partly] = several.take(several.searchsorted(rows[partly]), mode="wrap")
        rows, first = np.unique(rows, return_index=True)
        hidden = hidden[first]
        left = hide(truth, decisions, rows, hidden, unseen, rng)
        freshness = rng.choice([1, 0.7, 0], p=[0.65, 0.2, 0.15])
        earlier = replace(
            left, confirmed=left.confirmed[(rng.random(len(photos)) < freshness)[left.confirmed[:, 0]]]
        )
        library_wide = LibraryWideEvidence.of(photos, earlier, ontology) if freshness else None
        yield from map(padded, examples(truth, left, library_wide, rows, hidden))


def padded(part: Examples) -> Examples:
    spare = (0, 0), (0, SHORTLIST - part.offered.shape[1])
    pieces = np.pad(part.pieces, (*spare, (0, 0)))
    return replace(
        part, pieces=pieces, offered=np.pad(part.offered, spare), chosen=np.pad(part.chosen, spare)
    )


def with_gaps(photos: Photos, rng: np.random.Generator) -> Photos:
    """Any column may be missing."""
    unknown, none = np.full(len(photos), np.nan), np.full(len(photos), -1)
    for blank in ({"time": unknown, "local_time": unknown}, {"lat": unknown, "lon": unknown}, {"kind": none}):
        if rng.random() < 0.2:
            photos = replace(photos, **blank)
    if rng.random() < 0.15:
        alone = np.arange(len(photos))
        photos = replace(photos, album=none, event=alone, moment=alone)
    return photos


def as_gatherings(photos: Photos, decisions: Decisions, group: Ints) -> tuple[Photos, Decisions]:
    """One row for each event or moment, as in an attendance list."""
    _, first, row = np.unique(group, return_index=True, return_inverse=True)
    rows = Photos(*(column[first] for column in vars(photos).values()))
    confirmed = np.column_stack([row[decisions.confirmed[:, 0]], decisions.confirmed[:, 1]])
    listed = replace(decisions, confirmed=confirmed, rejected=confirmed[:0], complete=row[:0])
    return replace(rows, moment=rows.event), listed


def from_generated() -> Examples:
    rng, parts = np.random.default_rng(0), []
    for seed in range(LIBRARIES):
        form = seed % 7
        photos, decisions = family_library(
            1500 if form < 5 else 5000, int(np.exp(rng.uniform(np.log(12), np.log(300)))), seed
        )
        if seed % 2:  # tags from another program come with no "complete"
            decisions = replace(decisions, complete=decisions.complete[:0])
        if form == 4:  # scans
            undated = np.full(len(photos), np.nan)
            photos = replace(
                photos, time=undated, local_time=undated, moment=photos.event, album=photos.event
            )
        elif form > 4:
            photos, decisions = as_gatherings(photos, decisions, photos.moment if form == 5 else photos.event)
        parts += staged(photos, decisions, None, [later_stage] * 2 + [first_tags] * 10, rng)
    return Examples.join(parts)


def from_cameras() -> Examples:
    rng, parts = np.random.default_rng(0), []
    for seed in range(LIBRARIES_WITH_CAMERAS):
        photos, decisions = family_library(1500, int(rng.integers(12, 150)), seed, cameras=True)
        parts += staged(photos, decisions, None, [later_stage] * 3 + [first_tags] * 2, rng)
    return Examples.join(parts)


def with_cameras(weights: Weights, seen: Examples) -> Weights:
    """Where no camera is known its pieces are 0, so these weights rank such photos exactly as before."""
    is_camera = np.array([basis is Basis.CAMERA for basis in PIECES.values()])
    by_piece = weights.by_piece * ~is_camera[:, None]
    in_ordering = np.pad(is_camera, (0, by_piece.shape[1]))
    in_clues = np.pad(np.tile(is_camera, 2), (2, 2 + len(SETTING)))
    start = Weights(
        by_piece, weights.by_setting, weights.ordering * ~in_ordering, weights.confidence * ~in_clues
    )
    strengths = np.where(in_ordering, 3.0, HELD_STILL), np.where(in_clues, 3.0, HELD_STILL)
    return fit_examples(seen, start, strengths)


def from_table(path: Path) -> Examples:
    table, rng, parts = read_table(path), np.random.default_rng(0), []
    for _ in range(40):
        parts += staged(
            with_gaps(table.photos, rng), table.decisions, table.ontology, [later_stage, first_tags] * 4, rng
        )
    return Examples.join(parts)


def gradients(weights: Weights, batch: Examples) -> list[np.ndarray]:
    """Of the softmax loss, for by_piece, by_setting and one ordering shared by all photos."""
    terms = weights.terms(batch.pieces, batch.setting)
    target = (batch.chosen * batch.importance[:, None]).astype(np.float32)
    shares = np.exp(log_shares(terms @ weights.ordering, batch.offered))
    error = (shares * target.sum(axis=1, keepdims=True) - target) / len(target)
    at_units = error[..., None] * weights.ordering[len(PIECES) :] * (terms[..., len(PIECES) :] > 0)
    over = (0, 1), (0, 1)
    return [
        np.tensordot(batch.pieces, at_units, over),
        batch.setting.T @ at_units.sum(axis=1),
        np.tensordot(error, terms, over),
    ]


def shaped_units(seen: Examples) -> Weights:
    """Adam with weight decay and a rate that falls to nothing."""
    rng = np.random.default_rng(0)
    shapes = (len(PIECES), UNITS), (len(SETTING), UNITS), (len(PIECES) + UNITS,)
    arrays = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))
    weights = Weights(*arrays, np.zeros((len(State), CLUES), np.float32))
    answerable = np.flatnonzero(seen.chosen.any(axis=1))
    for step in range(1, STEPS + 1):
        slopes = gradients(weights, seen[rng.choice(answerable, BATCH)])
        for array, slope, mean, square in zip(arrays, slopes, means, squares, strict=True):
            slope += DECAY * array
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            spread = np.sqrt(square / (1 - 0.99**step)) + 1e-6
            array -= RATE * (1 - step / STEPS) * mean / (1 - 0.9**step) / spread
    alive = np.abs(weights.by_piece).sum(axis=0) > LEAST_ALIVE
    ordering = weights.ordering[np.append(np.ones(len(PIECES), bool), alive)]
    return Weights(
        weights.by_piece[:, alive],
        weights.by_setting[:, alive],
        np.stack([ordering] * len(State)),
        weights.confidence,
    )


def fit_shipped(sources: Sequence[Examples]) -> Weights:
    seen = Examples.join(sources)
    return fit_examples(seen, shaped_units(seen), strengths=(30, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--cameras", action="store_true", help="fit only the camera's weights again")
    args = parser.parse_args()
    if not args.cameras:
        fit_all(args.tables)
    seen = from_cameras()
    for path in (SHIPPED_FILE, *LEFT_OUT.glob("*.json")):
        weights = with_cameras(Weights.from_json(path.read_text(encoding="utf-8")), seen)
        path.write_text(weights.to_json(decimals=3), encoding="utf-8")


def fit_all(paths: list[Path]) -> None:
    generated, tables = from_generated(), {path: from_table(path) for path in paths}
    weights = fit_shipped([generated, *tables.values()])
    SHIPPED_FILE.write_text(weights.to_json(decimals=3), encoding="utf-8")
    for stale in LEFT_OUT.glob("*.json"):
        stale.unlink()
    for path in tables:
        weights = fit_shipped([generated, *(seen for other, seen in tables.items() if other != path)])
        weights_without(path).write_text(weights.to_json(decimals=3), encoding="utf-8")


if __name__ == "__main__":
    main()
