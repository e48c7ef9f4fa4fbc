"""The JSON that Google Takeout puts beside each photo."""

import json
import math
from typing import Any

from tagger.media import claims, dates
from tagger.media.claims import Claims, Position
from tagger.media.dates import Moment
from tagger.media.facts import PersonTag, UnreadableFile
from tagger.media.formats import read_companion
from tagger.media.names import tidy

MAX_BYTES = 4 << 20

_SAME_PLACE = 1e-4  # degrees


def read_claims(path: str) -> Claims:
    try:
        record = json.loads(read_companion(path, MAX_BYTES))
    except RecursionError as error:
        raise UnreadableFile("The JSON is nested too deeply.") from error
    except ValueError as error:
        raise UnreadableFile(f"The JSON does not parse ({error}).") from error
    shown, recorded = _position(record, "geoData"), _position(record, "geoDataExif")
    people, caption = _field(record, "people"), _field(record, "description")
    names = [_field(person, "name") for person in people] if isinstance(people, list) else []
    cleaned = (tidy(name) for name in names if isinstance(name, str))
    return Claims(
        original=_moment(record, "photoTakenTime"),
        digitized=_moment(record, "creationTime"),
        position=shown or recorded,
        is_place_corrected=bool(shown and (not recorded or math.dist(shown, recorded) > _SAME_PLACE)),
        caption=caption if isinstance(caption, str) and caption.strip() else None,
        is_favourite=_field(record, "favorited") is True,
        is_deleted=_field(record, "trashed") is True,
        people={"takeout": tuple(PersonTag(name) for name in cleaned if name)},
    )


def _moment(record: Any, name: str) -> Moment | None:
    seconds = _number(_field(record, name, "timestamp"))
    return None if seconds is None else dates.from_unix_time(seconds)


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
