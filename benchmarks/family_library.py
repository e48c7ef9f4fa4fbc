"""A generated personal library with known answers: timed photos in events and moments, most taken at home.

Each seed draws its own household, circles and habits, so that weights fitted on many do not learn just one.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tagger.engine.photos import Decisions, Ints, Photos

DAY, HOUR = 86_400, 3600
START = 1_262_304_000  # 2010
EVERYDAY, VISIT, PARTY, MEETING, TRIP = range(5)


@dataclass(frozen=True)
class Circle:
    members: Ints
    keenness: np.ndarray
    couple: Ints  # members of a couple come together
    active: np.ndarray  # (members, 2): the part of the library's span in which each is around
    place: np.ndarray
    weekday: int
    hour: int
    kind: int


class Family:
    def __init__(self, people: int, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.home = np.array([rng.uniform(-50, 55), rng.uniform(-170, 170)])
        ids = rng.permutation(people)
        self.household, others = np.split(ids, [rng.integers(2, 6)])
        self.guests, regulars = np.split(others, [len(others) // 4])
        self.circles = [self._circle(part) for part in np.array_split(regulars, max(2, len(regulars) // 14))]
        self.closeness = rng.dirichlet(np.full(len(self.circles), 1.5))
        self.photogenic = rng.lognormal(0, 0.6, people)
        self.photogenic[self.household] *= 2
        self.habits = rng.dirichlet([10, 4, 2, 3, 0.7])
        self.repeats, self.scenery = rng.uniform(0.15, 0.75), rng.uniform(0, 0.3)
        self.group_shots = rng.beta(0.8, 5)
        self.pace = rng.uniform(20, 150)

    def _circle(self, members: Ints) -> Circle:
        rng, size = self.rng, len(members)
        joined = rng.uniform(-0.7, 0.8, size)
        return Circle(
            members,
            rng.beta(1.2, 1.5, size),
            rng.integers(0, size // 2 + 1, size),
            np.column_stack([joined, joined + rng.uniform(0.3, 2, size)]),
            self.home + rng.normal(0, rng.choice([0.03, 1]), 2),
            rng.integers(7),
            rng.integers(9, 20),
            rng.choice([VISIT, MEETING]),
        )

    def gathering(self, circle: Circle, progress: float) -> Ints:
        around = (circle.active[:, 0] < progress) & (progress < circle.active[:, 1])
        luck = self.rng.random(len(circle.members) + 1)[circle.couple]
        return circle.members[around & (luck < circle.keenness)]

    def occasion(self, day: int, progress: float) -> tuple[int, float, np.ndarray, Ints, int]:
        """Kind, start, place, who is there, and the number of moments."""
        rng = self.rng
        kind = rng.choice(5, p=self.habits)
        circle, second = (self.circles[i] for i in rng.choice(len(self.circles), 2, p=self.closeness))
        there = [self.household[rng.random(len(self.household)) < 0.8], self.household[:1]]
        place, hour, moments = self.home, rng.uniform(8, 19), 1
        if kind in (VISIT, MEETING):
            kind, moments = circle.kind, rng.integers(1, 4)
            there.append(self.gathering(circle, progress))
            place = circle.place if kind == MEETING or rng.random() < 0.5 else place
            if kind == MEETING:
                day, hour, there = day + (circle.weekday - day) % 7, circle.hour, there[1:]
        elif kind == PARTY:
            there += [self.gathering(circle, progress), self.gathering(second, progress)]
            there.append(rng.choice(self.guests, rng.integers(5)))
            place, moments = place + rng.normal(0, 0.1, 2) * (rng.random() < 0.4), rng.integers(2, 7)
        elif kind == TRIP:
            there += [self.gathering(circle, progress)[: rng.integers(5)], rng.choice(self.guests, 1)]
            place, moments = place + rng.uniform(-8, 8, 2), rng.integers(4, 16)
        return kind, day * DAY + hour * HOUR, place, np.unique(np.concatenate(there)), moments

    def shots(self, there: Ints, kind: int) -> Iterator[tuple[float, Ints]]:
        """One moment: the seconds since the photo before, and who is in each."""
        rng = self.rng
        here = there[rng.random(len(there)) < rng.uniform(0.3, 1.2)]
        focus = self.photogenic[here] * rng.lognormal(0, 0.7, len(here))
        shown = None
        for _ in range(rng.geometric(0.4 if kind == EVERYDAY else 0.15)):
            if shown is not None and rng.random() < self.repeats:
                stays = rng.random(len(shown)) < 0.92
                joins = here[rng.random(len(here)) < 0.15 / (len(here) + 1)]
                gap, shown = rng.lognormal(2, 1.2), np.union1d(shown[stays], joins)
            else:
                size = len(here) if rng.random() < self.group_shots else rng.geometric(0.55)
                size *= rng.random() > self.scenery * (2 if kind == TRIP else 1)
                gap = self.pace * rng.lognormal(0, 1.2)
                shown = here[np.argsort(rng.exponential(1 / focus))[:size]]
            yield gap, shown


def family_library(photos: int, people: int, seed: int, cameras: bool = False) -> tuple[Photos, Decisions]:
    """The photos, and the truth about them: every tag, and some attendance, invitations and rejections."""
    family = Family(people, seed)
    rng = family.rng
    pause = rng.uniform(2, 12) * min(1, 5000 / photos)
    rows, confirmed, attended, invited, rejected = [], [], [], [], []
    now, number = float(START), 0
    while len(rows) < photos:
        day = int(now / DAY + rng.exponential(pause))
        kind, start, place, there, moments = family.occasion(day, len(rows) / photos)
        now, event, first = max(start, now + 3 * HOUR), number, len(rows)
        located, seen = rng.random() > 1 / 3, Counter()
        for moment in range(moments):
            number += moments > 1
            now += moment and rng.uniform(0.3, 1.2) * HOUR * (10 if kind == TRIP else 1)
            spot = place + rng.normal(0, 0.05 if kind == TRIP else 0.0003, 2) if located else (np.nan, np.nan)
            for gap, shown in family.shots(there, kind):
                now += gap
                confirmed += [(len(rows), person) for person in shown]
                if seen and rng.random() < 0.05 and (guess := rng.choice(sorted(seen))) not in shown:
                    rejected.append((len(rows), guess))
                seen.update(shown)
                rows.append((now, *spot, event, number, kind))
        number += 1
        if (taken := len(rows) - first) > 3 and rng.random() < 0.25:
            # People mark those whom they keep seeing in the photos.
            attended += [
                (event, person) for person in there if rng.random() < 2 * (seen[person] / taken) ** 1.5
            ]
        if kind != EVERYDAY and rng.random() < 0.25:
            hosts = [person for person in there if rng.random() < 0.3 + 2 * seen[person] / taken]
            asked = np.append(hosts, rng.integers(people, size=len(hosts) // 4))
            invited += [(event, person) for person in np.setdiff1d(asked, family.household)]

    time, lat, lon, *groups = np.array(rows[:photos]).T
    event, moment, kind = np.array(groups, int)
    filing = [event * (kind != EVERYDAY), time // (30 * DAY), time // (365 * DAY), 0 * event][rng.integers(4)]
    album = np.unique(filing, return_inverse=True)[1]
    kind = np.where(rng.random(number)[event] < rng.uniform(0.3, 1), kind, -1)
    said = [np.array(pairs, int).reshape(-1, 2) for pairs in (confirmed, rejected, attended, invited)]
    tags, rejections = (pairs[pairs[:, 0] < photos] for pairs in said[:2])
    library = Photos(time, time, lat, lon, album, event, moment, kind)
    if cameras:
        camera, tags = _cameras(family, library, tags, seed)
        library = replace(library, camera=camera)
    return library, Decisions(people, tags, rejections, np.arange(photos), *said[2:])


def _cameras(family: Family, photos: Photos, tags: Ints, seed: int) -> tuple[Ints, Ints]:
    """Who took each photo, and the tags that are left: but for selfies, nobody is in their own photos.

    Each circle is one member's own, who takes most of its photos. Some families often share one camera.
    """
    rng = np.random.default_rng([seed, 1])
    keenness = np.full(len(family.photogenic), 0.01)
    keenness[family.household] = rng.dirichlet(np.ones(len(family.household))) + 0.02
    selfies, shared = rng.uniform(0.05, 0.5), rng.choice([0, 0, 0.3, 0.8])
    friend_of = np.full(len(keenness), -1)
    for circle in family.circles:
        friend_of[circle.members] = rng.choice(family.household)
    camera = np.empty(len(photos), int)
    for event in np.unique(photos.event):
        seen = tags[photos.event[tags[:, 0]] == event, 1]
        hosts = friend_of[seen][friend_of[seen] >= 0]
        host = np.bincount(hosts).argmax() if len(hosts) else rng.choice(family.household)
        there, is_shared = np.union1d(seen, [host]), rng.random() < shared
        eager = (keenness[there] + (there == host)) * rng.lognormal(0, 1, len(there))
        for moment in np.unique(photos.moment[photos.event == event]):
            camera[photos.moment == moment] = (
                len(keenness) if is_shared else rng.choice(there, p=eager / eager.sum())
            )
    return camera, tags[(camera[tags[:, 0]] != tags[:, 1]) | (rng.random(len(photos)) < selfies)[tags[:, 0]]]
