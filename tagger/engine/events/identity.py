"""Give groups of photos their lasting ids, and let the user's edits overrule the grouping.

Ids are a function of the photos, the ids found last time and the user's pins, so two processes
agree on them, and taking an edit back brings the old ids back.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.grouping import Grouping
from tagger.engine.events.labels import (
    around_in,
    best_rows,
    closer,
    combined,
    commonest,
    count,
    distinct,
    lowest,
)
from tagger.engine.events.nesting import days, legs, moments, scenes
from tagger.engine.photos import Bools, Ints

SPARE_IDS = 10_000_000  # a step that leaves the ids of other photos' events free
LEG_IDS = 100 * SPARE_IDS
_AFTER_ALL = 1e10  # where undated photos lie in time


class Tier(IntEnum):
    EVENT = 0
    DAY = 1
    MOMENT = 2
    LEG = 3  # between the outermost event and its days


NESTED = Tier.EVENT, Tier.LEG, Tier.DAY, Tier.MOMENT


class Hold(IntEnum):
    """Why a photo is pinned to an event."""

    MOVED = 0  # the user put it there; its neighbours stay where they are
    ANCHOR = 1  # it was there when the event was edited; photos that come to lie beside it follow
    EVERYDAY_ANCHOR = 2  # the same among snapshots, where only other snapshots follow


@dataclass(frozen=True)
class Pins:
    """Shape (tiers, photos); -1 where a photo is not pinned."""

    event: Ints
    hold: Ints
    newest: Ints  # for each outermost pin, the id of the newest photo when it was made
    corrected: Bools  # for each photo


@dataclass(frozen=True)
class Membership:
    ids: Ints  # (tiers, photos); -1 where a sub-event would be all of its parent
    found: Ints  # the id of each photo's outermost event before the user's edits
    everyday: Bools


def fresh_ids(founders: Ints, tier: int, taken: Ints, elsewhere: Container[int] = ()) -> Ints:
    """Ids for new events, each made from its oldest photo's id, which later imports leave unchanged."""
    ids = founders * 3 + (LEG_IDS if tier == Tier.LEG else tier)
    used = set(taken.tolist())
    for index, candidate in enumerate(ids.tolist()):
        while candidate in used or candidate in elsewhere:
            candidate += SPARE_IDS
        used.add(candidate)
        ids[index] = candidate
    return ids


def identify(
    captures: Captures,
    grouping: Grouping,
    photo: Ints,
    found_before: Sequence[Ints],
    pins: Pins,
    elsewhere: Container[int] = (),
) -> Membership:
    """`photo` holds the photos' ids, and `found_before` earlier results' `found`, best claim first.

    For a part of a library, `elsewhere` has the ids that the rest of it uses.
    """
    reserved = distinct(pins.event[pins.event >= 0])

    def completed(ids: Ints, labels: Ints, tier: Tier, *taken: Ints) -> Ints:
        """Fill in a fresh id for each labelled group of photos that has none."""
        lacking = (ids < 0) & (labels >= 0)
        groups = combined(labels[lacking])
        founders = lowest(groups, photo[lacking]).astype(np.int64)
        used = np.concatenate([reserved, *map(distinct, (ids, *taken))])
        result = ids.copy()
        result[lacking] = fresh_ids(founders, tier, used, elsewhere)[groups]
        return result

    found = np.full(len(photo), -1)
    for before in found_before:
        free = np.where(np.isin(before, distinct(found)), -1, before)
        found = np.where(found >= 0, found, _inherited(grouping.event, free))
    found = completed(found, grouping.event, Tier.EVENT)
    event, everyday = _edited_events(captures, grouping, photo, pins)
    event = np.where((event < 0) & ~np.isin(found, reserved), found, event)
    event = completed(event, grouping.event, Tier.EVENT, found)

    ids, parent = {Tier.EVENT: event}, combined(event)
    room = np.bincount(parent)[parent]  # the size of the innermost event so far
    day = _keeping_whole(days(captures, parent), pins, Tier.MOMENT, parent)
    for tier in NESTED[1:]:
        if tier == Tier.LEG:
            labels = _keeping_whole(legs(captures, parent, day, ~everyday) + 1, pins, Tier.DAY, parent) - 1
        else:
            labels = combined(parent, day) if tier == Tier.DAY else moments(captures, parent, grouping.pause)
        pin = _within_one_parent(pins.event[tier], parent)
        anchor = _closest_anchors((pins.hold[tier] > Hold.MOVED) & (pin >= 0), labels, captures)[0]
        own = np.where((pin >= 0) | (anchor < 0) | (labels < 0), pin, pin[anchor])
        child = combined(parent, own, np.where(own < 0, labels, 0))
        size = np.bincount(child)[child]
        ids[tier] = completed(own, np.where(size == room, -1, labels), tier, *ids.values())
        parent, room = child, np.where(ids[tier] >= 0, size, room)
    return Membership(np.array([ids[tier] for tier in Tier]), found, everyday)


