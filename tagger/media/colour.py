"""Bring any picture to 8-bit sRGB."""

from functools import cache, lru_cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform
    from PIL.ImageFilter import Color3DLUT

PENDING = "pending_profile"  # in a picture's info
_WHITE = (0.3127, 0.3290)  # D65
_SRGB, _BT2020, _DISPLAY_P3, _ADOBE_RGB = 1, 9, 12, -1  # ITU-T H.273's codes; Adobe RGB has none
_PRIMARIES = {
    _SRGB: ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060)),
    _BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    _DISPLAY_P3: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
    _ADOBE_RGB: ((0.640, 0.330), (0.210, 0.710), (0.150, 0.060)),
}
_GAMMA_22, _PQ, _HLG = 4, 16, 18
_PAPER_WHITE_NITS = 203


def to_8_bit(image: Image.Image) -> Image.Image:
    """To L, RGB, CMYK or LAB, with anything transparent laid on white."""
    if image.mode.startswith(("I", "F")):
        image = _narrowed(image)
    if image.has_transparency_data:
        is_grey = image.mode in ("1", "L", "LA")
        image = image.convert("LA" if is_grey else "RGBA")
        paper = Image.new("L" if is_grey else "RGB", image.size, "white")
        paper.paste(image, mask=image)
        return paper
    return image if image.mode in ("L", "RGB", "CMYK", "LAB") else image.convert("RGB")


def to_srgb(image: Image.Image, info: dict[Any, Any], *, may_wait: bool = False) -> Image.Image:
    """Convert from the colour space that `info`, from the opened file, declares."""
    profile = info.get("icc_profile")
    if may_wait and image.mode == "RGB" and isinstance(profile, bytes) and _is_display_p3(profile):
        image.info = {PENDING: profile}
        return image
    if isinstance(profile, bytes) and profile and image.mode != "LAB":
        if transform := _transform(profile, image.mode):
            return transform.apply(image)
    elif image.mode == "RGB" and (space := _declared_space(info)):
        return image.filter(_table(*space))
    return image if image.mode == "RGB" else image.convert("RGB")


def in_srgb(image: Image.Image) -> Image.Image:
    """Do the conversion that was left to wait, if one was."""
    return to_srgb(image, {"icc_profile": image.info.get(PENDING)})


def named_space(primaries: int, curve: int) -> dict[str, int]:
    """For `info["nclx_profile"]`, from ITU-T H.273's codes."""
    return {"color_primaries": primaries, "transfer_characteristics": curve}


def _is_display_p3(profile: bytes) -> bool:
    """It is so close to sRGB that no detector minds."""
    return any("Display P3".encode(encoding) in profile for encoding in ("ascii", "utf-16-be"))


def _narrowed(image: Image.Image) -> Image.Image:
    """Pillow would clip deep greys to 255 instead of scaling them."""
    import numpy as np

    values = np.asarray(image)
    if image.mode.startswith("I;16"):
        return Image.fromarray((values >> 8).astype(np.uint8))
    values = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    brightest = float(values.max())
    white = next((level for level in (1, 255, 65535) if brightest <= level), brightest)
    return Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None if the profile is sRGB already, damaged, or for another kind of picture."""
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB IEC61966"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None


def _declared_space(info: dict[Any, Any]) -> tuple[int, int] | None:
    """Primaries and transfer curve of a file that names its space instead of embedding a profile."""
    if coded := info.get("nclx_profile"):
        primaries, curve = coded["color_primaries"], coded["transfer_characteristics"]
        if primaries in (_BT2020, _DISPLAY_P3) or curve in (_PQ, _HLG):
            return primaries if primaries in _PRIMARIES else _SRGB, curve
    # Cameras mark Adobe RGB by the interoperability index "R03": tag 1, four characters.
    block = info.get("exif") or b""
    if b"\1\0\2\0\4\0\0\0R03\0" in block or b"\0\1\0\2\0\0\0\4R03\0" in block:
        return _ADOBE_RGB, _GAMMA_22
    return None


@cache
def _table(primaries: int, curve: int) -> "Color3DLUT":
    import numpy as np
    from PIL.ImageFilter import Color3DLUT

    def to_xyz(space: int) -> np.ndarray:
        corners = np.array([(x, y, 1 - x - y) for x, y in _PRIMARIES[space]]).T
        white = np.array([*_WHITE, 1 - sum(_WHITE)]) / _WHITE[1]
        return corners * np.linalg.solve(corners, white)

    side = 65 if curve in (_PQ, _HLG) else 33  # steep curves need a finer table
    coded = np.linspace(0, 1, side)
    if curve == _PQ:  # SMPTE ST 2084
        power = coded ** (1 / 78.84375)
        nits = 10_000 * ((power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)) ** (
            1 / 0.1593017578125
        )
        linear = nits / _PAPER_WHITE_NITS
    elif curve == _HLG:  # ITU-R BT.2100, on a display of 1,000 nits
        scene = np.where(
            coded <= 0.5, coded**2 / 3, (np.exp((coded - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        linear = 1000 * scene**1.2 / _PAPER_WHITE_NITS
    elif curve == _GAMMA_22:
        linear = coded**2.2
    else:
        linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    blue, green, red = np.meshgrid(linear, linear, linear, indexing="ij")
    light = np.stack([red, green, blue], axis=-1) @ np.linalg.solve(to_xyz(_SRGB), to_xyz(primaries)).T
    if curve in (_PQ, _HLG):  # roll the highlights off instead of clipping them
        light = np.where(light <= 0.5, light, 0.5 + 0.5 * np.tanh(2 * light - 1))
    # Values outside 0 to 1 stay in the table, so that colours near the gamut's edge interpolate well.
    size = np.abs(light)
    encoded = np.sign(light) * np.where(size <= 0.0031308, 12.92 * size, 1.055 * size ** (1 / 2.4) - 0.055)
    return Color3DLUT(side, encoded.clip(-1, 1.9).astype(np.float32).reshape(-1))
