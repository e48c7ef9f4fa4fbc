"""Killing a busy Tagger, or filling its disk, and checking what is left.

Run as a program, this is the victim: it imports, tags and exports all at once, and prints each tag
as soon as the library has acknowledged it.
"""

import hashlib
import itertools
import os
import random
import subprocess
import sys
import threading
import time
from datetime import datetime, timedelta
from pathlib import Path

from lxml import etree

from tagger.errors import TaggerError
from tagger.library import export
from tagger.library.importing import import_folders
from tagger.library.opening import open_library
from tagger.library.tagging import decisions
from tests.sample_photos import write_photo


class Ordeal:
    def __init__(self, folder):
        self.folder = folder
        self.acknowledged = set()
        self._originals = {}
        self._rounds = itertools.count()

    def add_photos(self, count):
        for number in range(len(self._originals), len(self._originals) + count):
            path = self.folder / "photos" / str(number // 100) / f"{number}.jpg"
            write_photo(path, datetime(2020, 1, 1) + timedelta(hours=number))
            self._originals[path] = hashlib.sha256(path.read_bytes()).digest()

    def start_victim(self, **options):
        command = [sys.executable, "-m", "tests.ordeal", str(self.folder), str(next(self._rounds))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=Path(__file__).parents[1], text=True, **pipes, **options)

    def hear_out(self, victim):
        """Returns its error output."""
        out, err = [], []
        readers = [
            threading.Thread(target=lines.extend, args=(pipe,), daemon=True)
            for lines, pipe in ((out, victim.stdout), (err, victim.stderr))
        ]
        for reader in readers:
            reader.start()
        victim.wait()
        for reader in readers:
            # Windows makes a process suspended. If the victim dies just then, that holds the pipes for ever.
            reader.join(5 if os.name == "nt" else None)
        self.acknowledged |= {tuple(line.split()) for line in out if line.endswith("\n")} - {("ready",)}
        return "".join(err)

    def kill_once(self, chance, within=1.0):
        self.add_photos(30)
        victim = self.start_victim()
        victim.stdout.readline()
        time.sleep(chance.uniform(0, within))
        victim.kill()
        errors = self.hear_out(victim)
        assert "ordeal.py" not in errors, (
            errors
        )  # a worker that was just starting may complain of its parent's death
        self.check()

    def check(self):
        with open_library(self.folder / "library") as library:
            assert library.rows("PRAGMA integrity_check") == [("ok",)]
            assert library.rows("PRAGMA foreign_key_check") == []
            kept = library.rows(
                "SELECT CAST(photo_id AS TEXT), name FROM tags JOIN people ON people.id = person_id"
            )
        assert self.acknowledged <= set(kept)
        for sidecar in self.folder.glob("photos/*/*.xmp"):
            etree.parse(sidecar)
        assert all(hashlib.sha256(path.read_bytes()).digest() == sha for path, sha in self._originals.items())

    def finish(self):
        """Once left in peace, the work completes, and the sidecars hold every acknowledged tag."""
        with open_library(self.folder / "library") as library:
            import_folders(library, [self.folder / "photos"])
            export.export_sidecars(library)
            (tags,) = library.rows("SELECT count(*) FROM tags")
        with open_library(self.folder / "second library") as library:
            report = import_folders(library, [self.folder / "photos"])
        assert (report.new_photos, report.new_tags, report.problems) == (len(self._originals), *tags, [])


def _keep_doing(work):
    try:
        while True:
            work()
    except TaggerError as error:
        print(error, file=sys.stderr)


def _be_the_victim(folder, seed):
    chance = random.Random(seed)
    print("ready", flush=True)
    library = open_library(folder / "library")

    def tag():
        time.sleep(0.003)
        for (photo,) in library.rows("SELECT id FROM photos ORDER BY random() LIMIT 1"):
            name = f"P{chance.randrange(200)}"
            decisions.confirm(library, [decisions.Target(photo)], name)
            sys.stdout.write(f"{photo} {name}\n")
            sys.stdout.flush()

    for work in (
        lambda: import_folders(library, [folder / "photos"]),
        lambda: export.export_sidecars(library),
    ):
        threading.Thread(target=_keep_doing, args=(work,), daemon=True).start()
    _keep_doing(tag)


if __name__ == "__main__":
    _be_the_victim(Path(sys.argv[1]), int(sys.argv[2]))
