"""How far a local clock was from UTC."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzfpy

_HOUR = 3600
_FRACTIONAL_HOURS = (-9.5, -4.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_OFFSETS_IN_USE = [round(hours * _HOUR) for hours in (*range(-12, 15), *_FRACTIONAL_HOURS)]
_CLOCK_TOLERANCE = 4 * 60


def utc_offset_at(lat: float, lon: float, local_time: datetime) -> int | None:
    """Seconds east of UTC at a place, when its clocks showed `local_time`."""
    zone = _zone_at(lat, lon)
    return _whole_minutes(local_time.replace(tzinfo=zone)) if zone else None


def utc_offset_at_instant(lat: float, lon: float, utc_time: datetime) -> int | None:
    zone = _zone_at(lat, lon)
    return _whole_minutes(utc_time.replace(tzinfo=UTC).astimezone(zone)) if zone else None


def utc_offset_between(local_time: datetime, utc_time: datetime) -> int | None:
    """The offset that two clocks imply, or None if no zone fits, as after a stale GPS fix."""
    gap = (local_time - utc_time).total_seconds()
    nearest = min(_OFFSETS_IN_USE, key=lambda offset: abs(offset - gap))
    return nearest if abs(nearest - gap) <= _CLOCK_TOLERANCE else None


def _zone_at(lat: float, lon: float) -> ZoneInfo | None:
    name = tzfpy.get_tz(lon, lat)
    try:
        return ZoneInfo(name) if name else None
    except ZoneInfoNotFoundError:  # a zone newer than the system's tables
        return None


def _whole_minutes(time: datetime) -> int | None:
    offset = time.utcoffset()
    return None if offset is None else round(offset.total_seconds() / 60) * 60
