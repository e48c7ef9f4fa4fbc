"""Which photos may be one shot, by their names, times, sizes and hashes. Their pixels have the last word."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from tagger.library.importing import stems
from tagger.library.importing.judging import DAY_SECONDS, is_exact
from tagger.media.frames import is_same_shape
from tagger.precision import Precision

MOST_SOURCES = 8  # tried for one photo, by each kind of tie

_MOST_BITS_APART = 12
_MOST_IN_A_SECOND = 100  # more were given their time by hand
_SAME_LENGTH = 0.25  # seconds
_SAME_PLACE = 1e-3  # degrees
_SAME_SIZE = 0.98  # of the pixels; a RAW file has a few more than its JPEG


class Tie(IntEnum):
    """Why one photo may have been made from another, the surest first."""

    PIXELS = auto()  # the same, with other metadata
    COPY = auto()  # it is no larger, has lost its camera, and has nearly the same hash
    WORDS = auto()  # its name is the other's, with words added or in another format
    NUMBER = auto()  # or with a number
    TIME = auto()  # it has the same time and camera, but is smaller, unlike the frames of a burst


@dataclass
class Shot:
    """A photo, with what all of its files add."""

    photo: int
    cache_key: int
    hash: int
    picture: int  # the one that is shown
    orientation: int
    width: int
    height: int
    is_video: bool
    is_screenshot: bool
    camera: str | None
    taken: float | None  # only if it is exact
    offset: int | None
    lat: float | None
    lon: float | None
    duration: float | None = None
    most_pixels: int = 0  # of any version
    pictures: set[tuple[int, int]] = field(default_factory=set)  # each with its orientation
    stems: set[tuple[int, str]] = field(default_factory=set)  # each with its album


class Pair(NamedTuple):
    tie: Tie
    made: Shot
    source: Shot


def load(db: Connection, hashes: dict[int, tuple[int, int]]) -> dict[int, Shot]:
    """`hashes` has each photo's cache key and hash. Those that the user has parted are left out."""
    shots = {}
    for (
        id,
        cache_key,
        picture,
        orientation,
        width,
        height,
        kind,
        is_screenshot,
        camera,
        taken,
        *rest,
    ) in db.execute(
        "SELECT id, cache_key, box_picture, box_orientation, width, height, kind, is_screenshot, camera, "
        "iif(precision = ? AND NOT taken_is_utc, taken, NULL), utc_offset, lat, lon FROM photos "
        "WHERE width AND height AND id NOT IN (SELECT photo_id FROM partings)",
        (Precision.TIME,),
    ):
        if id in hashes and hashes[id][0] == cache_key:
            shown = picture, orientation, width, height, kind == "video", bool(is_screenshot)
            shots[id] = Shot(id, *hashes[id], *shown, camera, taken if is_exact(taken) else None, *rest)
    for id, album, stem, picture, orientation, pixels, is_video, duration in db.execute(
        "SELECT photo_id, album_id, stem, picture, orientation, coalesce(width * height, 0), kind = 'video', "
        "duration FROM shown_files WHERE status != 'replaced'"
    ):
        if (shot := shots.get(id)) and shot.is_video == is_video:
            shot.most_pixels = max(shot.most_pixels, pixels)
            shot.duration = duration if picture == shot.picture else shot.duration
            shot.pictures.add((picture, orientation))
            shot.stems.add((album, stems.plain(stem)))
    return {id: shot for id, shot in shots.items() if shot.pictures}


def pairs(shots: Sequence[Shot], new: set[int]) -> list[Pair]:
    """Those that have a new photo in them, the surest ties first."""
    found: dict[object, Pair] = {}
    scopes = {
        scope
        for shot in shots
        if shot.photo in new
        for album, _ in shot.stems
        for scope in _scopes(shot, album)
    }
    near = [
        shot for shot in shots if any(not scopes.isdisjoint(_scopes(shot, album)) for album, _ in shot.stems)
    ]
    for pair in itertools.chain(_by_pixels(shots), _by_hash(shots, new), _by_name(near), _by_time(near)):
        ids = frozenset((pair.made.photo, pair.source.photo))
        if len(ids) == 2 and ids & new and pair.made.is_video == pair.source.is_video:
            found.setdefault((pair.tie, ids), pair)
    return sorted(found.values(), key=lambda pair: (pair.tie, pair.made.most_pixels, pair.made.photo))


def _by_pixels(shots: Sequence[Shot]) -> Iterator[Pair]:
    for group in _grouped((picture, shot) for shot in shots for picture in shot.pictures):
        group.sort(key=lambda shot: (shot.taken is None, shot.camera is None))
        for number, made in enumerate(group):
            sources = group[: min(number, MOST_SOURCES)]
            yield from (Pair(Tie.PIXELS, made, source) for source in sources if _agree(made, source))


