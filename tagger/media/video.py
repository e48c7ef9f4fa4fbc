"""Frames of a video, as they are stored."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from PIL import Image

from tagger.media.facts import UnreadableFile

LATER_FRAMES = 5
LEAST_SECONDS_APART = 0.5


def poster_frame(stream: BinaryIO) -> Image.Image:
    """The first that is not a fade from black."""
    with _captured(stream) as (cv2, capture):
        found, frame = capture.read()
        if not found:
            raise UnreadableFile("The video is damaged, or its codec is not supported.")
        if frame[::8, ::8].mean() < 16 and capture.set(cv2.CAP_PROP_POS_MSEC, 1000):
            found, later = capture.read()
            frame = later if found else frame
        return Image.fromarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))


def later_frames(stream: BinaryIO) -> Iterator[Image.Image]:
    """Evenly spread."""
    with _captured(stream) as (cv2, capture):
        seconds = capture.get(cv2.CAP_PROP_FRAME_COUNT) / (capture.get(cv2.CAP_PROP_FPS) or 30)
        count = min(LATER_FRAMES, int(seconds / LEAST_SECONDS_APART))
        for number in range(count):
            capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * seconds * (number + 0.7) / count)
            found, frame = capture.read()
            if found:
                yield Image.fromarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))


@contextmanager
def _captured(stream: BinaryIO) -> Iterator[tuple[Any, Any]]:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    import cv2

    # Given a stream, FFmpeg cannot mistake the name for an address or a pattern.
    capture = cv2.VideoCapture(stream, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])  # type: ignore[call-overload]
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        yield cv2, capture
    finally:
        capture.release()
