"""The cells of a CSV file as a spreadsheet saves it, each traceable to its row and column."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import TypeVar

import ftfy
import pandas as pd

from tagger.errors import TaggerError

COLUMNS = ("item", "album", "time", "order", "lat", "lon", "kind", "people")
MAX_BYTES = 100_000_000
MAX_ROWS = 500_000
MAX_CELLS = 50_000_000  # rows times the widest row
_NEEDED = {"item", "people"}
_OTHER_NAMES = {"latitude": "lat", "longitude": "lon", "lng": "lon"}
_HEADER_WITHIN = 50  # rows: titles and notes may stand above it
_NO_VALUE = {"-", "–", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "NaT"}

Value = TypeVar("Value")


@dataclass(frozen=True)
class Cells:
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


def read_sheet(path: Path) -> Cells:
    text = _text(path)
    delimiter = _delimiter(text, path)
    frame = _frame(text, delimiter, path)
    header_row, header = _header(frame, path)
    repeats = [
        frame[header.index(name)].str.lower().eq(name) for name in _NEEDED
    ]  # two tables, pasted together
    is_header = repeats[0] & repeats[1]
    frame = frame[(frame.index > header_row) & frame.ne("").any(axis=1) & ~is_header]
    if len(frame) > MAX_ROWS:
        raise TaggerError(f"{path} has more than {MAX_ROWS:,} rows, which is the limit.")
    columns = {
        name: frame[header.index(name)].tolist() if name in header else [""] * len(frame) for name in COLUMNS
    }
    beyond = frame.iloc[:, len(header) :]
    if delimiter == ";" and header[-1] == "people":  # typed by hand, with no quotes around the names
        columns["people"] = [
            ";".join(filter(None, names)) for names in frame.to_numpy()[:, len(header) - 1 :]
        ]
    elif (is_long := beyond.ne("").any(axis=1)).any():
        raise TaggerError(
            f"Row {is_long.idxmax()}, column {len(header) + 1}: the header ends before this cell; "
            f"put quotes around any cell that holds “{delimiter}”."
        )
    return Cells(frame.index.tolist(), columns)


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


def _frame(text: str, delimiter: str, path: Path) -> pd.DataFrame:
    """Every cell as text, with the rows numbered from 1."""
    widths = _widths(text, delimiter)
    if max(widths) * len(widths) > MAX_CELLS:
        raise TaggerError(f"{path} has more than {MAX_CELLS:,} cells, which is the limit.")
    frame = pd.read_csv(
        io.StringIO(text, newline=None),
        sep=delimiter,
        names=range(max(widths)),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    frame.index += 1
    return frame.map(str.strip).astype(object)


def _widths(text: str, delimiter: str) -> list[int]:
    """Of each row. It also refuses a quote left open, with which pandas would run rows together."""
    widths: list[int] = []
    try:
        widths += map(
            len,
            csv.reader(
                io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
            ),
        )
    except csv.Error as error:
        raise TaggerError(f"Row {len(widths) + 1} is not valid CSV; check its quotes ({error}).") from None
    return widths


def _delimiter(text: str, path: Path) -> str:
    for delimiter, line in product(",;\t|", islice(io.StringIO(text, newline=None), _HEADER_WITHIN)):
        if {cell.lower().replace('"', "").strip() for cell in line.split(delimiter)} >= _NEEDED:
            return delimiter
    raise _no_header(path)


def _header(frame: pd.DataFrame, path: Path) -> tuple[int, list[str]]:
    for row, *cells in frame.head(_HEADER_WITHIN).itertuples(name=None):
        names = [_OTHER_NAMES.get(cell.lower(), cell.lower()) for cell in cells]
        if set(names) >= _NEEDED:
            if twice := next((name for name in COLUMNS if names.count(name) > 1), None):
                raise TaggerError(f"Row {row}: two columns are called {twice}.")
            return row, names[: max(at for at, name in enumerate(names) if name) + 1]
    raise _no_header(path)


def _no_header(path: Path) -> TaggerError:
    return TaggerError(
        f"{path} needs to be a CSV table with a header row that has the columns item and people."
    )
