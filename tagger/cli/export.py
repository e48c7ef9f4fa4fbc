"""Commands that let tags and photos out of the library."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, opened, progress_bar
from tagger.cli.listing import found
from tagger.cli.terminal import say
from tagger.library import export
from tagger.library.export import Report, TableKind

commands = typer.Typer()
exports = typer.Typer(help="Write sidecars, tables or copies of photos.", no_args_is_help=True)
commands.add_typer(exports, name="export")

Query = Annotated[list[str] | None, typer.Argument(metavar="[QUERY]")]


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


@exports.command()
def xmp(context: typer.Context, query: Query = None, as_json: Json = False) -> None:
    """Write the tags to XMP sidecars beside the photos: all, or those that match a search."""
    with opened(context) as library, progress_bar() as progress:
        report = export.export_sidecars(library, found(library, " ".join(query)) if query else None, progress)
    _finish(report, as_json)


@exports.command()
def auto(
    context: typer.Context, switch: Annotated[Switch | None, typer.Argument()] = None, as_json: Json = False
) -> None:
    """Keep sidecars in step with every change from now on, or stop. With no word, say which it is."""
    with opened(context) as library, progress_bar() as progress:
        if switch:
            export.set_keep_in_step(library, switch is Switch.ON)
        is_on = export.keeps_in_step(library)
        report = export.catch_up(library, progress) if switch is Switch.ON else None
    if not as_json:
        print(f"Sidecars are {'kept' if is_on else 'not kept'} in step.")
    if report:
        _finish(report, as_json, in_step=is_on)
    elif as_json:
        print(json.dumps({"in_step": is_on}))


@exports.command()
def csv(context: typer.Context, table: Annotated[TableKind, typer.Argument()] = TableKind.PHOTOS) -> None:
    """Print a table of photos, people or events."""
    from tagger.library.events import describe_events

    with opened(context) as library:
        if table is not TableKind.PEOPLE:
            describe_events(library)
        export.write_table(library, table, sys.stdout)


@exports.command()
def copies(
    context: typer.Context,
    destination: Annotated[Path, typer.Argument(metavar="FOLDER|FILE.zip")],
    query: Query = None,
    size: Annotated[
        int | None, typer.Option(help="Shrink pictures to this many pixels on the long side.")
    ] = None,
    no_position: Annotated[
        bool, typer.Option("--no-position", help="Leave out where they were taken.")
    ] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Copy byte for byte, and add nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Copy the photos that match a search, with their names, dates and places inside. Nothing is replaced."""
    options = export.CopyOptions(size, no_position, exact)
    with opened(context) as library, progress_bar() as progress:
        photos = found(library, " ".join(query or []))
        report = export.copy_photos(library, photos, destination, progress, options)
    _finish(report, as_json)


@exports.command()
def lightroom(
    context: typer.Context, switch: Annotated[Switch | None, typer.Argument()] = None, as_json: Json = False
) -> None:
    """Give RAW files the sidecar that Lightroom reads, photo.xmp, or stop. With no word, say which it is."""
    with opened(context) as library, progress_bar() as progress:
        if switch:
            export.set_names_for_lightroom(library, switch is Switch.ON)
        is_on = export.names_for_lightroom(library)
        report = export.catch_up(library, progress)
    if not as_json:
        print(f"A RAW file's new sidecar is named {'photo.xmp' if is_on else 'photo.raw.xmp'}.")
    if as_json or report.done or report.problems:
        _finish(report, as_json, for_lightroom=is_on)


def _finish(report: Report, as_json: bool, **more: bool) -> None:
    for problem in report.skipped + report.problems:
        say(f"{problem.path}: {problem.cause}")
    counts = {
        "written": report.done,
        "unchanged": report.unchanged,
        "problems": len(report.problems),
        "skipped": len(report.skipped),
    }
    print(json.dumps(counts | more) if as_json else report.summary)
    if report.problems:
        raise typer.Exit(1)
