"""Propagation and diffusion at the size of a library.

Scores flow between events, over each one's strongest neighbours, until they converge. From there they go
down to sub-events and photos, only for the photos asked for. Nothing here is photos by people and dense.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from tagger.engine.geo import lat_lon, unit_vectors
from tagger.engine.graphs.convergence import Solution
from tagger.engine.graphs.diffusion import diffuse
from tagger.engine.photos import Decisions, Floats, Ints, Photos
from tagger.engine.propagation.candidates import Shelves
from tagger.engine.propagation.iteration import propagate
from tagger.engine.propagation.neighbours import Links, weigh
from tagger.engine.propagation.network import Network, context_network, incidence
from tagger.engine.propagation.transfer import Decay, Ratios, Transfers, transfer_ratios

EVENT_NEIGHBOURS = 24
PHOTO_NEIGHBOURS = 24
EVENT_ALPHA = 0.7  # nearer 1, diffusion mostly ranks by popularity
_SPACE = Decay("zipf", 5.0)
_SHORTEST_SCALE = 60.0  # seconds


@dataclass(frozen=True)
class Inflow:
    """The events that send one event its scores, most first."""

    source: Ints
    score: Floats  # for one person, or summed over those who are not pinned in the receiving event
    ratios: Ratios


class Context:
    """The context network of a library. Each method runs when it is first asked for, and is then kept.

    `kinds` is `Ontology.similarity`; without it, classes play no part.
    """

    def __init__(self, photos: Photos, decisions: Decisions, kinds: Floats | None = None) -> None:
        photos = _each_in_an_event(photos)
        self.event, self.moment = photos.event, photos.moment
        self.events = _event_network(photos, decisions)
        self._photos, self._decisions, self._kinds = photos, decisions, kinds
        self._outermost = np.flatnonzero((self.events.parent < 0) & ~np.isnan(self.events.order))
        self._outermost = self._outermost[np.argsort(self.events.order[self._outermost])]

    @cached_property
    def transfers(self) -> Transfers:
        """Between events."""
        return _transfers(self.events, self._outermost, self._kinds)

    @cached_property
    def links(self) -> Links:
        """From its strongest neighbours to each outermost event."""
        pairs = Shelves(self.events, self._outermost).pairs(self._outermost)
        return weigh(self.events, self.transfers, *pairs).strongest(EVENT_NEIGHBOURS)

    @cached_property
    def propagation(self) -> Solution:
        """Converged scores, one row per outermost event: see `event_scores`."""
        return propagate(self.events.only(self._outermost), self._packed_links)

    @cached_property
    def diffusion(self) -> Solution:
        """Participants diffused over the same links, one row per outermost event."""
        weights = self._packed_links.matrix(len(self._outermost))
        known = self.events.present[self._outermost]
        return diffuse(weights.maximum(weights.T), known, alpha=EVENT_ALPHA, tolerance=1e-3)

    def event_scores(self, rows: Ints) -> Floats:
        """Asked photos by people: the propagated scores of each one's event, whose participants are 1."""
        return self.propagation.scores[self._packed[self.event[rows]]]

    def event_diffusion(self, rows: Ints) -> Floats:
        """Asked photos by people: the diffused scores of each one's event."""
        return self.diffusion.scores[self._packed[self.event[rows]]]

    def propagated(self, rows: Ints) -> Floats:
        """Asked photos by people, from each photo's sub-event and its tagged neighbours."""
        return self._down_to_photos(rows, self.event_scores(rows))

    def diffused(self, rows: Ints) -> Floats:
        """The same, with diffusion between the events."""
        return self._down_to_photos(rows, np.minimum(1, self.event_diffusion(rows)))

    def inflow(self, event: int, person: int | None = None) -> Inflow:
        """What a sub-event gets from its event, or an event from its neighbours, for one person or all."""
        parent = self.events.parent[event]
        incoming = self._from_neighbours(event) if parent < 0 else self._from_parent(np.array([event]))
        mutable = ~(self.events.present[[event]] + self.events.absent[[event]]).toarray()[0]
        counted = mutable if person is None else np.arange(len(mutable)) == person
        offered = self.propagation.scores[self._packed[incoming.source]] @ counted
        sent = incoming.weight * offered / max(1, len(incoming))
        order = np.argsort(-sent, kind="stable")
        source, target = incoming.source[order], incoming.target[order]
        return Inflow(source, sent[order], transfer_ratios(self.events, self.transfers, source, target))

    @cached_property
    def _packed(self) -> Ints:
        """Each outermost event's row in a solution."""
        row = np.zeros(len(self.events), dtype=int)
        row[self._outermost] = np.arange(len(self._outermost))
        return row

    @cached_property
    def _packed_links(self) -> Links:
        return Links(self._packed[self.links.source], self._packed[self.links.target], self.links.weight)

    @cached_property
    def captures(self) -> Network:
        """One photo-capture event per photo."""
        photos, decisions = self._photos, self._decisions
        return context_network(
            len(photos),
            decisions.people,
            decisions.confirmed,
            absent=decisions.rejected,
            start=photos.time,
            order=np.arange(len(photos)),
            lat=photos.lat,
            lon=photos.lon,
            kind=photos.kind,
        )

    @cached_property
    def _photo_filter(self) -> tuple[Shelves, Transfers]:
        everything = np.arange(len(self._photos))
        return Shelves(self.captures, everything), _transfers(self.captures, everything, self._kinds)

    def _from_neighbours(self, event: int) -> Links:
        """If it shares nobody with any of them, the links of weight 0 that are strongest otherwise."""
        if len(live := self.links[self.links.target == event]):
            return live
        pairs = Shelves(self.events, self._outermost).pairs(np.array([event]))
        whoever_came = replace(self.transfers, objects=False)
        closest = weigh(self.events, whoever_came, *pairs).strongest(EVENT_NEIGHBOURS)
        return weigh(self.events, self.transfers, closest.source, closest.target)

    def _from_parent(self, subevents: Ints) -> Links:
        return weigh(self.events, self.transfers, self.events.parent[subevents], subevents)

    def _down_to_photos(self, rows: Ints, scores: Floats) -> Floats:
        moment = self.moment[rows]
        nested = np.flatnonzero(self.events.parent[moment] >= 0)
        scores[nested] *= self._from_parent(moment[nested]).weight[:, None]
        scores[self.events.present[moment].nonzero()] = 1
        scores /= np.bincount(self.moment)[moment, None]

        shelves, transfers = self._photo_filter
        links = weigh(self.captures, transfers, *shelves.pairs(rows)).strongest(PHOTO_NEIGHBOURS)
        incoming = links.matrix(len(self._photos))[rows]
        scores += (incoming @ self.captures.present).toarray()
        scores /= 1 + np.diff(incoming.indptr)[:, None]

        scores[np.isin(rows, self._decisions.complete)] = 0
        scores[self.captures.absent[rows].nonzero()] = 0
        scores[self.captures.present[rows].nonzero()] = 1
        return scores


