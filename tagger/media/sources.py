"""Gather everything that speaks of one file."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tagger.media import claims, companions, containers
from tagger.media.claims import SILENT, Claims
from tagger.media.containers import camcorders
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.folders import MediaFile
from tagger.media.formats import check_pixels, kind_of, opened, read_companion
from tagger.media.frames import Frame
from tagger.media.identity import Comparison, Likeness, fingerprint

if TYPE_CHECKING:
    from tagger.media.xmp.receipt import Receipt


@dataclass
class Sources:
    name: str
    embedded: Embedded
    packets: list[Claims] = field(default_factory=list)  # the embedded XMP
    sidecars: dict[str, Claims] = field(default_factory=dict)  # by path, the weightiest first
    strays: list[str] = field(default_factory=list)  # sidecars that we wrote for another picture
    takeout: Claims = SILENT
    icloud: Claims = SILENT
    picasa: Claims = SILENT
    warnings: list[str] = field(default_factory=list)

    @property
    def orientation(self) -> int:
        own = self.embedded.claims
        # Players follow a video's own header, whatever a sidecar says.
        edits = [*self.sidecars.values(), self.picasa]
        ranked = [own] if self.embedded.kind is Kind.VIDEO else [*edits, own, *self.packets]
        return next((each.orientation for each in ranked if each.orientation), 1)

    @property
    def describers(self) -> list[Claims]:
        """For what people write, the weightiest first. A service's is newer than the file's."""
        services = [self.takeout, self.icloud]
        return [*self.sidecars.values(), *services, *self.packets, self.embedded.claims, self.picasa]


def gather(file: MediaFile, versions: Collection[int] = ()) -> Sources:
    """Only the file itself must be readable: trouble with the rest becomes a warning.

    `versions` are pictures that are known to be of the same photo.
    """
    name = os.path.basename(file.path)
    if file.is_placeholder:
        return Sources(name, Embedded(kind_of(name) or Kind.PICTURE, None, SILENT))
    with opened(file.path) as stream:
        sources = Sources(name, containers.read_embedded(stream))
    if sources.embedded.size:
        check_pixels(*sources.embedded.size)
    for packet in sources.embedded.packets:
        with _forgiven(sources, "Its own XMP"):
            sources.packets.append(_xmp_claims(packet))
    if file.companions:
        _read_companions(file, sources, versions)
    return sources


def sidecars_of(file: MediaFile) -> list[str]:
    return _ending_in(".xmp", file)


def _read_companions(file: MediaFile, sources: Sources, versions: Collection[int]) -> None:
    from tagger.media import icloud, picasa, takeout

    for path in sidecars_of(file):
        with _forgiven(sources, os.path.basename(path)):
            _read_sidecar(path, file, sources, versions)
    for path in _ending_in(".json", file):
        with _forgiven(sources, os.path.basename(path)):
            sources.takeout = takeout.read_claims(path)
    if tables := _ending_in(".csv", file):
        with _forgiven(sources, os.path.basename(tables[0])):
            sources.icloud = icloud.read_claims(sources.name, tables)
    for path in _ending_in(companions.CAMERA_NOTES, file):
        with _forgiven(sources, os.path.basename(path)):
            own = claims.merged(sources.embedded.claims, camcorders.read_note_file(read_companion(path)))
            sources.embedded = replace(sources.embedded, claims=own)
    if ini_files := _ending_in(".ini", file):
        with _forgiven(sources, os.path.basename(ini_files[0])):
            lists = _ending_in(companions.PICASA_CONTACTS, file)
            sources.picasa, trouble = picasa.read_claims(sources.name, sources.embedded, ini_files, lists)
            sources.warnings += filter(None, [trouble])


def _xmp_claims(data: bytes) -> Claims:
    from tagger.media.xmp import packet, reading  # lxml loads only for files that need it

    return reading.read_claims(packet.parse(data))


def _read_sidecar(path: str, file: MediaFile, sources: Sources, versions: Collection[int]) -> None:
    from tagger.media.xmp import packet, reading, receipt

    rdf = packet.parse(read_companion(path))
    if not (ours := receipt.read(rdf)):
        sources.sidecars[path] = reading.read_claims(rdf)
        return
    likeness, frame = _compared(file, ours)
    if likeness >= Likeness.SAME or ours.picture in versions:
        sources.sidecars[path] = reading.read_own_claims(rdf, ours, frame)
        return
    sources.strays.append(path)
    if likeness is not Likeness.DIFFERENT:
        raise UnreadableFile("It may have been written for another picture.")


def _compared(file: MediaFile, ours: "Receipt") -> Comparison:
    """Pixels are decoded only if the file has changed since its sidecar was written."""
    if fingerprint(file.path).picture == ours.picture:
        return Comparison(Likeness.IDENTICAL, Frame())
    from tagger.media import comparison, signatures

    with suppress(UnreadableFile, OSError, ValueError):
        if ours.signature:
            faces = [tag.box for tag in ours.tags if tag.box]
            return comparison.compare(ours.signature, signatures.of_file(file.path), faces)
    return Comparison(Likeness.DOUBTFUL)


def _ending_in(suffix: str | tuple[str, ...], file: MediaFile) -> list[str]:
    return [path for path in file.companions if path.lower().endswith(suffix)]


@contextmanager
def _forgiven(sources: Sources, what: str) -> Iterator[None]:
    try:
        yield
    except UnreadableFile as error:
        printable = what.encode(errors="replace").decode()
        sources.warnings.append(f"{printable} was not used: {error.as_clause()}")
