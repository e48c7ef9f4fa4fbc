"""The named fields of a video, which converters carry from one container to the next."""

import re
from collections.abc import Mapping

from tagger.media import claims, dates
from tagger.media.claims import Claims, Position
from tagger.media.dates import Moment

_APPLE = "com.apple.quicktime."
_ISO_6709 = re.compile(r"([-+]\d+(?:\.\d+)?)([-+]\d+(?:\.\d+)?)", re.ASCII)


def read_claims(fields: Mapping[str, str]) -> Claims:
    folded = {name.lower(): value for name, value in fields.items()}

    def first(*names: str) -> str:
        return next((folded[name] for name in names if folded.get(name)), "")

    return Claims(
        original=_stated_time(first(f"{_APPLE}creationdate", "date_recorded", "date", "©day", "@day")),
        digitized=dates.parse_instant(first("creation_time")),
        offset=dates.parse_offset(first("com.samsung.android.utc_offset", "com.android.utc_offset")),
        position=_position(first(f"{_APPLE}location.iso6709", "©xyz", "@xyz", "location")),
        camera=claims.camera_name(
            first(f"{_APPLE}make", "com.android.manufacturer", "©mak", "@mak", "make"),
            first(f"{_APPLE}model", "com.android.model", "©mod", "@mod", "model"),
        ),
        live_photo_id=first(f"{_APPLE}content.identifier") or None,
    )


def _stated_time(text: str) -> Moment | None:
    if text.endswith("Z"):  # as converters write it, who know nothing of the local clock
        return dates.parse_instant(text)
    moment = dates.parse_moment(text)
    return moment if moment and moment.precision >= 5 else None


def _position(text: str) -> Position | None:
    match = _ISO_6709.match(text)
    return claims.position(float(match[1]), float(match[2])) if match else None
