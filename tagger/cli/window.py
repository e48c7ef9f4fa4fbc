"""Commands that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import library_folder, progress_bar
from tagger.cli.launching import launch
from tagger.library.catalogue.location import demo_folder
from tagger.library.importing import checked_folders
from tagger.ui.requirements import check_requirements

commands = typer.Typer()


@commands.command("open")
def open_window(
    context: typer.Context,
    folders: Annotated[list[Path] | None, typer.Argument(metavar="[FOLDER]...")] = None,
) -> None:
    """Open the window, importing any folders."""
    launch(library_folder(context), checked_folders(folders or []))


@commands.command()
def demo() -> None:
    """Open the window on a generated sample library, apart from your own."""
    check_requirements()  # before the wait, not after it
    from tagger.library.demo.building import build_demo

    with progress_bar() as progress:
        folder = build_demo(demo_folder(), progress)
    launch(folder, demo=True)
