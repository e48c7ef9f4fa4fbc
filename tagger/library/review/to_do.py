"""How far the library is, and what would name most people next. Call these from a thread."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.photos import Bools, Ints
from tagger.library import events
from tagger.library.analysis.search_state import SearchState, search_state
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.photos.latest_import import last_before_import
from tagger.library.review import sheets
from tagger.library.review.cast import sure_photos, tally
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import RegionKind, decisions_of
from tagger.library.text.words import counted

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions
    from tagger.library.suggestions.census import Firsts

SMALLEST_GROUP = 3
PHOTOS_TRIED = 500


class StepKind(Enum):
    NEW = auto()
    SURE = auto()
    EVENT = auto()
    GROUP = auto()
    REVIEW = auto()


@dataclass(frozen=True, eq=False)
class Step:
    kind: StepKind
    title: str
    detail: str
    photos: Ints
    picture: Target


@dataclass(frozen=True, eq=False)
class Part:
    """A year or an album."""

    title: str
    photos: Ints
    to_review: int


@dataclass(frozen=True)
class Counts:
    photos: int
    to_review: int
    unnamed_faces: int
    sure: int


@dataclass(frozen=True, eq=False)
class ToDo:
    counts: Counts
    steps: list[Step]  # the best first
    years: list[Part]  # newest first, then the undated
    albums: list[Part]  # most to review first


def has_work(library: Library) -> bool:
    """A quick look, for a launch. An empty library has: it wants photos."""
    if not library.rows("SELECT 1 FROM timeline LIMIT 1"):
        return True
    rows = library.rows(
        """SELECT id FROM timeline CROSS JOIN photos AS photo ON id = photo_id
        WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE photo_id = photo.id AND verdict = 'complete')
        AND NOT EXISTS (SELECT 1 FROM cache.figures WHERE photo_id = photo.id AND length(data) = 0)
        ORDER BY id DESC LIMIT ?""",
        PHOTOS_TRIED,
    )
    return not all(each.is_all_named for each in decisions_of(library, (id for (id,) in rows)).values())


def counts_of(firsts: "Firsts", to_review: Ints) -> Counts:
    is_face = firsts.recognition.decided.index.are(RegionKind.FACE)[firsts.rows]
    photos, sure = len(firsts.recognition.context.timeline), firsts.probability >= sheets.SURE
    return Counts(photos, len(to_review), int(is_face.sum()), int(sure.sum()))


def to_do(library: Library, suggestions: "Suggestions") -> ToDo:
    """Until a large library's faces are grouped, it leaves out the counts and steps that need them."""
    firsts = suggestions.firsts() if suggestions.is_grouped else None
    queue, timeline = suggestions.review_queue(), load_timeline(library)
    is_open = np.isin(timeline.ids, queue)
    seconds = np.nan_to_num(timeline.local_time).astype("datetime64[s]")
    year = np.where(np.isnan(timeline.local_time), 0, seconds.astype("datetime64[Y]").astype(int) + 1970)
    years = _parts(timeline.ids, is_open, year, {each: str(each or "Undated") for each in np.unique(year)})
    albums = _parts(timeline.ids, is_open, timeline.album, dict(library.rows("SELECT id, name FROM albums")))
    return ToDo(
        counts_of(firsts, queue) if firsts else Counts(len(timeline), len(queue), 0, 0),
        [*(_naming_steps(library, suggestions, firsts, queue) if firsts else ()), *_review_step(queue)],
        years[::-1],
        sorted(albums, key=lambda part: -part.to_review),
    )


def _parts(ids: Ints, is_open: Bools, labels: Ints, titles: dict[int, str]) -> list[Part]:
    order = np.argsort(labels, kind="stable")
    distinct, starts = np.unique(labels[order], return_index=True)
    return [
        Part(titles.get(label, ""), ids[rows], int(is_open[rows].sum()))
        for label, rows in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False)
    ]


def _naming_steps(library: Library, suggestions: "Suggestions", firsts: "Firsts", queue: Ints) -> list[Step]:
    """New photos come first, and then whichever would name more."""
    gains = filter(None, [_sure(firsts), _best_event(library, firsts), _largest_group(suggestions)])
    steps = [_new(library, firsts, queue), *(step for _, step in sorted(gains, key=lambda pair: -pair[0]))]
    return list(filter(None, steps))


def _review_step(queue: Ints) -> list[Step]:
    detail = f"{counted(len(queue), 'photo')} to review, the most helpful first"
    return [
        Step(StepKind.REVIEW, "One question at a time", detail, queue, Target(id))
        for id in queue[:1].tolist()
    ]


def _new(library: Library, firsts: "Firsts", queue: Ints) -> Step | None:
    ids, last_before = firsts.recognition.context.timeline.ids, last_before_import(library)
    new, waiting = ids[ids > last_before], queue[queue > last_before]
    title = counted(len(new), "new photo")
    if not (firsts.photo > last_before).any():
        if len(waiting) and search_state(library, new) is SearchState.UNFINISHED:
            return Step(StepKind.NEW, title, "Name their people as they are found", new, Target(int(new[0])))
        return None
    sure = sure_photos(firsts, waiting)
    detail = tally(sure, len(waiting))
    return Step(StepKind.NEW, title, detail, new, Target(int(firsts.photo.max())))


def _sure(firsts: "Firsts") -> tuple[int, Step] | None:
    is_sure = firsts.probability >= sheets.SURE
    if not (count := int(is_sure.sum())):
        return None
    photos, people = np.unique(firsts.photo[is_sure]), len(np.unique(firsts.person[is_sure]))
    (surest,) = firsts.recognition.decided.index.regions(firsts.rows[[firsts.probability.argmax()]])
    detail = f"{counted(people, 'person', 'people')} in {counted(len(photos), 'photo')}"
    title = counted(count, "sure suggestion")
    return count, Step(StepKind.SURE, title, detail, photos, Target(surest.photo, surest.box))


def _best_event(library: Library, firsts: "Firsts") -> tuple[int, Step] | None:
    """Only those who are linked to someone else count: a crowd of strangers is no gain."""
    graph, timeline = firsts.recognition.decided.index.graph, firsts.recognition.context.timeline
    is_linked = (graph.links @ np.ones(graph.links.shape[1], np.float32))[firsts.rows] > 0.5
    event = timeline.event[timeline.rows(firsts.photo)]
    ids, counts = np.unique(event[is_linked & (event >= 0)], return_counts=True)
    if counts.max(initial=0) < SMALLEST_GROUP:
        return None
    for card in events.event_cards(library, [ids[counts.argmax()]]):
        waiting = event == card.id
        people = counted(int(waiting.sum()), "face or figure", "faces and figures")
        detail = f"{people} to name in {counted(len(np.unique(firsts.photo[waiting])), 'photo')}"
        photos = timeline.ids[timeline.rows_of_event(card.id)]
        return int(counts.max()), Step(StepKind.EVENT, card.title, detail, photos, Target(card.cover))
    return None


def _largest_group(suggestions: "Suggestions") -> tuple[int, Step] | None:
    for group in sheets.unnamed_groups(suggestions, 1, SMALLEST_GROUP):
        face, photos = group.faces[0], np.array([face.photo for face in group.faces])
        detail = f"The largest unnamed group: {counted(len(photos), 'face')}"
        return len(photos), Step(StepKind.GROUP, "Who is this?", detail, photos, Target(face.photo, face.box))
    return None
