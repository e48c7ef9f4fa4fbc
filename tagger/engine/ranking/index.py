"""Sorted indexes that find a photo's tagged neighbours by binary search, whatever the library's size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tagger.engine.photos import Decisions, Floats, Ints, Photos

DAY = 86_400.0
_SPOT_DEGREES, _AREA_DEGREES = 0.004, 0.25


class PhotoIndex:
    """What is derived from the photos alone, and so outlives every decision."""

    def __init__(self, photos: Photos) -> None:
        self.photos = photos
        self.day = np.floor(photos.local_time / DAY)
        self.hour = np.where(photos.slack > 0, np.nan, photos.local_time % DAY / 3600).astype(np.float32)
        self.has_day = np.isfinite(photos.time) & (photos.slack < DAY)
        self.has_slack = bool(photos.slack.any())
        # Capture order puts undated photos last, so this ascends.
        self.clock = np.where(np.isnan(photos.time), np.inf, photos.time)
        self.groups: dict[str, Ints] = {
            "timeline": np.zeros(len(photos), np.int64),
            "event": photos.event.astype(np.int64),
            "album": photos.album.astype(np.int64),
            "kind": photos.kind.astype(np.int64),
            "camera": _cameras(photos),
            "spot": _cells(photos, _SPOT_DEGREES),
            "area": _cells(photos, _AREA_DEGREES),
        }
        # The outermost event of each event or moment.
        self.outermost = np.arange(max(photos.event.max(initial=0), photos.moment.max(initial=0)) + 1)
        nested = (photos.moment >= 0) & (photos.event >= 0)
        self.outermost[photos.moment[nested]] = photos.event[nested]


def _cameras(photos: Photos) -> Ints:
    """A camera that took every photo says nothing."""
    cameras, camera = np.unique(photos.camera, return_inverse=True)
    return np.where((photos.camera >= 0) & (len(cameras) > 1), camera, -1)


def _cells(photos: Photos, degrees: float) -> Ints:
    cell: Floats = (photos.lat + 90) // degrees * (360 // degrees + 1) + (photos.lon + 180) // degrees
    return np.where(np.isnan(cell), -1, np.unique(cell, return_inverse=True)[1])


@dataclass(frozen=True)
class Runs:
    """Photos sorted by group, and in capture order within each: a key is group * stride + row."""

    keys: Ints  # between two sentinels, so that every search lands beside a key
    stride: int

    @classmethod
    def of(cls, groups: Ints, rows: Ints, photos: int) -> "Runs":
        stride = photos + 1
        return cls(np.concatenate([[-2 * stride], np.sort(groups * stride + rows), [2**62]]), stride)

    def around(self, groups: Ints, rows: Ints, reach: int) -> Ints:
        """The group's `reach` rows before each row and `reach` after, never the row itself; -1 pads."""
        start = (groups * self.stride)[..., None]
        key = start + rows[..., None]
        at = self.keys.searchsorted(key)
        steps = np.arange(-reach, reach)
        found = self.keys.take(at + steps + (steps >= 0) * (self.keys[at] == key), mode="clip") - start
        return np.where((found >= 0) & (found < self.stride) & (start >= 0), found, -1)

    def count(self, groups: Ints, first: Ints, stop: Ints) -> Ints:
        """How many rows of each group lie in [first, stop)."""
        start = groups * self.stride
        return self.keys.searchsorted(start + stop) - self.keys.searchsorted(start + first)


class TagIndex:
    """The user's decisions, ready for look-up. Each matrix ends in an empty row, which -1 selects."""

    def __init__(self, photo_index: PhotoIndex, decisions: Decisions) -> None:
        self.photo_index = photo_index
        self.people = decisions.people
        photos, events = len(photo_index.photos), len(photo_index.outermost)
        self.confirmed = self._matrix(decisions.confirmed, photos)
        self.rejected = self._matrix(decisions.rejected, photos)
        self.invited = self._matrix(decisions.invited, events)
        self.attended = self._matrix(decisions.attended, events)
        part, person = self.attended.nonzero()
        self.attended_part = self._matrix(np.column_stack([photo_index.outermost[part], person]), events)

        self.complete = np.zeros(photos, bool)
        self.complete[np.asarray(decisions.complete, int)] = True
        self.sizes = np.diff(self.confirmed.indptr)
        self.totals = np.bincount(self.confirmed.indices, minlength=self.people)
        # A photo of nobody is a neighbour too: it lowers everyone's share.
        self.answered = np.flatnonzero(self.complete | (self.sizes[:-1] > 0))
        self.closed = int(self.complete.sum())
        self.unclosed = len(self.answered) - self.closed
        self.empty = len(self.answered) - int(np.count_nonzero(self.sizes))
        self.by_group = {
            name: Runs.of(groups[self.answered], self.answered, photos)
            for name, groups in photo_index.groups.items()
        }
        tagged = self.answered.repeat(self.sizes[self.answered])
        self.by_person = Runs.of(self.confirmed.indices.astype(np.int64), tagged, photos)
        row, person = self.rejected.nonzero()
        self.rejections = Runs.of(person.astype(np.int64), row, photos)

    @cached_property
    def by_camera(self) -> tuple[csr_array, Ints]:
        """Each camera's tags of each person, and its answered photos."""
        camera = self.photo_index.groups["camera"]
        cameras, rows = camera.max() + 2, self.answered[camera[self.answered] >= 0]
        took = csr_array((np.ones(len(rows), np.int32), (camera[rows], rows)), (cameras, len(camera) + 1))
        return took @ self.confirmed, np.bincount(camera[rows], minlength=cameras)

    def _matrix(self, pairs: Ints, rows: int) -> csr_array:
        row, person = np.asarray(pairs, np.int32).reshape(-1, 2).T
        held = (row >= 0) & (row < rows)  # an event may have lost its photos
        return csr_array((np.ones(held.sum(), bool), (row[held], person[held])), (rows + 1, self.people))