def _edited_events(captures: Captures, grouping: Grouping, photo: Ints, pins: Pins) -> tuple[Ints, Bools]:
    """The edited event of each photo or -1, and whether the photo is then an everyday one.

    An edited event takes in the photos beside it only if they were imported or corrected since. Those
    that the user saw outside it stay outside, whatever grouping has come to think.
    """
    pin, hold = pins.event[Tier.EVENT], pins.hold[Tier.EVENT]
    event, folds = pin, hold == Hold.EVERYDAY_ANCHOR
    if (hold == Hold.ANCHOR).any():
        # A month's snapshots have little in common, so an occasion among them draws only its scene.
        scene = count(grouping.event) + scenes(captures, grouping.event, grouping.pause)
        scope = np.where(grouping.everyday, scene, grouping.event)
        anchor, other = _closest_anchors(hold == Hold.ANCHOR, scope, captures)
        is_late = (
            (photo > pins.newest[anchor]) | pins.corrected | ((other >= 0) & (pin[other] == pin[anchor]))
        )
        event = np.where((event < 0) & (anchor >= 0) & is_late, pin[anchor], event)
    anchor = _closest_anchors(folds, grouping.event, captures)[0]
    is_late = (photo > pins.newest[anchor]) | pins.corrected
    event = np.where((event < 0) & (anchor >= 0) & is_late & grouping.everyday, pin[anchor], event)
    return event, np.where(event >= 0, np.isin(event, pin[folds]), grouping.everyday)


def _inherited(labels: Ints, before: Ints) -> Ints:
    """Each old id goes to the group with most of its photos; offered several, a group keeps the largest."""
    labels_of_old, old = labels[before >= 0], before[before >= 0]
    pair = combined(labels_of_old, old)
    overlap = np.bincount(pair)[pair]
    offers = best_rows(old, overlap)
    kept = offers[best_rows(labels_of_old[offers], overlap[offers])]
    ids = np.full(count(labels), -1)
    ids[labels_of_old[kept]] = old[kept]
    return ids[labels]


def _closest_anchors(anchors: Bools, scope: Ints, captures: Captures) -> tuple[Ints, Ints]:
    """The row of the anchor closest in time within each photo's scope, and of that on its other side."""
    time = np.nan_to_num(captures.time, nan=_AFTER_ALL)
    before, after = around_in(scope, time, anchors, scope)
    closest = closer(time, before, after)[0]
    return closest, np.where(closest == before, after, before)


def _keeping_whole(labels: Ints, pins: Pins, tier: Tier, parent: Ints) -> Ints:
    """The photos that the user has put into one sub-event of this tier take the label of most of it."""
    pin = pins.event[tier]
    if pin.max(initial=-1) < 0:
        return labels
    part = combined(parent, pin)
    anchored = commonest(part, np.where(pins.hold[tier] > Hold.MOVED, labels, -1), count(part))[part]
    return np.where((pin >= 0) & (anchored >= 0), anchored, labels)


def _within_one_parent(pin: Ints, parent: Ints) -> Ints:
    """A sub-event whose photos were parted stays with the parent that has most of them."""
    if pin.max(initial=-1) < 0:
        return pin
    label = combined(pin)
    return np.where(commonest(label, parent, count(label))[label] == parent, pin, -1)
