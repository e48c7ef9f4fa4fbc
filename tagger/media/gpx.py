"""The timed points of a GPX file."""

import os
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from lxml import etree

from tagger.media import claims, zones
from tagger.media.facts import UnreadableFile
from tagger.media.formats import opened

LARGEST = 200_000_000
_FIRST_FIX = datetime(1990, 1, 1, tzinfo=UTC).timestamp()  # loggers write 1970 or year 1 for no time
_LAST_FIX = datetime(2200, 1, 1, tzinfo=UTC).timestamp()


def read_track(path: str) -> np.ndarray:
    """A row for each second with a fix, in order: instant, latitude, longitude and the local UTC offset.

    A route, which has no times, has no rows. A file that breaks off gives what comes before.
    """
    with opened(path) as stream:
        if os.fstat(stream.fileno()).st_size > LARGEST:
            raise UnreadableFile("The track is larger than the limit of 200 MB.")
        points, is_gpx = [], False
        tags = ("{*}gpx", "{*}trkpt")
        with suppress(etree.XMLSyntaxError):
            for event, element in etree.iterparse(
                stream, ("start", "end"), tag=tags, recover=True, resolve_entities=False
            ):
                is_gpx = True
                if event == "end":
                    points += _point(element)
                    element.clear()
                    while element.getprevious() is not None and element.getparent() is not None:
                        del element.getparent()[0]
    if not is_gpx:
        raise UnreadableFile("It is not a GPX file.")
    table = np.array(points).reshape(-1, 3)
    table = table[np.unique(table[:, 0] // 1, return_index=True)[1]]
    _, first, hour = np.unique(table[:, 0] // 3600, return_index=True, return_inverse=True)
    offsets = [
        zones.utc_offset_at_instant(lat, lon, datetime.fromtimestamp(time, UTC)) or 0
        for time, lat, lon in table[first].tolist()
    ]
    return np.column_stack([table, np.array(offsets)[hour]])


def _point(element: etree._Element) -> list[tuple[float, float, float]]:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat((element.findtext("{*}time") or "").strip().upper())
        time = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        lat, lon = (float(element.get(name, "").replace(",", ".")) for name in ("lat", "lon"))
        if _FIRST_FIX < time < _LAST_FIX and claims.position(lat, lon):
            return [(time, lat, lon)]
    return []
