"""Reading a query: cutting it into terms, and settling what each of them means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.library.analysis import model_files
from tagger.library.analysis.content import CONTENT
from tagger.library.catalogue.library import Library
from tagger.library.search.traits import trait_called
from tagger.library.search.vocabulary import (
    PLACES,
    TITLES,
    WRITTEN,
    Name,
    NameIndex,
    NameKind,
    vocabulary,
)
from tagger.library.search.written import occurs
from tagger.library.text.dates import When, read_date
from tagger.library.text.search_words import WORD, words_of
from tagger.library.text.words import folded
from tagger.media.content.wording import common_subjects

LONGEST_QUERY = 1000
LONGEST_PHRASE = 16  # words

FIELDS: dict[str, tuple[NameKind, ...]] = {
    **{kind.value: (kind,) for kind in NameKind if kind not in (NameKind.UNTAGGED, NameKind.TRAIT)},
    "place": PLACES,
    "title": (NameKind.CAPTION,),
}
_EXPLICIT = re.compile(
    rf"""(?:\b(?P<field>{"|".join(FIELDS)}):\s*)?["“”„«](?P<quoted>[^"“”„»]*)["“”»]?"""
    rf"|\b(?P<key>{'|'.join(FIELDS)}):\s*(?P<bare>[^\s,]+)",
    re.IGNORECASE,
)
_UNSPACED = re.compile(r"[^\s,]+")
_FILLERS = {"a", "and", "at", "during", "from", "in", "of", "on", "the", "to", "with", "photos", "pictures"}
_WITHIN_A_PICTURE = {"a", "at", "in", "of", "on", "the", "with"}
_NEGATIONS = {"not", "without"}
_UNTAGGED = Name(NameKind.UNTAGGED, "Untagged", ())


@dataclass(frozen=True)
class Term:
    """A stretch of the query. A photo passes if any of its meanings fits."""

    text: str
    names: tuple[Name, ...] = ()
    when: When | None = None
    hints: tuple[Name, ...] = ()  # albums and events that speak for photos with no date, or no place
    parts: tuple["Term", ...] = ()  # "Italy 2019" may be an album, and is also Italy in 2019
    is_negated: bool = False
    is_alternative: bool = False  # to the term before it
    remark: str = ""
    shows: str = ""  # what to look for in the pictures

    @property
    def kind(self) -> NameKind | None:
        """Of its first meaning; None if it has none."""
        if self.shows:
            return NameKind.CONTENT
        return NameKind.DATE if self.when else self.names[0].kind if self.names else None

    @property
    def label(self) -> str:
        meant = self.when.label if self.when else self.names[0].label if self.names else self.text
        if self.shows:
            meant = self.shows
        elif self.when is None and words_of(meant) != words_of(self.text) and len(self.names) > 1:
            meant = self.text
        return "or " * self.is_alternative + "not " * self.is_negated + meant

    @property
    def typed(self) -> str:
        return "or " * self.is_alternative + "not " * self.is_negated + self.text


def read_query(
    library: Library, query: str, today: date | None = None, *, as_if_seeing: bool = False
) -> list[Term]:
    if len(query) > LONGEST_QUERY:
        raise TaggerError(f"A search can be at most {LONGEST_QUERY:,} characters long.")
    if not query.strip():
        return []
    return _Reader(
        library, vocabulary(library), today or date.today(), as_if_seeing or can_see(library)
    ).read(query)


def can_see(library: Library) -> bool:
    """Whether pictures are searched by their content."""
    return model_files.are_there(library, CONTENT)


def written(terms: list[Term]) -> str:
    """A query that reads as these terms again."""
    return "; ".join(term.typed for term in terms)


def spelled_out(name: Name) -> str:
    """A query that can only mean this name."""
    label = re.sub('["“”„«»]', " ", name.label)
    return f'{name.kind}:"{label}"'


class _Piece(NamedTuple):
    meaning: Term | str
    start: int
    end: int


