"""What the user has said about the photos that have faces, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from tagger.engine.faces import Labels
from tagger.engine.photos import Bools, Ints
from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.faces.index import FaceIndex
from tagger.library.marks import Marks, Verdict, combine, read_decisions, read_detections
from tagger.library.photo_table import PhotoTable

PHOTOS_AT_ONCE = 1000


class Saying(IntEnum):
    NAMED = auto()
    NOT_THEM = auto()
    STRANGER = auto()
    NO_FACE = auto()
    # About the photo, with no detection:
    BOXED = auto()
    BOXLESS = auto()
    ABSENT = auto()
    COMPLETE = auto()


@dataclass(frozen=True)
class Said:
    index: FaceIndex
    table: Ints  # photo, saying, detection or 0, person or 0

    def labels(self, people: int) -> Labels:
        return Labels(
            max(people, int(self.table[:, 3].max(initial=0)) + 1),
            named=self._of_faces(Saying.NAMED),
            rejected=self._of_faces(Saying.NOT_THEM),
            strangers=self._of_faces(Saying.STRANGER)[:, 0],
            boxless=self._of_photos(Saying.BOXLESS),
        )

    @cached_property
    def wants_name(self) -> Bools:
        wants = np.ones(len(self.index), bool)
        for saying in (Saying.NAMED, Saying.STRANGER, Saying.NO_FACE):
            wants[self._of_faces(saying)[:, 0]] = False
        return wants

    @cached_property
    def is_open(self) -> Bools:
        """Faces that want a name, in photos that may still hold someone to give it to."""
        closed = np.setdiff1d(self._of_photos(Saying.COMPLETE)[:, 0], self._of_photos(Saying.BOXLESS)[:, 0])
        return self.wants_name & ~np.isin(self.index.graph.faces.photo, closed)

    def ruled_out(self, rows: Ints, people: int) -> Bools:
        """Faces by people: who cannot be the face, by the user's word."""
        photos, position = np.unique(self.index.graph.faces.photo[rows], return_inverse=True)
        here = Said(self.index, self.table[np.isin(self.table[:, 0], photos)])
        by_photo = np.zeros((len(photos), people), bool)
        by_photo[np.searchsorted(photos, here._of_photos(Saying.COMPLETE)[:, 0])] = True
        for saying in (Saying.BOXLESS, Saying.ABSENT, Saying.BOXED):
            photo, person = here._of_photos(saying).T
            by_photo[np.searchsorted(photos, photo), person] = saying is not Saying.BOXLESS
        ruled_out = by_photo[position]
        face, person = here._of_faces(Saying.NOT_THEM).T
        asked, which = np.nonzero(rows[:, None] == face)
        ruled_out[asked, person[which]] = True
        return ruled_out

    def _of_photos(self, saying: Saying) -> Ints:
        return self._rows(saying)[:, [0, 3]]

    def _of_faces(self, saying: Saying) -> Ints:
        pairs = self._rows(saying)[:, 2:]
        pairs[:, 0] = self.index.rows(pairs[:, 0])
        return pairs.compress(pairs[:, 0] >= 0, axis=0)

    def _rows(self, saying: Saying) -> Ints:
        return self.table.compress(self.table[:, 1] == saying.value, axis=0)


def sayings(library: Library) -> PhotoTable:
    return PhotoTable(library, _read, 4, Topic.DECISIONS, Topic.FACES)


def _read(library: Library, photos: list[int] | None) -> Iterator[tuple[int, ...]]:
    if photos is None:
        query = "SELECT DISTINCT photo_id FROM decisions WHERE photo_id IN (SELECT photo_id FROM cache.faces)"
        photos = [photo for (photo,) in library.rows(query)]
    for start in range(0, len(photos), PHOTOS_AT_ONCE):
        with library.read() as db:
            decisions = read_decisions(db, photos[start : start + PHOTOS_AT_ONCE])
            detections = read_detections(db, list(decisions))
        for photo, marks in combine(list(detections), decisions, detections).items():
            yield from ((photo, *row) for row in _about_faces(marks, set(detections[photo])))
            yield from ((photo, saying, 0, person) for saying, person in _about_photo(marks))


def _about_faces(marks: Marks, detections: set[int]) -> Iterator[tuple[Saying, int, int]]:
    for face in marks.faces:
        if face.detection:
            yield from ((Saying.NOT_THEM, face.detection, person) for person in face.rejected)
            if not face.wants_name:
                yield Saying.NAMED if face.person else Saying.STRANGER, face.detection, face.person or 0
    yield from (
        (Saying.NO_FACE, id, 0) for id in detections.difference(face.detection for face in marks.faces)
    )


def _about_photo(marks: Marks) -> Iterator[tuple[Saying, int]]:
    for decision in marks.decisions:
        if decision.is_lost:
            continue
        if decision.verdict is Verdict.CONFIRMED:
            yield Saying.BOXED if decision.box else Saying.BOXLESS, decision.person or 0
        elif decision.verdict is Verdict.REJECTED and not decision.box:
            yield Saying.ABSENT, decision.person or 0
        elif decision.verdict is Verdict.COMPLETE:
            yield Saying.COMPLETE, 0
