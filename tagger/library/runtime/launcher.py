"""Tagger's entry in the applications menu of a freedesktop.org desktop."""

import re
import shutil
import sys
from pathlib import Path

import platformdirs

from tagger.bundled import RESOURCES
from tagger.errors import TaggerError


def install() -> Path:
    """For this user, starting this very installation."""
    data = platformdirs.user_data_path()
    entry, icon = data / "applications" / "tagger.desktop", data / "icons/hicolor/scalable/apps/tagger.svg"
    template = (RESOURCES / "tagger.desktop").read_text(encoding="utf-8")
    try:
        for path in (entry, icon):
            path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(RESOURCES / "tagger.svg", icon)
        text = template.replace("Exec=tagger", f"Exec={_command()}")
        entry.write_text(text, encoding="utf-8")
    except OSError as error:
        raise TaggerError(f"The launcher cannot be written to {data}: {error.strerror}.") from error
    return entry


def _command() -> str:
    """The built app is its own interpreter."""
    return _quoted(sys.executable) + ("" if getattr(sys, "frozen", False) else " -P -m tagger")


def _quoted(argument: str) -> str:
    """An Exec line is unescaped twice: as a value, and then as a command."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"{}"'.format(escaped.replace("\\", "\\\\").replace("%", "%%"))
