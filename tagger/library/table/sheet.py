"""The cells of a CSV file as a spreadsheet saves it, each traceable to its row and column."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import ftfy

from tagger.errors import TaggerError

COLUMNS = ("item", "album", "time", "order", "lat", "lon", "kind", "people")
MAX_BYTES = 100_000_000
MAX_ROWS = 500_000
_OTHER_NAMES = {"latitude": "lat", "longitude": "lon", "lng": "lon"}
_HEADER_WITHIN = 50  # rows: titles and notes may stand above it
_NO_VALUE = {"-", "–", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "NaT"}

Value = TypeVar("Value")


@dataclass(frozen=True)
class Sheet:
    row_numbers: list[int]  # as a spreadsheet shows them
    columns: dict[str, list[str]]  # all of COLUMNS; an absent one is empty throughout

    def parse(self, column: str, read: Callable[[str], Value]) -> list[Value | None]:
        """Each cell's value, or None for an empty one. `read` raises ValueError to say what is wrong."""
        values: dict[str, Value | None] = dict.fromkeys(("", *_NO_VALUE))
        for row, cell in enumerate(self.columns[column]):
            if cell not in values:
                try:
                    values[cell] = read(cell)
                except ValueError as error:
                    raise self.fault(row, column, str(error)) from None
        return [values[cell] for cell in self.columns[column]]

    def fault(self, row: int, column: str, problem: str) -> TaggerError:
        cell = " ".join(self.columns[column][row].split())
        shown = f"“{cell[:60]}”" if cell else "the cell"
        return TaggerError(f"Row {self.row_numbers[row]}, column {column}: {shown} {problem}.")


def read_sheet(path: Path) -> Sheet:
    text = _text(path)
    delimiter, header_row, header = _find_header(text, path)
    places = {name: at for at, name in enumerate(header) if name in COLUMNS}
    for name in places:
        if header.count(name) > 1:
            raise TaggerError(f"Row {header_row}: two columns are called {name}.")
    sheet = Sheet([], {name: [] for name in COLUMNS})
    for number, cells in islice(_rows(text, delimiter, strict=True), header_row, None):
        if not any(cells) or _column_names(cells) == header:
            continue
        if delimiter == ";" and header[-1] == "people":  # typed by hand, with no quotes around the names
            cells[len(header) - 1 :] = [";".join(filter(None, cells[len(header) - 1 :]))]
        if any(cells[len(header) :]):
            raise TaggerError(
                f"Row {number}, column {len(header) + 1}: the header ends before this cell; "
                f"put quotes around any cell that holds “{delimiter}”."
            )
        if len(sheet.row_numbers) == MAX_ROWS:
            raise TaggerError(f"{path} has more than {MAX_ROWS:,} rows, which is the limit.")
        sheet.row_numbers.append(number)
        for name, column in sheet.columns.items():
            column.append(cells[places[name]] if places.get(name, len(cells)) < len(cells) else "")
    return sheet


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TaggerError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise TaggerError(f"{path} is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    try:
        return ftfy.guess_bytes(data)[0].removeprefix("\ufeff")
    except UnicodeError:
        raise TaggerError(f"{path} is damaged text; save it again as “CSV UTF-8”.") from None


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    number = 0
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        if strict:
            raise TaggerError(f"Row {number + 1} is not valid CSV; check its quotes ({error}).") from None


def _find_header(text: str, path: Path) -> tuple[str, int, list[str]]:
    for delimiter in ",;\t|":
        for number, cells in islice(_rows(text, delimiter, strict=False), _HEADER_WITHIN):
            if {"item", "people"} <= set(header := _column_names(cells)):
                return delimiter, number, header
    raise TaggerError(
        f"{path} needs to be a CSV table with a header row that has the columns item and people."
    )


def _column_names(cells: list[str]) -> list[str]:
    names = [_OTHER_NAMES.get(cell.lower(), cell.lower()) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names
