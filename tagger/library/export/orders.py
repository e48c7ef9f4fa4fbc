"""What each file's sidecar should say, and carrying that out in a worker."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.marks import BOX_COLUMNS
from tagger.media.facts import Box, Kind, PersonTag
from tagger.media.names import name_key

if TYPE_CHECKING:
    from tagger.media.sidecars import Destination

_ASKED = "photo_id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Order:
    photo: int
    path: Path
    is_online: bool
    orientation: int
    stamp: tuple[int, int]  # size and modification time, at the last scan
    picture: int
    tags: tuple[PersonTag, ...]
    removed: frozenset[str]  # keys of names that its files have carried, and that are tags no longer


def orders_for(db: Connection, photos: Iterable[int]) -> list[Order]:
    """One for each file of each photo that has, or has had, a tag."""
    asked = (id_list(photos),)
    tags = defaultdict(list)
    for photo, name, *box in db.execute(
        f"SELECT photo_id, name, {BOX_COLUMNS} FROM tags JOIN people ON people.id = person_id "
        f"WHERE {_ASKED} ORDER BY tags.id",
        asked,
    ):
        tags[photo].append(PersonTag(name, None if box[0] is None else Box(*box)))
    seen = defaultdict(set)
    for photo, key in db.execute(f"SELECT photo_id, name_key FROM seen_names WHERE {_ASKED}", asked):
        seen[photo].add(key)
    files = db.execute(
        "SELECT photo_id, path, file.name, kind, status = 'online', orientation, size, mtime_ns, picture "
        f"FROM shown_files AS file JOIN albums ON albums.id = album_id WHERE {_ASKED} "
        "AND status != 'replaced' ORDER BY file.id",
        asked,
    ).fetchall()
    has_still = {photo for photo, _, _, kind, *_ in files if kind != Kind.VIDEO}
    return [
        Order(
            photo,
            Path(os.fsdecode(os.path.join(folder, name))),
            bool(is_online),
            orientation,
            (size, mtime_ns),
            picture,
            # A Live Photo's clip is framed differently, so it is told only of removals.
            tags=() if kind == Kind.VIDEO and photo in has_still else tuple(tags[photo]),
            removed=frozenset(seen[photo] - {name_key(tag.name) for tag in tags[photo]}),
        )
        for photo, folder, name, kind, is_online, orientation, size, mtime_ns, picture in files
        if tags[photo] or seen[photo]
    ]


def locate(folder: Path, names: set[str]) -> dict[str, "Destination"]:
    from tagger.media.sidecars import destinations  # only workers pay for the parsers

    return destinations(folder, names)


def carry_out(work: Sequence[tuple[Order, "Destination"]]) -> list[bool | str]:
    """For each order, whether its sidecar had to change, or why it could not."""
    from tagger.media.identity import fingerprint
    from tagger.media.sidecars import write_tags

    outcomes: list[bool | str] = []
    for order, destination in work:
        file = destination.file
        try:
            has_changed = (file.size, file.mtime_ns) != order.stamp and not file.is_placeholder
            if has_changed and fingerprint(file.path).picture != order.picture:
                outcomes.append("The picture has changed since the last scan; rescan first.")
            else:
                outcomes.append(write_tags(destination, order.tags, order.removed, order.orientation))
        except TaggerError as error:
            outcomes.append(str(error))
    return outcomes
