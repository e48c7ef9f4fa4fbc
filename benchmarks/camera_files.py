"""Wrap JPEGs as cameras' other files, for timing: python -m benchmarks.camera_files PHOTOS OUT [--count N]

OUT/with-previews has each with a preview of 1,616 pixels, where Sony, Canon, Nikon and Panasonic put theirs.
OUT/raw has each as the full-size preview in a DNG file with 12 MP of sensor data.
"""

import argparse
import functools
import io
import struct
from pathlib import Path

from PIL import ExifTags, Image

PREVIEW_SIDE = 1616
MAIN_PICTURE, LARGE_THUMBNAIL = 0x20030000, 0x40010002  # in a Multi-Picture index
BYTES, ASCII, SHORT, LONG, UNDEFINED = 1, 2, 3, 4, 7


def directory(entries, start, following=0):
    """A TIFF directory that lies at `start`, with its long values after it."""
    table, values = struct.pack("<H", len(entries)), b""
    for tag, (kind, value) in sorted(entries.items()):
        count = len(value)
        data = value if isinstance(value, bytes) else struct.pack(f"<{count}{'HI'[kind == LONG]}", *value)
        if len(data) > 4:
            data, values = struct.pack("<I", start + 6 + 12 * len(entries) + len(values)), values + data
        table += struct.pack("<HHI4s", tag, kind, count, data)
    return table + struct.pack("<I", following) + values


@functools.lru_cache(32)
def preview_of(body):
    picture, preview = Image.open(io.BytesIO(b"\xff\xd8" + body)), io.BytesIO()
    picture.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE), reducing_gap=None)
    picture.save(preview, "JPEG", quality=92, subsampling="4:2:2")
    return preview.getvalue()


def with_preview(jpeg):
    """Of a file that starts with its EXIF segment."""
    end = 4 + int.from_bytes(jpeg[4:6])
    preview = preview_of(jpeg[end:])

    def segment(length):
        pictures = MAIN_PICTURE, length, 0, 2, LARGE_THUMBNAIL, len(preview), max(0, length - end - 8), 0
        index = {0xB000: (UNDEFINED, b"0100"), 0xB001: (LONG, [2])}
        index[0xB002] = UNDEFINED, struct.pack("<8I", *pictures)
        data = b"MPF\0II*\0\x08\0\0\0" + directory(index, 8)
        return b"\xff\xe2" + (len(data) + 2).to_bytes(2) + data

    return jpeg[:end] + segment(len(jpeg) + len(segment(0))) + jpeg[end:] + preview


def as_dng(jpeg):
    picture, heading = Image.open(io.BytesIO(jpeg)), 1024
    taken = picture.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal].encode() + b"\0"
    sensor = picture.convert("L").convert("I;16").tobytes()
    size = {256: (LONG, [picture.width]), 257: (LONG, [picture.height])}
    preview = {254: (LONG, [1]), 258: (SHORT, [8] * 3), 259: (SHORT, [7]), 262: (SHORT, [6])}
    preview |= {273: (LONG, [heading]), 277: (SHORT, [3]), 279: (LONG, [len(jpeg)]), 330: (LONG, [512])}
    preview |= {271: (ASCII, b"Maker\0"), 272: (ASCII, b"Model\0"), 306: (ASCII, taken)}
    mosaic = {254: (LONG, [0]), 258: (SHORT, [16]), 259: (SHORT, [1]), 262: (SHORT, [32803])}
    mosaic |= {273: (LONG, [heading + len(jpeg)]), 277: (SHORT, [1]), 279: (LONG, [len(sensor)])}
    mosaic |= {33421: (SHORT, [2, 2]), 33422: (BYTES, b"\0\1\1\2")}
    first = b"II*\0\x08\0\0\0" + directory(size | preview | {50706: (BYTES, b"\1\4\0\0")}, 8)
    return (first.ljust(512, b"\0") + directory(size | mosaic, 512)).ljust(heading, b"\0") + jpeg + sensor


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=100, help="of RAW files")
    options = parser.parse_args()
    for number, path in enumerate(sorted(options.photos.rglob("*.jpg"))):
        name = path.relative_to(options.photos)
        copies = {Path("with-previews", name): with_preview}
        if number < options.count:
            copies[Path("raw", name.with_suffix(".dng"))] = as_dng
        for copy, wrap in copies.items():
            (options.out / copy).parent.mkdir(parents=True, exist_ok=True)
            (options.out / copy).write_bytes(wrap(path.read_bytes()))


if __name__ == "__main__":
    main()
