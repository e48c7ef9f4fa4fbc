"""The named pieces of evidence on who a face is. Each is zero where it knows nothing."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy import sparse

from tagger.engine.faces.faces import NOBODY, Pools
from tagger.engine.faces.gallery import FAINTEST_TRACE, Gallery
from tagger.engine.faces.neighbours import largest
from tagger.engine.faces.vectors import dot
from tagger.engine.photos import Bools, Floats, Ints

SHORTLIST = 12
AROUND = 24  # faces on either side, in capture order, that tell who is at the event
LEAST_CONTEXT = 1e-3
CLEARLY_ALIKE = 0.3


class Ground(Enum):
    """What a piece of evidence rests on, as a reason would put it."""

    FACE = auto()
    CHAIN = auto()
    EVENT = auto()
    APPEARANCE = auto()
    CONTEXT = auto()
    TAGGED_HERE = auto()
    TAGGED_BESIDE = auto()
    NONE = auto()


_COMPARISONS = ("confirmed faces", "their groups", "group to groups")
_TERMS = ("likeness", "likeness x expected", "expected squared", "clear likeness")
PIECES = {
    **{f"{comparison}: {term}": Ground.FACE for comparison in _COMPARISONS for term in _TERMS},
    "same group": Ground.FACE,
    "nearest face": Ground.FACE,
    "diffusion": Ground.CHAIN,
    "share of diffusion": Ground.CHAIN,
    "seen at the event": Ground.EVENT,
    "seen close by": Ground.EVENT,
    "likeness at the event": Ground.EVENT,
    "hair": Ground.APPEARANCE,
    "clothes": Ground.APPEARANCE,
    "context": Ground.CONTEXT,
    "tagged here": Ground.TAGGED_HERE,
    "group tagged": Ground.TAGGED_BESIDE,
    "group rejected": Ground.NONE,
    "no face known": Ground.NONE,
    "nobody": Ground.NONE,
    "nobody: quality": Ground.NONE,
    "nobody: event known": Ground.NONE,
    "nobody: group ignored": Ground.NONE,
}


@dataclass(frozen=True)
class Question:
    """Faces to name, with every unnamed face of their photos. The tables are faces by people."""

    rows: Ints
    context: Floats  # the chance that the person is in the photo, from its context alone
    allowed: Bools  # not rejected, not yet placed in the photo, already born


@dataclass(frozen=True)
class Evidence:
    """The last option of each face is nobody we know."""

    people: Ints  # (faces, options)
    offered: Bools
    pieces: Floats  # (faces, options, PIECES)
    seen: Ints  # how many faces around it in the event are taken for the person


def gather(gallery: Gallery, diffused: sparse.csr_array, question: Question) -> Evidence:
    graph, rows = gallery.graph, question.rows
    faces, group = graph.faces, graph.clustering.group[rows]
    vector, everyone = faces.vector[rows], gallery.decisions.people

    share, refusal, beside_tag = (
        m[group].toarray() for m in (gallery.share, gallery.refusal, gallery.beside_tag)
    )
    trace = np.zeros(share.shape, np.float32)
    trace[:, : diffused.shape[1]] = diffused[group].toarray()[:, :everyone]
    trace *= gallery.counts > 0  # diffusion lags behind an undo
    tagged_here = gallery.boxless_in(faces.photo[rows])
    tagged_elsewhere = gallery.tagged_photos[group] - tagged_here.any(axis=1)
    tables = _at_the_event(gallery, rows) | {
        "same group": share,
        "nearest face": _nearest_face(gallery, rows),
        "diffusion": np.log1p(trace / FAINTEST_TRACE),
        "share of diffusion": trace / (trace.sum(axis=1, keepdims=True) + 30 * FAINTEST_TRACE),
        "context": np.log1p(question.context / LEAST_CONTEXT),
        "tagged here": tagged_here,
        "group tagged": (beside_tag - tagged_here) / (tagged_elsewhere[:, None] + 1),
        "group rejected": refusal,
    }

    promise = vector @ gallery.wide.mean.T + 0.03 * (tables["context"] + tables["diffusion"])
    promise += share + tagged_here + tables["group tagged"] + 0.1 * (tables["seen at the event"] > 0)
    people = largest(np.where(question.allowed, promise, -np.inf), SHORTLIST)
    pieces = {name: np.take_along_axis(table, people, axis=1) for name, table in tables.items()}

    own = faces.pool(rows, np.arange(len(rows)), len(rows))[np.arange(len(rows))[:, None]]
    kin, wide, within = graph.groups[group[:, None]], gallery.wide[people], pieces["same group"]
    compared = (own, gallery.confirmed[people]), (own, wide.less(own, within)), (kin, wide.less(kin, within))
    for comparison, pools in zip(_COMPARISONS, compared, strict=True):
        pieces |= {f"{comparison}: {term}": x for term, x in zip(_TERMS, _terms(*pools), strict=True)}
    for name in ("nearest face", "likeness at the event"):  # only what the mean face does not already say
        pieces[name] = np.maximum(pieces[name] - np.maximum(pieces["their groups: likeness"], 0), 0)
    pieces["no face known"] = gallery.counts[people] == 0
    of_nobody = {
        "nobody": 1,
        "nobody: quality": faces.quality[rows],
        "nobody: event known": tables["seen at the event"].max(axis=1),
        "nobody: group ignored": gallery.strangeness[group],
    }

    stacked = np.zeros((len(rows), people.shape[1] + 1, len(PIECES)), np.float32)
    for column, name in enumerate(PIECES):
        if name in of_nobody:
            stacked[:, -1, column] = of_nobody[name]
        else:
            stacked[:, :-1, column] = pieces[name]
    return Evidence(
        np.pad(people, ((0, 0), (0, 1)), constant_values=NOBODY),
        np.pad(np.take_along_axis(question.allowed, people, axis=1), ((0, 0), (0, 1)), constant_values=True),
        stacked,
        np.rint(np.expm1(pieces["seen at the event"])).astype(int),
    )


def _terms(first: Pools, second: Pools) -> tuple[Floats, ...]:
    """With likeness c, and e expected of one person, the log likelihood ratio is near k (c e - e^2 / 2)."""
    likeness, expected = dot(first.mean, second.mean), first.reliability * second.reliability
    return likeness, likeness * expected, expected**2, np.maximum(likeness - CLEARLY_ALIKE, 0)


def _nearest_face(gallery: Gallery, rows: Ints) -> Floats:
    faces, neighbours = gallery.graph.faces, gallery.graph.clustering.neighbours[rows]
    person = np.where(neighbours == rows[:, None], NOBODY, gallery.presumed[neighbours])
    return _per_person(np.maximum, dot(faces.vector[rows, None], faces.vector[neighbours]), person, gallery)


def _at_the_event(gallery: Gallery, rows: Ints) -> dict[str, Floats]:
    """What the faces of the event's other photos say, as far as they are confirmed or presumed."""
    faces, steps = gallery.graph.faces, np.arange(-AROUND, AROUND + 1)
    wanted = rows[:, None] + steps
    around = wanted.clip(0, len(faces) - 1)
    counts = (around == wanted) & (faces.event[around] == faces.event[rows, None])
    person = np.where(
        counts & (faces.photo[around] != faces.photo[rows, None]), gallery.presumed[around], NOBODY
    )
    likeness = dot(faces.vector[rows, None], faces.vector[around])
    colours = np.einsum("fpb,fapb->pfa", faces.appearance[rows], faces.appearance[around], dtype=np.int32)
    hair, clothes = np.maximum(colours / 255**2 - 0.5, 0) * 2
    closeness = np.broadcast_to(1 / np.sqrt(np.maximum(np.abs(steps), 1)), around.shape)
    return {
        "seen at the event": np.log1p(_per_person(np.add, np.ones(around.shape), person, gallery)),
        "seen close by": _per_person(np.maximum, closeness, person, gallery),
        "likeness at the event": _per_person(np.maximum, likeness, person, gallery),
        "hair": _per_person(np.maximum, hair**2, person, gallery),
        "clothes": _per_person(np.maximum, clothes**2, person, gallery),
    }


def _per_person(combine: np.ufunc, values: Floats, person: Ints, gallery: Gallery) -> Floats:
    table = np.zeros((len(values), gallery.decisions.people), np.float32)
    row, column = np.nonzero(person != NOBODY)
    combine.at(table.ravel(), row * table.shape[1] + person[row, column], values[row, column].astype("f4"))
    return table
