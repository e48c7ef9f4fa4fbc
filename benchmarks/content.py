"""How fast pictures are described, and how fast 100,000 of them are searched.

python -m benchmarks.content MODEL_FOLDER PHOTO_FOLDER
"""

import os
import statistics
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.generated import generate
from tagger.library.analysis.analyzer import Subject
from tagger.library.analysis.content import CONTENT
from tagger.library.catalogue.changes import Topic
from tagger.library.opening import open_library
from tagger.library.search import Filter, find
from tagger.media.pixels import thumbnail

PHOTOS = 100_000
QUERIES = ["dog", "birthday cake", "cat", "beach 2019", "red car", "pizza", "umbrella", "train", "teddy bear"]


def main() -> None:
    models, folder = map(Path, sys.argv[1:])
    os.environ["TAGGER_MODEL_DIR"] = str(models)
    thumbnails = [thumbnail(Image.open(path).convert("RGB")) for path in sorted(folder.rglob("*.jpg"))[:64]]
    run, started = CONTENT.load([models]), time.perf_counter()
    described = [run(Subject(Image.open(BytesIO(jpeg)))).data for jpeg in thumbnails]
    print(f"described on one core: {len(described) / (time.perf_counter() - started):.1f} photos a second")

    with (
        tempfile.TemporaryDirectory() as scratch,
        open_library(generate(Path(scratch), PHOTOS, thumbnails=False)) as library,
    ):
        keys = library.rows("SELECT id, cache_key FROM photos")
        chosen = np.random.default_rng(0).integers(len(described), size=len(keys))
        with library.write_cache() as db:
            db.executemany(
                "INSERT INTO content (photo_id, cache_key, data) VALUES (?, ?, ?)",
                ((*key, described[number]) for key, number in zip(keys, chosen, strict=True)),
            )
        library.touch(Topic.CONTENT)
        find(library, Filter("2019"))
        seconds = []
        for query in QUERIES:
            started = time.perf_counter()
            find(library, Filter(query))
            seconds.append(time.perf_counter() - started)
    print(f"the first search of {len(keys):,} photos, which loads the model: {seconds[0]:.1f} s")
    later = [1000 * each for each in seconds[1:]]
    print(f"a new phrase: median {statistics.median(later):.0f} ms, at most {max(later):.0f}")


if __name__ == "__main__":
    main()
