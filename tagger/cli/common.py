"""What every command shares: the library, `--json`, tables and progress."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from tagger.cli.terminal import printable, say
from tagger.errors import TaggerError
from tagger.library import backups, export
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.location import default_library
from tagger.library.opening import open_library
from tagger.library.runtime.jobs import Progress, Status

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Record = Mapping[str, Any]

_ROWS_MEASURED = 2000
_WIDEST_PADDING = 48


def library_folder(context: typer.Context) -> Path:
    folder: str | None = context.find_root().params["library"]
    return Path(folder or default_library())


@contextmanager
def opened(context: typer.Context) -> Iterator[Library]:
    with open_library(library_folder(context)) as library:
        library.catch_up()  # an import may have been cut short
        yield library


@contextmanager
def changing(context: typer.Context) -> Iterator[Library]:
    """The library, for a command that changes it: afterwards, what the window would do by itself is done."""
    with opened(context) as library:
        yield library
        try:
            if complaint := export.catch_up(library).complaint:
                say(f"Tags are safe in the library, but were not exported for {complaint}")
            backups.back_up_if_due(library)
        except TaggerError as error:  # the change itself is on disk, so the command has not failed
            say(str(error))


def report(change: Change, as_json: bool, verb: str = "Done") -> None:
    if as_json:
        print(json.dumps({"changed": bool(change), "action": change.label or None}))
    else:
        print(_as_text(f"{verb}: {change.label}" if change else "Nothing changed."))


def show(records: Iterable[Record], as_json: bool, columns: Sequence[str]) -> None:
    """Print whole records as JSON, or the given columns as a table. Either way they stream."""
    records = iter(records)
    if as_json:
        sys.stdout.writelines(json.dumps(record) + "\n" for record in records)
        return
    rows = ([_as_text(record[column]) for column in columns] for record in records)
    first = [[column.upper() for column in columns], *islice(rows, _ROWS_MEASURED)]
    widths = [min(max(map(len, cells)), _WIDEST_PADDING) for cells in zip(*first, strict=True)]
    for row in chain(first, rows):
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error: a bar on a terminal, otherwise a line for each tenth of long work."""
    if not sys.stderr.isatty():
        yield Progress(_Tenths().note)
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield Progress(
            lambda s: bar.update(task, description=s.text, completed=s.done, total=s.total or None)
        )


class _Tenths:
    def __init__(self) -> None:
        self._last = 0

    def note(self, status: Status) -> None:
        if status.total >= 100 and (tenth := 10 * status.done // status.total) != self._last:
            self._last = tenth
            say(f"{status.text}: {status.done:,} of {status.total:,}")


def _as_text(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, dict):
        return _as_text(value["name"])
    if isinstance(value, float):
        return f"{value:.4f}"
    return printable(str(value))
