"""MP4 and MOV, through MediaInfo."""

import re
from typing import Any, BinaryIO

from tagger.media import claims, dates
from tagger.media.claims import Claims, Position
from tagger.media.containers import boxes
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile

_ORIENTATION_BY_ROTATION = {90: 6, 180: 3, 270: 8}
_ISO_6709 = re.compile(r"([-+]\d+(?:\.\d+)?)([-+]\d+(?:\.\d+)?)", re.ASCII)
_IN_DEGREES = re.compile(r"(\d+(?:\.\d+)?)°([NS]) (\d+(?:\.\d+)?)°([EW])", re.ASCII)


def read(stream: BinaryIO) -> Embedded:
    from pymediainfo import MediaInfo

    info = MediaInfo.parse(stream, parse_speed=0, encoding_errors="replace")
    if not info.video_tracks or not isinstance(info.video_tracks[0].width, int):
        raise UnreadableFile("The video is damaged or cut short, or holds only sound.")
    track, fields = info.video_tracks[0], info.general_tracks[0].to_data()
    rotation = round(float(track.rotation or 0)) % 360
    local_time = dates.parse_moment(_first(fields, "comapplequicktimecreationdate", "recorded_date"))
    if local_time and local_time.precision < 5:
        local_time = None
    header = Claims(
        original=local_time,
        digitized=dates.parse_instant(_first(fields, "encoded_date").removeprefix("UTC ")),
        offset=dates.parse_offset(_first(fields, "comsamsungandroidutc_offset", "comandroidutc_offset")),
        position=_position(_first(fields, "comapplequicktimelocationiso6709", "xyz", "recorded_location")),
        orientation=_ORIENTATION_BY_ROTATION.get(rotation, 1),
        camera=claims.camera_name(
            _first(fields, "comapplequicktimemake", "comandroidmanufacturer", "encoded_hardware_companyname"),
            _first(fields, "comapplequicktimemodel", "comandroidmodel", "encoded_hardware_name"),
        ),
        live_photo_id=_first(fields, "comapplequicktimecontentidentifier") or None,
    )
    return Embedded(Kind.VIDEO, (track.width, int(track.height or 0)), header, boxes.xmp_packets(stream))


def _first(fields: dict[str, Any], *names: str) -> str:
    """MediaInfo joins repeated values with a slash."""
    return next((str(fields[name]).split(" / ")[0] for name in names if fields.get(name)), "")


def _position(text: str) -> Position | None:
    if match := _ISO_6709.match(text):
        return claims.position(float(match[1]), float(match[2]))
    if match := _IN_DEGREES.match(text):
        return claims.position(
            claims.degrees([float(match[1])], match[2]), claims.degrees([float(match[3])], match[4])
        )
    return None
