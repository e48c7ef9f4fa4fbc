"""Commands for albums and backups."""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, show
from tagger.cli.terminal import say
from tagger.errors import TaggerError
from tagger.library import backups
from tagger.library.backups import Backup
from tagger.library.photos import albums

commands = typer.Typer()


@commands.command("albums")
def list_albums(context: typer.Context, as_json: Json = False) -> None:
    """List the albums."""
    with opened(context) as library:
        records = (
            {"name": album.name, "photos": album.photos, "path": str(album.path), "offline": album.is_offline}
            for album in albums.albums(library)
        )
        show(records, as_json, ["name", "photos", "path"])


@commands.command()
def backup(context: typer.Context, as_json: Json = False) -> None:
    """Back the catalogue up now."""
    with opened(context) as library:
        _show([backups.back_up(library)], as_json)


@commands.command("backups")
def list_backups(context: typer.Context, as_json: Json = False) -> None:
    """List the backups, newest first."""
    with changing(context) as library:
        _show(backups.backups(library), as_json)


@commands.command()
def restore(context: typer.Context, file: Annotated[Path | None, typer.Argument()] = None) -> None:
    """Go back to a backup: the given one, or the newest. The present catalogue is backed up first."""
    with opened(context) as library:
        file = file or next((backup.path for backup in backups.backups(library)), None)
        if not file:
            raise TaggerError("The library has no backup yet.")
        backups.restore(library, file)
    say(f"Restored {file}.")


def _show(listed: list[Backup], as_json: bool) -> None:
    records = (
        {
            "made": backup.made.isoformat(timespec="seconds"),
            "occasion": backup.reason,
            "path": str(backup.path),
        }
        for backup in listed
    )
    show(records, as_json, ["made", "occasion", "path"])
