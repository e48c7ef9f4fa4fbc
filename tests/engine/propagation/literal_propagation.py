"""The chapter's formulas, transcribed one pair and one person at a time. Slow, to be checked by eye."""

import math
from dataclasses import dataclass


@dataclass
class Event:
    span: tuple | None
    order: int | None
    place: tuple | None
    address: tuple | None
    kind: int | None
    parent: int | None
    tagged: set
    rejected: set


def is_a_distance(parents, a, b):
    def ancestors(x):
        return {x}.union(*map(ancestors, parents[x]))

    def descendants(*xs):
        return {y for y in parents if ancestors(y) & set(xs)}

    exclusive = ancestors(a) ^ ancestors(b)
    return len(
        (descendants(*exclusive) | descendants(a) | descendants(b)) - (descendants(a) & descendants(b))
    )


def distance(parents, subevents, a, b):
    def parts(x):
        return set(subevents[x]).union(*map(parts, subevents[x]))

    return max(0, is_a_distance(parents, a, b) - len(parts(a) & parts(b)))


def decay(shape, scale, gap):
    """The ratio, and whether the gap passes the filter."""
    x = gap / scale
    ratio = {"linear": max(0, 1 - x), "gaussian": math.exp(-(x**2) / 2), "zipf": 1 / (1 + x)}[shape]
    return ratio, ratio > (0 if shape == "linear" else 0.01)


def temporal(u, w, time, order):
    if u.span and w.span:
        return decay(*time, max(0, u.span[0] - w.span[1], w.span[0] - u.span[1]))
    return decay(*order, abs(u.order - w.order)) if None not in (u.order, w.order) else None


def spatial(u, w, space, metric):
    if metric == "table":
        if not (u.address and w.address):
            return None
        shared = [ratio for part, ratio in enumerate((1, 0.5, 0.25)) if u.address[part:] == w.address[part:]]
        return max(shared, default=0), bool(shared)
    if not (u.place and w.place):
        return None
    if metric == "euclidean":
        return decay(*space, math.dist(u.place, w.place))
    lat1, lon1, lat2, lon2 = map(math.radians, u.place + w.place)
    cosine = math.sin(lat1) * math.sin(lat2) + math.cos(lat1) * math.cos(lat2) * math.cos(lon2 - lon1)
    return decay(*space, 6378 * math.acos(max(-1, min(1, cosine))))


def propagate(events, people, *, time, order, space, metric, type_ratio, epsilon):
    """The scores, and each iteration's delta."""
    numbers = range(len(events))
    children = [[c for c in numbers if events[c].parent == e] for e in numbers]

    def participants(e):
        return events[e].tagged.union(*map(participants, children[e]))

    present = [participants(e) for e in numbers]
    neighbours = [{} for _ in numbers]
    for v, w in enumerate(events):
        for y, u in enumerate(events):
            known = [each for each in (temporal(u, w, time, order), spatial(u, w, space, metric)) if each]
            if y != v and (w.parent == y or (known and all(passes for _, passes in known))):
                ratios = [ratio for ratio, _ in known]
                if None not in (u.kind, w.kind):
                    ratios.append(type_ratio(u.kind, w.kind))
                if present[y] and present[v]:
                    ratios.append(len(present[y] & present[v]) / len(present[y] | present[v]))
                if w.parent == y:
                    ratios.append(1 / len(children[y]))
                neighbours[v][y] = math.prod(ratios)

    def updated(v, o):
        if o in present[v] or o in events[v].rejected or not neighbours[v]:
            return scores[v][o]
        return sum(ratio * scores[y][o] for y, ratio in neighbours[v].items()) / len(neighbours[v])

    scores = [[float(o in present[v]) for o in range(people)] for v in numbers]
    deltas = []
    while not deltas or deltas[-1] >= epsilon:
        new = [[updated(v, o) for o in range(people)] for v in numbers]
        deltas.append(max(sum(abs(new[v][o] - scores[v][o]) for o in range(people)) for v in numbers))
        scores = new
    return scores, deltas
