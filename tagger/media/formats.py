"""Which files we take, and the limits on them."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from tagger.media.facts import Kind, OutOfReach, UnreadableFile

THUMBNAIL_SIDE = 400
MAX_PIXELS = 500_000_000
MAX_METADATA_BYTES = 32 << 20
APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary")

KINDS = {
    f".{suffix}": kind
    for kind, suffixes in {
        Kind.PICTURE: "jpg jpeg jpe jfif heic heif hif avif png webp tif tiff gif bmp",
        Kind.RAW: "cr2 cr3 nef nrw arw dng raf rw2 orf pef srw",
        Kind.VIDEO: "mp4 mov m4v 3gp",
    }.items()
    for suffix in suffixes.split()
}


def kind_of(path: str | os.PathLike[str]) -> Kind | None:
    return KINDS.get(os.path.splitext(path)[1].lower())


def check_pixels(width: int, height: int) -> None:
    if width <= 0 or height <= 0:
        raise UnreadableFile("The picture has no size.")
    if width * height > MAX_PIXELS:
        raise UnreadableFile(f"The picture is over the limit of {MAX_PIXELS // 10**6} megapixels.")


def check_metadata_size(size: int, limit: int = MAX_METADATA_BYTES) -> None:
    if size > limit:
        raise UnreadableFile(f"The metadata is over the limit of {limit >> 20} MB.")


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a file for a parser or decoder. Whatever goes wrong comes out as UnreadableFile."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # opening a pipe would wait for ever
            raise UnreadableFile("This is not an ordinary file.")
        with open(path, "rb") as stream:
            yield stream
    except UnreadableFile:
        raise
    except MemoryError as error:
        raise OutOfReach("There is not enough memory to read the file.") from error
    except Exception as error:  # each decoder has its own family of errors for damaged input
        if isinstance(error, OSError) and error.strerror:
            raise OutOfReach(f"The file cannot be read ({error.strerror}).") from error
        cause = " ".join(str(error).split()).rstrip(".")[:120] or type(error).__name__
        raise UnreadableFile(f"The file is damaged ({cause}).") from error


def size_of(stream: BinaryIO) -> int:
    return os.fstat(stream.fileno()).st_size


def read_companion(path: str | os.PathLike[str], limit: int = MAX_METADATA_BYTES) -> bytes:
    with opened(path) as stream:
        check_metadata_size(size_of(stream), limit)
        return stream.read()
