"""What stands decided about a photo, and its regions: decided and detected boxes, as one list."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Connection
from typing import NamedTuple

from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.journal import Row
from tagger.library.catalogue.library import Library
from tagger.media.bodies import bodies_of
from tagger.media.facts import SAME_FACE_OVERLAP, Box
from tagger.media.regions import RegionKind

__all__ = ["Box", "Decision", "PhotoDecisions", "Region", "RegionKind", "Verdict", "decisions_of"]

BOX_COLUMNS = "box_left, box_top, box_width, box_height"
ONE_FACE_OVERLAP = 0.6  # more than two faces side by side ever have


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    COMPLETE = "complete"  # nobody else is in this photo
    DRAWN = "drawn"  # there is a face in this box
    STRANGER = "stranger"
    NOT_A_FACE = "not_a_face"


SAYS_WHO_IT_IS = (Verdict.CONFIRMED, Verdict.STRANGER, Verdict.NOT_A_FACE)


@dataclass(frozen=True)
class Decision:
    id: int
    verdict: Verdict
    person: int | None
    box: Box | None  # None: about the photo as a whole
    is_lost: bool = False  # a tag whose box has no place since an edit: nothing is learned from it
    is_figure: bool = False  # its box is round a whole person


class Detected(NamedTuple):
    box: Box
    kind: RegionKind
    face: int | None  # of a figure


Detections = dict[int, Detected]


@dataclass(frozen=True)
class Region:
    """Someone in a photo: their face, or their figure if no face was found."""

    photo: int
    box: Box
    detection: int | None = None  # the id of its vector in the cache
    person: int | None = None  # confirmed
    rejected: frozenset[int] = frozenset()
    is_stranger: bool = False
    kind: RegionKind = RegionKind.FACE
    body: Box | None = None  # of a face

    @property
    def wants_name(self) -> bool:
        return self.person is None and not self.is_stranger


@dataclass(frozen=True)
class PhotoDecisions:
    photo: int
    decisions: tuple[Decision, ...]
    regions: tuple[Region, ...]  # from left to right

    def having(self, verdict: Verdict, person: int | None = None) -> list[Decision]:
        return [d for d in self.decisions if d.verdict is verdict and person in (None, d.person)]

    @property
    def tags(self) -> list[Decision]:
        return self.having(Verdict.CONFIRMED)

    @property
    def is_complete(self) -> bool:
        return bool(self.having(Verdict.COMPLETE))

    @property
    def is_all_named(self) -> bool:
        """Someone was found in it, and everyone has a name or is set aside."""
        is_searched = any(region.detection for region in self.regions)
        return is_searched and not any(region.wants_name for region in self.regions)

    @property
    def is_done(self) -> bool:
        return self.is_complete or self.is_all_named

    def region_at(self, box: Box) -> Region | None:
        """A face may be given by its body."""

        def overlap(region: Region) -> float:
            of_body = region.body.overlap(box) if region.body else 0
            return max(region.box.overlap(box), of_body if of_body >= ONE_FACE_OVERLAP else 0)

        best = max(self.regions, key=overlap, default=None)
        return best if best and overlap(best) >= SAME_FACE_OVERLAP else None


def decisions_of(library: Library, photos: Iterable[int]) -> dict[int, PhotoDecisions]:
    photos = [int(photo) for photo in photos]
    with library.read() as db:
        return combine(photos, read_decisions(db, photos), read_detections(db, photos))


def read_tags(library: Library, photos: Sequence[int]) -> dict[int, list[Decision]]:
    """Only the confirmed tags: quicker than `decisions_of` where the faces do not matter."""
    with library.read() as db:
        decisions = read_decisions(db, photos)
    return {photo: [d for d in decisions[photo] if d.verdict is Verdict.CONFIRMED] for photo in photos}


def read_decisions(db: Connection, photos: Sequence[int]) -> dict[int, list[Decision]]:
    decisions = defaultdict(list)
    for photo, id, verdict, person, is_lost, is_figure, *sides in db.execute(
        f"SELECT photo_id, id, verdict, person_id, lost_in IS NOT NULL, is_figure, {BOX_COLUMNS} "
        "FROM decisions WHERE photo_id IN (SELECT value FROM json_each(?)) "
        "AND (lost_in IS NULL OR verdict = 'confirmed') ORDER BY id",
        (id_list(photos),),
    ):
        box = None if is_lost or sides[0] is None else Box(*sides)
        decisions[photo].append(Decision(id, Verdict(verdict), person, box, bool(is_lost), bool(is_figure)))
    return decisions


def read_detections(db: Connection, photos: Sequence[int]) -> dict[int, Detections]:
    detections: dict[int, Detections] = defaultdict(dict)
    for photo, id, kind, face, *box in db.execute(
        f"SELECT photo_id, regions.id, regions.kind, face_id, {BOX_COLUMNS} FROM photos "
        "CROSS JOIN cache.regions INDEXED BY regions_by_photo "
        "ON (photo_id, regions.cache_key) = (photos.id, photos.cache_key) "
        "WHERE photos.id IN (SELECT value FROM json_each(?)) AND regions.kind != 'glimpse'",
        (id_list(photos),),
    ):
        detections[photo][id] = Detected(rounded(Box(*box)), RegionKind(kind), face)
    return detections


def combine(
    photos: Sequence[int], decisions: dict[int, list[Decision]], detections: dict[int, Detections]
) -> dict[int, PhotoDecisions]:
    return {photo: _combined(photo, decisions.get(photo, []), detections.get(photo, {})) for photo in photos}


def box_of(row: Row) -> Box | None:
    return None if row["box_left"] is None else Box(*(row[side] for side in BOX_COLUMNS.split(", ")))


def rounded(box: Box) -> Box:
    """Boxes are stored to six places, so that they compare equal after any round trip."""
    return Box._make([round(float(side) * 1e6) / 1e6 for side in box])  # round(side, 6) is slower


def match_detections(boxes: Iterable[Box], detections: dict[int, Box]) -> dict[Box, int]:
    """Pair boxes and detections one to one, the closest overlaps first."""
    pairs = [(box.overlap(found), box, id) for box in boxes for id, found in detections.items()]
    matched: dict[Box, int] = {}
    for overlap, box, id in sorted(pairs, reverse=True):
        if overlap >= SAME_FACE_OVERLAP and box not in matched and id not in matched.values():
            matched[box] = id
    return matched


def _combined(photo: int, decisions: list[Decision], detections: Detections) -> PhotoDecisions:
    by_box = defaultdict(list)
    for decision in decisions:
        if decision.box:
            by_box[decision.box].append(decision)
    matched = _matched(by_box, detections) if by_box else {}
    bodies = {each.face: each.box for each in detections.values() if each.face}
    regions = [
        Region(photo, each.box, id, kind=each.kind, body=bodies.get(id))
        for id, each in detections.items()
        if not each.face and id not in matched.values()
    ]
    for box, about in by_box.items():
        verdicts = {decision.verdict: decision.person for decision in about}
        if Verdict.NOT_A_FACE not in verdicts:
            rejected = frozenset(d.person for d in about if d.verdict is Verdict.REJECTED and d.person)
            said = verdicts.get(Verdict.CONFIRMED), rejected, Verdict.STRANGER in verdicts
            kind = RegionKind.FIGURE if about[0].is_figure else RegionKind.FACE
            regions.append(Region(photo, box, matched.get(box), *said, kind, bodies.get(matched.get(box, 0))))
    return PhotoDecisions(photo, tuple(decisions), tuple(sorted(regions, key=lambda region: region.box)))


def _matched(by_box: dict[Box, list[Decision]], detections: Detections) -> dict[Box, int]:
    """Each box's detection. A face and its figure are one person, whichever of them was marked or found."""
    faces = {id: each.box for id, each in detections.items() if each.kind is RegionKind.FACE}
    matched = match_detections([box for box, about in by_box.items() if not about[0].is_figure], faces)
    left = [
        box
        for box, about in by_box.items()
        if box not in matched and (about[0].is_figure or about[0].verdict is not Verdict.NOT_A_FACE)
    ]
    if left:
        figures = {
            id: each.box
            for id, each in detections.items()
            if id not in faces and each.face not in matched.values()
        }
        as_figures = match_detections(left, figures)
        matched |= {box: detections[id].face or id for box, id in as_figures.items()}
        alone = {
            box: id for id, box in figures.items() if not detections[id].face and id not in matched.values()
        }
        heads = [box for box in left if box not in matched and not by_box[box][0].is_figure]
        matched |= {head: alone[body] for head, body in bodies_of(heads, list(alone)).items()}
    return matched
