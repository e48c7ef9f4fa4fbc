"""The command line: its options, its list of commands, and its errors."""

import io
import sys
from typing import Annotated

import typer

from tagger.cli import circles, decisions, events, export, importing, listing, people, rank, upkeep, window
from tagger.cli.common import say
from tagger.errors import TaggerError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (window, importing, listing, decisions, people, circles, events, export, rank, upkeep):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def choose_library(
    context: typer.Context,
    library: Annotated[
        str | None, typer.Option(envvar="TAGGER_LIBRARY", metavar="DIR", help="The library's folder.")
    ] = None,
) -> None:
    """Name the people in your photos, from the face and the occasion. With no command, open the window."""
    if library == "":  # as from an unset shell variable
        raise TaggerError("--library needs a folder.")
    if context.invoked_subcommand is None:
        window.open_window(context)


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream would otherwise get Windows' code page
    try:
        app(prog_name="tagger")
    except TaggerError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:
        say(f"{error.filename or 'The output'} cannot be used: {error.strerror}.")
        sys.exit(1)
