"""The EXIF that a phone would write."""

from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base


def exif_for(
    taken: datetime | None, lat: float | None, lon: float | None, *, orientation: int = 1
) -> Image.Exif:
    exif = Image.Exif()
    exif.update({Base.Make: "Tagger", Base.Model: "Sample camera", Base.Orientation: orientation})
    if taken:
        exif[IFD.Exif] = {Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}"}
    if lat is not None and lon is not None:
        exif[IFD.GPSInfo] = {
            GPS.GPSLatitudeRef: "S" if lat < 0 else "N",
            GPS.GPSLatitude: _sexagesimal(lat),
            GPS.GPSLongitudeRef: "W" if lon < 0 else "E",
            GPS.GPSLongitude: _sexagesimal(lon),
        }
    return exif


def _sexagesimal(angle: float) -> tuple[float, float, float]:
    degrees, rest = divmod(round(abs(angle) * 3600, 2), 3600)
    return degrees, *divmod(rest, 60)
