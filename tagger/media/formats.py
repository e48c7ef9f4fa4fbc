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

# Pillow's names for formats that are known by their suffix, since some have no signature.
OLD_PICTURES = {
    **dict.fromkeys((".jp2", ".jpf", ".jpx", ".j2k", ".j2c"), "JPEG2000"),
    ".pcd": "PCD",
    ".pcx": "PCX",
    ".tga": "TGA",
    **dict.fromkeys((".pbm", ".pgm", ".ppm", ".pnm"), "PPM"),
}
_READ = {
    Kind.PICTURE: "jpg jpeg jpe jfif jif jps mpo insp jxl heic heics heif hif avif png apng webp tif tiff "
    "gif bmp dib psd",
    Kind.RAW: "3fr arq arw bay cap cr2 cr3 crw cs1 dcr dcs dng drf erf fff gpr ia iiq k25 kc2 kdc mdc mef "
    "mos mrw nef nrw orf ori pef ptx pxn qtk raf raw rdc rw2 rwl sr2 srf srw sti x3f",
    Kind.VIDEO: "mp4 mov qt mqv m4v 3gp 3gpp 3g2 mp insv 360 f4v mts m2ts m2t ts tod mod avi divx mpg "
    "mpeg mpe m1v m2v m2p vob vro wmv asf mkv webm dv dif flv ogv ogm mxf rm rmvb wtv",
}
# These are looked at only to be listed as problems.
_NOT_READ = {
    Kind.PICTURE: "afphoto ai bpg cdr cpt dcm dds djvu dpx eip emf eps exr flif fpx hdp hdr ico iff jng "
    "jxr kra lbm lfp lfr mix mng ora pct pdn pgf pic pict pmp psb psp pspimage pxd pxm qoi sfw sgi svg "
    "wbmp wdp wmf xcf",
    Kind.VIDEO: "amv ari braw crm dvr-ms h264 h265 hevc mjpeg nev r3d swf",
}
KINDS = {
    f".{suffix}": kind
    for formats in (_READ, _NOT_READ)
    for kind, suffixes in formats.items()
    for suffix in suffixes.split()
} | dict.fromkeys(OLD_PICTURES, Kind.PICTURE)
_REFUSED = frozenset(" ".join(_NOT_READ.values()).split())


def suffix_of(path: str | os.PathLike[str]) -> str:
    return os.path.splitext(path)[1].lower()


def kind_of(path: str | os.PathLike[str]) -> Kind | None:
    return KINDS.get(suffix_of(path))


def check_format(path: str) -> None:
    suffix = suffix_of(path)[1:]
    if suffix in _REFUSED:
        usual = "MP4" if kind_of(path) is Kind.VIDEO else "JPEG or TIFF"
        raise UnreadableFile(f"Tagger cannot read {suffix.upper()} files; save it as {usual}.")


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
    except ImportError as error:
        raise OutOfReach(f"Its decoder cannot be loaded, so install Tagger again ({error}).") from error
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
