"""Photos as catalogue rows with no files behind them, for tests that need months of a life."""

from datetime import datetime, timedelta

from tagger.library.catalogue.changes import Topic
from tagger.library.events.loading import load_timeline

PARIS, ROME, FLORENCE = (48.857, 2.352), (41.903, 12.496), (43.773, 11.256)


def add_photos(
    library, start, count=6, place=PARIS, *, minutes=5, album="Camera", camera="phone", offset=None
):
    """`count` photos from the ISO time `start` on, or undated ones. Returns their ids, once grouped."""
    ids = []
    with library.write(Topic.GROUPING) as db:
        db.execute("INSERT OR IGNORE INTO albums (path, name) VALUES (?, ?)", (album.encode(), album))
        for number in range(count):
            taken = start and datetime.fromisoformat(start) + timedelta(minutes=minutes * number)
            photo = db.execute(
                """INSERT INTO photos (kind, taken, utc_offset, taken_is_utc, lat, lon, width, height,
                    camera, is_screenshot, cache_key) VALUES ('picture', ?, ?, 0, ?, ?, 400, 300, ?, 0, 0)""",
                (
                    taken and (taken - datetime(1970, 1, 1)).total_seconds(),
                    offset,
                    *(place or [None] * 2),
                    camera,
                ),
            ).lastrowid
            _add_file(db, photo, db.execute("SELECT id FROM albums WHERE name = ?", (album,)).fetchone()[0])
            ids.append(photo)
    return ids


def add_life(library, life):
    """The photos of a generated life. Returns their ids, once grouped."""
    recorded = life.recorded
    facts = zip(recorded.clock, recorded.offset, recorded.lat, recorded.lon, strict=True)
    with library.write(Topic.GROUPING) as db:
        for album, path in enumerate(life.album_names, 1):
            db.execute("INSERT INTO albums VALUES (?, ?, ?)", (album, path.encode(), path.split("/")[-1]))
        for photo, (known, album, camera) in enumerate(
            zip(facts, recorded.album, recorded.camera, strict=True), 1
        ):
            db.execute(
                """INSERT INTO photos (id, kind, taken_is_utc, is_screenshot, cache_key, camera, taken,
                    utc_offset, lat, lon) VALUES (?, 'picture', 0, 0, 0, ?, ?, ?, ?, ?)""",
                (photo, f"Camera {camera}", *known),
            )
            _add_file(db, photo, int(album) + 1)
    return list(range(1, photo + 1))


def _add_file(db, photo, album):
    db.execute(
        """INSERT INTO files (photo_id, album_id, name, stem, status, size, mtime_ns, companions_stamp,
            sample, picture, kind, taken_is_utc, orientation, is_screenshot)
        VALUES (?1, ?3, ?2, ?2, 'online', 1, 0, 0, ?1, ?1, 'picture', 0, 1, 0)""",
        (photo, f"img_{photo}".encode(), album),
    )


def live_in_paris(library):
    """A snapshot every third day of February to April 2019, but for the weekend of 9 March."""
    before = add_photos(library, "2019-02-01T08:00", 12, minutes=3 * 1440)
    return before + add_photos(library, "2019-03-12T08:00", 16, minutes=3 * 1440)


def commute_to_reims(library):
    """Returns the photos from there, which a second phone takes while the first stays in Paris."""
    add_photos(library, "2019-01-01T19:00", 40, minutes=3 * 1440)
    days = (datetime(2019, 1, 10, 11) + timedelta(days=7 * week) for week in range(14))
    return [id for day in days for id in add_photos(library, str(day), 3, (49.258, 4.032), camera="Pixel 3")]


def weekend_in_rome(library):
    times = ("2019-03-09T10:00", "2019-03-09T19:00", "2019-03-10T11:00")
    return [photo for start in times for photo in add_photos(library, start, place=ROME)]


def event_of(library, photo):
    timeline = load_timeline(library)
    return int(timeline.event[timeline.row(photo)])
