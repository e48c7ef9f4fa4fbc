"""The people of some photos, a row for each, to be answered all at once. Call these from a thread."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.photos import Ints
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people.people import Namesake, Person, Who
from tagger.library.review import answers
from tagger.library.review.sheets import LIKELY, SURE
from tagger.library.tagging.records import Region
from tagger.library.text.words import counted

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions
    from tagger.library.suggestions.census import Firsts
    from tagger.library.suggestions.recognition import Guess, Recognition

SMALLEST_ROW = 2  # of someone unknown; lone ones are left to Review
MOST_ROWS, MOST_SIGHTINGS = 60, 1500  # of each kind, and in all; the next page has the rest
GUESSES, LEAST_GUESS = 3, 0.02


@dataclass(frozen=True)
class Member:
    region: Region
    probability: float | None = None  # of being the row's person, if it has one
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class CastRow:
    members: tuple[Member, ...]  # the surest first
    person: Person | None = None
    why: str = ""
    guesses: tuple[Person, ...] = ()  # who else it may be

    def is_among(self, detections: Collection[int | None]) -> bool:
        return 2 * sum(member.region.detection in detections for member in self.members) > len(self.members)


@dataclass(frozen=True)
class Cast:
    rows: tuple[CastRow, ...]
    photos: int
    sure: int  # photos that are done once their sure suggestions are confirmed
    to_review: tuple[int, ...]  # all that are not done, those likeliest to show someone known first
    waiting: frozenset[int] = frozenset()  # the detections in these photos that want a name, in a row or not


@dataclass(frozen=True)
class RowAnswer:
    who: Who | None  # None for a stranger
    kept: Sequence[Region]
    struck: Sequence[Region] = ()


def cast_of(suggestions: "Suggestions", photos: Ints, passed: Collection[int | None] = ()) -> Cast:
    """`passed` are the detections of rows that the user saw and left unnamed. Those go to the end."""
    from tagger.engine.recognition import lookalikes

    firsts = suggestions.firsts()
    recognition = firsts.recognition
    index, everyone = recognition.decided.index, recognition.context.everyone
    rows = _most_promising(firsts, photos)
    ranked = {guess.row: guess for guess in recognition.guesses(index.graph.sightings.photo[rows])}
    guesses = {row: ranked[row] for row in rows.tolist()}
    unlikely = np.array([row for row, guess in guesses.items() if guess.first[1] < LIKELY], np.int64)
    sets = [each for each in lookalikes(index.graph, unlikely) if len(each) >= SMALLEST_ROW]
    unknown = [_row(recognition, [guesses.pop(row) for row in each.tolist()], None) for each in sets]
    unknown.sort(key=lambda row: row.is_among(passed))

    proposed: dict[Person, list[Guess]] = defaultdict(list)
    for guess in sorted(guesses.values(), key=lambda guess: -guess.first[1]):
        if guess.first[1] >= LIKELY and not everyone[guess.first[0]].hidden:
            proposed[everyone[guess.first[0]]].append(guess)
    people = sorted(proposed, key=lambda person: -sum(guess.first[1] for guess in proposed[person]))
    known = [_row(recognition, proposed[person], person) for person in people[:MOST_ROWS]]

    promise: dict[int, float] = defaultdict(float)
    for guess in ranked.values():
        if guess.detection not in passed:
            promise[guess.photo] += float(index.graph.sightings.size[guess.row]) * (1.1 - guess.nobody)
    to_review = suggestions.review_queue(photos)
    in_order = sorted(to_review.tolist(), key=lambda photo: -promise[photo])
    waiting = waiting_in(firsts, photos)
    shown = (*known, *unknown[:MOST_ROWS])
    return Cast(shown, len(photos), sure_photos(firsts, to_review), tuple(in_order), waiting)


def waiting_in(firsts: "Firsts", photos: Ints) -> frozenset[int]:
    ids = firsts.recognition.decided.index.ids
    return frozenset(ids[firsts.rows[np.isin(firsts.photo, photos)]].tolist())


def sure_photos(firsts: "Firsts", among: Ints) -> int:
    """In how many of these photos everyone who waits has a sure suggestion."""
    is_sure = firsts.probability >= SURE
    return int(np.isin(np.setdiff1d(firsts.photo[is_sure], firsts.photo[~is_sure]), among).sum())


def tally(sure: int, waiting: int, done: int = 0) -> str:
    """Numbers of photos, as "19 sure, 4 to ask". The sure ones are among those that wait."""
    parts = {"sure": sure, "to ask": waiting - sure, "done": done}
    return ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)


def confirm_cast(library: Library, rows: Sequence[RowAnswer]) -> Change:
    """As one step."""
    named = [row for row in rows if row.who is not None and row.kept]
    photos = len({region.photo for row in named for region in row.kept})
    strangers = [region for row in rows if row.who is None for region in row.kept]
    people = len({id(row) if isinstance(row.who, Namesake) else row.who for row in named})
    label = f"Tag {counted(people, 'person', 'people')} in {counted(photos, 'photo')}"
    if not named:
        struck = sum(len(row.struck) for row in rows)
        label = (
            f"Ignore {counted(len(strangers), 'stranger')}"
            if strangers
            else f"Reject {counted(struck, 'suggestion')}"
        )
    with library.action(label) as action:
        answers.ignore_faces(library, strangers)
        # Namesakes come last, so that until then a new name means one person.
        for row in sorted(rows, key=lambda row: isinstance(row.who, Namesake)):
            if row.who is not None and (row.kept or isinstance(row.who, int)):
                answers.name_faces(library, row.kept, row.who, row.struck)
    return action.change


def _most_promising(firsts: "Firsts", photos: Ints) -> Ints:
    """As many as a page takes: the sure ones person by person, then the largest groups."""
    among = np.isin(firsts.photo, photos)
    rows, person, is_sure = firsts.rows[among], firsts.person[among], firsts.probability[among] >= SURE
    graph = firsts.recognition.decided.index.graph
    group = graph.group[rows]
    order = np.lexsort(
        (-graph.sightings.size[rows], group, -np.bincount(group)[group], person * is_sure, ~is_sure)
    )
    return rows[order[:MOST_SIGHTINGS]]


def _row(recognition: "Recognition", guesses: Sequence["Guess"], person: Person | None) -> CastRow:
    everyone = recognition.context.everyone
    regions = recognition.decided.index.regions(np.array([guess.row for guess in guesses]))
    chances = Counter[int]()
    for guess in guesses:
        chances.update({id: probability / len(guesses) for _, id, probability in guess.ranked()})
    others = (everyone[id] for id, chance in chances.most_common() if chance >= LEAST_GUESS)
    guessed = tuple(each for each in others if each != person and not each.hidden)[:GUESSES]
    if not person:
        return CastRow(tuple(map(Member, regions)), guesses=guessed)
    members = tuple(
        Member(region, candidate.probability, candidate.reasons)
        for region, candidate in zip(regions, recognition.first_candidates(guesses), strict=True)
    )
    reasons = Counter(reason for member in members for reason in member.reasons)
    why = max(reasons, key=reasons.__getitem__, default="")
    return CastRow(members, person, why, guessed)