def _transfers(network: Network, ordered: Ints, kinds: Floats | None) -> Transfers:
    """Zipf decays on the scale of the usual gap, so that a life of snapshots and a club's diary both work."""
    gaps = np.diff(network.start[ordered])
    gaps = gaps[gaps > 0]
    usual_gap = float(np.median(gaps)) if len(gaps) else 0.0
    usual_step = float(np.median(np.diff(network.order[ordered]))) if len(ordered) > 1 else 1.0
    return Transfers(
        time=Decay("zipf", max(_SHORTEST_SCALE, usual_gap)),
        order=Decay("zipf", max(1.0, usual_step)),
        space=_SPACE,
        kinds=kinds,
    )


def _each_in_an_event(photos: Photos) -> Photos:
    """Photos that are in no event yet share one for each album, or else stand alone."""
    loose = photos.event < 0
    event = photos.event.copy()
    if loose.any():
        group = np.where(photos.album >= 0, photos.album, -1 - np.arange(len(photos)))[loose]
        event[loose] = (
            max(photos.event.max(), photos.moment.max()) + 1 + np.unique(group, return_inverse=True)[1]
        )
    return replace(photos, event=event, moment=np.where(loose | (photos.moment < 0), event, photos.moment))


def _event_network(photos: Photos, decisions: Decisions) -> Network:
    """Events and their innermost sub-events, each with the span, mean place and people of its photos."""
    count = int(max(photos.event.max(initial=-1), photos.moment.max(initial=-1))) + 1
    nested = np.flatnonzero(photos.moment != photos.event)
    event, photo = np.append(photos.event, photos.moment[nested]), np.append(np.arange(len(photos)), nested)
    holds = incidence(np.column_stack([event, photo]), count, len(photos)).astype(np.int32)

    def reduced(how: np.ufunc, values: Floats) -> Floats:
        result = np.full(count, np.nan)
        how.at(result, event, values[photo])
        return result

    parent, kind = np.full(count, -1), np.full(count, -1)
    parent[photos.moment[nested]], kind[event] = photos.event[nested], photos.kind[photo]
    located = ~np.isnan(photos.lat + photos.lon)
    centre = holds @ np.where(located[:, None], unit_vectors(photos.lat, photos.lon), 0)
    lat, lon = lat_lon(np.where(centre.any(axis=1, keepdims=True), centre, np.nan))

    seen = holds @ incidence(decisions.confirmed, len(photos), decisions.people)
    attended = decisions.attended[(decisions.attended[:, 0] >= 0) & (decisions.attended[:, 0] < count)]
    refusals = sparse.coo_array(holds @ incidence(decisions.rejected, len(photos), decisions.people))
    refused_throughout = refusals.data == np.diff(holds.indptr)[refusals.row]
    return context_network(
        count,
        decisions.people,
        np.vstack([np.column_stack(seen.nonzero()), attended]),
        absent=np.column_stack(refusals.coords)[refused_throughout],
        start=reduced(np.fmin, photos.time),
        end=reduced(np.fmax, photos.time),
        order=reduced(np.fmin, np.arange(len(photos), dtype=float)),
        lat=lat,
        lon=lon,
        kind=kind,
        parent=parent,
    )
