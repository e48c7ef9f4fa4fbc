"""The `Photo Details.csv` of an export from iCloud Photos, which has a row for each file of its folder."""

import csv
import functools
import io
import os
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress

from tagger.media import dates
from tagger.media.claims import SILENT, Claims
from tagger.media.facts import UnreadableFile
from tagger.media.formats import read_companion

_NAME, _DATE, _DELETED = "imgname", "originalcreationdate", "deleted"

_Table = dict[str, list[dict[str, str]]]  # the rows of each name


def read_claims(name: str, paths: list[str]) -> Claims:
    """A name whose rows disagree is two files', and says nothing."""
    found = []
    for path in paths:
        if isinstance(table := _table(path, _stamp(path)), str):
            raise UnreadableFile(table)
        found += [_claims(row) for row in table.get(_key(name), ())]
    return found[0] if found and all(each == found[0] for each in found) else SILENT


def _claims(row: dict[str, str]) -> Claims:
    text = row.get(_DATE, "")
    moment = dates.parse_worded(text)
    if text and not moment:
        raise UnreadableFile(f"“{text[:60]}” is not a date as iCloud writes them.")
    return Claims(
        original=moment and dates.as_instant(moment),
        is_deleted=row.get(_DELETED, "").lower() == "yes",
        is_favourite=row.get("favorite", "").lower() == "yes",
    )


def _stamp(path: str) -> object:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return None


@functools.lru_cache(64)
def _table(path: str, stamp: object) -> _Table | str:
    """Or why it cannot be read, so that a bad one is not read again for each photo."""
    try:
        return _parsed(read_companion(path).decode("utf-8-sig"))
    except UnicodeError:
        return "It is not UTF-8 text."
    except csv.Error as error:
        return f"It does not parse ({error})."
    except UnreadableFile as error:
        return str(error)


def _parsed(text: str) -> _Table:
    header = re.search(
        rf"(?:^|(?<=\r))[^\r\n]{{0,500}}?{_DATE}[^\r\n]*", text[: 1 << 16], re.IGNORECASE | re.MULTILINE
    )
    if not header or _NAME not in header[0].lower():
        raise UnreadableFile("It has no columns imgName and originalCreationDate.")
    delimiter = max(",;\t|", key=header[0].count)
    rows = csv.reader(
        io.StringIO(text[header.start() :], newline=""), delimiter=delimiter, skipinitialspace=True
    )
    columns = [cell.strip().lower() for cell in next(rows)]
    table: _Table = defaultdict(list)
    for cells in rows:
        row = dict(zip(columns, map(str.strip, cells), strict=False))
        table[_key(row.get(_NAME, ""))].append(row)
    return table


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
