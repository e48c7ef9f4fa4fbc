"""Decode a file to an upright sRGB picture, as cheaply as the size asked for allows."""

import math
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, cast

from PIL import Image
from PIL.ImageFile import ImageFile

from tagger.media import colour, heic, previews
from tagger.media.containers import VIDEOS, Container, identify, jpeg_xl, photoshop, raw, still
from tagger.media.facts import UnreadableFile
from tagger.media.formats import THUMBNAIL_SIDE, check_pixels, opened
from tagger.media.orientation import inverse
from tagger.media.video import later_frames, poster_frame

_THUMBNAIL_QUALITY = 82
_SMALLEST_USEFUL_PREVIEW = 1000  # a RAW's preview stands in for it from this many pixels across
_END_OF_JPEG = b"\xff\xd9"
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def decode(
    path: str | Path, orientation: int, longest_side: int | None, *, is_rough: bool = False
) -> Image.Image:
    """An RGB picture, at least `longest_side` across if the file is; None asks for every pixel.

    A rough one is for analysis. It may still be in Display P3, for `in_srgb` to convert what is kept of it.
    """
    with opened(path) as stream:
        container = identify(stream)
        if container is Container.RAW:
            image, applied = _raw(stream, longest_side), 1
        elif container in VIDEOS:
            image, applied = _finished(poster_frame(stream), longest_side), 1
        elif container is Container.PHOTOSHOP:
            image, applied = _finished(_photoshop(stream), longest_side), 1
        elif container is Container.JPEG_XL:
            image, applied = _jpeg_xl(stream, longest_side)
        else:
            image, applied = _still(stream, longest_side, is_rough)
    pending = image.info.get(colour.PENDING)
    if applied != orientation:
        image = turned(turned(image, inverse(applied)), orientation)
    image.info = (
        {colour.PENDING: pending} if pending else {}
    )  # the file's orientation and profile no longer describe these pixels
    return image


