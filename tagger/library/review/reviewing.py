"""All that reviewing one photo takes, read in one go."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.events.labels import runs
from tagger.engine.photos import Ints
from tagger.library import events
from tagger.library.analysis import model_files
from tagger.library.analysis.faces import FACES
from tagger.library.analysis.sources import sources_of
from tagger.library.browsing.captions import Caption, captions
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.people import people
from tagger.library.people.people import Person, Who
from tagger.library.photos.timeline import Timeline
from tagger.library.review.sheets import LIKELY
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box, Region, RegionKind
from tagger.library.text.words import counted

if TYPE_CHECKING:
    from tagger.library.suggestions import PhotoSuggestions, Suggestions

BURST_GAP_SECONDS = 30
RANKED = 60  # far more than are shown, for the order in which names complete
PHOTOS_CHECKED = 100  # of a selection, for whom "nobody else" leaves out
NAMES_TOLD = 4
FACE_BY_FIGURE, EDGE, LEVEL = (
    0.15,
    0.02,
    1.6,
)  # a figure counts as a small face; a share of the width; a ratio

Answer = tuple[tuple[Target, Person], ...]


@dataclass(frozen=True, eq=False)
class PhotoReview:
    caption: Caption
    suggestions: "PhotoSuggestions"
    everyone: dict[int, Person]
    event_title: str
    attendees: tuple[Person, ...]  # by the user's word
    strip: list[int]  # the photos of its event
    before: int | None  # the photos on either side of the strip
    after: int | None
    bursts: list[list[int]]  # ever wider runs of photos around this one
    likely: Answer  # empty where there is no likely answer for the whole photo
    asking_order: list[Box]  # the main subject first
    awaits_faces: bool  # it is yet to be searched for them


def sheet(
    library: Library, suggestions: "Suggestions", photo: int, among: Ints | None = None
) -> PhotoReview | None:
    """None if the photo has left the library. With `among`, the way on leads only to those photos."""
    awaits_faces = bool(
        sources_of(library, [photo], f"NOT {FACES.is_done()}") and model_files.are_there(library, FACES)
    )
    ranked = suggestions.for_photos([photo], RANKED).get(photo)
    caption, timeline = captions(library, [photo]).get(photo), load_timeline(library)
    if not ranked or not caption or (row := timeline.row(photo)) < 0:
        return None
    everyone, event = people.everyone(library), events.event_at(library, photo)
    strip = timeline.rows_of_event(timeline.event[row]) if timeline.event[row] >= 0 else np.array([row])
    reachable = np.arange(len(timeline)) if among is None else np.union1d(timeline.rows(among), row)
    if among is not None:
        strip = np.intersect1d(strip, reachable)
    earlier, later = reachable[(reachable >= 0) & (reachable < strip[0])], reachable[reachable > strip[-1]]
    cards = events.event_cards(library, [timeline.event[row]])
    attendees = events.attendees(library, event) if event else []
    return PhotoReview(
        caption,
        ranked,
        everyone,
        cards[0].title if cards else caption.photo.album,
        tuple(everyone[person] for person in attendees if person in everyone),
        timeline.ids[strip].tolist(),
        int(timeline.ids[earlier[-1]]) if len(earlier) else None,
        int(timeline.ids[later[0]]) if len(later) else None,
        [timeline.ids[rows].tolist() for rows in _bursts(timeline, strip, row)],
        _likely(ranked),
        _by_prominence(library, ranked.decided.regions),
        awaits_faces,
    )


def finish(
    library: Library, suggestions: "Suggestions", photos: Sequence[int], answer: Answer = ()
) -> Change:
    """Confirm these people, and that nobody else is in the photos, as one step. Its label tells the loss."""
    label = f"Tag {', '.join(person.name for _, person in answer)}" if answer else "Nobody else"
    label += f" in {counted(len(photos), 'photo')}" * (len(photos) > 1)
    if dropped := _dropped(suggestions, photos, answer):
        label += f": left out {dropped}"
    with library.action(label) as action:
        for target, person in answer:
            decisions.confirm(library, [target], person.id)
        decisions.set_complete(library, photos)
    return action.change


def set_attended(library: Library, photo: int, who: Who, attended: bool = True) -> Change:
    """Say that someone, who may be new, was at the event of this photo."""
    event = events.event_at(library, photo)
    return events.set_attendance(library, event, who, attended) if event else Change()


def _by_prominence(library: Library, regions: Sequence[Region]) -> list[Box]:
    """Large, sharp and whole. Those that stand about level, as in a group photo, go from left to right."""
    detections = id_list(region.detection for region in regions if region.detection)
    query = "SELECT id, quality FROM cache.regions WHERE id IN (SELECT value FROM json_each(?))"
    quality = dict(library.rows(query, detections))

    def prominence(region: Region) -> float:
        left, _, width, height = region.box
        size = (width * height) ** 0.5 * (1 if region.kind is RegionKind.FACE else FACE_BY_FIGURE)
        is_cut = min(left, 1 - left - width) < EDGE
        return float(size * (0.1 + quality.get(region.detection, 0.5)) / (1 + is_cut))

    most = max(map(prominence, regions), default=0)
    return [each.box for each in sorted(regions, key=lambda each: int(log(most / prominence(each), LEVEL)))]


def _likely(ranked: "PhotoSuggestions") -> Answer:
    """Whoever is more likely there than not: one for every unnamed face, if the photo has any."""
    photo = ranked.decided.photo
    if not ranked.regions:
        return tuple((Target(photo), each.person) for each in ranked.whole if each.probability >= LIKELY)
    if all(candidates and candidates[0].probability >= LIKELY for candidates in ranked.regions.values()):
        return tuple((Target(photo, box), candidates[0].person) for box, candidates in ranked.regions.items())
    return ()


def _dropped(suggestions: "Suggestions", photos: Sequence[int], answer: Answer) -> str:
    """The likely people and the unnamed faces that will not be asked about again."""
    taken, named = {person for _, person in answer}, {target for target, _ in answer}
    ranked = suggestions.for_photos(photos[:PHOTOS_CHECKED], RANKED).values()
    waiting = [photo for photo in ranked if not photo.decided.is_complete]
    likely = [each for photo in waiting for each in photo.whole if each.probability >= LIKELY]
    likely.sort(key=lambda each: -each.probability)
    names = [person.name for person in dict.fromkeys(each.person for each in likely) if person not in taken]
    faces = sum(Target(photo.decided.photo, box) not in named for photo in waiting for box in photo.regions)
    parts = names[:NAMES_TOLD]
    parts += [f"{len(names) - NAMES_TOLD} more"] * (len(names) > NAMES_TOLD)
    parts += [counted(faces, "unnamed face")] * bool(faces)
    parts += ["whoever is in the later photos"] * (len(photos) > PHOTOS_CHECKED)
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _bursts(timeline: Timeline, strip: Ints, row: int) -> list[Ints]:
    """Shots seconds apart, then the moment, the day and the whole event, as far as each adds photos."""
    here = strip.searchsorted(row)
    shots = runs(~(np.diff(timeline.time[strip]) <= BURST_GAP_SECONDS))
    around, widening = strip == row, []
    for labels in (shots, timeline.moment[strip], timeline.day[strip], timeline.event[strip]):
        same = labels == labels[here]
        if labels[here] >= 0 and (same & ~around).any():
            around |= same
            widening.append(strip[around])
    return widening
