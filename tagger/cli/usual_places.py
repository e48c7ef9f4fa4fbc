"""The command for the places where everyday life goes on."""

from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, report, show
from tagger.cli.terminal import say
from tagger.errors import TaggerError

commands = typer.Typer()


@commands.command("usual-places")
def list_usual_places(
    context: typer.Context,
    add: Annotated[str | None, typer.Option(metavar="PLACE", help="A town or coordinates to add.")] = None,
    camera: Annotated[str | None, typer.Option(metavar="MODEL", help="Add it for this camera only.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="PLACE", help="One to remove.")] = None,
    as_json: Json = False,
) -> None:
    """List the places where photos are everyday life and no trip, or add or remove one."""
    from tagger.library.events import usual_places

    if add is not None and remove is not None:
        raise TaggerError("Give either --add or --remove.")
    if camera is not None and add is None:
        raise TaggerError("--camera goes with --add.")
    if add is not None or remove is not None:
        with changing(context) as library:
            if add is not None:
                report(usual_places.add_usual_place(library, add, camera), as_json)
            else:
                report(usual_places.remove_usual_place(library, remove or ""), as_json)
        return
    with opened(context) as library:
        places = usual_places.usual_places(library)
    if not places:
        say("The photos show no usual place. Add one with --add.")
    records = (
        {
            "place": each.name,
            "lat": each.position[0],
            "lon": each.position[1],
            "why": each.why,
            "when": each.when,
            "cameras": list(each.cameras) or None,
        }
        for each in places
    )
    show(records, as_json, ["place", "why", "when", "cameras"])
