"""Run the linters and the tests in the checkout's own environment. Arguments go to pytest alone."""

import os
import subprocess
import sys

from environment import HOME, PROGRAMS, PYTHON, ROOT, prepare

MODELS = HOME / "test-models"
QT_CHECK = """
import sys
from tagger.errors import TaggerError
from tagger.ui.requirements import check_requirements
try:
    check_requirements()
except TaggerError as error:
    sys.exit(str(error))
"""
SET_UP = [[PYTHON, "-c", QT_CHECK], [PYTHON, "scripts/fetch_test_models.py", MODELS]]
LINTERS = [
    [PROGRAMS / "ruff", "check"],
    [PROGRAMS / "ruff", "format", "--check"],
    [PROGRAMS / "mypy"],
    [PROGRAMS / "lint-imports"],
    [PYTHON, "scripts/check_wheels.py"],
]

if __name__ == "__main__":
    prepare("test")
    os.environ.update(TAGGER_TEST_MODELS=str(MODELS), QT_QPA_PLATFORM="offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start hundreds of processes
    pytest = [PYTHON, "-m", "pytest", "-q", *(sys.argv[1:] or ["-n", "auto"])]
    for command in [*SET_UP, *([] if sys.argv[1:] else LINTERS), pytest]:
        if status := subprocess.call(command, cwd=ROOT):
            sys.exit(status)
