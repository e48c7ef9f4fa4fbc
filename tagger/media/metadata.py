"""Weigh a file's sources against each other, and settle its facts."""

import re
from dataclasses import replace
from datetime import timedelta

from tagger.media import dates, scans, zones
from tagger.media.claims import Claims, Position
from tagger.media.dates import Moment
from tagger.media.facts import UNCORRECTED, Facts, Kind
from tagger.media.folders import MediaFile
from tagger.media.orientation import turned_size
from tagger.media.people import MAX_PEOPLE, people_in
from tagger.media.sources import Sources, gather
from tagger.precision import Precision

_SCREENSHOT_NAME = re.compile(
    r"screen[ _-]?(shot|cap|record)|bildschirmfoto|capture d.(é|e\u0301)cran|captura de (pantalla|tela|ecr)"
    r"|schermafbeelding|schermata|снимок экрана|スクリーンショット|截屏|屏幕截图",
    re.IGNORECASE,
)
_BY_PARTS = {1: Precision.YEAR, 2: Precision.MONTH, 3: Precision.DAY}


def read_facts(file: MediaFile) -> Facts:
    """What a file and its companions say. A placeholder is not opened, so only its name speaks."""
    sources = gather(file)
    embedded = sources.embedded
    edits = [_edits(sidecar, sources.packets) for sidecar in sources.sidecars.values()]
    ranked = [*edits, embedded.claims, *sources.packets, sources.takeout]
    position = next((claims.position for claims in ranked if claims.position), None)
    gps_time = next((claims.gps_time for claims in ranked if claims.gps_time), None)
    is_scan = scans.is_scan(sources.name, [embedded.claims, *sources.packets])
    moment, precision = _best_moment(sources, edits, gps_time, is_scan), Precision.TIME
    if moment:
        precision = _BY_PARTS.get(moment.precision, precision)
        moment = _on_local_clock(moment, sources, position, gps_time)
    elif is_scan and (filed := scans.folder_date(file.path)):
        moment, precision = Moment(filed[0]), filed[1]
    orientation = sources.orientation
    width, height = turned_size(*embedded.size, orientation) if embedded.size else (None, None)
    people = people_in(sources)
    if len(people) > MAX_PEOPLE:
        sources.warnings.append(f"Only the first {MAX_PEOPLE:,} people named in it were taken.")
    return Facts(
        kind=embedded.kind,
        taken=moment.clock if moment else None,
        precision=precision,
        utc_offset=moment.offset if moment else None,
        taken_is_utc=moment.is_utc if moment else False,
        lat=position.lat if position else None,
        lon=position.lon if position else None,
        width=width,
        height=height,
        orientation=orientation,
        camera=next((claims.camera for claims in (embedded.claims, *ranked) if claims.camera), None),
        camera_serial=next(
            (each.camera_serial for each in (embedded.claims, *ranked) if each.camera_serial), None
        ),
        is_screenshot=any(claims.is_screenshot for claims in ranked)
        or bool(_SCREENSHOT_NAME.search(sources.name)),
        live_photo_id=embedded.claims.live_photo_id,
        people=tuple(people[:MAX_PEOPLE]),
        correction=next((each.correction for each in edits if each.correction != UNCORRECTED), UNCORRECTED),
        has_stray_sidecar=bool(sources.strays),
        warnings=tuple(sources.warnings),
    )


def _edits(sidecar: Claims, packets: list[Claims]) -> Claims:
    """Where a sidecar only repeats the file's XMP, it does not override EXIF."""
    if not packets:
        return sidecar
    copied = packets[0]
    return replace(
        sidecar,
        original=None if sidecar.original == copied.original else sidecar.original,
        created=None if sidecar.created == copied.created else sidecar.created,
        digitized=None if sidecar.digitized == copied.digitized else sidecar.digitized,
        position=None if sidecar.position == copied.position else sidecar.position,
    )


def _best_moment(
    sources: Sources, edits: list[Claims], gps_time: Moment | None, is_scan: bool
) -> Moment | None:
    own = sources.embedded.claims
    # A video's header is rewritten by every conversion, so it counts for less than a camera's digitized time.
    digitized, header = (
        (None, own.digitized) if sources.embedded.kind is Kind.VIDEO else (own.digitized, None)
    )
    ranked = [
        *(moment for sidecar in edits for moment in (sidecar.original, sidecar.created)),
        own.original,
        *(packet.original for packet in sources.packets),
        *(sidecar.digitized for sidecar in edits),
        digitized,
        *(moment for packet in sources.packets for moment in (packet.created, packet.digitized)),
        sources.takeout.original,
        header,
    ]
    if is_scan:
        return scans.owners_date(sources.name, [own, *sources.packets], ranked)
    best = next(filter(None, ranked), None)
    if best and best.precision == 6:
        return best
    for moment in filter(None, [*ranked, dates.from_file_name(sources.name), gps_time]):
        if best is None or best.refined_by(moment):
            best = moment
    return best


def _on_local_clock(
    moment: Moment, sources: Sources, position: Position | None, gps_time: Moment | None
) -> Moment:
    if moment.offset is not None:
        return moment
    offset = sources.embedded.claims.offset
    if moment.is_utc:
        if offset is None and position:
            offset = zones.utc_offset_at_instant(*position, moment.clock)
        if offset is None and (named := dates.from_file_name(sources.name)) and named.precision == 6:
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
