"""What the names of files say about their being one shot."""

import os
import re
import unicodedata
from collections.abc import Iterator

from tagger.media.dates import from_file_name

# A Pixel adds `.RAW-01.COVER`, `.RAW-02.ORIGINAL`, `.MP` or `.NIGHT` to the time of the shot.
_PIXEL = re.compile(r"(pxl_\d{8}_\d{9})(?:\.(?!burst)[a-z_]+(?:-\d+)*)*(\(\d+\))?|(mvimg_\d{8}_\d{6})")
_APPLE_EDIT = re.compile(r"(?<=^img_)e(?=\d)")
_BOUNDARY = re.compile(r"[-_ .~(（–—]+|(?<=\d)(?=[^\W\d_])")
_WORD = re.compile(r"[^\W\d_]|^~\d")  # Google Photos on a phone numbers its edits `~2`


def stem_of(path: str) -> bytes:
    """What a RAW file, its JPEG and its clip share."""
    stem = os.path.splitext(os.path.basename(path))[0].casefold()
    pixel = _PIXEL.fullmatch(stem)
    return os.fsencode("".join(pixel.groups("")) if pixel else stem)


def is_unique(stem: bytes) -> bool:
    """Whether no other shot can have it. Counters wrap, but Google's phones put the time in the name."""
    return bool(_PIXEL.fullmatch(os.fsdecode(stem)))


def plain(stem: bytes) -> str:
    return unicodedata.normalize("NFC", os.fsdecode(stem))


def originals(stem: str) -> Iterator[tuple[str, bool]]:
    """The stems that this one may have been made from, and whether words say so rather than a number.

    Any words will do, so `IMG_1-bearbeitet` and `Copy of IMG_1` both lead to `IMG_1`.
    """
    yield stem, True  # in another format
    if _APPLE_EDIT.search(stem):
        yield _APPLE_EDIT.sub("", stem), True
    for boundary in _BOUNDARY.finditer(stem) if "burst" not in stem else ():
        before, after = stem[: boundary.start()], stem[boundary.start() :]
        yield before, bool(_WORD.search(after))
        if _WORD.search(before):
            yield stem[boundary.end() :], True


def has_time(stem: str) -> bool:
    """Then a number after it is no copy's: a phone numbers the shots of one second."""
    moment = from_file_name(stem)
    return bool(moment and moment.precision == 6)
