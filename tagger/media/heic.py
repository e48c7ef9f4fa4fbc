"""A phone's HEIC picture at half its size, in half the time that libheif takes to decode it whole."""

from typing import BinaryIO, cast

from PIL import Image

from tagger.media.containers import boxes, heif

_AS_IN_JPEG = (None, b"\0\5\x80", b"\0\6\x80")  # BT.601 at the full range
_BT_601 = (2, 5, 6)  # as FFmpeg numbers the matrices; 2 is unspecified
_LARGEST_TILE = 1 << 24


def half_size(stream: BinaryIO) -> Image.Image | None:
    """Turned as the container says. None for a file of any other make-up, which is libheif's to read."""
    grid = heif.grid(stream)
    if not grid or grid.coding not in _AS_IN_JPEG:
        return None
    import av
    import cv2
    import numpy as np

    cv2.setNumThreads(1)
    decoder = av.CodecContext.create("hevc", "r")
    decoder.extradata, decoder.thread_count = grid.configuration, 1
    decoder.options = {"skip_loop_filter": "all"}  # halving hides what it would smooth
    width, height = (side // 2 for side in grid.size)
    planes, left, top = np.empty((3, height, width), np.uint8), 0, 0
    for span in grid.tiles:
        try:
            (frame,) = decoder.decode(av.Packet(boxes.content(stream, span, _LARGEST_TILE)))
        except (av.FFmpegError, ValueError):
            return None
        if frame.format.name != "yuvj420p" or frame.colorspace not in _BT_601 or top >= height:
            return None
        luma, blue, red = (
            np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)[
                : plane.height, : plane.width
            ]
            for plane in frame.planes
        )
        # The colour planes are at half size already.
        parts = cv2.resize(luma, blue.shape[::-1], interpolation=cv2.INTER_AREA), red, blue
        for plane, part in zip(planes, parts, strict=True):
            plane[top : top + len(part), left : left + part.shape[1]] = part[: height - top, : width - left]
        left += blue.shape[1]
        left, top = (0, top + len(blue)) if left >= width else (left, top)
    if top < height:
        return None
    turn = (None, cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[grid.turns]
    turned = [plane if turn is None else cv2.rotate(plane, turn) for plane in planes]
    return Image.fromarray(cv2.cvtColor(cv2.merge(turned), cv2.COLOR_YCrCb2RGB))
