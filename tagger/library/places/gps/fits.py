"""How each camera fits each track, and the user's say in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.text.clock import moment_at
from tagger.library.text.words import counted

LONGEST_LEAD = 400 * 86_400
_BASES = {
    "local time": "assumed",
    "positions": "from its photos with a position",
    "times": "from when the photos were taken",
    "user": "as you set it",
}


@dataclass(frozen=True)
class CameraFit:
    """A track that no photo fits has one of these too, with no camera."""

    track: int
    name: str
    start: datetime  # in UTC
    is_picked: bool
    camera: str | None
    lead: int  # seconds by which its clock was ahead of local time
    basis: str
    is_used: bool
    photos: int  # of about that time, with no position of their own
    placed: int

    @property
    def clock(self) -> str:
        """Such as "1 h fast, as you set it"."""
        if self.camera is None:
            return "No photo of that time needs a place"
        if not self.is_used:
            return "Not used: the camera was elsewhere" if self.basis == "elsewhere" else "Not used"
        state = (
            f"{lead_in_words(self.lead)} {'fast' if self.lead > 0 else 'slow'}"
            if self.lead
            else "On local time"
        )
        return f"{state}, {_BASES.get(self.basis, 'assumed')}"


def camera_fits(library: Library) -> list[CameraFit]:
    """The newest track first."""
    rows = library.rows("""
        SELECT id, name, start, id IN picked_tracks, camera,
            coalesce(lead, 0), coalesce(basis, ''), is_used, coalesce(photos, 0),
            (SELECT count(*) FROM tracked WHERE track_id = id AND tracked.camera = fits.camera)
        FROM gps_tracks LEFT JOIN gps_fits fits ON fits.track_id = id
        WHERE id IN picked_tracks OR id IN (SELECT track_id FROM gps_files)
        ORDER BY start DESC, id, camera""")
    return [
        CameraFit(
            id, name, moment_at(start), bool(is_picked), camera, lead, basis, bool(is_used), photos, placed
        )
        for id, name, start, is_picked, camera, lead, basis, is_used, photos, placed in rows
    ]


def placed_photos(library: Library, fit: CameraFit) -> list[tuple[int, float, float]]:
    query = "SELECT photo_id, lat, lon FROM tracked WHERE (track_id, camera) = (?, ?) ORDER BY photo_id"
    return library.rows(query, fit.track, fit.camera)


def set_lead(library: Library, fits: Sequence[CameraFit], seconds: int | None) -> Change:
    """How far ahead of local time the camera's clock was; None has it worked out. No photo's time changes."""
    if seconds and abs(seconds) > LONGEST_LEAD:
        raise TaggerError("For a clock that is more than 400 days out, shift the camera’s clock first.")
    return _edit(library, fits, f"Set the camera’s clock for {_named(fits)}", "lead", seconds)


def set_used(library: Library, fits: Sequence[CameraFit], is_used: bool) -> Change:
    """A picked track that fits no camera is dropped altogether."""
    with library.action(f"{'Use' if is_used else 'Stop using'} {_named(fits)}") as action:
        _edit(library, fits, "", "is_used", is_used)
        if not is_used:
            idle = [(fit.track,) for fit in fits if fit.camera is None]
            action.db.executemany("DELETE FROM picked_tracks WHERE track_id = ?", idle)
    return action.change


def lead_in_words(seconds: int) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    parts = zip((*divmod(minutes, 60), rest), ("h", "min", "s"), strict=True)
    return " ".join(f"{number} {unit}" for number, unit in parts if number)


def _edit(library: Library, fits: Sequence[CameraFit], label: str, column: str, value: int | None) -> Change:
    with library.action(label) as action:
        action.db.executemany(
            f"""INSERT INTO gps_edits (track_id, camera, {column}) VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET {column} = ?3 WHERE {column} IS NOT ?3""",
            [(fit.track, fit.camera, value) for fit in fits if fit.camera is not None],
        )
    return action.change


def _named(fits: Sequence[CameraFit]) -> str:
    names = {fit.track: fit.name for fit in fits}
    return next(iter(names.values())) if len(names) == 1 else counted(len(names), "track")
