"""Commands for event classes."""

from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, report, show

commands = typer.Typer()
edits = typer.Typer(help="Add, rename, move or delete event classes.")
commands.add_typer(edits, name="class", no_args_is_help=True)

Class = Annotated[str, typer.Argument(metavar="CLASS")]
Under = Annotated[str, typer.Option(metavar="CLASS", help="What it is a kind of.")]


@commands.command("classes")
def list_classes(context: typer.Context, as_json: Json = False) -> None:
    """List event classes."""
    from tagger.library.events.ontology import ontology_of

    with opened(context) as library:
        found = ontology_of(library).classes
    records = ({"name": each.name, "label": each.label, "is_a": list(each.is_a)} for each in found)
    show(records, as_json, ["name", "label", "is_a"])


@edits.command()
def add(context: typer.Context, label: str, under: Under = "event", as_json: Json = False) -> None:
    """Add a class of your own."""
    from tagger.library.events import classes

    with changing(context) as library:
        with library.action(f"Add the class {label}") as action:
            classes.add_class(library, label, classes.class_called(library, under))
        report(action.change, as_json)


@edits.command()
def rename(context: typer.Context, name: Class, label: str, as_json: Json = False) -> None:
    """Change what the window calls a class."""
    from tagger.library.events import classes

    with changing(context) as library:
        report(classes.rename_class(library, classes.class_called(library, name), label), as_json)


@edits.command()
def move(context: typer.Context, name: Class, under: Under, as_json: Json = False) -> None:
    """Make a class a kind of another."""
    from tagger.library.events import classes

    with changing(context) as library:
        name, under = (classes.class_called(library, each) for each in (name, under))
        report(classes.move_class(library, name, under), as_json)


@edits.command()
def delete(context: typer.Context, name: Class, as_json: Json = False) -> None:
    """Delete a class. Its events and subclasses go to its parent."""
    from tagger.library.events import classes

    with changing(context) as library:
        report(classes.delete_class(library, classes.class_called(library, name)), as_json)