@dataclass(frozen=True)
class _Reader:
    library: Library
    names: dict[NameKind, NameIndex]
    today: date
    can_see: bool

    def read(self, query: str) -> list[Term]:
        pieces: list[Term | str] = []
        position = 0
        for found in _EXPLICIT.finditer(query):
            pieces += [*self._free_text(query[position : found.start()]), *self._explicit(found)]
            position = found.end()
        terms = _joined([*pieces, *self._free_text(query[position:])])
        return terms or [self._unknown(query.strip())]

    def _explicit(self, found: re.Match[str]) -> list[Term]:
        """Words in quotes stay together, and a field such as `person:` settles their kind."""
        text = found["quoted"] or found["bare"] or ""
        field = found["field"] or found["key"]
        if not words_of(text):
            return []
        kinds = FIELDS[field.lower()] if field else tuple(NameKind)
        term = self._phrase(text, kinds, in_part=True) or self._unknown(text)
        if NameKind.CONTENT in kinds:
            term = self._pictured(text, [term])
        return [replace(term, text=f'{field}:"{text}"' if field else f'"{text}"')]

    def _free_text(self, text: str) -> list[Term | str]:
        return [
            piece
            for clause in text.split(";")
            for piece in self._with_content(clause, self._clause(clause, LONGEST_PHRASE))
        ]

    def _clause(self, text: str, longest: int) -> list[_Piece]:
        """The longest phrase that means something goes first. Linking words come back as they are."""
        pieces = []
        words = list(WORD.finditer(text))
        while words:
            word = folded(words[0][0])
            meaning: Term | str | None
            for length in range(min(longest, len(words)), 0, -1):
                phrase = text[words[0].start() : words[length - 1].end()]
                if length == 1 and self._links(word):
                    meaning = word
                    break
                if term := self._phrase(phrase, tuple(NameKind), in_part=length == 1):
                    meaning = self._with_parts(term, length)
                    break
            else:
                meaning = self._possessive(phrase) or self._unknown(phrase)
            pieces.append(_Piece(meaning, words[0].start(), words[length - 1].end()))
            del words[:length]
        return pieces

    def _with_content(self, text: str, pieces: list[_Piece]) -> Iterator[Term | str]:
        """Neighbouring words that are no person, place or date describe one picture: "dog on a beach"."""
        while pieces:
            length = 1
            if self.can_see and _may_begin_a_picture(pieces):
                for number, (before, piece) in enumerate(pairwise(pieces), 2):
                    if "," in text[before.end : piece.start]:
                        break
                    if _may_be_seen(piece.meaning):
                        length = number
                    elif not (isinstance(piece.meaning, str) and piece.meaning in _WITHIN_A_PICTURE):
                        break
            run, pieces = pieces[:length], pieces[length:]
            terms = [piece.meaning for piece in run if isinstance(piece.meaning, Term)]
            yield self._pictured(text[run[0].start : run[-1].end], terms) if terms else run[0].meaning

    def _pictured(self, text: str, terms: list[Term]) -> Term:
        """The terms as something to look for in the pictures. Whatever else they mean, they still do."""
        if not self.can_see or not _may_be_seen(terms[-1]):
            return terms[0]
        shows = " ".join(text.split())
        if len(terms) > 1:
            return Term(text, shows=shows, parts=tuple(terms) if all(term.kind for term in terms) else ())
        guess = (
            ""
            if terms[0].kind or is_common_subject(text)
            else self._guess(text, (NameKind.PERSON, *PLACES), 0.8)
        )
        return replace(
            terms[0], shows=shows, remark=guess and f"“{text}” is looked for in the pictures.{guess}"
        )

    def _links(self, word: str) -> bool:
        is_link = word in _FILLERS or word in _NEGATIONS or word == "or"
        return is_link and not any(self.names[kind].called((word,)) for kind in (NameKind.PERSON, *PLACES))

    def _with_parts(self, term: Term, length: int) -> Term:
        if length == 1 or term.kind not in (*TITLES, NameKind.KEYWORD):
            return term
        try:
            parts = _joined([piece.meaning for piece in self._clause(term.text, length - 1)])
        except TaggerError:  # an album called 01-02-2024
            return term
        return replace(term, parts=tuple(parts)) if all(part.kind for part in parts) else term

    def _phrase(self, text: str, kinds: tuple[NameKind, ...], *, in_part: bool) -> Term | None:
        words = words_of(text)
        if not words:
            return None

        def called(*wanted: NameKind) -> tuple[Name, ...]:
            return tuple(name for kind in wanted if kind in kinds for name in self.names[kind].called(words))

        def containing(*wanted: NameKind) -> tuple[Name, ...]:
            searched = [kind for kind in wanted if kind in kinds and in_part]
            return tuple(name for kind in searched for name in self.names[kind].containing(words))

        if words == ("untagged",) and NameKind.UNTAGGED in kinds:
            return Term(text, (_UNTAGGED,))
        if NameKind.TRAIT in kinds and (trait := trait_called(words)):
            return Term(text, (trait,))
        persons = called(NameKind.PERSON) or containing(NameKind.PERSON)
        persons = tuple(name for name in persons if "," not in text or "," in name.label)  # "Ana, Maria"
        persons = tuple(name for name in persons if name.label == text) or persons  # Jose is not José
        places = called(*PLACES)
        titles = (len(kinds) == 1 and called(*TITLES)) or containing(*TITLES) or called(*TITLES)
        try:
            when = read_date(folded(text), self.today) if NameKind.DATE in kinds else None
        except TaggerError:
            if not titles:
                raise
            when = None

        if when and not (persons and when.span is None):
            albums = tuple(name for name in titles if name.kind is NameKind.ALBUM)
            return Term(text, when=when, hints=albums, remark=self._namesake_of_date(text, when, kinds))
        if persons:
            others = places + called(NameKind.CIRCLE, NameKind.CLASS)
            return Term(text, persons + others, remark=_other_meaning(text, persons, others, when))
        if places:
            return Term(text, places, hints=titles + called(NameKind.KEYWORD))
        if circles := called(NameKind.CIRCLE):
            return Term(text, circles)
        found = called(NameKind.CLASS) + titles or containing(NameKind.CIRCLE, *PLACES, NameKind.CLASS)
        found += containing(NameKind.KEYWORD) or called(NameKind.KEYWORD)
        found += self._in_files(text, kinds, in_part=in_part)
        if not (kinds[1:] and is_common_subject(text)):
            found += tuple(
                name for kind in PLACES if kind in kinds for name in self.names[kind].also_called(text)
            )
        return Term(text, found) if found else None

    def _in_files(self, text: str, kinds: tuple[NameKind, ...], *, in_part: bool) -> tuple[Name, ...]:
        """Cameras, captions and file names. Several words are one name only if unspaced, as in DSC_1003."""
        words, found = words_of(text), []
        if NameKind.CAMERA in kinds and not (kinds[1:] and is_common_subject(text)):  # an apple is no iPhone
            found += self.names[NameKind.CAMERA].containing(words)
        for kind in (NameKind.CAPTION, NameKind.FILE) if in_part or _UNSPACED.fullmatch(text) else ():
            if kind in kinds and occurs(self.library, kind, words):
                found.append(Name(kind, text, ()))
        return tuple(found)

    def _namesake_of_date(self, text: str, when: When, kinds: tuple[NameKind, ...]) -> str:
        word = next(iter(WORD.findall(text)))
        if (
            NameKind.PERSON in kinds
            and word.isalpha()
            and self.names[NameKind.PERSON].containing(words_of(word))
        ):
            return f"“{when.label}” is read as a date; for the person, write person:{word}."
        return ""

    def _possessive(self, word: str) -> Term | None:
        owner = re.sub(r"['’]s$", "", word)
        return self._phrase(owner, (NameKind.PERSON,), in_part=True) if owner != word else None

    def _unknown(self, text: str) -> Term:
        guess = self._guess(text, tuple(self.names), 0.75)
        return Term(text, remark=f"Nothing in the library matches “{text}”.{guess}")

    def _guess(self, text: str, kinds: tuple[NameKind, ...], likeness: float) -> str:
        typed = " ".join(words_of(text))
        similar = [
            word
            for kind in kinds
            for word in self.names[kind].by_word
            if typed and word[:1] == typed[0] and word.isalpha()
        ]
        close = get_close_matches(typed, similar, 1, likeness)
        return f" Did you mean {close[0].capitalize()}?" if close else ""


