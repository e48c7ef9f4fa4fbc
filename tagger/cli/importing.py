"""Commands that bring photos in."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, changing, opened, progress_bar, report, show
from tagger.cli.terminal import say
from tagger.library import importing
from tagger.library.importing import ImportReport, parting
from tagger.library.photos.problems import problems
from tagger.library.tagging.doubts import open_doubts, settle_doubts
from tagger.library.text.words import counted

commands = typer.Typer()


@commands.command("import")
def import_folders(
    context: typer.Context,
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...")],
    as_json: Json = False,
) -> None:
    """Catalogue new and changed files, with the tags that they carry, and group them into events."""
    with changing(context) as library, progress_bar() as progress:
        report = importing.import_folders(library, folders, progress)
    _print(report, as_json)


@commands.command()
def rescan(context: typer.Context, as_json: Json = False) -> None:
    """Look again through every folder that was imported."""
    with changing(context) as library, progress_bar() as progress:
        report = importing.rescan(library, None, progress)
    _print(report, as_json)


@commands.command()
def analyze(
    context: typer.Context,
    no_faces: Annotated[bool, typer.Option("--no-faces", help="Make thumbnails only.")] = False,
    no_figures: Annotated[bool, typer.Option("--no-figures", help="Stop after faces.")] = False,
    content: Annotated[
        bool, typer.Option("--content", help="Describe each picture for search, too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make thumbnails, find faces, then whole people. Models are downloaded if they are not there yet."""
    from tagger.library.analysis import model_files
    from tagger.library.analysis.content import CONTENT
    from tagger.library.analysis.drawn_boxes import search_regions
    from tagger.library.importing.stacking import analyze_and_stack

    for_people = model_files.FOR_PEOPLE[: 0 if no_faces else 1 if no_figures else None]
    wanted = [*for_people, *[CONTENT] * content]
    with opened(context) as library, progress_bar() as progress:
        known, failures = set(problems(library)), {}
        if size := model_files.size_to_fetch(library, wanted):
            say(f"Downloading {size} of models, once.")
        for some in filter(None, (for_people, [CONTENT] * content)):
            try:
                model_files.fetch(library, progress, some)
            except model_files.ModelsUnavailable as error:
                failures[some[0]] = error
        done = analyze_and_stack(library, progress, wanted)
        for first, failure in failures.items():
            if not model_files.are_there(library, first):
                raise failure
            say(f"Faces were found, but not whole people. {failure}")
        if for_people:
            search_regions(library, None, progress)
        new = [problem for problem in problems(library) if problem not in known]
    for problem in new:
        say(f"{problem.path}: {problem.cause}")
    print(
        json.dumps({"analyzed": done, "problems": len(new)})
        if as_json
        else f"Analyzed {counted(done, 'photo')}."
    )


@commands.command()
def part(context: typer.Context, file: Path, as_json: Json = False) -> None:
    """Make an edit, a smaller copy or one half of a pair a photo of its own."""
    with changing(context) as library:
        report(parting.part(library, file), as_json)


@commands.command("problems")
def list_problems(context: typer.Context, as_json: Json = False) -> None:
    """List the files that could not be read, with the cause, and the doubts that wait for `settle`."""
    with opened(context) as library:
        records = [{"path": str(each.path), "cause": each.cause, "doubt": None} for each in problems(library)]
        doubts = [
            {"path": str(each.path), "cause": each.question, "doubt": each.id}
            for each in open_doubts(library)
        ]
        show([*records, *doubts], as_json, ["doubt"] * bool(doubts) + ["path", "cause"])


class Answer(StrEnum):
    YES = "yes"
    NO = "no"


@commands.command()
def settle(
    context: typer.Context,
    answer: Answer,
    doubts: Annotated[list[int], typer.Argument(metavar="DOUBT...")],
    as_json: Json = False,
) -> None:
    """Answer doubts, by their numbers in `problems`."""
    with changing(context) as library:
        report(settle_doubts(library, doubts, answer is Answer.YES), as_json)


def _print(report: ImportReport, as_json: bool) -> None:
    for problem in report.problems:
        say(f"{problem.path}: {problem.cause}")
    for doubt in report.doubts:
        say(f"{doubt.path}: {doubt.question} Answer with `settle yes {doubt.id}` or `settle no {doubt.id}`.")
    counts = {"problems": len(report.problems), "doubts": len(report.doubts)}
    print(json.dumps(vars(report) | counts) if as_json else report.summary)
