"""Fit the ranker's shipped weights on who-was-where tables and generated libraries.

python -m scripts.fit_shipped_weights TABLE.csv... [--left-out DIR]
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.family_library import family_library
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Decisions, Ints, Photos
from tagger.engine.ranking import Weights, shipped
from tagger.engine.ranking.background import Background
from tagger.engine.ranking.confidence import CLUES
from tagger.engine.ranking.evidence import PIECES, SETTING, SHORTLIST
from tagger.engine.ranking.fitting import fit_examples
from tagger.engine.ranking.hiding import Examples, Hidden, examples, hide
from tagger.engine.ranking.index import Occasions, TagIndex
from tagger.engine.ranking.softmax import log_shares
from tagger.engine.ranking.weights import State
from tagger.library.table.reading import read_table

UNITS = 32
STEPS, BATCH, RATE, DECAY = 6000, 64, 0.01, 5e-4
LIBRARIES = 140


def stages(
    photos: Photos, decisions: Decisions, ontology: Ontology | None, count: int, rng: np.random.Generator
) -> Iterator[Examples]:
    """Examples from libraries at every stage, from two tags to all, tagged in the ways that people tag."""
    truth = TagIndex(Occasions(photos), decisions)
    tagged, size = np.flatnonzero(truth.sizes), len(photos)
    for _ in range(count):
        few = np.exp(rng.uniform(np.log(1.5 / size), np.log(0.1)))
        share = rng.choice([few, rng.uniform(0.1, 0.3), rng.uniform(0.3, 1), 1], p=[0.3, 0.25, 0.25, 0.2])
        scattered, by_event = rng.random(size), rng.random(photos.event.max() + 1)[photos.event]
        in_runs = (np.arange(size) / rng.choice([60, size]) + rng.random()) % 1
        unseen = np.flatnonzero([scattered, scattered, by_event, in_runs][rng.integers(4)] >= share)
        # Half are asked beside an answered photo, as in Review, or early stages would have hardly any there.
        beside = np.isin(tagged - 1, unseen, invert=True)
        chance = 1 + beside * len(tagged) / (beside.sum() + 1)
        rows = rng.choice(tagged, min(100, len(tagged) // 6), replace=False, p=chance / chance.sum())
        hidden = rng.choice(list(Hidden), len(rows), p=[0.35, 0.25, 0.25, 0.15])
        possible = (truth.sizes[rows] > 1) | np.isin(hidden, (Hidden.ALL, Hidden.NONE))
        rows, hidden = rows[possible], hidden[possible]
        if share < 0.02:  # the asked photos' own tags would outnumber the rest
            asked = (hidden == Hidden.ALL) | (np.cumsum(hidden != Hidden.ALL) <= 2 + share * size)
            rows, hidden = rows[asked], hidden[asked]
        left = hide(truth, decisions, rows, hidden, unseen, rng)
        background = Background.of(photos, left, ontology) if rng.random() < 0.8 else None
        yield from map(padded, examples(truth, left, background, rows, hidden))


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
        photos, decisions = family_library(2500 if form < 5 else 6000, int(rng.integers(30, 300)), seed)
        if seed % 2:  # tags from another program come with no "complete"
            decisions = replace(decisions, complete=decisions.complete[:0])
        if form == 4:  # scans
            undated = np.full(len(photos), np.nan)
            photos = replace(
                photos, time=undated, local_time=undated, moment=photos.event, album=photos.event
            )
        elif form > 4:
            photos, decisions = as_gatherings(photos, decisions, photos.moment if form == 5 else photos.event)
        parts += stages(photos, decisions, None, 3, rng)
    return Examples.join(parts)


def from_table(path: Path) -> Examples:
    table, rng, parts = read_table(path), np.random.default_rng(0), []
    for _ in range(40):
        parts += stages(with_gaps(table.photos, rng), table.decisions, table.ontology, 4, rng)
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
    return replace(weights, ordering=np.stack([weights.ordering] * len(State)))


def fit_shipped(sources: Sequence[Examples]) -> Weights:
    seen = Examples.join(sources)
    return fit_examples(seen, shaped_units(seen), strengths=(30, 3))


def as_module(weights: Weights, tables: Sequence[Path]) -> str:
    names = {
        "by_piece": list(PIECES),
        "by_setting": SETTING,
        "ordering": [state.name.lower() for state in State],
        "confidence": [state.name.lower() for state in State],
    }
    lines = [
        '"""Generated by scripts/fit_shipped_weights.py: do not edit.\n',
        f'Fitted on generated libraries and on: {", ".join(table.stem for table in tables)}.\n"""\n',
        "# ruff: noqa: E501\nfrom tagger.engine.ranking.weights import Weights\n",
        "# fmt: off\nSHIPPED = Weights.of(",
    ]
    for field, labels in names.items():
        rows = zip(getattr(weights, field).astype(float).round(3) + 0, labels, strict=True)
        lines += [f"    {field}=[", *(f"        {row.tolist()},  # {label}" for row, label in rows), "    ],"]
    return "\n".join([*lines, ")\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument(
        "--left-out", type=Path, help="also save here, for each table, weights fitted without it"
    )
    args = parser.parse_args()
    generated, tables = from_generated(), {path.stem: from_table(path) for path in args.tables}
    weights = fit_shipped([generated, *tables.values()])
    Path(shipped.__file__).write_text(as_module(weights, args.tables), encoding="utf-8")
    for name in tables if args.left_out else ():
        weights = fit_shipped([generated, *(seen for other, seen in tables.items() if other != name)])
        args.left_out.mkdir(exist_ok=True)
        (args.left_out / f"{name}.json").write_text(weights.to_json())


if __name__ == "__main__":
    main()
