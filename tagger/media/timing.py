"""Weigh what a file's sources say of its time."""

import re
from datetime import datetime, timedelta

from tagger.media import dates, scans, zones
from tagger.media.claims import Claims, Position
from tagger.media.dates import Moment
from tagger.media.facts import Kind
from tagger.media.sources import Sources

_SAME_INSTANT = timedelta(seconds=2)
_SAME_UPLOAD = timedelta(minutes=1)
_LEEWAY = timedelta(minutes=4)  # between a service's time and the one that it was taken from
_EDITOR = re.compile(
    r"photoshop|lightroom|gimp|paint|picasa|acdsee|viewer|gallery|magick|editor", re.IGNORECASE
)


def taken(sources: Sources, edits: list[Claims], position: Position | None, is_scan: bool) -> Moment | None:
    """On the local clock, if that can be told. `edits` are what the sidecars add to the file."""
    own = [sources.embedded.claims, *sources.packets]
    gps_time = next((claims.gps_time for claims in (*edits, *own) if claims.gps_time), None)

    def best(edits: list[Claims]) -> Moment | None:
        ranked = _ranked(sources, edits, gps_time)
        if is_scan:
            moment = scans.owners_date(sources.name, own, ranked)
        else:
            moment = _finest([*ranked, *_last_resorts(sources, gps_time)])
        return moment and _on_local_clock(moment, sources, position, gps_time)

    unedited = best([])
    if not edits:
        return unedited
    return best([_without_repeats(sidecar, unedited, sources) for sidecar in edits])


def _ranked(sources: Sources, edits: list[Claims], gps_time: Moment | None) -> list[Moment | None]:
    own, packets = sources.embedded.claims, sources.packets
    # A video's header is rewritten by every conversion, so it counts for less than a camera's digitized time.
    digitized, header = (
        (None, own.digitized) if sources.embedded.kind is Kind.VIDEO else (own.digitized, None)
    )
    service = sources.takeout.original or sources.icloud.original
    if service and (_is_upload_time(sources.takeout) or _is_from_the_file(service, sources, gps_time)):
        service = None
    return [
        *(moment for sidecar in edits for moment in (sidecar.original, sidecar.created)),
        service if sources.takeout.original else None,  # then it was corrected in Google Photos
        own.original,
        *(packet.original for packet in packets),
        *(sidecar.digitized for sidecar in edits),
        digitized,
        *(claims.created for claims in (*packets, own)),
        *(packet.digitized for packet in packets),
        service,
        header,
    ]


def _last_resorts(sources: Sources, gps_time: Moment | None) -> list[Moment | None]:
    own = sources.embedded.claims
    # Some cameras write only the time of the last change, which any editor overwrites.
    modified = own.modified if own.camera and not _EDITOR.search(own.software or "") else None
    named = dates.from_file_name(sources.name)
    return [named, modified, gps_time, sources.takeout.original, sources.icloud.original]


def _finest(ranked: list[Moment | None]) -> Moment | None:
    """The first, or a later one that tells the same time in more detail."""
    best = None
    for moment in filter(None, ranked):
        if best is None or best.refined_by(moment):
            best = moment
    return best


def _is_upload_time(takeout: Claims) -> bool:
    """Google gives that for a file with no time of its own."""
    stated, uploaded = takeout.original, takeout.digitized
    return bool(stated and uploaded and abs(stated.clock - uploaded.clock) <= _SAME_UPLOAD)


def _is_from_the_file(instant: Moment, sources: Sources, gps_time: Moment | None) -> bool:
    """Whether a service only repeats one of the file's times. It guesses the zone where none is stated."""
    leeway = _LEEWAY + timedelta(seconds=sources.embedded.duration or 0)
    own = [sources.embedded.claims, *sources.packets]
    stated = [moment for claims in own for moment in (claims.original, claims.created, claims.digitized)]
    for moment in filter(None, [*stated, gps_time if any(stated) else None]):
        if utc := _instant(moment):
            if abs(utc - instant.clock) <= leeway:
                return True
        elif zones.utc_offset_between(moment.clock, instant.clock) is not None:
            return True
    return False


def _without_repeats(sidecar: Claims, unedited: Moment | None, sources: Sources) -> Claims:
    """Programs write the file's instant into a sidecar in UTC, or in their computer's zone."""
    header = sources.embedded.claims.digitized

    def new(moment: Moment | None) -> Moment | None:
        if not (moment and unedited):
            return moment
        if moment.offset is None:  # a video's header, copied as if it were the local time
            return None if header and header.is_utc and header.clock == moment.clock else moment
        theirs, ours = _instant(moment), _instant(unedited)
        is_repeat = theirs and ours and abs(theirs - ours) <= _SAME_INSTANT
        return None if is_repeat and not (unedited.is_utc and moment.offset) else moment

    return Claims(
        original=new(sidecar.original), created=new(sidecar.created), digitized=new(sidecar.digitized)
    )


def _instant(moment: Moment) -> datetime | None:
    if moment.is_utc:
        return moment.clock
    return None if moment.offset is None else moment.clock - timedelta(seconds=moment.offset)


def _on_local_clock(
    moment: Moment, sources: Sources, position: Position | None, gps_time: Moment | None
) -> Moment:
    if moment.offset is not None:
        return moment
    offset = sources.embedded.claims.offset
    if moment.is_utc:
        if position:  # a camera may have been left on its zone at home
            offset = zones.utc_offset_at_instant(*position, moment.clock)
        named = dates.from_file_name(sources.name)
        if offset is None and named and named.precision == 6 and not named.is_utc:
            offset = zones.utc_offset_between(named.clock, moment.clock) or None  # 0: the name may be in UTC
        return moment if offset is None else Moment(moment.clock + timedelta(seconds=offset), offset)
    original = sources.embedded.claims.original
    if offset is None and original and original.clock == moment.clock:
        offset = original.offset
    if offset is None and gps_time:
        offset = zones.utc_offset_between(moment.clock, gps_time.clock)
    if offset is None and position:
        offset = zones.utc_offset_at(*position, moment.clock)
    return moment._replace(offset=offset)
