"""Commands that list and edit people."""

from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, report, show
from tagger.errors import TaggerError
from tagger.library.people import people
from tagger.library.tagging.merging import delete_person, merge_people

commands = typer.Typer()
person = typer.Typer(
    help="Rename, merge, hide or delete a person, mark a pet, or set a birth date.", no_args_is_help=True
)
commands.add_typer(person, name="person")


@commands.command("people")
def list_people(
    context: typer.Context,
    hidden: Annotated[bool, typer.Option("--hidden", help="List the hidden ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List people, the most photographed first."""
    with opened(context) as library:
        counts = people.photo_counts(library)
        everyone = sorted(people.everyone(library).values(), key=lambda one: -counts.get(one.id, 0))
    records = (
        {
            "name": one.name,
            "photos": counts.get(one.id, 0),
            "id": one.id,
            "born": one.born and one.born.isoformat(),
            "hidden": one.hidden,
            "pet": one.is_pet,
        }
        for one in everyone
        if hidden or not one.hidden
    )
    show(records, as_json, ["id", "name", "photos"])


@person.command()
def rename(
    context: typer.Context,
    name: str,
    new_name: str,
    namesake: Annotated[bool, typer.Option("--namesake", help="Allow a name that someone else has.")] = False,
    as_json: Json = False,
) -> None:
    """Give a person another name."""
    with changing(context) as library:
        try:
            report(people.rename(library, name, new_name, allow_namesake=namesake), as_json)
        except people.NameTaken as taken:
            raise TaggerError(
                f"There is already a {taken.other.name}: use `tagger person merge` if they are one person, "
                "or --namesake if they are two."
            ) from None


@person.command()
def merge(context: typer.Context, name: str, into: str, as_json: Json = False) -> None:
    """Make two people one, under the second name."""
    with changing(context) as library:
        report(merge_people(library, name, into), as_json)


@person.command()
def hide(context: typer.Context, name: str, as_json: Json = False) -> None:
    """Keep a person's tags, but neither list nor suggest them."""
    with changing(context) as library:
        report(people.set_hidden(library, name, True), as_json)


@person.command()
def unhide(context: typer.Context, name: str, as_json: Json = False) -> None:
    """List and suggest a hidden person again."""
    with changing(context) as library:
        report(people.set_hidden(library, name, False), as_json)


@person.command()
def pet(
    context: typer.Context,
    name: str,
    clear: Annotated[bool, typer.Option("--clear", help="They are a person after all.")] = False,
    as_json: Json = False,
) -> None:
    """Mark a pet, who is never offered for a human face or figure."""
    with changing(context) as library:
        report(people.set_pet(library, name, not clear), as_json)


@person.command()
def delete(context: typer.Context, name: str, as_json: Json = False) -> None:
    """Forget a person and every decision about them."""
    with changing(context) as library:
        report(delete_person(library, name), as_json)


@person.command()
def born(
    context: typer.Context,
    name: str,
    day: Annotated[str | None, typer.Argument()] = None,
    as_json: Json = False,
) -> None:
    """Set a birth date, as 2023-05-14, or clear it. Nobody is suggested before they were born."""
    from tagger.library.text.birth_dates import parse_birth_date

    birth = parse_birth_date(day or "")
    with changing(context) as library:
        report(people.set_birth_date(library, name, birth), as_json)
