"""Paths as the user types them."""

import os
from pathlib import Path


def absolute(path: Path) -> Path:
    """`~old photos` is a plain name, unless there is such a user. Windows would never check."""
    expanded = Path(os.path.expanduser(path))
    is_home = path.parts[:1] == ("~",) or os.path.isdir(os.path.expanduser(Path(*path.parts[:1])))
    return (expanded if is_home else path).absolute()
