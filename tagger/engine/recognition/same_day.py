"""What the rest of a day and its event say of a sighting: who is there, and who looks like it."""

import numpy as np

from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.gallery import Gallery

NEAR_STEPS = 3
BORROWED = 3  # sightings' worth: a day's cast leans on its event's, and that on the library's
TABLES = (
    "cast",
    "seen",
    "seen close by",
    "figures known",
    "figure likeness",
    "figure commonness",
    "figure confirmed",
)


def at_the_event(gallery: Gallery, rows: Ints) -> dict[str, Floats]:
    """Each of TABLES, as sightings by people. A last column is for all who are nobody we know."""
    sightings, people = gallery.graph.sightings, gallery.decisions.people
    tables = {name: np.zeros((len(rows), people + 1), np.float32) for name in TABLES}
    everyone = np.append(gallery.totals[:people], len(sightings) - gallery.totals.sum())
    in_library = (everyone + 0.5) / (len(sightings) + 0.5 * (people + 1))
    days = sightings.day[rows]
    for day in np.unique(days):
        asked = np.flatnonzero(days == day)
        members = sightings.by_event[sightings.event[rows[asked[0]]]]
        members = members[sightings.day[members] != day]
        in_event = np.bincount(gallery.person[members].clip(0), gallery.weight[members], people + 1)[
            : people + 1
        ]
        in_event[-1] = len(members) - in_event.sum()
        tables["cast"][asked] = BORROWED * (in_event + BORROWED * in_library) / (len(members) + BORROWED)
        _add_day(gallery, rows[asked], sightings.by_day[day], tables, asked)
    tables["cast"] /= tables["cast"].sum(axis=1, keepdims=True)
    return tables


def _add_day(gallery: Gallery, rows: Ints, members: Ints, tables: dict[str, Floats], asked: Ints) -> None:
    sightings, figures = gallery.graph.sightings, gallery.graph.figures
    if (sightings.photo[members] == sightings.photo[members[0]]).all():
        return
    person, weight = gallery.person[members], gallery.weight[members]
    cast = np.append(np.unique(person[person >= 0]), [-1])
    who = (person[:, None] == cast) * weight[:, None]
    who[:, -1] = 1 - weight
    others = (sightings.photo[rows, None] != sightings.photo[members]).astype(np.float32)
    near = others * np.exp(-np.abs(sightings.step[rows, None] - sightings.step[members]) / NEAR_STEPS)
    cells = asked[:, None], cast
    tables["seen"][cells] = seen = others @ who
    tables["cast"][cells] += seen
    tables["seen close by"][cells] = near @ who / (near.sum(axis=1, keepdims=True) + 1)

    others *= (figures.clarity[rows, None] > 0) & (figures.clarity[members] > 0)
    if others.any():
        likeness = others * (figures.vectors(rows) @ figures.vectors(members).T)
        known = others @ who
        tables["figures known"][cells] = known / (known + 0.3)
        tables["figure likeness"][cells] = likeness @ who / (known + 0.3)
        commonness = others * (figures.commonness[rows, None] + figures.commonness[members])
        tables["figure commonness"][cells] = commonness @ who / (known + 0.3)
        for column in np.flatnonzero((who[:, :-1] == 1).any(axis=0)):
            tables["figure confirmed"][asked, cast[column]] = (
                likeness[:, who[:, column] == 1].max(axis=1).clip(0)
            )
