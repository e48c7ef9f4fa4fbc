"""Time each folder of files through the command line and the window. Not for Windows.

    TAGGER_MODEL_DIR=MODELS xvfb-run python -m benchmarks.formats FOLDER...

Each folder should hold one kind of file. Every step goes on from the one before, start-up included.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.commands import run
from benchmarks.tables import print_columns

VIEWED = 5


def through_commands(files, scratch):
    steps = {
        "`import`": ["import", files],
        "`analyze --no-figures`": ["analyze", "--no-figures"],
        "`analyze`, for figures": ["analyze"],
        "`export copies`": ["export", "copies", scratch / "copies"],
        "`export copies --size 1600`": ["export", "copies", scratch / "small", "--size", "1600"],
    }
    return {name: run(scratch / "commands", arguments)[0] for name, arguments in steps.items()}


def through_window(files, scratch):
    command = [sys.executable, "-m", __spec__.name, "--child", scratch / "window", files]
    figures = json.loads(subprocess.check_output(command))
    return {name: seconds for name, seconds in figures.items() if name != "closed_at"}


def script(files, driver):
    figures = {"window: from the drop to a full screen of thumbnails": driver.fill_screen(files)}
    session, times = driver.session, []
    for (photo,) in session.library.rows("SELECT photo_id FROM timeline LIMIT ?", VIEWED):
        view = partial(session.go.to_viewer.emit, [photo], 0)
        times.append(driver.timed(view, lambda: driver.window.viewer.canvas.is_sharp))
        driver.window.viewer.close()
    return figures | {"window: a sharp picture in the viewer, during analysis (median)": median(times)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    columns = {}
    for files in parser.parse_args().folders:
        count = sum(path.is_file() for path in files.rglob("*"))
        with tempfile.TemporaryDirectory() as scratch:
            figures = through_commands(files, Path(scratch)) | through_window(files, Path(scratch))
        columns[f"{count:,} {files.name}"] = figures
    print_columns("seconds", columns, "{:.2f}".format)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        from benchmarks.driving import drive

        drive(Path(sys.argv[2]), partial(script, Path(sys.argv[3])))
    else:
        main()
