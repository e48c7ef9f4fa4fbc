"""What the user has decided about the photos in which someone was seen, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from tagger.engine.photos import Bools, Ints
from tagger.engine.recognition import SightingDecisions
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.suggestions.by_context import ContextRanking
from tagger.library.suggestions.head_counts import glimpse_counts
from tagger.library.suggestions.photo_table import PhotoTable
from tagger.library.suggestions.sighting_index import SightingIndex
from tagger.library.tagging.records import (
    PhotoDecisions,
    RegionKind,
    Verdict,
    combine,
    read_decisions,
    read_detections,
)

PHOTOS_AT_ONCE = 1000


class About(IntEnum):
    NAMED = auto()
    NOT_THEM = auto()
    STRANGER = auto()
    NO_FACE = auto()
    # About the photo, with no detection:
    BOXED = auto()
    BOXLESS = auto()
    ABSENT = auto()
    COMPLETE = auto()
    ALL_NAMED = auto()  # or set aside


@dataclass(frozen=True)
class SightingDecisionTable:
    index: SightingIndex
    table: Ints  # photo, about, detection or 0, person or 0

    def decisions(self, context: ContextRanking) -> SightingDecisions:
        boxless = self._of_photos(About.BOXLESS)
        return SightingDecisions(
            max(context.decisions.people, int(self.table[:, 3].max(initial=0)) + 1),
            named=self._of_faces(About.NAMED),
            rejected=self._of_faces(About.NOT_THEM),
            strangers=np.union1d(*(self._of_faces(about)[:, 0] for about in (About.STRANGER, About.NO_FACE))),
            boxless=boxless[~np.isin(boxless[:, 1], context.pets)],
        )

    @cached_property
    def wants_name(self) -> Bools:
        wants = np.ones(len(self.index), bool)
        for about in (About.NAMED, About.STRANGER, About.NO_FACE):
            wants[self._of_faces(about)[:, 0]] = False
        return wants

    @cached_property
    def is_open(self) -> Bools:
        """Regions that want a name, in photos that may still hold someone to give it to."""
        closed = np.setdiff1d(self._of_photos(About.COMPLETE)[:, 0], self._of_photos(About.BOXLESS)[:, 0])
        return (
            self.wants_name
            & ~self.index.are(RegionKind.GLIMPSE)
            & ~np.isin(self.index.graph.sightings.photo, closed)
        )

    def ruled_out(self, rows: Ints, people: int) -> Bools:
        """Faces by people: who cannot be the face, by the user's word."""
        photos, position = np.unique(self.index.graph.sightings.photo[rows], return_inverse=True)
        here = SightingDecisionTable(self.index, self.table[np.isin(self.table[:, 0], photos)])
        by_photo = np.zeros((len(photos), people), bool)
        by_photo[np.searchsorted(photos, here._of_photos(About.COMPLETE)[:, 0])] = True
        for about in (About.BOXLESS, About.ABSENT, About.BOXED):
            photo, person = here._of_photos(about).T
            by_photo[np.searchsorted(photos, photo), person] = about is not About.BOXLESS
        ruled_out = by_photo[position]
        face, person = here._of_faces(About.NOT_THEM).T
        asked, which = np.nonzero(rows[:, None] == face)
        ruled_out[asked, person[which]] = True
        return ruled_out

    def _of_photos(self, about: About) -> Ints:
        return self._rows(about)[:, [0, 3]]

    def _of_faces(self, about: About) -> Ints:
        pairs = self._rows(about)[:, 2:]
        pairs[:, 0] = self.index.rows(pairs[:, 0])
        return pairs.compress(pairs[:, 0] >= 0, axis=0)

    def _rows(self, about: About) -> Ints:
        return self.table.compress(self.table[:, 1] == about.value, axis=0)


def sighting_decision_rows(library: Library) -> PhotoTable:
    return PhotoTable(library, _read, 4, Topic.DECISIONS, Topic.FACES, Topic.FIGURES)


def _read(library: Library, photos: list[int] | None) -> Iterator[tuple[int, ...]]:
    if photos is None:
        query = (
            "SELECT DISTINCT photo_id FROM decisions WHERE photo_id IN (SELECT photo_id FROM cache.regions)"
        )
        photos = [photo for (photo,) in library.rows(query)]
    for start in range(0, len(photos), PHOTOS_AT_ONCE):
        with library.read() as db:
            decisions = read_decisions(db, photos[start : start + PHOTOS_AT_ONCE])
            detections = read_detections(db, list(decisions))
        glimpses = glimpse_counts(library, list(detections))
        for photo, decided in combine(list(detections), decisions, detections).items():
            if decided.is_all_named and glimpses.get(photo, 0) <= sum(not tag.box for tag in decided.tags):
                yield photo, About.ALL_NAMED, 0, 0
            yield from (
                (photo, *row)
                for row in _about_faces(
                    decided, {id for id, each in detections[photo].items() if not each.face}
                )
            )
            yield from ((photo, about, 0, person) for about, person in _about_photo(decided))


def _about_faces(decided: PhotoDecisions, detections: set[int]) -> Iterator[tuple[About, int, int]]:
    for face in decided.regions:
        if face.detection:
            yield from ((About.NOT_THEM, face.detection, person) for person in face.rejected)
            if not face.wants_name:
                yield About.NAMED if face.person else About.STRANGER, face.detection, face.person or 0
    yield from (
        (About.NO_FACE, id, 0) for id in detections.difference(face.detection for face in decided.regions)
    )


def _about_photo(decided: PhotoDecisions) -> Iterator[tuple[About, int]]:
    for decision in decided.decisions:
        if decision.is_lost:
            continue
        if decision.verdict is Verdict.CONFIRMED:
            yield About.BOXED if decision.box else About.BOXLESS, decision.person or 0
        elif decision.verdict is Verdict.REJECTED and not decision.box:
            yield About.ABSENT, decision.person or 0
        elif decision.verdict is Verdict.COMPLETE:
            yield About.COMPLETE, 0