def preview(path: str | Path, orientation: int) -> Image.Image | None:
    """What the file has ready, however small, to show until there is a thumbnail."""
    with opened(path) as stream:
        container = identify(stream)
        if container not in (Container.JPEG, Container.HEIF):
            return None  # a RAW file's thumbnail is made from its preview, and is no slower
        image = still.open_image(stream)
        if container is Container.HEIF:
            is_ready = image.draft(None, (1, 1))
            return (
                decode(path, orientation, 1 + min(max(image.size), THUMBNAIL_SIDE) // 2) if is_ready else None
            )
        small = previews.exif_thumbnail(image)
    return small and turned(small.convert("RGB"), orientation)


def decode_later(path: str | Path, orientation: int, longest_side: int) -> Iterator[Image.Image]:
    """A few frames of a video after the one that `decode` gives; none of a picture."""
    with opened(path) as stream:
        if identify(stream) in VIDEOS:
            yield from (turned(_finished(frame, longest_side), orientation) for frame in later_frames(stream))


def thumbnail(image: Image.Image) -> bytes:
    """A JPEG of about THUMBNAIL_SIDE at most, with no metadata."""
    scale = THUMBNAIL_SIDE / max(image.size)
    if scale < 0.98:  # a quarter of a camera's preview is 404 or 405 pixels, and not worth resampling
        size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
        image = image.resize(size, Image.Resampling.HAMMING, reducing_gap=1.25)
    encoded = BytesIO()
    colour.in_srgb(image).save(encoded, "JPEG", quality=_THUMBNAIL_QUALITY)
    return encoded.getvalue()


def turned(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def _still(stream: BinaryIO, longest_side: int | None, is_rough: bool = False) -> tuple[Image.Image, int]:
    """The picture, and the orientation that its decoder has applied."""
    image = _drafted(stream, longest_side)
    applied = still.applied_orientation(image, stream)
    is_halved = (
        image.format == "HEIF" and image.mode == "RGB" and max(image.size) >= 2 * (longest_side or math.inf)
    )
    if is_halved and (half := heic.half_size(stream)) and half.size == (image.width // 2, image.height // 2):
        half.info = image.info
        return _finished(half, longest_side, is_rough), applied
    try:
        image.load()
    except OSError:
        if image.format not in ("JPEG", "MPO"):
            raise
        stream.seek(0)  # given its missing end, a JPEG that was cut short shows what it has
        image = _drafted(BytesIO(stream.read() + _END_OF_JPEG), longest_side)
        image.load()
    return _finished(image, longest_side, is_rough), applied


def _drafted(stream: BinaryIO, longest_side: int | None) -> ImageFile:
    """A JPEG decodes at a half, a quarter or an eighth for less. It or a HEIF may hold a preview."""
    image = still.open_image(stream)
    if longest_side:
        if longest_side <= THUMBNAIL_SIDE and (
            smaller := previews.large_preview(image, stream, longest_side)
        ):
            return smaller
        scale = longest_side / max(image.size)
        short_side = max(1, math.floor(min(image.size) * scale))
        image.draft(
            None, (longest_side, short_side) if image.width > image.height else (short_side, longest_side)
        )
    return image


def _finished(image: Image.Image, longest_side: int | None, is_rough: bool = False) -> Image.Image:
    info = image.info
    image = colour.to_8_bit(image)
    if longest_side and (factor := max(image.size) // longest_side) > 1:
        image = image.reduce(factor)  # cheaper than converting and turning pixels that nobody wants
    return colour.to_srgb(image, info, may_wait=is_rough)


def _jpeg_xl(stream: BinaryIO, longest_side: int | None) -> tuple[Image.Image, int]:
    import pylibjxl

    size, applied = jpeg_xl.header(stream)
    check_pixels(*size)
    stream.seek(0)
    pixels, blocks = pylibjxl.decode(stream.read(), metadata=True)
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    image.info["icc_profile"] = blocks.get("icc")
    return _finished(image, longest_side), applied


def _photoshop(stream: BinaryIO) -> Image.Image:
    """The flattened picture. Pillow reads none with 16 bits, and takes a saved selection for transparency."""
    import av

    check_pixels(*photoshop.read(stream).size or (0, 0))
    stream.seek(0)
    try:
        frame = cast(av.VideoCodecContext, av.CodecContext.create("psd", "r")).decode(
            av.Packet(stream.read())
        )[0]
    except av.FFmpegError as error:
        raise UnreadableFile(
            "The Photoshop file is damaged, or in a colour mode that is not supported."
        ) from error
    image: Image.Image = frame.to_image()
    image.info["icc_profile"] = photoshop.resources_of(stream).get(photoshop.PROFILE)
    return image


def _raw(stream: BinaryIO, longest_side: int | None) -> Image.Image:
    """The camera's own preview; the sensor data is developed only when that is missing or tiny."""
    import rawpy

    preview = _raw_preview(stream, longest_side)
    if preview and max(preview.size) >= min(longest_side or math.inf, _SMALLEST_USEFUL_PREVIEW):
        return preview
    try:
        with raw.opened_by_libraw(stream) as file:
            sizes = file.sizes
            check_pixels(sizes.raw_width, sizes.raw_height)
            is_half_enough = longest_side is not None and max(sizes.width, sizes.height) >= 2 * longest_side
            pixels = file.postprocess(half_size=is_half_enough, use_camera_wb=True, user_flip=0)
    except (rawpy.LibRawError, OSError) as error:
        if preview:
            return preview
        raise UnreadableFile(
            "The RAW file has no preview, and is damaged or from an unknown camera."
        ) from error
    return _finished(Image.fromarray(pixels.squeeze()), longest_side)


def _raw_preview(stream: BinaryIO, longest_side: int | None) -> Image.Image | None:
    import rawpy

    try:
        with raw.opened_by_libraw(stream) as file:
            preview = file.extract_thumb()
        if isinstance(preview.data, bytes):
            return _still(BytesIO(preview.data), longest_side)[0]
        return _finished(Image.fromarray(preview.data.squeeze()), longest_side)
    except (rawpy.LibRawError, OSError, UnreadableFile):
        return None
