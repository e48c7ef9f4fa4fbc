"""Metadata into an MP4 or MOV."""

from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from tagger.media.containers import boxes, ffmpeg
from tagger.media.formats import size_of

_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


def repack(source: BinaryIO, draft: Path, suffix: str, fields: Mapping[str, str]) -> None:
    """The same picture and sound in a new container, with no other track and no other metadata."""
    import av

    form = {".mov": "mov", ".qt": "mov", ".3gp": "3gp"}.get(suffix, "mp4")
    with (
        ffmpeg.opened(source) as (container, track),
        draft.open("wb") as stream,
        av.open(stream, "w", form, container_options={"strict": "unofficial"}) as copy,  # for Dolby Vision
    ):
        copy.metadata.update(fields)
        tracks = [track, *[each for each in container.streams.audio if each.codec_context][:1]]
        copies = {each.index: copy.add_stream_from_template(each, opaque=True) for each in tracks}
        if track.codec_context.name == "hevc":
            copies[track.index].codec_context.codec_tag = "hvc1"  # Apple's players take no other
        for packet in container.demux(tracks):
            if packet.dts is not None:
                packet.stream = copies[packet.stream.index]
                copy.mux(packet)


def set_xmp(draft: Path, xmp: bytes) -> None:
    """In a box at the end, so that nothing moves."""
    with draft.open("r+b") as stream:
        for old in (boxes.find(stream, _XMP), boxes.find(stream, b"moov", b"udta", b"XMP_")):
            if old:
                stream.seek(old.start - 4)
                start = old.start - (4 if stream.read(4) == b"XMP_" else 4 + len(_XMP))
                stream.seek(start)
                stream.write(b"free".ljust(old.end - start, b"\0"))
        *others, (_, last) = boxes.children(stream)
        start = others[-1][1].end if others else 0
        stream.seek(start)
        if stream.read(4) == bytes(4):  # it runs to the end of the file
            stream.seek(start)
            stream.write((last.end - start).to_bytes(4))
        if last.end != size_of(stream):
            raise ValueError("something trails the last box")
        stream.seek(last.end)
        stream.write((24 + len(xmp)).to_bytes(4) + b"uuid" + _XMP + xmp)
