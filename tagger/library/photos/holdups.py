"""Files that hung or crashed a worker, or that the disk did not deliver.

The machine may have been busy, or the disk asleep, so each is tried again: at once, and then ever later.
"""

import os
import time

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library

HOUR = 3600
WAITS = (0, 0, HOUR, 24 * HOUR, 7 * 24 * HOUR, 30 * 24 * HOUR)  # after the first time, the second, and so on


def note(library: Library, path: str, mtime_ns: int, cause: str) -> None:
    with library.write(Topic.FILES) as db:
        key = os.fsencode(path), mtime_ns
        (count,) = db.execute(
            "SELECT coalesce(max(count), 0) FROM holdups WHERE (path, mtime_ns) = (?, ?)", key
        ).fetchone()
        retry_at = time.time() + WAITS[min(count, len(WAITS) - 1)]
        db.execute("REPLACE INTO holdups VALUES (?, ?, ?, ?, ?)", (*key, cause, count + 1, retry_at))


def clear(library: Library, paths: list[str]) -> None:
    if held := {path for (path,) in library.rows("SELECT path FROM holdups")}.intersection(
        map(os.fsencode, paths)
    ):
        with library.write(Topic.FILES) as db:
            db.executemany("DELETE FROM holdups WHERE path = ?", [(path,) for path in held])


def waiting(library: Library) -> dict[tuple[str, int], str]:
    """The cause for each path and modification time that is not yet due."""
    rows = library.rows("SELECT path, mtime_ns, cause FROM holdups WHERE retry_at > ?", time.time())
    return {(os.fsdecode(path), mtime_ns): cause for path, mtime_ns, cause in rows}


def any_due(library: Library) -> bool:
    return bool(library.rows("SELECT 1 FROM holdups WHERE retry_at <= ? LIMIT 1", time.time()))


def drop_missing(library: Library) -> None:
    paths = [os.fsdecode(path) for (path,) in library.rows("SELECT path FROM holdups")]
    clear(library, [path for path in paths if not os.path.lexists(path)])
