"""Commands for GPS tracks."""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, show
from tagger.errors import TaggerError
from tagger.library.places.gps.fits import CameraFit, camera_fits, set_lead, set_used
from tagger.library.places.gps.storing import pick_tracks, read_picked

commands = typer.Typer()


@commands.command()
def tracks(context: typer.Context, as_json: Json = False) -> None:
    """List GPS tracks, with how each camera's clock fits them."""
    with opened(context) as library:
        _show(camera_fits(library), as_json)


@commands.command()
def track(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    clock: Annotated[
        str | None, typer.Option(help='How far ahead of local time the camera was: "+1h", "-90s", or "auto".')
    ] = None,
    camera: Annotated[str, typer.Option(help="Only the cameras with this in their name.")] = "",
    use: Annotated[bool | None, typer.Option("--on/--off", help="Use the track, or stop using it.")] = None,
    as_json: Json = False,
) -> None:
    """Place photos that have no position by GPX files. With options, adjust the tracks instead."""
    from tagger.library.text.moments import parse_shift

    lead = None if clock in (None, "auto") else parse_shift(clock or "")
    if camera and clock is None and use is None:
        raise TaggerError("--camera goes with --clock, --on or --off.")
    with changing(context) as library:
        ids = {path: read_picked(library, path).id for path in files}
        known = {fit.track for fit in camera_fits(library)} if clock or use is not None else set()
        if new := [path for path, id in ids.items() if id not in known]:
            pick_tracks(library, new)
        fits = [fit for fit in camera_fits(library) if fit.track in ids.values()]
        if not (chosen := [fit for fit in fits if camera.casefold() in (fit.camera or "").casefold()]):
            raise TaggerError(f"No camera with “{camera}” in its name has photos of that time.")
        if clock:
            set_lead(library, chosen, lead)
        if use is not None:
            set_used(library, chosen, use)
        _show([fit for fit in camera_fits(library) if fit.track in ids.values()], as_json)


def _show(fits: list[CameraFit], as_json: bool) -> None:
    records = (
        {
            "track": fit.name,
            "start": f"{fit.start:%Y-%m-%dT%H:%M:%S}Z",
            "camera": fit.camera,
            "photos": fit.photos,
            "placed": fit.placed,
            "used": fit.is_used,
            "lead": fit.lead,
            "clock": fit.clock,
        }
        for fit in fits
    )
    show(records, as_json, ["track", "start", "camera", "photos", "placed", "clock"])