def is_common_subject(text: str) -> bool:
    subject = " ".join(words_of(text))
    return not {subject, subject.removesuffix("s"), subject.removesuffix("es")}.isdisjoint(common_subjects())


def _may_be_seen(term: Term | str) -> bool:
    """A beach or a wedding may, though it is also a class or an album. An album called Misc may not."""
    if isinstance(term, str) or not any(map(str.isalpha, term.text)):
        return False
    if term.kind in (NameKind.CLASS, *TITLES):
        return is_common_subject(term.text)
    return term.kind is None or (term.kind in WRITTEN and not any(map(str.isdigit, term.text)))


def _may_begin_a_picture(pieces: list[_Piece]) -> bool:
    """Any class may, right before a word that may be seen: "birthday cake"."""
    first, *others = (piece.meaning for piece in pieces[:2])
    describes = isinstance(first, Term) and first.kind is NameKind.CLASS and any(map(_may_be_seen, others))
    return describes or _may_be_seen(first)


def _other_meaning(text: str, persons: tuple[Name, ...], others: tuple[Name, ...], when: When | None) -> str:
    typed = f'"{text}"' if " " in text else text
    if others:
        kind = "place" if others[0].kind in PLACES else others[0].kind
        return f"“{text}” is a person and a {kind}; for only one, write person:{typed} or {kind}:{typed}."
    if when:
        return (
            f"“{text}” is read as {persons[0].label}, the person; for the time of year, write date:{typed}."
        )
    return ""


def _joined(pieces: list[Term | str]) -> list[Term]:
    """Give "or", "not" and "without" to the terms that follow them."""
    terms: list[Term] = []
    links: set[str] = set()
    for piece in pieces:
        if isinstance(piece, str):
            links.add(piece)
            continue
        is_alternative = "or" in links and bool(terms)
        terms.append(replace(piece, is_negated=bool(links & _NEGATIONS), is_alternative=is_alternative))
        links = set()
    return terms
