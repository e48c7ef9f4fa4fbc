"""HEIF, AVIF, WebP, TIFF, GIF, BMP and older formats, whose metadata Pillow finds."""

import warnings
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, BinaryIO

from tagger.media import claims, exif, orientation
from tagger.media.containers import boxes, heif, photoshop
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import MAX_METADATA_BYTES, MAX_PIXELS, OLD_PICTURES, check_pixels, suffix_of

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_ORIENTATION_TAG, _IPTC_TAG, _PHOTOSHOP_TAG = 0x0112, 0x83BB, 0x8649


def read(stream: BinaryIO) -> Embedded:
    image = open_image(stream)
    applied = applied_orientation(image, stream)
    tags = (
        exif.read_tags(stream) if image.format == "TIFF" else exif.block_tags(image.info.get("exif") or b"")
    )
    found = exif.read_claims(tags)
    if image.format == "TIFF":
        found = claims.merged(found, photoshop.iptc_claims(_iptc_block(image)))
    if image.format in ("HEIF", "TIFF"):
        found = replace(found, orientation=_stated_orientation(image))
    size = orientation.turned_size(*image.size, applied)
    return Embedded(Kind.PICTURE, size, found, as_packets(image.info.get("xmp")))


def open_image(stream: BinaryIO) -> "ImageFile":
    """Read a picture's header, with none but the decoders that we mean to use."""
    from PIL import Image, UnidentifiedImageError

    from tagger.media import colour

    stream.seek(0)
    is_heif = stream.read(8)[4:] == b"ftyp"
    old = OLD_PICTURES.get(suffix_of(getattr(stream, "name", "")))
    try:
        image = Image.open(stream, formats=[*_formats(is_heif), *filter(None, [old])])
    except UnidentifiedImageError as error:
        raise UnreadableFile(
            "The picture is damaged, or in a form of its format that is not supported."
        ) from error
    except Image.DecompressionBombError:
        check_pixels(MAX_PIXELS + 1, 1)
    check_pixels(*image.size)
    if image.format == "AVIF" and (space := heif.colour_space(stream)):  # as pillow-heif gives it for HEIF
        image.info["nclx_profile"] = colour.named_space(*space)
    return image


def applied_orientation(image: "ImageFile", stream: BinaryIO) -> int:
    """The turn that the decoder makes by itself. Ask before the pixels are loaded."""
    stated = _stated_orientation(image)
    if image.format == "HEIF" and stated != 1:
        # libheif follows the container's rotation, and some files have only EXIF's. Sensors are
        # wider than tall, so a tall picture was turned when it was converted and its EXIF is stale.
        properties = boxes.content(stream, boxes.find(stream, b"meta"))
        is_stale = stated >= 5 and image.height > image.width
        if b"irot" not in properties and b"imir" not in properties and not is_stale:
            return 1
    return stated


def _stated_orientation(image: "ImageFile") -> int:
    """That of the two formats whose decoders turn the picture; 1 for the others."""
    if image.format == "TIFF":
        return orientation.valid(image.getexif().get(_ORIENTATION_TAG)) or 1
    return orientation.valid(image.info.get("original_orientation")) or 1


def _iptc_block(tiff: Any) -> bytes:
    """As it is stored, since writers declare it as bytes, text or numbers."""
    stored = tiff.tag_v2._tagdata
    return bytes(stored.get(_IPTC_TAG) or stored.get(_PHOTOSHOP_TAG) or b"")


def as_packets(xmp: object) -> tuple[bytes, ...]:
    """A TIFF's XMP comes as bytes or text, alone or in a tuple, by the type that its writer chose."""
    if isinstance(xmp, tuple) and xmp:
        xmp = xmp[0]
    if isinstance(xmp, str):
        xmp = xmp.encode("latin-1", "replace")
    return (xmp,) if xmp and isinstance(xmp, bytes) else ()


@cache
def _formats(is_heif: bool) -> tuple[str, ...]:
    from PIL import Image, PngImagePlugin

    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    PngImagePlugin.MAX_TEXT_CHUNK = MAX_METADATA_BYTES  # editors leave more than its default of 1 MB
    warnings.filterwarnings("ignore", module=r"PIL\.")  # about damage that it goes on to overcome
    if not is_heif:
        return ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")
    import pillow_heif

    pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
    return ("AVIF", "HEIF")
