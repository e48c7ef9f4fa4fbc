"""What each file's sidecar should say, and carrying that out in a worker."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.export.dates import xmp_date
from tagger.library.photos.versions import Versions, frame_between, versions_of
from tagger.library.tagging import seen
from tagger.library.tagging.records import BOX_COLUMNS
from tagger.media.contents import Contents
from tagger.media.facts import UNCORRECTED, Box, Correction, PersonTag
from tagger.media.frames import turn
from tagger.media.identity import Scanned
from tagger.media.names import name_key

if TYPE_CHECKING:
    from tagger.media.sidecars import Destination, Written

_ASKED = "photo_id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Order:
    photo: int
    file: Scanned
    is_online: bool
    contents: Contents

    @property
    def path(self) -> Path:
        return Path(self.file.path)


def orders_for(db: Connection, photos: Iterable[int], *, untagged_too: bool = False) -> list[Order]:
    """One for each file of each photo that has, or has had, anything to export."""
    photos = list(photos)
    asked = (id_list(photos),)

    def by_photo(query: str) -> dict[int, list[Any]]:
        found = defaultdict(list)
        for photo, *row in db.execute(query.format(_ASKED), asked):
            found[photo].append(row)
        return found

    tags = by_photo(
        f"SELECT photo_id, name, namesake, lost_in, is_figure, {BOX_COLUMNS} FROM tags "
        "JOIN people ON people.id = person_id WHERE {} ORDER BY tags.id"
    )
    carried, corrected = seen.names(db, photos), seen.corrections(db, photos)
    doubted = by_photo("SELECT photo_id, name, is_settled FROM doubts WHERE {} AND kind = 'name'")
    corrections = by_photo("SELECT photo_id, taken, precision, shift, lat, lon FROM corrections WHERE {}")
    behind = by_photo("SELECT photo_id FROM unexported WHERE {}")
    files = by_photo(
        "SELECT photo_id, path, file.name, size, mtime_ns, picture, status = 'online', "
        "file.kind = 'video' AND photos.kind != 'video', box_picture, box_orientation, "
        "photos.taken, photos.utc_offset, photos.taken_is_utc, photos.precision "
        "FROM shown_files AS file JOIN albums ON albums.id = album_id "
        "JOIN photos ON photos.id = photo_id WHERE {} AND status != 'replaced' ORDER BY file.id"
    )
    orders = []
    due = {*tags, *carried, *corrections, *corrected, *behind}
    for photo in (photo for photo in files if untagged_too or photo in due):
        versions, correction = versions_of(db, photo), Correction(*next(iter(corrections[photo]), ()))
        doubts = [(name_key(name), is_settled) for name, is_settled in doubted[photo]]
        kept = {name_key(name) for name, *_ in tags[photo]} | {
            key for key, is_settled in doubts if not is_settled
        }
        removed, fields = carried[photo] - kept, corrected[photo]
        for folder, name, size, mtime_ns, picture, is_online, is_clip, *rest in files[photo]:
            date = xmp_date(correction, *rest[2:])
            contents = Contents(
                picture,
                # A Live Photo's clip is framed differently, so it is told only of removals.
                tags=() if is_clip else _on_picture(tags[photo], versions, picture, *rest[:2]),
                removed=frozenset(removed),
                overruled=frozenset(key for key, is_settled in doubts if is_settled),
                signature=versions[picture].signature or None,
                versions=frozenset(versions),
                correction=UNCORRECTED if is_clip else correction,
                date=None if is_clip else date or (("", "") if "date" in fields else None),
                has_place=not is_clip and (correction.lat is not None or "place" in fields),
            )
            file = Scanned(os.fsdecode(os.path.join(folder, name)), size, mtime_ns, picture)
            orders.append(Order(photo, file, bool(is_online), contents))
    return orders


def _on_picture(
    rows: list[Any], versions: Versions, picture: int, box_picture: int, box_orientation: int
) -> tuple[PersonTag, ...]:
    """Each file has its boxes on its own pixels. Any other box, or a figure, leaves just the name."""
    tags = []
    for name, namesake, lost_in, is_figure, *sides in rows:
        frame = (
            None
            if is_figure or sides[0] is None
            else frame_between(versions, lost_in or box_picture, picture)
        )
        if frame and lost_in is None:
            frame = turn(box_orientation).inverse().then(frame)
        is_lost_here = lost_in is not None and picture == box_picture
        tags.append(PersonTag(name, frame.box(Box(*sides)) if frame and not is_lost_here else None, namesake))
    return tuple(tags)


def locate(folder: Path, names: set[str], for_lightroom: bool) -> dict[str, "Destination"]:
    from tagger.media.sidecars import destinations  # only workers pay for the parsers

    return destinations(folder, names, for_lightroom)


def carry_out(work: Sequence[tuple[Order, "Destination"]], strays: Path) -> list["Written | TaggerError"]:
    from tagger.media.sidecars import write_sidecars

    outcomes: list[Written | TaggerError] = []
    for order, destination in work:
        try:
            if not destination.file.is_placeholder:
                order.file.check()
            outcomes.append(write_sidecars(destination, order.contents, strays))
        except TaggerError as error:
            outcomes.append(error)
    return outcomes
