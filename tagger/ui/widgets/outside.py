"""Handing a file or folder to whichever program the system has for it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from tagger.errors import TaggerError
from tagger.library.text.words import displayed
from tagger.ui.session import Session


def open_outside(session: Session, path: str | Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
        session.fail(TaggerError(f"This computer has no program that opens {displayed(path)}."))
