"""Files that appear whole or not at all."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tagger.errors import TaggerError
from tagger.media.formats import APPLE_LIBRARIES

_PREFIX, _SUFFIX = ".tagger-", ".tmp"
_ABANDONED_AFTER_SECONDS = 120  # since the last write to it


class AppleLibrary(TaggerError):
    """Photos takes any file that it did not write itself for damage."""


class InUse(TaggerError):
    """Another program has the file open, and may soon let go of it."""


def check_allowed(folder: Path) -> None:
    for place in (folder.absolute(), folder.resolve()):
        if any(part.lower().endswith(APPLE_LIBRARIES) for part in place.parts):
            raise AppleLibrary("Nothing is written inside an Apple Photos library.")


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden name to write under and then publish. Whatever is left under it is removed."""
    check_allowed(folder)
    draft = folder / f"{_PREFIX}{secrets.token_hex(8)}{_SUFFIX}"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def write_durably(draft: Path, data: bytes) -> None:
    with draft.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
        if sys.platform == "darwin":  # there, fsync leaves the data in the drive's cache
            import fcntl

            with suppress(OSError):  # network drives refuse it
                fcntl.fcntl(stream, fcntl.F_FULLFSYNC)


def publish_new(draft: Path, path: Path) -> None:
    """Give a draft its name, or raise FileExistsError: unlike a rename, this never replaces a file."""
    try:
        os.link(draft, path)
    except OSError:  # memory cards and some network drives have no links
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, "File exists") from None
        draft.rename(path)


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed while it wrote."""
    with suppress(OSError, AppleLibrary):
        check_allowed(folder)
        for draft in folder.glob(f"{_PREFIX}{'[0-9a-f]' * 16}{_SUFFIX}"):
            if time.time() - draft.stat().st_ctime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
