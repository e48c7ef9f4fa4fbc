"""The rankers, kept current: a quick update for the photos asked about, and a full refresh behind it."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tagger.engine import faces, ranking
from tagger.engine.faces import Namer
from tagger.engine.photos import Floats, Ints
from tagger.engine.ranking import Ranker
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.events.ontology import ontology_of
from tagger.library.people import people
from tagger.library.runtime.jobs import Cancelled, Progress
from tagger.library.suggestions.by_context import ContextRanking
from tagger.library.suggestions.face_decisions import FaceDecisionTable, face_decision_rows
from tagger.library.suggestions.face_index import FaceIndex, build_index, is_small, with_new_faces
from tagger.library.suggestions.joining import joined
from tagger.library.suggestions.learning import Learning, is_due
from tagger.library.suggestions.photo_decisions import DecisionTable, photos_in_hand
from tagger.library.suggestions.recognition import Guess, Recognition
from tagger.library.suggestions.results import PhotoSuggestions
from tagger.library.tagging.records import PhotoDecisions, decisions_of

_DECIDING = (Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS)


class Suggestions:
    """Safe to use from several threads."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._table, self._face_rows = DecisionTable(library), face_decision_rows(library)
        self._lock, self._indexing = threading.RLock(), threading.Lock()
        self._learning = Learning(library)
        self._context: ContextRanking | None = None
        self._revision: tuple[int, ...] = ()
        self._index: FaceIndex | None = None
        self._recognition: Recognition | None = None
        self._face_weights: Floats | None = None  # the shipped ones
        self._fitted_on = 0

    def for_photos(self, photos: Sequence[int], top: int = 9) -> dict[int, PhotoSuggestions]:
        """Every decision made so far counts, whether or not a refresh has seen it."""
        decided = decisions_of(self._library, photos)
        recognition = self._recognition_for(list(decided.values()))
        context = recognition.context if recognition else self._current_context()
        ids = np.fromiter(decided, np.int64)
        ids = ids[context.shown(ids)]
        guesses: dict[int, Guess] = {}
        if recognition:
            guesses = {
                int(recognition.decided.index.ids[guess.row]): guess for guess in recognition.guesses(ids)
            }
        suggestions = {}
        for photo, by_context in zip(ids.tolist(), context.candidates(ids, top), strict=True):
            by_face, nobody = {}, {}
            for face in decided[photo].faces:
                if recognition and face.wants_name and (guess := guesses.get(face.detection or 0)):
                    by_face[face.box] = tuple(recognition.candidates(guess, by_context))
                    nobody[face.box] = guess.nobody
            suggestions[photo] = joined(decided[photo], by_context, by_face, nobody, context.everyone, top)
        return suggestions

    def review_queue(self, among: Ints | None = None) -> Ints:
        """The ids of the photos still to review: those whose answer helps most first, and at the back
        screenshots and photos with no face."""
        context = self._current_context()
        ids = context.timeline.ids[ranking.review_order(context.timeline.photos(), context.decisions)]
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
        self._refresh_context(progress)
        self._refresh_recognition(progress)
        self._announce()

    def _announce(self) -> None:
        self._library.announce(Change(frozenset({Topic.SUGGESTIONS})))

    def _refresh_context(self, progress: Progress) -> None:
        start = self._current_context()
        photos, ontology = start.timeline.photos(), ontology_of(self._library)
        weights = self._learning.update(photos, start.decisions, ontology)
        progress.check()
        ranker = Ranker(photos, start.decisions, weights, ontology)
        with self._lock:
            now = self._current_context()
            if now.timeline is start.timeline:  # else it is stale
                self._context = replace(
                    now, ranker=ranker if now is start else ranker.with_decisions(now.decisions)
                )

    def _refresh_recognition(self, progress: Progress) -> None:
        start = self._current_recognition()
        graph, decisions = start.decided.index.graph, start.namer.gallery.decisions
        if is_due(len(decisions.named), self._fitted_on):
            self._face_weights = faces.fit(graph, decisions, start.open_question, progress.check)
            self._fitted_on = len(decisions.named)
        namer = Namer(graph, decisions, self._face_weights).with_diffusion(progress.check)
        with self._lock:
            if self._recognition and self._recognition.decided.index is start.decided.index:
                self._recognition = replace(start, namer=namer)

    def _update_index(self, progress: Progress) -> bool:
        """Whether the faces have changed."""
        with self._indexing:
            last, index = self._index, build_index(self._library, self._index, progress)
            self._face_rows.rows()  # the first reading is slow, and nobody is waiting for it yet
            self._index = index
        return bool(len(index)) and (last is None or last.graph is not index.graph)

    def _recognition_for(self, decided: Sequence[PhotoDecisions]) -> Recognition | None:
        """None if there is no face to name, or while a large library is first being grouped."""
        asked = np.array(
            [f.detection for photo in decided for f in photo.faces if f.wants_name and f.detection], np.int64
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
            table, context = self._face_rows.rows(), self._current_context()
            if (
                last
                and last.decided.index is index
                and last.decided.table is table
                and last.context is context
            ):
                return last
            decided = FaceDecisionTable(index, table)
            decisions = decided.decisions(context.decisions.people)
            if last and last.decided.index.graph is index.graph:
                namer = last.namer.with_decisions(decisions)
            else:
                namer = Namer(index.graph, decisions, self._face_weights)
            self._recognition = Recognition(context, decided, namer)
            return self._recognition

    def _current_context(self) -> ContextRanking:
        with self._lock:
            revision, last = self._library.revision(*_DECIDING), self._context
            timeline = load_timeline(self._library)
            if last and last.timeline is not timeline:
                last = None
            if last and self._revision == revision and not self._table.is_outdated:
                return last
            everyone = people.everyone(self._library)
            decisions = self._table.on(timeline, everyone)
            if last:
                ranker = last.ranker.with_decisions(decisions)
            else:
                ranker = Ranker.quick(timeline.photos(), decisions, self._learning.weights)
            in_hand = timeline.rows(photos_in_hand(self._library))
            self._context = ContextRanking(timeline, everyone, decisions, ranker, in_hand)
            self._revision = revision
            return self._context


def _unpromising(library: Library) -> Ints:
    rows = library.rows(
        f"""SELECT id FROM photos WHERE is_screenshot OR ({FACES.is_done("photos")} AND NOT EXISTS (
            SELECT 1 FROM cache.regions WHERE (photo_id, cache_key) = (photos.id, photos.cache_key)))"""
    )
    return np.fromiter((id for (id,) in rows), np.int64)
