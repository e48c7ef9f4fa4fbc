"""Paths as the user types them."""

import os
from pathlib import Path


def absolute(path: Path) -> Path:
    """Unlike `Path.expanduser`, this takes `~old` for a plain name if there is no such user."""
    return Path(os.path.expanduser(path)).absolute()
