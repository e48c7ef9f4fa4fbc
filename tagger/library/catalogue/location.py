"""Where libraries are kept unless the user says otherwise."""

import os
from pathlib import Path

import platformdirs


def default_library() -> Path:
    return Path(os.environ.get("TAGGER_LIBRARY") or _data_folder() / "library")


def demo_folder() -> Path:
    return _data_folder() / "demo"


def _data_folder() -> Path:
    return platformdirs.user_data_path("tagger", appauthor=False)
