"""Install Tagger in the checkout's own environment and run it. Arguments go to `tagger`."""

import subprocess
import sys

from environment import PYTHON, prepare

if __name__ == "__main__":
    prepare()
    try:
        sys.exit(subprocess.call([PYTHON, "-m", "tagger", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
