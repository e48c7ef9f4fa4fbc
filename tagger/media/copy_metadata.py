"""What a copy of a file should say of itself, in EXIF and in XMP."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from tagger.media import dates, descriptions
from tagger.media.claims import Position
from tagger.media.contents import Contents
from tagger.media.dates import Moment
from tagger.media.embedding import tiff
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import read_companion
from tagger.media.names import name_key
from tagger.media.orientation import upright_box
from tagger.media.sources import Sources
from tagger.media.xmp import copying, corrections, editing, packet, people, receipt
from tagger.media.xmp.packet import Element, qualified
from tagger.media.xmp.writing import write_people

# All that a bare copy keeps: the camera and author; the exposure, times, colour space and lens.
_MAIN_TAGS = (0x010F, 0x0110, 0x013B, 0x8298)
_EXIF_TAGS = (0x829A, 0x829D, 0x8822, 0x8827, 0x9204, 0x9207, 0x9209, 0x920A, 0xA405, 0xA433, 0xA434)
_TAKEN, _OFFSET, _FRACTION, _COLOUR_SPACE = 0x9003, 0x9011, 0x9291, 0xA001
_BARE_FIELDS = (
    *("dc:title", "dc:description", "dc:subject", "dc:creator", "dc:rights", "xmp:Rating", "xmp:Label"),
    *people.KEYWORD_SEPARATORS,
)
_SAME_SPOT = 1e-5  # degrees


@dataclass(frozen=True)
class Statement:
    """What the library knows of a file."""

    contents: Contents
    date: tuple[str, str] | None  # as in `Contents`, but whether corrected or not
    position: Position | None

    @property
    def moment(self) -> Moment | None:
        """A rough date is the first moment of its period, for formats that cannot be rough."""
        return dates.parse_moment(self.date[0]) if self.date else None


@dataclass(frozen=True)
class CopyMetadata:
    statement: Statement
    sources: Sources

    @property
    def has_news(self) -> bool:
        """Whether an exact copy would lack anything."""
        contents, sources = self.statement.contents, self.sources
        is_turned = sources.orientation != (sources.embedded.claims.orientation or 1)
        is_described = sources.sidecars or self._is_described_beside
        return bool(contents.tags or contents.removed or is_described or is_turned or self.is_corrected)

    @property
    def is_corrected(self) -> bool:
        return self._has_new_date or self._has_new_position

    def exif(self, block: bytes, *, bare: bool, is_redrawn: bool = False) -> bytes:
        """`is_redrawn`: the pixels are upright and in sRGB."""
        if bare:
            colours = () if is_redrawn else (_COLOUR_SPACE, tiff.INTEROPERABILITY)
            kept = (*_EXIF_TAGS, _TAKEN, _OFFSET, _FRACTION, *colours)
            block = tiff.reduced(block, _MAIN_TAGS, kept)
        changes = self.exif_changes(is_afresh=bare or not block)
        if is_redrawn:
            changes.main[tiff.ORIENTATION] = changes.exif[_COLOUR_SPACE] = 1
        return tiff.amended(block, changes)

    def exif_changes(self, is_afresh: bool = False) -> tiff.Changes:
        changes, moment, position = tiff.Changes(), self.statement.moment, self.statement.position
        if is_afresh or self.sources.orientation != (self.sources.embedded.claims.orientation or 1):
            changes.main[tiff.ORIENTATION] = self.sources.orientation
        if moment and (is_afresh or self._has_new_date):
            changes.exif[_TAKEN] = moment.clock.isoformat(" ", "seconds").replace("-", ":")
            changes.exif[_OFFSET] = _offset_text(0 if moment.is_utc else moment.offset)
        if position and (is_afresh or self._has_new_position):
            lat, lon = position
            changes.gps = {0: b"\2\3\0\0", 1: "NS"[lat < 0], 2: _angle(lat), 3: "EW"[lon < 0], 4: _angle(lon)}
        return changes

    def xmp(self, *, bare: bool, redrawn_size: tuple[int, int] | None = None) -> bytes:
        rdf, contents, size = self._merged(), self.statement.contents, self.sources.embedded.size
        if bare:
            whole, rdf = rdf, packet.parse(b"")
            for name in _BARE_FIELDS:
                editing.copy_field(whole, rdf, name)
        self._describe(rdf)
        tags, orientation = contents.tags, self.sources.orientation
        if redrawn_size:
            tags = tuple(replace(tag, box=tag.box and upright_box(tag.box, orientation)) for tag in tags)
        names = {name_key(tag.name): tag.name for tag in tags}
        write_people(rdf, tags, contents.removed | names.keys(), set(), redrawn_size or size)
        # Apple Photos and file managers know nothing of people, but they do search keywords.
        words = [word for word in packet.texts(rdf, "dc:subject") if name_key(word) not in contents.removed]
        editing.set_texts(rdf, "dc:subject", list(dict.fromkeys([*words, *names.values()])))
        if self.statement.date:
            corrections.apply(rdf, corrections.date_texts(*self.statement.date))
        if position := self.statement.position:
            for name in corrections.PLACE_FIELDS:
                editing.remove_field(rdf, f"{name}Ref")
            corrections.apply(rdf, corrections.place_texts(*position))
        return editing.serialise(rdf)

    def movie_fields(self) -> dict[str, str]:
        """By FFmpeg's names."""
        fields = {}
        if moment := self.statement.moment:
            fields["creation_time"] = f"{_instant(moment).isoformat(timespec='seconds')}Z"
        if position := self.statement.position:
            fields["location"] = f"{position.lat:+09.5f}{position.lon:+010.5f}/"
        return fields

    @property
    def _has_new_date(self) -> bool:
        claims, ours = self.sources.embedded.claims, self.statement.moment
        own = claims.original or (claims.digitized if self.sources.embedded.kind is Kind.VIDEO else None)
        if not (own and ours):
            return bool(ours)
        return own.clock.replace(microsecond=0) != (_instant(ours) if own.is_utc else ours.clock)

    @property
    def _has_new_position(self) -> bool:
        own, ours = self.sources.embedded.claims.position, self.statement.position
        if not (own and ours):
            return bool(ours)
        return max(abs(own.lat - ours.lat), abs(own.lon - ours.lon)) > _SAME_SPOT

    @property
    def _is_described_beside(self) -> bool:
        return any(each.caption or each.keywords for each in (self.sources.takeout, self.sources.picasa))

    def _describe(self, rdf: Element) -> None:
        """The words may have come from a companion, or from IPTC records that a bare copy loses."""
        written = descriptions.settled(self.sources.describers, self.sources.name)
        for field, text in (("dc:title", written.title), ("dc:description", written.caption)):
            if text and text.split() != (packet.in_default_language(rdf, field) or "").split():
                editing.set_alternative(rdf, field, text)
        if not packet.texts(rdf, "dc:subject"):
            editing.set_texts(rdf, "dc:subject", list(written.keywords))

    def _merged(self) -> Element:
        """The file's XMP under its sidecars' fields, less what we wrote there."""
        rdf = packet.parse(b"")
        for data in self.sources.embedded.packets[:1]:
            with suppress(UnreadableFile):
                rdf = packet.parse(data)
        for path in reversed(self.sources.sidecars):
            sidecar = packet.parse(read_companion(path))
            if ours := receipt.read(sidecar):
                corrections.take_back(sidecar, ours.replaced)
                copying.remove(sidecar, ours.copied or {})
            for name in sorted(packet.field_names(sidecar)):
                if name.startswith("{") and not name.startswith(qualified("tagger:")):
                    editing.copy_field(sidecar, rdf, name)
        return rdf


def _instant(moment: Moment) -> datetime:
    return moment.clock - timedelta(seconds=moment.offset or 0)


def _offset_text(seconds: int | None) -> str | None:
    return (
        None
        if seconds is None
        else "{}{:02}:{:02}".format("+-"[seconds < 0], *divmod(abs(seconds) // 60, 60))
    )


def _angle(degrees: float) -> tuple[tuple[int, int], ...]:
    minutes, parts = divmod(round(abs(degrees) * 3600 * 10_000), 60 * 10_000)
    return (minutes // 60, 1), (minutes % 60, 1), (parts, 10_000)
