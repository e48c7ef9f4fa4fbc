"""Where libraries are kept unless the user says otherwise."""

from pathlib import Path

import platformdirs


def default_library() -> Path:
    return platformdirs.user_data_path("tagger", appauthor=False) / "library"


def demo_folder() -> Path:
    return platformdirs.user_data_path("tagger", appauthor=False) / "demo"
