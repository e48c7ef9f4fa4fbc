"""The photo that stands for an event or an album: the user's choice, or else its people or its view."""

import io
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection
from statistics import median

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events import EventCard, event_cards, pins

ALBUM_TIER = -1
WEIGHED = 60  # of an event's photos, and as many again of those with tags
_LOOKED_AT = 12
_WITH_PEOPLE = 0.4
_CLEAR_FACE = 0.1  # of the picture's height

_PHOTOS = """
    SELECT p.id, 4 * p.is_screenshot + 2 * (p.kind = 'video') + 0.4 * coalesce(p.width <= p.height, 0)
            + 0.3 * (p.camera IS NULL) + 6 * (t.problem NOT NULL),
        length(t.data),
        (SELECT min(total(min(box_height / ?2, 1) * min(box_height / ?2, 1) * quality), 4)
            * min(6.0 / max(count(*), 1), 1) FROM cache.regions
            WHERE (photo_id, cache_key, kind) = (p.id, p.cache_key, 'face'))
    FROM json_each(?1) CROSS JOIN photos p ON p.id = value
    LEFT JOIN cache.thumbnails t ON t.photo_id = p.id"""
_TAGS = """
    SELECT photo_id, person_id, min(coalesce(max(box_height), ?2 / 2) / ?2, 1)
    FROM json_each(?1) CROSS JOIN tags ON photo_id = value JOIN people ON people.id = person_id
    WHERE NOT hidden GROUP BY photo_id, person_id"""


def covered_cards(library: Library, ids: Iterable[int]) -> list[EventCard]:
    """`event_cards`, for showing: choosing a cover takes a look at the photos."""
    cards = event_cards(library, ids)
    with library.read() as db:
        return [
            card if card.cover_is_users else replace(card, cover=_event_cover(db, card)) for card in cards
        ]


def best_cover(db: Connection, photos: Sequence[int]) -> int:
    """Of photos in the order of their taking.

    Its people are those who are tagged most, or else clear faces outside a crowd. Failing those, a view has
    open sky. Dark, blurred and blank pictures are known by how well their thumbnails compress.
    """
    tags = db.execute(_TAGS, (id_list(_spread(photos, 20 * WEIGHED)), _CLEAR_FACE)).fetchall()
    seen = Counter(person for _, person, _ in tags)
    company: dict[int, float] = defaultdict(float)
    for photo, person, clearness in tags:
        company[photo] += clearness * seen[person] / len(tags)
    weighed = {*_spread(photos, WEIGHED), *sorted(company, key=company.__getitem__)[-WEIGHED:]}
    rows = db.execute(_PHOTOS, (id_list(weighed), _CLEAR_FACE)).fetchall()
    sizes = [size or 1 for _, _, size, _ in rows]
    usual_size = max(median(sizes), max(sizes) / 2)
    place = {photo: at / len(photos) for at, photo in enumerate(photos) if photo in weighed}
    people = {photo: 3 * company.get(photo, 0) + 0.5 * math.sqrt(faces) for photo, _, _, faces in rows}
    appeal = {
        photo: people[photo] + min((size or 0) / usual_size, 1) - flaws - 0.2 * abs(place[photo] - 0.5)
        for photo, flaws, size, _ in rows
    }
    best = sorted(appeal, key=appeal.__getitem__, reverse=True)[:_LOOKED_AT]
    return (
        best[0]
        if people[best[0]] > _WITH_PEOPLE
        else max(best, key=lambda each: appeal[each] + _sky(db, each))
    )


def _sky(db: Connection, photo: int) -> float:
    """How much more blue light the top of the picture has than its foot, from 0 to 1."""
    from PIL import Image

    for (jpeg,) in db.execute(
        "SELECT data FROM cache.thumbnails WHERE photo_id = ? AND data NOT NULL", (photo,)
    ):
        with suppress(OSError), Image.open(io.BytesIO(jpeg)) as image:
            image.draft("RGB", (1, 1))
            top, _, foot = image.convert("RGB").resize((1, 3), Image.Resampling.BOX).getchannel("B").tobytes()
            return max(top - foot, 0) / 255
    return 0


def set_event_cover(library: Library, event_id: int, photo_id: int | None) -> Change:
    """With None, Tagger chooses again."""
    with library.action("Set the event’s cover") as action:
        event = pins.find(action.db, event_id)
        _choose(action.db, event.tier, pins.photos_in(action.db, event), photo_id, "event")
    return action.change


def set_album_cover(library: Library, album_id: int, photo_id: int | None) -> Change:
    with library.action("Set the album’s cover") as action:
        _choose(action.db, ALBUM_TIER, album_photos(action.db, album_id), photo_id, "album")
    return action.change


def album_of(library: Library, photo_id: int) -> int:
    for (album,) in library.rows("SELECT album_id FROM shown_photos WHERE id = ?", photo_id):
        return int(album)
    raise TaggerError("That photo is no longer in the library.")


def album_photos(db: Connection, album_id: int) -> list[int]:
    rows = db.execute("SELECT photo_id FROM shown_files WHERE album_id = ? ORDER BY taken, name", (album_id,))
    return list(dict.fromkeys(photo for (photo,) in rows))


def _choose(db: Connection, tier: int, photos: list[int], photo_id: int | None, whole: str) -> None:
    if photo_id is not None and photo_id not in photos:
        raise TaggerError(f"The cover must be one of the {whole}’s own photos.")
    db.execute(
        "DELETE FROM covers WHERE tier = ? AND photo_id IS NOT ? "
        "AND photo_id IN (SELECT value FROM json_each(?))",
        (tier, photo_id, id_list(photos)),
    )
    if photo_id is not None:
        number = "(SELECT coalesce(max(number), 0) + 1 FROM covers)"
        db.execute(f"INSERT OR IGNORE INTO covers VALUES (?, ?, {number})", (photo_id, tier))


def _event_cover(db: Connection, card: EventCard) -> int:
    tiers = " UNION ALL ".join(
        f"SELECT photo_id, taken FROM timeline WHERE {column} = ?1" for column in pins.COLUMNS.values()
    )
    photos = [photo for photo, _ in db.execute(f"{tiers} ORDER BY taken, photo_id", (card.id,))]
    return best_cover(db, photos) if photos else card.cover


def _spread(photos: Sequence[int], most: int) -> Sequence[int]:
    return photos[:: len(photos) // most + 1]
