"""Commands that decide who is in a photo, and take decisions back."""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, changing, report
from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.importing import photo_now_at
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box

commands = typer.Typer()

BoxOption = Annotated[
    str | None, typer.Option("--box", metavar="L,T,W,H", help="A face, in fractions of the upright picture.")
]


@commands.command()
def confirm(
    context: typer.Context, photo: Path, name: str, box: BoxOption = None, as_json: Json = False
) -> None:
    """Tag a person in a photo. A new name makes a new person."""
    with changing(context) as library:
        report(decisions.confirm(library, _targets(library, photo, box), name), as_json)


@commands.command()
def reject(
    context: typer.Context, photo: Path, name: str, box: BoxOption = None, as_json: Json = False
) -> None:
    """Say that a person is not in a photo, or is not this face."""
    with changing(context) as library:
        report(decisions.reject(library, _targets(library, photo, box), name), as_json)


@commands.command()
def untag(
    context: typer.Context, photo: Path, name: str, box: BoxOption = None, as_json: Json = False
) -> None:
    """Remove a confirmed tag."""
    with changing(context) as library:
        report(decisions.untag(library, _targets(library, photo, box), name), as_json)


@commands.command()
def done(context: typer.Context, photo: Path, as_json: Json = False) -> None:
    """Say that nobody else is in a photo."""
    with changing(context) as library:
        report(decisions.set_complete(library, [photo_now_at(library, photo)]), as_json)


@commands.command()
def undo(context: typer.Context, as_json: Json = False) -> None:
    """Take back the last change, whether it was made here or in the window."""
    with changing(context) as library:
        if not (change := library.undo()):
            raise TaggerError("There is nothing to undo.")
        report(change, as_json, "Undone")


@commands.command()
def redo(context: typer.Context, as_json: Json = False) -> None:
    """Make the last undone change again."""
    with changing(context) as library:
        if not (change := library.redo()):
            raise TaggerError("There is nothing to redo.")
        report(change, as_json, "Redone")


def _targets(library: Library, photo: Path, box: str | None) -> list[Target]:
    return [Target(photo_now_at(library, photo), None if box is None else _parsed(box))]


def _parsed(text: str) -> Box:
    try:
        left, top, width, height = map(float, text.strip("[]() ").split(","))
    except ValueError:
        raise TaggerError(
            f"A box is four numbers, such as 0.1,0.2,0.15,0.2, which {text!r} is not."
        ) from None
    box = Box(left, top, width, height)
    decisions.checked_box(box)
    return box
