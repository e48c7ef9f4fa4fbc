"""The command line: its options and its list of commands."""

from typing import Annotated

import typer

from tagger.cli import (
    circles,
    classes,
    decisions,
    events,
    export,
    importing,
    listing,
    people,
    rank,
    removal,
    tracks,
    upkeep,
    usual_places,
    window,
)
from tagger.errors import TaggerError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (
    window,
    importing,
    listing,
    decisions,
    people,
    circles,
    events,
    classes,
    usual_places,
    tracks,
    export,
    rank,
    removal,
    upkeep,
):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def choose_library(
    context: typer.Context,
    library: Annotated[
        str | None, typer.Option(metavar="DIR", help="The library's folder; or set TAGGER_LIBRARY.")
    ] = None,
) -> None:
    """Name the people in your photos, from the face and the occasion. With no command, open the window."""
    if library == "":  # as from an unset shell variable
        raise TaggerError("--library needs a folder.")
    if context.invoked_subcommand is None:
        window.open_window(context)
