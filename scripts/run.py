"""Install Tagger in the checkout's own environment and run it. Arguments go to `tagger`."""

import os
import subprocess
import sys

from environment import PROGRAMS, PYTHON, prepare

if __name__ == "__main__":
    prepare()
    if os.name == "nt" and not sys.argv[1:]:  # after a double click, this lets the console close
        subprocess.Popen([PROGRAMS / "tagger-window"])
        sys.exit()
    try:
        sys.exit(subprocess.call([PYTHON, "-m", "tagger", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
