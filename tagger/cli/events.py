"""Commands for events, for the time and place of photos, and for calendars."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.common import Json, Record, changing, opened, report, show
from tagger.cli.terminal import say
from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.importing import photo_now_at
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at, photos_by_id
from tagger.library.text.clock import as_known
from tagger.library.text.words import counted
from tagger.precision import Precision

if TYPE_CHECKING:
    from tagger.library.events import EventCard

commands = typer.Typer()
edits = typer.Typer(help="Rename, reclassify, merge or split events, or move photos between them.")
commands.add_typer(edits, name="event", no_args_is_help=True)

EventId = Annotated[int, typer.Argument(metavar="EVENT", max=2**53, help="An id from `tagger events`.")]
Photos = Annotated[list[Path], typer.Argument(metavar="PHOTO...")]
Clear = Annotated[bool, typer.Option("--clear", help="Go back to what the files say.")]


@commands.command("events")
def list_events(context: typer.Context, as_json: Json = False) -> None:
    """List events in time order, each followed by its sub-events."""
    from tagger.library import events

    with opened(context) as library:
        events.describe_events(library)
        records = (_record(card, as_json) for card in events.event_tree(library))
        show(records, as_json, ["id", "parent", "start", "end", "photos", "kind", "place", "title"])


@edits.command()
def rename(context: typer.Context, event: EventId, title: str, as_json: Json = False) -> None:
    """Give an event a title. An empty one brings back the suggestion."""
    from tagger.library import events

    with changing(context) as library:
        report(events.rename_event(library, event, title), as_json)


@edits.command("class")
def reclassify(context: typer.Context, event: EventId, name: str, as_json: Json = False) -> None:
    """Set an event's class, such as "wedding". An empty one brings back the suggestion."""
    from tagger.library import events

    with changing(context) as library:
        report(events.reclassify_event(library, event, name), as_json)


@edits.command()
def cover(
    context: typer.Context,
    event: EventId,
    photo: Annotated[Path | None, typer.Argument(help="Without one, Tagger chooses again.")] = None,
    as_json: Json = False,
) -> None:
    """Choose the photo that stands for an event."""
    from tagger.library.browsing.covers import set_event_cover

    with changing(context) as library:
        report(set_event_cover(library, event, photo_at(library, photo) if photo else None), as_json)


@edits.command()
def merge(
    context: typer.Context,
    ids: Annotated[list[int], typer.Argument(metavar="EVENT...", max=2**53)],
    as_json: Json = False,
) -> None:
    """Make one event of several."""
    from tagger.library import events

    with changing(context) as library:
        report(events.merge_events(library, ids), as_json)


@edits.command()
def split(context: typer.Context, event: EventId, photo: Path, as_json: Json = False) -> None:
    """Start a new event at one of an event's photos."""
    from tagger.library import events

    with changing(context) as library:
        report(events.split_event(library, event, photo_at(library, photo)), as_json)


@edits.command()
def move(
    context: typer.Context,
    paths: Photos,
    to: Annotated[
        int | None, typer.Option(metavar="EVENT", max=2**53, help="By default, a new event.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Move photos to another event."""
    from tagger.library import events

    with changing(context) as library:
        report(events.move_photos(library, _photos(library, paths), to), as_json)


@edits.command()
def attend(
    context: typer.Context,
    event: EventId,
    name: str,
    clear: Annotated[bool, typer.Option("--clear", help="Take it back.")] = False,
    as_json: Json = False,
) -> None:
    """Say that someone was at an event. That informs suggestions and tags no photo."""
    from tagger.library import events

    with changing(context) as library:
        report(events.set_attendance(library, event, people.find(library, name).id, not clear), as_json)


@commands.command()
def set_place(
    context: typer.Context,
    paths: Photos,
    to: Annotated[str | None, typer.Option(help='A town or coordinates: "Rome", "41.9, 12.5".')] = None,
    clear: Clear = False,
    as_json: Json = False,
) -> None:
    """Say where photos were taken."""
    from tagger.library import events

    with changing(context) as library:
        report(events.set_place(library, _photos(library, paths), _either(to, clear)), as_json)


@commands.command()
def set_date(
    context: typer.Context,
    paths: Photos,
    to: Annotated[str | None, typer.Option(help='"2019-03-14 15:00", "March 2019", "about 1985".')] = None,
    clear: Clear = False,
    as_json: Json = False,
) -> None:
    """Say when photos were taken."""
    from tagger.library import events

    with changing(context) as library:
        report(events.set_date(library, _photos(library, paths), _either(to, clear)), as_json)


@commands.command()
def shift_clock(
    context: typer.Context,
    paths: Photos,
    by: Annotated[str, typer.Option(help='"+2h", "-1h30m", "3 days".')],
    camera: Annotated[
        bool, typer.Option("--camera", help="Also that camera's other photos in the event.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Put right the time of photos whose camera's clock was wrong."""
    from tagger.library import events
    from tagger.library.text.moments import parse_shift

    with changing(context) as library:
        photos = set(_photos(library, paths))
        for photo in photos_by_id(library, photos).values() if camera else ():
            photos.update(events.same_camera(library, photo.id, photo.event))
        report(events.shift_clock(library, photos, parse_shift(by)), as_json)


@commands.command()
def calendar(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    as_json: Json = False,
) -> None:
    """Import .ics files, whose entries offer titles, classes and candidates to the events that they cover."""
    from tagger.library import events

    with changing(context) as library:
        result = events.import_calendars(library, files)
    for sentence in result.skipped:
        say(sentence)
    if as_json:
        show([{"entries": result.entries, "changed": result.changed, "skipped": result.skipped}], as_json, [])
    else:
        print(f"Read {counted(result.entries, 'entry', 'entries')}; {result.changed:,} new or changed.")


def _record(card: "EventCard", as_json: bool) -> Record:
    precision = Precision.TIME if as_json else card.precision  # programs count on whole times
    return {
        "id": card.id,
        "parent": card.parent,
        "title": card.title,
        "kind": card.kind,
        "start": card.start and as_known(card.start, precision),
        "end": card.end and as_known(card.end, precision),
        "dates": card.dates,
        "place": card.place,
        "photos": card.photos,
        "everyday": card.everyday,
        "people": [name for _, name in card.people],
        "offers": card.offers,
    }


def _photos(library: Library, paths: list[Path]) -> list[int]:
    return [photo_now_at(library, path) for path in paths]


def _either(value: str | None, clear: bool) -> str | None:
    if bool(value) == clear:
        raise TaggerError("Give either --to or --clear.")
    return value
