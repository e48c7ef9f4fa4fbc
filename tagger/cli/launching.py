"""Starting the window."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from tagger.ui.requirements import check_requirements


def launch(library: Path, folders: Sequence[Path] = (), *, demo: bool = False) -> NoReturn:
    check_requirements()
    from tagger.ui.app import run

    sys.exit(run(library, folders, demo=demo))
