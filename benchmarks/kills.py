"""Kill a busy Tagger 200 times, and fill its disk: `python -m benchmarks.kills [--small-disk FOLDER]`."""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from tests.ordeal import Ordeal


def kill(folder, times):
    chance, acknowledged = random.Random(200), 0
    for library in range(0, times, 20):  # afresh now and then, so that some kills hit a library being made
        ordeal = Ordeal(folder / str(library))
        for _ in range(min(20, times - library)):
            ordeal.kill_once(chance)
        ordeal.finish()
        acknowledged += len(ordeal.acknowledged)
    print(f"{times} kills: all {acknowledged:,} acknowledged tags are kept, and every sidecar is whole.")


def fill(folder):
    ordeal = Ordeal(folder)
    ordeal.add_photos(300)
    ballast = folder / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(folder).free - 4_500_000))
    message = ordeal.hear_out(ordeal.start_victim())
    ballast.unlink()
    ordeal.check()
    ordeal.finish()
    print(
        f"Full disk: all {len(ordeal.acknowledged):,} acknowledged tags are kept.\n"
        f"It said: {message.splitlines()[0]}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument(
        "--small-disk", type=Path, help="an empty file system of about 50 MB, which will be filled"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kill(Path(scratch), options.kills)
    if options.small_disk:
        fill(options.small_disk)
