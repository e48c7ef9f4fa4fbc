"""Commands that find, name and list circles of people."""

from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, report, show
from tagger.cli.terminal import say

commands = typer.Typer()


@commands.command()
def circle(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep the circle under this name.")] = None,
    as_json: Json = False,
) -> None:
    """List the other people in the circle of these few, the closest first."""
    from tagger.library.people import circles
    from tagger.library.suggestions.circle_search import circle_of

    with (opened if save is None else changing)(context) as library:
        others = circle_of(library, names)
        if save is not None:
            say(f"Done: {circles.name_circle(library, save, [*names, *(one.id for one in others)]).label}")
    if not others:
        say("Nobody else goes to events with them regularly.")
    show(({"name": one.name, "id": one.id} for one in others), as_json, ["id", "name"])


@commands.command("circles")
def list_circles(
    context: typer.Context,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Forget this circle instead.")] = None,
    as_json: Json = False,
) -> None:
    """List the named circles."""
    from tagger.library.people import circles

    if delete is not None:
        with changing(context) as library:
            report(circles.delete_circle(library, delete), as_json)
        return
    with opened(context) as library:
        named = circles.named_circles(library)
    records = ({"id": one.id, "name": one.name, "people": [m.name for m in one.members]} for one in named)
    show(records, as_json, ["id", "name", "people"])
