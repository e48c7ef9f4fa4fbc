"""The header of any video but an MP4 or MOV."""

from contextlib import suppress
from typing import BinaryIO

from tagger.media import claims, dates
from tagger.media.claims import SILENT, Claims
from tagger.media.containers import avi, camcorders, ffmpeg, video_fields
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.names import tidy

_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_ASF_HEADER_BYTES = 1 << 16
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600


def read(stream: BinaryIO) -> Embedded:
    import av

    with ffmpeg.opened(stream) as (container, track):
        form, codec = container.format.name, track.codec_context
        if not (codec.width and codec.height):
            raise UnreadableFile("The video is damaged or cut short before its picture.")
        size = ffmpeg.shown_size(codec.width, codec.height, track.sample_aspect_ratio)
        fields = video_fields.read_claims({name: tidy(text) for name, text in container.metadata.items()})
        duration, recorded = ffmpeg.duration(container), SILENT
        if reader := camcorders.BY_CODEC.get(codec.name):
            with suppress(av.FFmpegError):
                recorded = reader(next(map(bytes, container.demux(track)), b""))
    own, packets = avi.read(stream) if form == "avi" else (_asf(stream) if form == "asf" else SILENT, ())
    return Embedded(Kind.VIDEO, size, claims.merged(recorded, own, fields), packets, duration)


def _asf(stream: BinaryIO) -> Claims:
    """FFmpeg leaves out when a WMV file was made."""
    stream.seek(0)
    ticks = stream.read(_ASF_HEADER_BYTES).partition(_ASF_FILE_PROPERTIES)[2][32:40]
    seconds = int.from_bytes(ticks, "little") // 10**7 - _SECONDS_FROM_1601_TO_1970
    return Claims(digitized=dates.from_unix_time(seconds))
