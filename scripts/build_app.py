"""Build an app that needs no Python, for the system that this runs on, and pack it in dist/."""

import subprocess
import sys

from environment import PYTHON, ROOT, prepare

if __name__ == "__main__":
    prepare("app")
    sys.exit(subprocess.call([PYTHON, ROOT / "scripts" / "app" / "build.py"], cwd=ROOT))
