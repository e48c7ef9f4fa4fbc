"""Stand-ins for what the workers run, which take their process down on one file as a native decoder can."""

import os

from tagger.library.analysis.running import _analyze_one
from tagger.library.importing.reading import _read_all


def crash_on(path):
    if path.endswith("IMG_05.jpg"):
        os._exit(139)


def read_all(files):
    for file in files:
        crash_on(file.path)
    return _read_all(files)


def analyze_one(task, *rest):
    crash_on(task.source.path)
    return _analyze_one(task, *rest)
