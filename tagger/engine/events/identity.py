"""Give groups of photos their lasting ids, and let the user's edits overrule the grouping.

Ids are a function of the photos, the ids found last time and the user's pins, so two processes
agree on them, and taking an edit back brings the old ids back.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.grouping import Grouping
from tagger.engine.events.labels import around, best_rows, combined, commonest, count, distinct, lowest
from tagger.engine.events.nesting import days, moments
from tagger.engine.photos import Bools, Ints

SPARE_IDS = 10_000_000  # a step that leaves the ids of other photos' events free


class Tier(IntEnum):
    EVENT = 0
    DAY = 1
    MOMENT = 2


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


@dataclass(frozen=True)
class Membership:
    ids: Ints  # (tiers, photos); -1 where a day or moment would be all of its parent
    found: Ints  # the id of each photo's outermost event before the user's edits
    everyday: Bools


def fresh_ids(founders: Ints, tier: int, taken: Ints) -> Ints:
    """Ids for new events, each made from its oldest photo's id, which later imports leave unchanged."""
    ids = founders * len(Tier) + tier
    used = set(taken.tolist())
    for index, candidate in enumerate(ids.tolist()):
        while candidate in used:
            candidate += SPARE_IDS
        used.add(candidate)
        ids[index] = candidate
    return ids


def identify(
    captures: Captures, grouping: Grouping, photo: Ints, found_before: Sequence[Ints], pins: Pins
) -> Membership:
    """`photo` holds the photos' ids, and `found_before` earlier results' `found`, best claim first."""
    reserved = distinct(pins.event[pins.event >= 0])
    found = np.full(len(photo), -1)
    for before in found_before:
        free = np.where(np.isin(before, distinct(found)), -1, before)
        found = np.where(found >= 0, found, _inherited(grouping.event, free))
    found = _completed(found, grouping.event, photo, Tier.EVENT, reserved)

    # A month's snapshots have little to do with each other, so an occasion among them draws only its moment.
    scope = np.where(
        grouping.everyday, count(grouping.event) + moments(captures, grouping.event), grouping.event
    )
    pin, hold = pins.event[Tier.EVENT], pins.hold[Tier.EVENT]
    event = _drawn(pin, pin, hold == Hold.ANCHOR, scope, captures)
    folds = hold == Hold.EVERYDAY_ANCHOR
    event = np.where(grouping.everyday, _drawn(event, pin, folds, grouping.event, captures), event)
    everyday = np.where(event >= 0, np.isin(event, pin[folds]), grouping.everyday)
    event = np.where((event < 0) & ~np.isin(found, reserved), found, event)
    event = _completed(event, grouping.event, photo, Tier.EVENT, np.concatenate([reserved, distinct(found)]))

    ids, parent = [event], combined(event)
    for tier, divide in ((Tier.DAY, days), (Tier.MOMENT, moments)):
        labels = divide(captures, parent)
        if tier == Tier.DAY:
            labels = _keeping_moments_whole(labels, pins, parent)
        pin = _within_one_parent(pins.event[tier], parent)
        own = _drawn(pin, pin, pins.hold[tier] > Hold.MOVED, labels, captures)
        child = combined(own, np.where(own < 0, labels, 0))
        only_child = np.bincount(child)[child] == np.bincount(parent)[parent]
        taken = np.concatenate([reserved, *map(distinct, ids)])
        ids.append(_completed(own, np.where(only_child, -1, labels), photo, tier, taken))
        parent = child
    return Membership(np.array(ids), found, everyday)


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


def _completed(ids: Ints, labels: Ints, photo: Ints, tier: Tier, taken: Ints) -> Ints:
    """Fill in a fresh id for each labelled group of photos that has none."""
    lacking = (ids < 0) & (labels >= 0)
    groups = combined(labels[lacking])
    founders = lowest(groups, photo[lacking]).astype(np.int64)
    result = ids.copy()
    result[lacking] = fresh_ids(founders, tier, np.concatenate([taken, distinct(ids)]))[groups]
    return result


def _drawn(ids: Ints, pin: Ints, anchors: Bools, scope: Ints, captures: Captures) -> Ints:
    """Give each photo with no id yet that of the anchor closest in time within its scope."""
    anchors = anchors & (pin >= 0)
    if not anchors.any():
        return ids
    order = np.argsort(scope, kind="stable")
    scope, time = scope[order], np.nan_to_num(captures.time[order], nan=1e15)
    before, after = around(anchors[order])
    since = np.where((before >= 0) & (scope[before] == scope), time - time[before], np.inf)
    until = np.where((after >= 0) & (scope[after] == scope), time[after] - time, np.inf)
    drawn = np.empty_like(ids)
    drawn[order] = np.where(
        np.minimum(since, until) < np.inf, pin[order][np.where(since <= until, before, after)], -1
    )
    return np.where(ids >= 0, ids, drawn)


def _keeping_moments_whole(day: Ints, pins: Pins, parent: Ints) -> Ints:
    """A photo that the user put into a moment takes that moment's day."""
    pin = pins.event[Tier.MOMENT]
    if pin.max(initial=-1) < 0:
        return day
    moment = combined(parent, pin)
    anchor_day = np.where(pins.hold[Tier.MOMENT] > Hold.MOVED, day, -1)
    anchored = commonest(moment, anchor_day, count(moment))[moment]
    return np.where((pin >= 0) & (anchored >= 0), anchored, day)


def _within_one_parent(pin: Ints, parent: Ints) -> Ints:
    """A sub-event whose photos were parted stays with the parent that has most of them."""
    if pin.max(initial=-1) < 0:
        return pin
    label = combined(pin)
    return np.where(commonest(label, parent, count(label))[label] == parent, pin, -1)
