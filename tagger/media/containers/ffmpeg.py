"""FFmpeg, kept to the one file that it is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, BinaryIO

from tagger.media.facts import UnreadableFile
from tagger.media.formats import MAX_PIXELS, check_pixels

if TYPE_CHECKING:
    from av import VideoStream
    from av.container import InputContainer

# Among FFmpeg's other formats are playlists, which would open other files and addresses.
_LIMITS = {
    "format_whitelist": "mov,mpegts,mpeg,mpegvideo,avi,asf,matroska,dv,flv,ogg,mxf,rm,wtv",
    "protocol_whitelist": "none",
}
_DECODING = {"threads": "1", "max_pixels": str(MAX_PIXELS)}
_WIDEST_PIXEL = 4


class _Stream:
    """A damaged index leads outside the file. PyAV would print that error, and blame the disk."""

    def __init__(self, stream: BinaryIO) -> None:
        self.read, self.tell, self._seek = stream.read, stream.tell, stream.seek

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._seek(offset, whence)
        except (OSError, ValueError):
            return -1


@contextmanager
def opened(stream: BinaryIO) -> Iterator[tuple["InputContainer", "VideoStream"]]:
    import av

    stream.seek(0)
    try:
        container = av.open(
            _Stream(stream), "r", options=_DECODING, container_options=_LIMITS, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        raise UnreadableFile("The video is damaged or cut short, or is not a video.") from error
    with container:
        cover = av.stream.Disposition.attached_pic
        track = next((each for each in container.streams.video if not each.disposition & cover), None)
        if track is None:
            raise UnreadableFile("The video is damaged or cut short, or holds only sound.")
        if track.codec_context is None:
            raise UnreadableFile("The video's codec is not supported.")
        track.codec_context.thread_count = 1
        try:
            yield container, track
        except av.FFmpegError as error:
            raise UnreadableFile("The video is damaged, or its codec is not supported.") from error


def duration(container: "InputContainer") -> float | None:
    """In seconds."""
    return container.duration / 1e6 if container.duration and container.duration > 0 else None


def shown_size(width: int, height: int, pixel_shape: Fraction | None) -> tuple[int, int]:
    """With square pixels. Tape and disc formats store a wide picture in a narrow frame."""
    if pixel_shape and 1 / _WIDEST_PIXEL <= pixel_shape <= _WIDEST_PIXEL:
        width = max(1, round(width * pixel_shape))
    check_pixels(width, height)
    return width, height
