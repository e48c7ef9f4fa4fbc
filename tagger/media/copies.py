"""Make a copy of one file that carries its names, date and place. This runs in a worker."""

import shutil
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from tagger.errors import TaggerError
from tagger.media import pixels
from tagger.media.containers import VIDEOS, Container, identify, raw, read_embedded
from tagger.media.copy_metadata import CopyMetadata, Statement
from tagger.media.embedding import heif, jpeg, movie, png, tiff, webp
from tagger.media.facts import UnreadableFile
from tagger.media.folders import MediaFile
from tagger.media.formats import opened, suffix_of
from tagger.media.sources import gather

SMALLER_QUALITY, FULL_QUALITY = 88, 95
_LONGEST_JPEG = 65_500
_WRITERS = {Container.JPEG: jpeg, Container.PNG: png, Container.WEBP: webp, Container.HEIF: heif}
_CANNOT_EMBED = (ValueError, OverflowError)


class PositionStays(TaggerError):
    """So the file is not copied."""


class Made(NamedTuple):
    suffix: str
    sidecar: bytes | None = None  # of a format that we cannot write inside


def make_copy(
    file: MediaFile, statement: Statement, draft: Path, longest_side: int | None, hides_position: bool
) -> Made:
    metadata = CopyMetadata(statement, gather(file, statement.contents.versions))
    with opened(file.path) as stream:
        container = identify(stream)
    path = Path(file.path)
    if container in VIDEOS:
        return _video(path, container, metadata, draft, hides_position)
    size = metadata.sources.embedded.size
    is_plain = container in (Container.JPEG, Container.PNG)
    if longest_side and not (is_plain and size and max(size) <= longest_side):
        return _redrawn(path, container, metadata, draft, longest_side)
    if hides_position or metadata.has_news:
        with suppress(UnreadableFile, *_CANNOT_EMBED):
            draft.write_bytes(_rewritten(path, container, metadata, hides_position))
            with opened(draft) as stream:  # a damaged file may have been readable only as it was
                (raw.read if container is Container.RAW else read_embedded)(stream)
            return Made(path.suffix)
    if hides_position:
        return _redrawn(path, container, metadata, draft, None)
    return _as_it_is(path, metadata, draft)


def _rewritten(path: Path, container: Container, metadata: CopyMetadata, bare: bool) -> bytes:
    if writer := _WRITERS.get(container):
        data = path.read_bytes()
        own = writer.exif_of(data)
        if not bare:
            with suppress(*_CANNOT_EMBED):  # its EXIF is damaged, or leaves no room
                return writer.rewritten(data, metadata.exif(own, bare=False), metadata.xmp(bare=False), False)
        return writer.rewritten(data, metadata.exif(own, bare=True), metadata.xmp(bare=True), bare)
    if bare or not (container is Container.TIFF or suffix_of(path) == ".dng"):
        raise ValueError("not a format that we write")
    changes = metadata.exif_changes()
    changes.main[tiff.XMP] = metadata.xmp(bare=False)
    tiff.check_sound(data := path.read_bytes())
    return tiff.amended(data, changes)


def _as_it_is(path: Path, metadata: CopyMetadata, draft: Path) -> Made:
    shutil.copyfile(path, draft)
    return Made(path.suffix, metadata.xmp(bare=False) if metadata.has_news else None)


def _redrawn(
    path: Path, container: Container, metadata: CopyMetadata, draft: Path, longest_side: int | None
) -> Made:
    image, side = (
        pixels.decode(path, metadata.sources.orientation, longest_side),
        longest_side or _LONGEST_JPEG,
    )
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    encoded = BytesIO()
    image.save(encoded, "JPEG", quality=SMALLER_QUALITY if longest_side else FULL_QUALITY, optimize=True)
    own = b""
    with suppress(*_CANNOT_EMBED):  # TIFF and most RAW formats are themselves laid out as EXIF is
        own = _WRITERS[container].exif_of(path.read_bytes()) if container in _WRITERS else path.read_bytes()
    exif, xmp = (
        metadata.exif(own, bare=True, is_redrawn=True),
        metadata.xmp(bare=True, redrawn_size=image.size),
    )
    try:
        draft.write_bytes(jpeg.rewritten(encoded.getvalue(), exif, xmp, bare=True))
    except ValueError:
        raise UnreadableFile("Its names, caption and keywords are more than a JPEG can hold.") from None
    return Made(path.suffix if container is Container.JPEG else ".jpg")


def _video(path: Path, container: Container, metadata: CopyMetadata, draft: Path, bare: bool) -> Made:
    if container is not Container.MOVIE:
        if bare and metadata.sources.embedded.claims.position:
            raise PositionStays("The position cannot be taken out of this kind of video.")
        shutil.copyfile(path, draft)
        return Made(path.suffix, metadata.xmp(bare=bare) if metadata.has_news else None)
    if not (bare or metadata.has_news):
        return _as_it_is(path, metadata, draft)
    try:
        if bare or metadata.is_corrected:
            with opened(path) as stream:
                movie.repack(stream, draft, suffix_of(path), metadata.movie_fields())
        else:
            shutil.copyfile(path, draft)
        movie.set_xmp(draft, metadata.xmp(bare=bare))
    except (UnreadableFile, *_CANNOT_EMBED):
        if bare:
            raise PositionStays("The position cannot be taken out of this video.") from None
        return _as_it_is(path, metadata, draft)
    return Made(path.suffix)
