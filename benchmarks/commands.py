"""Time the commands, as a whole process, at several library sizes. Not for Windows.

    python -m benchmarks.commands [--sizes 3000 30000 300000] [--folder KEPT]

Each size is a folder of real small files, which is imported; half of its photos are then tagged.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.tables import print_columns
from tagger.library.opening import open_library

SEARCH = ["Ana", "Italy", "2019"]
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:weekly
SUMMARY:Lunch
DTSTART:20050102T120000
DTEND:20050102T150000
RRULE:FREQ=WEEKLY
END:VEVENT
END:VCALENDAR
"""


def steps(files, photo, scratch):
    """In the order in which they run; the tags are put in after the first three."""
    return {
        "import": ["import", files],
        "rescan, nothing changed": ["rescan"],
        "analyze --no-faces": ["analyze", "--no-faces"],
        "events, naming places": ["events"],
        "events": ["events"],
        "backup": ["backup"],
        "confirm": ["confirm", photo, "Newcomer"],
        "untag": ["untag", photo, "Newcomer"],
        "reject": ["reject", photo, "Newcomer"],
        "undo": ["undo"],
        "redo": ["redo"],
        "done": ["done", photo],
        "people": ["people"],
        "problems": ["problems"],
        "albums": ["albums"],
        "photos": ["photos", "--json"],
        "photos QUERY": ["photos", *SEARCH],
        "suggest PHOTO": ["suggest", photo],
        "suggest": ["suggest", "--json"],
        "status": ["status"],
        "circle": ["circle", "Femi", "Greta"],
        "person merge": ["person", "merge", "Ben", "Clara"],
        "set-date": ["set-date", photo, "--to", "1985-06-01 12:00"],
        "set-place": ["set-place", photo, "--to", "41.9, 12.5"],
        "shift-clock": ["shift-clock", photo, "--by", "+2h"],
        "event move": ["event", "move", photo],
        "calendar": ["calendar", scratch / "weekly.ics"],
        "export csv": ["export", "csv"],
        "export xmp QUERY": ["export", "xmp", *SEARCH],
        "export copies QUERY": ["export", "copies", scratch / "copies", *SEARCH],
        "remove": ["remove", photo.parent],
        "restore": ["restore"],
    }


def run(library, arguments):
    """Seconds, and the peak memory of the largest process in MiB."""
    command = [sys.executable, "-m", "tagger", "--library", library, *arguments]
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        _, status, usage = os.wait4(
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors).pid, 0
        )
        if status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def tag_half(folder, size):
    from benchmarks.generated import shots, tag
    from tagger.library.catalogue.changes import Topic

    with open_library(folder) as library, library.write(Topic.DECISIONS, Topic.PEOPLE) as db:
        ids = [id for (id,) in db.execute("SELECT photo_id FROM files ORDER BY name")]
        tag(db, zip(ids, shots(size), strict=True), 0.5, random.Random(0))


def make_files(folder, size):
    from benchmarks.generated import write_files

    if not folder.exists():
        write_files(folder, size)


def apart(function, *arguments):
    """In another process: a child's peak memory starts from its parent's, so this one must stay small."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(function, *arguments).result()


def measure(kept, size):
    files = kept / f"small-files-{size}"
    apart(make_files, files, size)
    column = {}
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "library")
        Path(scratch, "weekly.ics").write_text(CALENDAR)
        for name, arguments in steps(files, next(files.glob("2012/*/*.jpg")), Path(scratch)).items():
            if len(column) == 3:
                apart(tag_half, library, size)
            column[name] = run(library, arguments)
            print(size, name, f"{column[name][0]:.2f} s", file=sys.stderr)
    for sidecar in files.rglob("*.xmp"):
        sidecar.unlink()
    return {f"`{name}`": figures for name, figures in column.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000, 30_000, 300_000])
    parser.add_argument("--folder", type=Path, help="keeps the generated files for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        columns = {
            f"{size:,} photos": measure(options.folder or Path(scratch), size) for size in options.sizes
        }
    print_columns("seconds (MiB)", columns, lambda figures: "{:.2f} ({:.0f})".format(*figures))


if __name__ == "__main__":
    main()
