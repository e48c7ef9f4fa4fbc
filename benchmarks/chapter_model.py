"""The chapter's generative model: a random ontology, and random events of its classes."""

import numpy as np

from tagger.engine import Decay, EventClass, Ontology, Transfers, context_network

PEOPLE = 500
TIME_WINDOW = 0.05  # of the whole span, which is 1
SPACE_WINDOW = 0.1 * np.sqrt(2)  # of the greatest distance in the unit square
SUBEVENT_SPREAD = 0.002  # how far from its event a sub-event may be, in time and in space


def random_ontology(rng, classes=40):
    """Each class is a kind of one or two earlier ones. Some have up to three sub-events, two levels deep."""
    names = [f"class-{number}" for number in range(classes)]
    level = rng.integers(3, size=classes)
    made = []
    for number, name in enumerate(names):
        parents = rng.permutation(names[:number])[: rng.integers(1, 3)]
        lower = [names[other] for other in np.flatnonzero(level == level[number] + 1)]
        parts = rng.permutation(lower)[: rng.integers(1, 4) if rng.random() < 0.3 else 0]
        made.append(EventClass(name, is_a=tuple(parents), subevents=tuple(parts)))
    return Ontology(made)


def random_network(rng, ontology, events, circles=25):
    """Events spread evenly over time and space; each sub-event class happens with probability one half.

    An event's two to seven people come from one circle of friends, but for the odd guest.
    """
    rows = []  # class, parent, circle, (time, x, y)

    def happen(kind, parent, circle, where):
        number = len(rows)
        rows.append((kind, parent, circle, where))
        for part in ontology.classes[kind].subevents:
            if rng.random() < 0.5:
                happen(ontology.index(part), number, circle, where + SUBEVENT_SPREAD * rng.random(3))

    while len(rows) < events:
        happen(rng.integers(len(ontology)), -1, rng.integers(circles), rng.random(3))
    kind, parent, circle, where = map(np.array, zip(*rows[:events], strict=True))

    event = np.repeat(np.arange(events), rng.integers(2, 8, events))
    friend = circle[event] + circles * rng.integers(PEOPLE // circles, size=len(event))
    person = np.where(rng.random(len(event)) < 0.1, rng.integers(PEOPLE, size=len(event)), friend)
    time, x, y = where.T
    present = np.column_stack([event, person])
    return context_network(events, PEOPLE, present, start=time, lat=x, lon=y, kind=kind, parent=parent)


def chapter_transfers(**others):
    """Linear in time and space, with the chapter's windows."""
    windows = {"time": Decay("linear", TIME_WINDOW), "space": Decay("linear", SPACE_WINDOW)}
    return Transfers(metric="euclidean", **windows | others)
