"""What the user has said of a cast's rows but not confirmed. It outlasts the rows, and can be taken back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tagger.library.people.people import Person, Who
from tagger.library.review.cast import Cast, CastRow, Member
from tagger.library.tagging.decisions import Target


@dataclass(frozen=True)
class Named:
    """Who a whole row is. With nobody, a stranger."""

    who: Who | None
    name: str
    person: Person | None = None

    @classmethod
    def of(cls, person: Person) -> "Named":
        return cls(person.id, person.name, person)


STRANGER = Named(None, "Stranger")


@dataclass(frozen=True)
class Said:
    proposal: CastRow
    named: Named | None = None
    strikes: frozenset[Target] = frozenset()
    ticks: Mapping[Target, bool] = field(default_factory=dict)


@dataclass
class _Confirmed:
    rows: Sequence[Said]
    detections: set[int | None]  # that it named or set aside
    is_undone: bool = False


class Draft:
    def __init__(self) -> None:
        self.passed: set[int | None] = set()  # the detections of rows that were seen and left unnamed
        self.was_rewound = False  # the library, since the rows were laid out
        self._states: list[Sequence[Said]] = [[]]
        self._position = 0
        self._confirmed: list[_Confirmed] = []

    def note(self, rows: Sequence[Said]) -> None:
        if rows != self._states[self._position]:
            self._position += 1
            self._states[self._position :] = [rows]

    def can_step(self, by: int) -> bool:
        return 0 <= self._position + by < len(self._states)

    def step(self, by: int) -> Sequence[Said]:
        """Back or on, through what was said since the rows were laid out."""
        self._position += by
        return self._states[self._position]

    def confirmed(self, detections: set[int | None]) -> None:
        if detections:
            self._confirmed.append(_Confirmed(self._states[self._position], detections))
        self._states, self._position = [[]], 0

    def lay_over(self, cast: Cast, everyone: Mapping[int, Person]) -> list[Said]:
        """The cast's rows with what still holds. An undone page comes back, to mend one slip."""
        earlier = list(self._states[self._position])
        for page in reversed(self._confirmed) if self.was_rewound else ():
            was_undone, page.is_undone = page.is_undone, page.detections <= cast.waiting
            if page.is_undone and not was_undone:
                earlier += page.rows
            elif was_undone and not page.is_undone:  # redone
                earlier = [each for each in earlier if page.detections.isdisjoint(_detections(each))]
        rows = _carried(earlier, cast, everyone)
        self._states, self._position, self.was_rewound = [rows], 0, False
        return rows


def _carried(earlier: Sequence[Said], cast: Cast, everyone: Mapping[int, Person]) -> list[Said]:
    """A name stays with the very faces that it was given to, and a mark with the person it was about."""
    free, rows = set(cast.waiting), []
    for said in earlier:
        named = said.named
        if named and named.person:
            named = Named.of(everyone[named.person.id]) if named.person.id in everyone else None
        members = tuple(each for each in said.proposal.members if each.region.detection in free)
        if named and any(_target(each) not in said.strikes for each in members):
            free -= {each.region.detection for each in members}
            rows.append(replace(said, proposal=_narrowed(said.proposal, members, everyone), named=named))
    for proposal in cast.rows:
        if members := tuple(each for each in proposal.members if each.region.detection in free):
            alike = [each for each in earlier if _about(each) == (proposal.person and proposal.person.id)]
            targets = set(map(_target, members))
            strikes = frozenset(face for each in alike for face in each.strikes & targets)
            ticks = {face: tick for each in alike for face, tick in each.ticks.items() if face in targets}
            rows.append(Said(replace(proposal, members=members), None, strikes, ticks))
    places = {each.region.detection: at for at, row in enumerate(cast.rows) for each in row.members}
    return sorted(rows, key=lambda row: places.get(row.proposal.members[0].region.detection, len(cast.rows)))


def _narrowed(proposal: CastRow, members: tuple[Member, ...], everyone: Mapping[int, Person]) -> CastRow:
    """People may have been renamed, hidden, merged or deleted meanwhile."""
    offered = {id: person for id, person in everyone.items() if not (person.hidden or person.is_pet)}
    guesses = tuple(offered[each.id] for each in proposal.guesses if each.id in offered)
    if proposal.person and proposal.person.id in offered:
        return CastRow(members, offered[proposal.person.id], proposal.why, guesses)
    return CastRow(tuple(Member(each.region) for each in members), guesses=guesses)


def _about(said: Said) -> Who | None:
    person = said.proposal.person
    return said.named.who if said.named else person.id if person else None


def _detections(said: Said) -> set[int | None]:
    return {each.region.detection for each in said.proposal.members}


def _target(member: Member) -> Target:
    return Target(member.region.photo, member.region.box)
