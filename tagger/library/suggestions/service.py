"""The rankers, kept current: a quick update for the photos asked about, and a full refresh behind it."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tagger.engine import faces, ranking
from tagger.engine.faces import Namer
from tagger.engine.photos import Ints
from tagger.engine.ranking import Ranker
from tagger.library import people
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.faces.index import FaceIndex, build_index, is_small, with_new_faces
from tagger.library.faces.said import Said, sayings
from tagger.library.jobs import Cancelled, Progress
from tagger.library.marks import Marks, marks_of
from tagger.library.ontology import ontology_of
from tagger.library.suggestions.decided import Decided, photos_in_hand
from tagger.library.suggestions.joining import joined
from tagger.library.suggestions.learning import Learning, is_due
from tagger.library.suggestions.occasion import Occasions
from tagger.library.suggestions.recognition import Guess, Recognition
from tagger.library.suggestions.results import PhotoSuggestions
from tagger.library.timeline import load_timeline

_DECIDING = (Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS)


class Suggestions:
    """Safe to use from several threads."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._decided, self._sayings = Decided(library), sayings(library)
        self._lock, self._indexing = threading.RLock(), threading.Lock()
        self._learning = Learning(library)
        self._occasions: Occasions | None = None
        self._revision: tuple[int, ...] = ()
        self._index: FaceIndex | None = None
        self._recognition: Recognition | None = None
        self._face_weights, self._fitted_on = faces.SHIPPED, 0

    def for_photos(self, photos: Sequence[int], top: int = 9) -> dict[int, PhotoSuggestions]:
        """Every decision made so far counts, whether or not a refresh has seen it."""
        marks = marks_of(self._library, photos)
        recognition = self._recognition_for(list(marks.values()))
        occasions = recognition.occasions if recognition else self._current_occasions()
        ids = np.fromiter(marks, np.int64)
        ids = ids[occasions.shown(ids)]
        guesses: dict[int, Guess] = {}
        if recognition:
            guesses = {
                int(recognition.said.index.ids[guess.row]): guess for guess in recognition.guesses(ids)
            }
        suggestions = {}
        for photo, by_occasion in zip(ids.tolist(), occasions.candidates(ids, top), strict=True):
            by_face, nobody = {}, {}
            for face in marks[photo].faces:
                if recognition and face.wants_name and (guess := guesses.get(face.detection or 0)):
                    by_face[face.box] = tuple(recognition.candidates(guess, by_occasion))
                    nobody[face.box] = guess.nobody
            suggestions[photo] = joined(marks[photo], by_occasion, by_face, nobody, occasions.everyone, top)
        return suggestions

    def review_queue(self, among: Ints | None = None) -> Ints:
        """The ids of the photos still to review: those whose answer helps most first, and at the back
        screenshots and photos with no face."""
        occasions = self._current_occasions()
        ids = occasions.timeline.ids[ranking.review_order(occasions.timeline.photos(), occasions.decisions)]
        if among is not None:
            ids = ids[np.isin(ids, among)]
        unpromising = np.isin(ids, self._library.memo(_unpromising, Topic.FACES, Topic.TIMELINE))
        return np.concatenate([ids[~unpromising], ids[unpromising]])

    def recognition(self, progress: Progress | None = None) -> Recognition:
        """The faces, with every decision made so far. The first call may have to group them."""
        if self._index is None or is_small(self._library):
            self._update_index(progress or Progress())
        return self._current_recognition()

    def refresh(self, progress: Progress | None = None) -> None:
        """Group new faces, fit the weights and propagate to convergence: seconds in a large library."""
        progress = progress or Progress()
        if self._update_index(progress):
            self._announce()
        progress.report("Updating suggestions")
        self._refresh_occasions(progress)
        self._refresh_recognition(progress)
        self._announce()

    def _announce(self) -> None:
        self._library.announce(Change(frozenset({Topic.SUGGESTIONS})))

    def _refresh_occasions(self, progress: Progress) -> None:
        start = self._current_occasions()
        photos, ontology = start.timeline.photos(), ontology_of(self._library)
        weights = self._learning.update(photos, start.decisions, ontology)
        progress.check()
        ranker = Ranker(photos, start.decisions, weights, ontology)
        with self._lock:
            now = self._current_occasions()
            if now.timeline is start.timeline:  # else it is stale
                self._occasions = replace(
                    now, ranker=ranker if now is start else ranker.with_decisions(now.decisions)
                )

    def _refresh_recognition(self, progress: Progress) -> None:
        start = self._current_recognition()
        graph, labels = start.said.index.graph, start.namer.gallery.labels
        if is_due(len(labels.named), self._fitted_on):
            self._face_weights = faces.fit(graph, labels, start.open_question, progress.check)
            self._fitted_on = len(labels.named)
        namer = Namer(graph, labels, self._face_weights).with_diffusion(progress.check)
        with self._lock:
            if self._recognition and self._recognition.said.index is start.said.index:
                self._recognition = replace(start, namer=namer)

    def _update_index(self, progress: Progress) -> bool:
        """Whether the faces have changed."""
        with self._indexing:
            last, index = self._index, build_index(self._library, self._index, progress)
            self._sayings.rows()  # the first reading is slow, and nobody is waiting for it yet
            self._index = index
        return bool(len(index)) and (last is None or last.graph is not index.graph)

    def _recognition_for(self, marks: Sequence[Marks]) -> Recognition | None:
        """None if there is no face to name, or while a large library is first being grouped."""
        asked = np.array(
            [f.detection for m in marks for f in m.faces if f.wants_name and f.detection], np.int64
        )
        if not len(asked):
            return None
        if (self._index is None or (self._index.rows(asked) < 0).any()) and is_small(self._library):
            self._update_index(Progress())
        elif self._index is None and not self._indexing.locked():
            no_grouping = Progress()  # take the groups of the last launch, if they still hold
            no_grouping.cancel()
            with suppress(Cancelled):
                self._update_index(no_grouping)
        with self._lock:
            if self._index is None:
                return None
            if (self._index.rows(asked) < 0).any():
                self._index = with_new_faces(self._library, self._index)
            return self._current_recognition()

    def _current_recognition(self) -> Recognition:
        with self._lock:
            assert self._index is not None
            index, last = self._index, self._recognition
            table, occasions = self._sayings.rows(), self._current_occasions()
            if last and last.said.index is index and last.said.table is table and last.occasions is occasions:
                return last
            said = Said(index, table)
            labels = said.labels(occasions.decisions.people)
            if last and last.said.index.graph is index.graph:
                namer = last.namer.with_labels(labels)
            else:
                namer = Namer(index.graph, labels, self._face_weights)
            self._recognition = Recognition(occasions, said, namer)
            return self._recognition

    def _current_occasions(self) -> Occasions:
        with self._lock:
            revision, last = self._library.revision(*_DECIDING), self._occasions
            timeline = load_timeline(self._library)
            if last and last.timeline is not timeline:
                last = None
            if last and self._revision == revision and not self._decided.is_outdated:
                return last
            everyone = people.everyone(self._library)
            decisions = self._decided.on(timeline, everyone)
            if last:
                ranker = last.ranker.with_decisions(decisions)
            else:
                ranker = Ranker.quick(timeline.photos(), decisions, self._learning.weights)
            in_hand = timeline.rows(photos_in_hand(self._library))
            self._occasions = Occasions(timeline, everyone, decisions, ranker, in_hand)
            self._revision = revision
            return self._occasions


def _unpromising(library: Library) -> Ints:
    rows = library.rows(
        """SELECT id FROM photos WHERE is_screenshot OR (
            EXISTS (SELECT 1 FROM cache.face_searches WHERE (photo_id, look) = (photos.id, photos.look))
            AND NOT EXISTS (SELECT 1 FROM cache.faces WHERE (photo_id, look) = (photos.id, photos.look)))"""
    )
    return np.fromiter((id for (id,) in rows), np.int64)
