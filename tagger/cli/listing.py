"""Commands that list photos and suggestions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta, timezone
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.common import Json, Record, opened, show
from tagger.cli.terminal import say
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at, photos_by_id
from tagger.library.runtime.batching import batches
from tagger.library.tagging.records import read_tags
from tagger.library.text.clock import as_known

if TYPE_CHECKING:
    from tagger.library.suggestions import Candidate

commands = typer.Typer()

_PHOTOS_AT_ONCE = 2000
_ANSWERED_AT_ONCE = 3  # so few are ranked with the weights as they were last fitted


@commands.command()
def photos(
    context: typer.Context,
    query: Annotated[list[str] | None, typer.Argument(metavar="[QUERY]")] = None,
    as_json: Json = False,
) -> None:
    """List files in time order: all, or those that match a search such as "Ana Ben Italy 2019"."""
    with opened(context) as library:
        records = _file_records(library, found(library, " ".join(query or [])))
        show(records, as_json, ["date", "event", "people", "path"])


@commands.command()
def suggest(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PHOTO]...")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many candidates to give.")] = 5,
    as_json: Json = False,
) -> None:
    """Rank people for each unnamed face or figure, and for each photo as a whole."""
    with opened(context) as library:
        asked = [photo_at(library, path) for path in paths] if paths else found(library, "")
        records = _suggestion_records(library, asked, top)
        if as_json:
            show(records, as_json, [])
        else:
            show(_a_row_per_candidate(records), as_json, ["photo", "box", "name", "score", "reasons"])


@commands.command()
def status(context: typer.Context, as_json: Json = False) -> None:
    """Count what is left: photos to review, unnamed faces, sure suggestions, and each analyzer's photos."""
    from tagger.library.analysis.running import left_to_do
    from tagger.library.review.to_do import counts_of
    from tagger.library.suggestions import Suggestions

    with opened(context) as library:
        suggestions = Suggestions(library)
        if suggestions.recognition().waiting.any():
            suggestions.refresh()
            suggestions.recount()
        record = asdict(counts_of(suggestions.firsts(), suggestions.review_queue()))
        record |= {f"{name}_left": count for name, count in left_to_do(library).items()}
    show([record], as_json, list(record))


def found(library: Library, query: str) -> list[int]:
    """The photos that a search finds, in time order."""
    from tagger.library.events import describe_events
    from tagger.library.search import Filter, matching, remarks

    if query.strip():
        describe_events(library)
        for remark in remarks(library, query):
            say(remark)
    ids: list[int] = matching(library, Filter(query)).tolist()
    return ids


def _file_records(library: Library, ids: Sequence[int]) -> Iterator[Record]:
    for batch in batches(ids, _PHOTOS_AT_ONCE):
        tags, everyone = read_tags(library, batch), people.everyone(library)
        for photo in photos_by_id(library, batch).values():
            named = [
                {"name": everyone[tag.person].name, "box": tag.box} for tag in tags[photo.id] if tag.person
            ]
            for file in photo.files:
                yield {
                    "path": file.path,
                    "taken": file.taken and file.taken.isoformat(timespec="seconds"),
                    "date": file.taken and as_known(file.taken, photo.precision),
                    "utc_offset": _offset_text(photo.utc_offset),
                    "lat": photo.lat,
                    "lon": photo.lon,
                    "event": photo.event,
                    "people": named,
                    "photo": photo.id,
                    "kind": file.kind,
                    "place_inferred": photo.is_place_inferred,
                    "offline": not file.is_online,
                }


def _offset_text(seconds: int | None) -> str | None:
    if seconds is None:
        return None
    return timezone(timedelta(minutes=round(seconds / 60))).tzname(None).removeprefix("UTC") or "+00:00"


def _suggestion_records(library: Library, ids: Sequence[int], top: int) -> Iterator[Record]:
    from tagger.library.suggestions import Suggestions

    suggestions = Suggestions(library)
    if len(ids) > _ANSWERED_AT_ONCE:
        suggestions.refresh()
    else:  # as the window does, before its own refresh
        suggestions.recognition()
    for batch in batches(ids, _PHOTOS_AT_ONCE):
        details = photos_by_id(library, batch)
        for photo, ranked in suggestions.for_photos(batch, top).items():
            kinds = {region.box: region.kind for region in ranked.decided.regions}
            for box, candidates in [*ranked.regions.items(), (None, ranked.whole)]:
                yield {
                    "path": details[photo].file.path,
                    "kind": kinds[box] if box else "photo",
                    "box": box,
                    "candidates": [*map(_candidate, candidates)],
                    "nobody": round(ranked.nobody[box], 4) if box in ranked.nobody else None,
                }


def _candidate(candidate: "Candidate") -> Record:
    return {
        "name": candidate.person.name,
        "score": round(candidate.probability, 4),
        "reasons": candidate.reasons,
    }


def _a_row_per_candidate(records: Iterator[Record]) -> Iterator[Record]:
    for record in records:
        subject = {
            "photo": Path(record["path"]).name,
            "box": record["box"] and ",".join(f"{side:.3f}" for side in record["box"]),
        }
        for candidate in record["candidates"]:
            reasons = "; ".join(candidate["reasons"])
            yield {
                **subject,
                "name": candidate["name"],
                "score": f"{candidate['score']:.0%}",
                "reasons": reasons,
            }
        if not record["candidates"]:
            yield {**subject, "name": None, "score": None, "reasons": "nobody to suggest"}
