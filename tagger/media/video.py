"""Frames of a video, as they are stored but with square pixels."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, BinaryIO

from PIL import Image

from tagger.media import colour
from tagger.media.containers import ffmpeg
from tagger.media.facts import UnreadableFile

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer

LATER_FRAMES = 5
LEAST_SECONDS_APART = 0.5

_BLACK = 16  # the mean grey of a frame that is still fading in
_MOST_PACKETS = 600  # to one frame
_MOST_FRAMES_PASSED = 60  # after a key frame, on the way to the time asked for


def poster_frame(stream: BinaryIO) -> Image.Image:
    """The first that is not a fade from black."""
    with ffmpeg.opened(stream) as (container, track):
        frames = _frames(container, track)
        if (first := next(frames, None)) is None:
            raise UnreadableFile("The video is damaged, or its codec is not supported.")
        image = _picture(first, track)
        if image.resize((1, 1), Image.Resampling.BOX).convert("L").tobytes()[0] >= _BLACK:
            return image
        later = _first_from(frames, (first.time or 0) + 1)
        return _picture(later, track) if later else image


def later_frames(stream: BinaryIO) -> Iterator[Image.Image]:
    """One from late in each equal part: a key frame if there is one, as that costs least."""
    import av

    with ffmpeg.opened(stream) as (container, track):
        seconds = ffmpeg.duration(container) or 0
        count = min(LATER_FRAMES, int(seconds / LEAST_SECONDS_APART))
        start = (container.start_time or 0) / av.time_base
        for number in range(count):
            earliest, latest = (start + seconds * (number + share) / count for share in (0.4, 0.99))
            try:
                container.seek(round(latest * av.time_base))
            except av.FFmpegError:  # it has no index
                return
            if frame := _first_from(_frames(container, track), earliest):
                yield _picture(frame, track)


def _frames(container: "InputContainer", track: "VideoStream") -> Iterator["VideoFrame"]:
    """A recording that was cut from a longer one starts with packets that cannot be decoded."""
    import av

    try:
        for packet in itertools.islice(container.demux(track), _MOST_PACKETS):
            try:
                yield from track.decode(packet)
            except av.InvalidDataError:
                continue
    except av.FFmpegError:
        return


def _first_from(frames: Iterator["VideoFrame"], time: float) -> "VideoFrame | None":
    """Or the nearest that can be had cheaply."""
    frame = None
    for frame in itertools.islice(frames, _MOST_FRAMES_PASSED):
        if (frame.time or 0) >= time:
            break
    return frame


def _picture(frame: "VideoFrame", track: "VideoStream") -> Image.Image:
    space = colour.named_space(frame.color_primaries, frame.color_trc)
    if frame.interlaced_frame:
        frame = _deinterlaced(frame)
    width, height = ffmpeg.shown_size(frame.width, frame.height, track.sample_aspect_ratio)
    image: Image.Image = frame.to_image(width=width, height=height, interpolation="BICUBIC", threads=1)
    image.info["nclx_profile"] = space
    return image


def _deinterlaced(frame: "VideoFrame") -> "VideoFrame":
    """The first field, with the lines between filled in."""
    import av

    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base or Fraction(1)
    )
    graph.link_nodes(source, graph.add("estdif", "mode=frame"), graph.add("buffersink")).configure()
    graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()
