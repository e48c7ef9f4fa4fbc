"""The JSON that Google Takeout puts beside each photo."""

import json
from typing import Any

from tagger.media import claims, dates
from tagger.media.claims import Claims, Position
from tagger.media.facts import PersonTag, UnreadableFile
from tagger.media.formats import read_companion
from tagger.media.names import tidy

MAX_BYTES = 4 << 20


def read_claims(path: str) -> Claims:
    try:
        record = json.loads(read_companion(path, MAX_BYTES))
    except RecursionError as error:
        raise UnreadableFile("The JSON is nested too deeply.") from error
    except ValueError as error:
        raise UnreadableFile(f"The JSON does not parse ({error}).") from error
    seconds = _number(_field(record, "photoTakenTime", "timestamp"))
    people = _field(record, "people")
    names = [_field(person, "name") for person in people] if isinstance(people, list) else []
    cleaned = (tidy(name) for name in names if isinstance(name, str))
    return Claims(
        original=None if seconds is None else dates.from_unix_time(seconds),
        position=_position(record, "geoData") or _position(record, "geoDataExif"),
        people={"takeout": tuple(PersonTag(name) for name in cleaned if name)},
    )


def _position(record: Any, name: str) -> Position | None:
    return claims.position(
        _number(_field(record, name, "latitude")), _number(_field(record, name, "longitude"))
    )


def _field(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
