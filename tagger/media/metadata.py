"""Weigh a file's sources against each other, and settle its facts."""

import re
from dataclasses import replace

from tagger.media import descriptions, scans, timing
from tagger.media.claims import Claims
from tagger.media.dates import Moment
from tagger.media.facts import UNCORRECTED, Facts, UnreadableFile
from tagger.media.folders import MediaFile
from tagger.media.orientation import turned_size
from tagger.media.people import MAX_PEOPLE, people_in
from tagger.media.sources import gather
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
    for service, claims in (("Google Photos", sources.takeout), ("iCloud Photos", sources.icloud)):
        if claims.is_deleted:
            raise UnreadableFile(f"It was in the bin of {service}, so it is left out.")
    embedded = sources.embedded
    edits = [_edits(sidecar, sources.packets) for sidecar in sources.sidecars.values()]
    ranked = [*edits, embedded.claims, *sources.packets, sources.takeout]
    moved = [sources.takeout] * sources.takeout.is_place_corrected
    position = next((claims.position for claims in (*edits, *moved, *ranked) if claims.position), None)
    is_scan = scans.is_scan(sources.name, [embedded.claims, *sources.packets])
    moment, precision = timing.taken(sources, edits, position, is_scan), Precision.TIME
    if moment:
        precision = _BY_PARTS.get(moment.precision, precision)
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
        place=next((claims.place for claims in (*edits, *sources.packets, *ranked) if claims.place), None),
        width=width,
        height=height,
        orientation=orientation,
        camera=next((claims.camera for claims in (embedded.claims, *ranked) if claims.camera), None),
        camera_serial=next(
            (each.camera_serial for each in (embedded.claims, *ranked) if each.camera_serial), None
        ),
        exposure=embedded.claims.exposure,
        duration=embedded.duration,
        description=descriptions.settled(sources.describers, sources.name),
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
