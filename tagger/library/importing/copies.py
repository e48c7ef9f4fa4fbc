"""Which files are exact copies of known ones. Samples only suggest it, so those files are read whole."""

import os
from collections.abc import Sequence
from contextlib import suppress

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.importing.known_files import KnownFile, known_files
from tagger.library.importing.reading import Reading
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority
from tagger.media.identity import whole_hash


class Copies:
    """Made before the batch's transaction, so that the hashing keeps no decision waiting."""

    def __init__(self, library: Library, readings: Sequence[Reading], progress: Progress) -> None:
        paths: dict[int, set[bytes]] = {}
        for reading in readings:
            paths.setdefault(reading.fingerprint.sample, set()).add(os.fsencode(reading.file.path))
        with library.read() as db:
            twins = known_files(db, "sample IN (SELECT value FROM json_each(?))", id_list(paths))
        self._speakers: dict[tuple[int, int], bytes] = {}  # one of a photo's copies speaks for all
        for twin in twins:
            if (twin.photo, twin.sample) not in self._speakers and not twin.has_left():
                self._speakers[twin.photo, twin.sample] = twin.path
                paths[twin.sample].add(twin.path)
        doubles = [path for alike in paths.values() if len(alike) > 1 for path in alike]
        hashing = {
            path: library.workers.submit(Priority.IMPORT, whole_hash, os.fsdecode(path)) for path in doubles
        }
        self._hashes: dict[bytes, bytes] = {}
        for path, future in hashing.items():
            with suppress(OSError, TaggerError):  # what cannot be compared is no copy
                self._hashes[path] = progress.result_of(future)

    def is_copy(self, path: bytes, twin: KnownFile) -> bool:
        speaker = self._speakers.get((twin.photo, twin.sample), twin.path)
        return path in self._hashes and self._hashes[path] == self._hashes.get(speaker)
