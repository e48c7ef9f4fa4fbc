"""Commands that take photos out of the library, and bring them back."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, report, show
from tagger.errors import TaggerError
from tagger.library import forgetting
from tagger.library.photos import removal
from tagger.library.text.words import counted

commands = typer.Typer()

Paths = Annotated[list[Path] | None, typer.Argument(metavar="[PHOTO|FOLDER]...")]


@commands.command()
def remove(
    context: typer.Context,
    paths: Paths = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Remove every photo whose file is gone.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Take photos, or a folder's albums, out of the library. No file is touched."""
    if bool(paths) == missing:
        raise TaggerError("Name the photos or folders to remove, or give --missing alone.")
    with changing(context) as library:
        report(removal.remove_paths(library, paths) if paths else removal.remove_missing(library), as_json)


@commands.command("removed")
def list_removed(context: typer.Context, as_json: Json = False) -> None:
    """List what was removed."""
    with opened(context) as library:
        records = (
            {"kind": "album" if each.album else "photo", "path": str(each.path)}
            for each in removal.removed(library)
        )
        show(records, as_json, ["kind", "path"])


@commands.command()
def bring_back(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PHOTO|FOLDER...")],
    as_json: Json = False,
) -> None:
    """Bring back removed photos or albums, with their tags."""
    with changing(context) as library:
        report(removal.bring_back(library, removal.removed_at(library, paths)), as_json)


@commands.command()
def forget(context: typer.Context, paths: Paths = None, as_json: Json = False) -> None:
    """Erase the tags, thumbnails and faces of these photos, or of all that were removed. There is no undo."""
    with changing(context) as library:
        count = (
            forgetting.forget_paths(library, paths)
            if paths
            else forgetting.forget(library, removal.removed(library))
        )
    print(json.dumps({"forgotten": count}) if as_json else f"Forgot {counted(count, 'photo')}.")
