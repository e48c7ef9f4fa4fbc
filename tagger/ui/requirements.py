"""Saying what is missing before Qt would abort without a useful word."""

import ctypes
import os
import sys
from pathlib import Path

from tagger.errors import TaggerError

SYSTEM_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 libxcb-xkb1"
)


def check_requirements() -> None:
    """Only on Linux does Qt depend on the system for its libraries and for a display."""
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or _display_platform()
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401

        if platform == "xcb":
            plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
            ctypes.CDLL(str(Path(plugins, "platforms", "libqxcb.so")))
            _check_x_server()
    except (ImportError, OSError) as error:
        missing = str(error).split(":")[0]
        raise TaggerError(
            f"Qt needs the system library {missing}: on Debian or Ubuntu, "
            f"run `sudo apt install {SYSTEM_PACKAGES}`."
        ) from error


def _display_platform() -> str:
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    if os.environ.get("DISPLAY"):
        return "xcb"
    raise TaggerError(
        "There is no display: start Tagger from a desktop, or use a command from `tagger --help`."
    )


def _check_x_server() -> None:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise TaggerError(
            f"The display {os.environ.get('DISPLAY', '')} does not answer: start Tagger from a desktop, "
            "or use a command from `tagger --help`."
        )
    # It stays open: an X server resets when its only client leaves, and Qt would then find nobody there.
