"""Find the metadata inside each kind of file, without decoding pixels."""

from enum import Enum, auto
from typing import BinaryIO

from tagger.media.containers import jpeg, png, raw, still, video
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import kind_of

_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1", b"avif", b"avis")
_FIRST_VIDEO_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip", b"pnot")


class Container(Enum):
    JPEG = auto()
    PNG = auto()
    HEIF = auto()  # AVIF too
    WEBP = auto()
    TIFF = auto()
    BITMAP = auto()  # GIF and BMP
    RAW = auto()
    VIDEO = auto()


def identify(stream: BinaryIO) -> Container:
    """Go by content, since downloads and exports often carry the wrong suffix."""
    head = stream.read(16)
    stream.seek(0)
    if head.startswith(b"\xff\xd8\xff"):
        return Container.JPEG
    if head.startswith(png.SIGNATURE):
        return Container.PNG
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return Container.WEBP
    if head.startswith((b"GIF8", b"BM")):
        return Container.BITMAP
    if head.startswith(raw.RAF_SIGNATURE) or head[4:12] == raw.CR3_SIGNATURE:
        return Container.RAW
    if head.startswith((b"II", b"MM")):
        return Container.RAW if kind_of(stream.name) is Kind.RAW else Container.TIFF
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
        return Container.HEIF
    if head[4:8] in _FIRST_VIDEO_BOXES:
        return Container.VIDEO
    raise UnreadableFile(
        "The content is not a photo or video of a known format." if head else "The file is empty."
    )


def read_embedded(stream: BinaryIO) -> Embedded:
    readers = {
        Container.JPEG: jpeg.read,
        Container.PNG: png.read,
        Container.RAW: raw.read,
        Container.VIDEO: video.read,
    }
    return readers.get(identify(stream), still.read)(stream)
