"""Find the metadata inside each kind of file, without decoding pixels."""

from enum import Enum, auto
from typing import BinaryIO

from tagger.media.containers import jpeg, jpeg_xl, movie, photoshop, png, raw, still, video
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import OLD_PICTURES, check_format, kind_of, suffix_of

_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1", b"avif", b"avis")


class Container(Enum):
    JPEG = auto()
    PNG = auto()
    HEIF = auto()  # AVIF too
    WEBP = auto()
    TIFF = auto()
    JPEG_XL = auto()
    PHOTOSHOP = auto()
    BITMAP = auto()  # GIF, BMP and other old formats
    RAW = auto()
    MOVIE = auto()  # MP4 and MOV
    VIDEO = auto()  # any other


VIDEOS = (Container.MOVIE, Container.VIDEO)


def identify(stream: BinaryIO) -> Container:
    """Go by content, since downloads and exports often carry the wrong suffix."""
    check_format(stream.name)
    head, kind = stream.read(16), kind_of(stream.name)
    stream.seek(0)
    if head.startswith(b"\xff\xd8\xff"):
        return Container.JPEG
    if head.startswith(png.SIGNATURE):
        return Container.PNG
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return Container.WEBP
    if head.startswith((b"GIF8", b"BM")):
        return Container.BITMAP
    if head.startswith(jpeg_xl.SIGNATURES):
        return Container.JPEG_XL
    if head.startswith(photoshop.SIGNATURE):
        return Container.PHOTOSHOP
    if head.startswith(raw.RAF_SIGNATURE) or head[4:12] == raw.CR3_SIGNATURE:
        return Container.RAW
    if head.startswith((b"II", b"MM")):
        return Container.RAW if kind is Kind.RAW else Container.TIFF
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
        return Container.HEIF
    if head[4:8] in movie.FIRST_BOXES:
        return Container.MOVIE
    if head and suffix_of(stream.name) in OLD_PICTURES:
        return Container.BITMAP
    if head and kind in (Kind.RAW, Kind.VIDEO):  # LibRaw and FFmpeg know the rest
        return Container.RAW if kind is Kind.RAW else Container.VIDEO
    raise UnreadableFile(
        "The content is not a photo or video of a known format." if head else "The file is empty."
    )


def read_embedded(stream: BinaryIO) -> Embedded:
    readers = {
        Container.JPEG: jpeg.read,
        Container.PNG: png.read,
        Container.JPEG_XL: jpeg_xl.read,
        Container.PHOTOSHOP: photoshop.read,
        Container.RAW: raw.read,
        Container.MOVIE: movie.read,
        Container.VIDEO: video.read,
    }
    return readers.get(identify(stream), still.read)(stream)