def _by_hash(shots: Sequence[Shot], new: set[int]) -> Iterator[Pair]:
    pictured = [shot for shot in shots if not shot.is_screenshot]
    hashes = np.array([shot.hash for shot in pictured], np.int64).view(np.uint64)
    pixels = np.array([shot.most_pixels for shot in pictured])
    has_camera = np.array([bool(shot.camera) for shot in pictured], bool)
    newcomers = np.flatnonzero([shot.photo in new for shot in pictured])
    new_hashes = hashes[newcomers]
    for row in np.flatnonzero(~has_camera):
        made = pictured[row]
        is_new = made.photo in new
        bits = np.bitwise_count((hashes if is_new else new_hashes) ^ hashes[row])
        near = np.flatnonzero(bits <= _MOST_BITS_APART)
        near = near[np.argsort(bits[near], kind="stable")]
        near = near if is_new else newcomers[near]
        near = near[pixels[row] <= pixels[near] * np.where(has_camera[near], 1, _SAME_SIZE)]
        sources = (pictured[other] for other in near if _may_be_copy(made, pictured[other]))
        yield from (Pair(Tie.COPY, made, source) for source in itertools.islice(sources, MOST_SOURCES))


def _by_name(shots: Sequence[Shot]) -> Iterator[Pair]:
    """In one folder; or in any two, if they have one time."""
    bearers: dict[tuple[str, object], list[Shot]] = defaultdict(list)
    for shot in shots:
        for album, stem in shot.stems:
            for scope in _scopes(shot, album):
                bearers[stem, scope].append(shot)
    for made in shots:
        for album, stem in made.stems:
            for (original, is_worded), scope in itertools.product(
                stems.originals(stem), _scopes(made, album)
            ):
                for source in bearers.get((original, scope), [])[:MOST_SOURCES]:
                    is_made = original != stem or _is_lesser(made, source)
                    if is_made and (is_worded or not stems.has_time(original)) and _agree(made, source):
                        yield Pair(Tie.WORDS if is_worded else Tie.NUMBER, made, source)


def _by_time(shots: Sequence[Shot]) -> Iterator[Pair]:
    timed = (shot for shot in shots if shot.taken and not shot.is_video)
    for group in _grouped(((math.floor(shot.taken or 0), shot.camera), shot) for shot in timed):
        for made in group if len(group) <= _MOST_IN_A_SECOND else ():
            larger = [
                each
                for each in group
                if made.most_pixels < _SAME_SIZE * each.most_pixels and _agree(made, each)
            ]
            larger.sort(key=lambda source: ((source.hash ^ made.hash) % 2**64).bit_count())
            yield from (Pair(Tie.TIME, made, source) for source in larger[:MOST_SOURCES])


def _scopes(shot: Shot, album: int) -> list[object]:
    return [album, (math.floor(shot.taken),)] if shot.taken else [album]


def _is_lesser(shot: Shot, other: Shot) -> bool:
    return (shot.most_pixels, -shot.photo) < (other.most_pixels, -other.photo)


def _agree(first: Shot, second: Shot) -> bool:
    """Whether nothing that both state is at odds. Some editors drop the fraction of a second."""
    if first.taken and second.taken:
        has_fractions = first.taken % 1 and second.taken % 1
        if (
            abs(first.taken - second.taken) >= 0.01
            if has_fractions
            else first.taken // 1 != second.taken // 1
        ):
            return False
    stated = ((first.camera, second.camera), (first.offset, second.offset))
    return _is_one_place(first, second) and all(None in both or both[0] == both[1] for both in stated)


def _may_be_copy(made: Shot, source: Shot) -> bool:
    """A messenger's copy may be dated by when it was sent. Videos that start alike must be as long."""
    if made.is_video and not (made.duration and abs(made.duration - (source.duration or 0)) <= _SAME_LENGTH):
        return False
    is_too_early = made.taken and source.taken and made.taken < source.taken - DAY_SECONDS
    has_its_shape = is_same_shape((made.width, made.height), (source.width, source.height))
    return has_its_shape and not is_too_early and _is_one_place(made, source)


def _is_one_place(first: Shot, second: Shot) -> bool:
    places = [
        (shot.lat, shot.lon) for shot in (first, second) if shot.lat is not None and shot.lon is not None
    ]
    return len(places) < 2 or math.dist(*places) <= _SAME_PLACE


def _grouped(keyed: Iterable[tuple[object, Shot]]) -> Iterator[list[Shot]]:
    groups = defaultdict(list)
    for key, shot in keyed:
        groups[key].append(shot)
    return (group for group in groups.values() if len(group) > 1)
