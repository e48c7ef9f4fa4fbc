"""The rankers, kept current: a quick update for the photos asked about, and a full refresh behind it."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tagger.engine import ranking
from tagger.engine.photos import Floats, Ints
from tagger.engine.ranking import Ranker
from tagger.engine.recognition import Gallery, fit
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.events.ontology import ontology_of
from tagger.library.people import people
from tagger.library.runtime.jobs import Cancelled, Progress
from tagger.library.suggestions.by_context import ContextRanking
from tagger.library.suggestions.census import Census, Firsts
from tagger.library.suggestions.head_counts import glimpse_counts, head_counts, without_people
from tagger.library.suggestions.joining import Ranked, joined
from tagger.library.suggestions.learning import Learning, is_due
from tagger.library.suggestions.photo_decisions import DecisionTable, photos_in_hand
from tagger.library.suggestions.recognition import Guess, Recognition
from tagger.library.suggestions.results import PhotoSuggestions
from tagger.library.suggestions.sighting_decisions import About, SightingDecisionTable, sighting_decision_rows
from tagger.library.suggestions.sighting_index import (
    DEPENDS_ON,
    SightingIndex,
    build_index,
    is_small,
    with_newer,
)
from tagger.library.tagging.records import PhotoDecisions, decisions_of

_DECIDING = (Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS)
COUNTED_AT_ONCE = 4000  # sightings: few enough for someone to wait


class Suggestions:
    """Safe to use from several threads."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._table, self._face_rows = DecisionTable(library), sighting_decision_rows(library)
        self._lock, self._indexing = threading.RLock(), threading.Lock()
        self._learning = Learning(library)
        self._context: ContextRanking | None = None
        self._revision: tuple[int, ...] = ()
        self._index: SightingIndex | None = None
        self._recognition: Recognition | None = None
        self._gallery: Gallery
        self._weights: Floats | None = None  # the shipped ones
        self._fitted_on = 0
        self._census, self._counting = Census(), threading.Lock()

    def for_photos(self, photos: Sequence[int], top: int = 9) -> dict[int, PhotoSuggestions]:
        """Every decision made so far counts, whether or not a refresh has seen it."""
        decided = decisions_of(self._library, photos)
        recognition = self._recognition_for(list(decided.values()))
        context = recognition.context if recognition else self._current_context()
        ids = np.fromiter(decided, np.int64)
        ids = ids[context.shown(ids)]
        guesses: dict[int, list[Guess]] = defaultdict(list)
        for guess in recognition.guesses(ids) if recognition else ():
            guesses[guess.photo].append(guess)
        suggestions, heads = {}, head_counts(self._library, ids.tolist())
        for photo, by_context in zip(ids.tolist(), context.candidates(ids, top), strict=True):
            seen = {
                guess.detection: Ranked(tuple(recognition.candidates(guess, by_context)), guess.nobody)
                for guess in guesses[photo]
                if recognition
            }
            suggestions[photo] = joined(
                decided[photo], by_context, seen, heads.get(photo), context.everyone, top
            )
        return suggestions

    def review_queue(self, among: Ints | None = None) -> Ints:
        """The ids of the photos still to review: those whose answer helps most first, and at the back
        screenshots and photos with nobody to ask about."""
        context = self._current_context()
        ids = context.timeline.ids[ranking.review_order(context.timeline.photos(), context.decisions)]
        if among is not None:
            ids = ids[np.isin(ids, among)]
        ids = ids[~np.isin(ids, self.done_photos())]
        is_unpromising = np.isin(ids, self._library.memo(without_people, *DEPENDS_ON)[1])
        return np.concatenate([ids[~is_unpromising], ids[is_unpromising]])

    def done_photos(self) -> Ints:
        """Those that are marked done, show nobody, or whose people are all named or set aside."""
        context, table = self._current_context(), self._face_rows.rows()
        empty = self._library.memo(without_people, *DEPENDS_ON)[0]
        marked = context.timeline.ids[context.decisions.complete]
        return np.concatenate([marked, empty, table[table[:, 1] == About.ALL_NAMED.value, 0]])

    @property
    def is_grouped(self) -> bool:
        """Whether the faces can be asked about without a wait, which in a large library is many seconds."""
        return self._index is not None or is_small(self._library)

    def firsts(self) -> Firsts:
        """The first candidate of everyone who waits. Where many do, it is as of the last `recount`."""
        recognition = self.recognition()
        if np.count_nonzero(recognition.waiting) <= COUNTED_AT_ONCE:
            self.recount()
        return self._census.firsts(recognition)

    def recount(self, progress: Progress | None = None) -> bool:
        """Rank everyone who waits, which takes seconds in a large library. False if nothing had changed."""
        with self._counting:
            recognition = self.recognition(progress)
            if is_stale := not self._census.is_of(recognition):
                self._census = Census.of(recognition, progress or Progress())
        return is_stale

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
        graph, decisions = start.decided.index.graph, start.gallery.decisions
        if is_due(len(decisions.named), self._fitted_on):
            self._weights = fit(graph, decisions, start.open_question, progress.check)
            self._fitted_on = len(decisions.named)
        gallery = start.gallery if start.gallery.is_whole else Gallery(graph, decisions, progress.check)
        with self._lock:
            if self._recognition and self._recognition.decided.index is start.decided.index:
                self._recognition = replace(start, gallery=gallery, weights=self._weights)

    def _update_index(self, progress: Progress) -> bool:
        """Whether the faces have changed."""
        with self._indexing:
            last, index = self._index, build_index(self._library, self._index, progress)
            if last is not None and last.graph is index.graph:
                self._index = index
                return False
            # The slow parts, while the last index still serves.
            decisions = SightingDecisionTable(index, self._face_rows.rows()).decisions(
                self._current_context()
            )
            gallery = Gallery(index.graph, decisions)
            with self._lock:
                self._index, self._gallery = index, gallery
        return bool(len(index))

    def _recognition_for(self, decided: Sequence[PhotoDecisions]) -> Recognition | None:
        """None if there is no face to name, or while a large library is first being grouped."""
        asked = np.array(
            [f.detection for photo in decided for f in photo.regions if f.wants_name and f.detection],
            np.int64,
        )
        if not len(asked) and not glimpse_counts(self._library, [photo.photo for photo in decided]):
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
                self._index = with_newer(self._library, self._index)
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
            decided = SightingDecisionTable(index, table)
            decisions = decided.decisions(context)
            gallery = last.gallery if last and last.gallery.graph is index.graph else self._gallery
            self._gallery = gallery.with_decisions(decisions, index.graph)
            self._recognition = Recognition(context, decided, self._gallery, self._weights)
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
