"""What a new Windows lacks."""

import os
import sys
from importlib.util import find_spec


def provide_cpp_runtime() -> None:
    """ONNX Runtime, rawpy and pylibjxl expect Microsoft's C++ runtime on the system. Qt's wheels bring it."""
    if sys.platform == "win32" and (qt := find_spec("shiboken6")) and qt.origin:
        os.add_dll_directory(os.path.dirname(qt.origin))
