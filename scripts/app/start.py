"""What the built app runs. Its worker processes start here too."""

import multiprocessing
import sys
from pathlib import Path

from tagger.__main__ import main, window

multiprocessing.freeze_support()
if Path(sys.executable).stem.lower() == "tagger" and sys.platform != "linux":
    window()
else:
    main()
