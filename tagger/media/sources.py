"""Gather everything that speaks of one file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tagger.media import containers
from tagger.media.claims import Claims
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, PersonTag, UnreadableFile
from tagger.media.folders import MediaFile
from tagger.media.formats import check_pixels, kind_of, opened, read_companion

_SILENT = Claims()


@dataclass
class Sources:
    name: str
    embedded: Embedded
    packets: list[Claims] = field(default_factory=list)  # the embedded XMP
    sidecars: dict[str, Claims] = field(default_factory=dict)  # by path, the weightiest first
    takeout: Claims = _SILENT
    picasa: tuple[PersonTag, ...] = ()
    warnings: list[str] = field(default_factory=list)

    @property
    def orientation(self) -> int:
        own = self.embedded.claims
        # Players follow a video's own header, whatever a sidecar says.
        ranked = [own] if self.embedded.kind is Kind.VIDEO else [*self.sidecars.values(), own, *self.packets]
        return next((claims.orientation for claims in ranked if claims.orientation), 1)


def gather(file: MediaFile) -> Sources:
    """Only the file itself must be readable: trouble with the rest becomes a warning."""
    name = os.path.basename(file.path)
    if file.is_placeholder:
        return Sources(name, Embedded(kind_of(name) or Kind.PICTURE, None, _SILENT))
    with opened(file.path) as stream:
        sources = Sources(name, containers.read_embedded(stream))
    if sources.embedded.size:
        check_pixels(*sources.embedded.size)
    for packet in sources.embedded.packets:
        with _forgiven(sources, "Its own XMP"):
            sources.packets.append(_xmp_claims(packet))
    if file.companions:
        _read_companions(file, sources)
    return sources


def sidecars_of(file: MediaFile) -> list[str]:
    return _ending_in(".xmp", file)


def _read_companions(file: MediaFile, sources: Sources) -> None:
    from tagger.media import picasa, takeout

    for path in sidecars_of(file):
        with _forgiven(sources, os.path.basename(path)):
            sources.sidecars[path] = _xmp_claims(read_companion(path))
    for path in _ending_in(".json", file):
        with _forgiven(sources, os.path.basename(path)):
            sources.takeout = takeout.read_claims(path)
    if ini_files := _ending_in(".ini", file):
        with _forgiven(sources, os.path.basename(ini_files[0])):
            sources.picasa = picasa.read_people(file.path, ini_files)


def _xmp_claims(data: bytes) -> Claims:
    from tagger.media.xmp.reading import read_claims  # lxml loads only for files that need it

    return read_claims(data)


def _ending_in(suffix: str, file: MediaFile) -> list[str]:
    return [path for path in file.companions if path.lower().endswith(suffix)]


@contextmanager
def _forgiven(sources: Sources, what: str) -> Iterator[None]:
    try:
        yield
    except UnreadableFile as error:
        printable = what.encode(errors="replace").decode()
        sources.warnings.append(f"{printable} was not used: {error.as_clause()}")
