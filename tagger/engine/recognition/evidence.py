"""The named pieces of evidence on who a sighting is. Each is zero where it knows nothing."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition.figures import room_left
from tagger.engine.recognition.gallery import Gallery
from tagger.engine.recognition.likeness import AGE_TERMS, LIKENESS_TERMS, face_terms
from tagger.engine.recognition.neighbours import largest
from tagger.engine.recognition.same_day import at_the_event
from tagger.engine.recognition.sightings import NOBODY
from tagger.engine.recognition.vectors import dot

SHORTLIST = 12
LEAST_CONTEXT = 1e-3
NEWCOMERS = 0.03  # however few strangers there have been, the next may be one


class Ground(Enum):
    """What a piece of evidence rests on, as a reason would put it."""

    FACE = auto()
    AGE = auto()
    CHAIN = auto()
    FIGURE = auto()
    CAST = auto()
    CONTEXT = auto()
    TAGGED_HERE = auto()
    NONE = auto()


PIECES = {
    **{f"presumed faces: {term}": Ground.FACE for term in LIKENESS_TERMS},
    **{f"presumed faces: {term}": Ground.AGE for term in AGE_TERMS},
    "confirmed faces: likeness": Ground.FACE,
    "confirmed faces: likeness x expected": Ground.FACE,
    "confirmed faces: expected": Ground.FACE,
    "confirmed faces: shortfall": Ground.FACE,
    "share of traces": Ground.CHAIN,
    "figures known": Ground.FIGURE,
    "figure likeness": Ground.FIGURE,
    "figure commonness": Ground.FIGURE,
    "figure confirmed": Ground.FIGURE,
    "cast": Ground.CAST,
    "seen close by": Ground.CAST,
    "context": Ground.CONTEXT,
    "tagged here": Ground.TAGGED_HERE,
    "rejected": Ground.NONE,
    "no face known": Ground.NONE,
    "nobody": Ground.NONE,
    "nobody: face": Ground.NONE,
    "nobody: quality": Ground.NONE,
    "nobody: score": Ground.NONE,
    "nobody: size": Ground.NONE,
    "nobody: cast": Ground.CAST,
    "nobody: cast x reliability": Ground.CAST,
    "nobody: figure likeness": Ground.FIGURE,
    "nobody: ignored": Ground.NONE,
    "nobody: unnamed likeness": Ground.NONE,
    "nobody: few known": Ground.CAST,
    "nobody: few tags": Ground.NONE,
}


@dataclass(frozen=True)
class Question:
    """Sightings to name, with every unnamed one of their photos. The tables are sightings by people."""

    rows: Ints
    context: Floats  # the chance that the person is in the photo, from its context alone
    allowed: Bools  # not rejected, not yet placed in the photo, already born


@dataclass(frozen=True)
class Evidence:
    """The last option of each sighting is nobody we know."""

    people: Ints  # (sightings, options)
    offered: Bools
    pieces: Floats  # (sightings, options, PIECES)
    seen: Floats  # how many others of that day are taken for the person

    def piece(self, name: str) -> Floats:
        """Of the options that are people."""
        return self.pieces[:, :-1, list(PIECES).index(name)]


def gather(gallery: Gallery, question: Question) -> Evidence:
    sightings, rows = gallery.graph.sightings, question.rows
    everyone, photo = gallery.decisions.people, sightings.photo[rows]
    shares, around = gallery.shares(rows).toarray(), at_the_event(gallery, rows)
    tables = {name: table[:, :-1] for name, table in around.items()} | {
        "share of traces": shares[:, 1:],
        "context": np.log1p(question.context / LEAST_CONTEXT),
        "tagged here": gallery.boxless_in(photo),
    }
    promise = sightings.vector[rows] @ gallery.presumed_faces.mean[:everyone].T + 0.03 * tables["context"]
    promise += sum(tables[name] for name in ("share of traces", "tagged here", "figure likeness", "cast"))
    people = largest(np.where(question.allowed, promise, -np.inf), SHORTLIST)
    pieces = {name: np.take_along_axis(table, people, axis=1) for name, table in tables.items()}

    own = sightings.each(rows[:, None])
    within = (gallery.person[rows, None] == people) * gallery.weight[rows, None]
    for name, pools in (
        ("presumed", gallery.presumed_faces[people].less(own, within)),
        ("confirmed", gallery.confirmed_faces[people].less(own, 1.0 * (within == 1))),
    ):
        pieces |= {f"{name} faces: {term}": x for term, x in face_terms(own, pools).items()}
    for name in ("figures known", "figure likeness", "figure commonness", "figure confirmed"):
        pieces[name] = pieces[name] * room_left(pieces["presumed faces: expected"])
    pieces["rejected"] = np.maximum(-pieces["share of traces"], 0)
    pieces["share of traces"] = np.maximum(pieces["share of traces"], 0)
    pieces["cast"] = np.log(pieces["cast"])
    pieces["no face known"] = (pieces["presumed faces: expected"] == 0) * sightings.reliability[rows, None]
    of_nobody = {
        "nobody": 1,
        "nobody: face": sightings.has_face[rows],
        "nobody: quality": sightings.quality[rows],
        "nobody: score": sightings.score[rows],
        "nobody: size": sightings.size[rows],
        "nobody: cast": np.log(around["cast"][:, -1] + NEWCOMERS),
        "nobody: cast x reliability": np.log(around["cast"][:, -1] + NEWCOMERS)
        * sightings.reliability[rows] ** 2,
        "nobody: figure likeness": around["figure likeness"][:, -1]
        * room_left(sightings.reliability[rows] ** 2),
        "nobody: ignored": shares[:, 0],
        "nobody: unnamed likeness": _likeness_to_unnamed(gallery, rows),
        "nobody: few known": -np.log(1.001 - around["cast"][:, -1]),
        "nobody: few tags": (1 + len(gallery.decisions.named) + len(gallery.decisions.boxless)) ** -0.5,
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
        pieces["seen"],
    )


def _likeness_to_unnamed(gallery: Gallery, rows: Ints) -> Floats:
    """A face that is as like many with no name may well be one of theirs."""
    neighbours, vector = gallery.graph.clustering.neighbours, gallery.graph.sightings.vector
    is_grouped, likeness = rows < len(neighbours), np.zeros(len(rows), np.float32)
    rows = rows[is_grouped]
    unnamed = (1 - gallery.weight[neighbours[rows]]) * (neighbours[rows] != rows[:, None])
    likeness[is_grouped] = (dot(vector[rows, None], vector[neighbours[rows]]) * unnamed).mean(axis=1)
    return likeness
