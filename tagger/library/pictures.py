"""Pictures for the screen. These calls wait for a disk or a decoder, so the window makes them in threads."""

from collections.abc import Iterable
from dataclasses import dataclass

from tagger.errors import TaggerError
from tagger.library import analysis
from tagger.library.analysis import Source
from tagger.library.catalogue.connection import id_list
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.importing.reading import cause_of
from tagger.library.jobs import Progress
from tagger.library.workers import Priority
from tagger.media.identity import ChangedFile

OFFLINE = "Its file is offline."


@dataclass(frozen=True)
class Thumbnail:
    jpeg: bytes | None
    problem: str | None = None


@dataclass(frozen=True)
class Pixels:
    """Upright sRGB, three bytes a pixel with no padding."""

    width: int
    height: int
    rgb: bytes


def stored_thumbnails(library: Library, photos: Iterable[int]) -> dict[int, Thumbnail]:
    rows = library.rows(
        "SELECT id, jpeg, problem FROM photos "
        "CROSS JOIN cache.thumbnails ON (photo_id, thumbnails.look) = (id, photos.look) "
        "WHERE id IN (SELECT value FROM json_each(?))",
        id_list(photos),
    )
    return {id: Thumbnail(jpeg, problem) for id, jpeg, problem in rows}


def make_thumbnail(library: Library, photo: int) -> Thumbnail:
    """For a photo on screen that has none yet. It goes ahead of all background work."""
    for source in analysis.due_sources(library, [photo]):
        made = analysis.outcome(source, analysis.submit(library, source, Priority.ON_SCREEN), Progress())
        analysis.save(library, [made])
        if made.thumbnail or made.problem:
            return Thumbnail(made.thumbnail, made.problem)
    return Thumbnail(None, OFFLINE)


def picture(library: Library, photo: int, longest_side: int | None) -> Pixels:
    """The photo at no more than this size, or whole."""
    for source in analysis.sources_of(library, [photo]):
        try:
            return library.workers.submit(Priority.VIEWED, _decode, source, longest_side).result()
        except ChangedFile:
            library.announce(Change(frozenset({Topic.OUTDATED})))
            raise
    raise TaggerError(OFFLINE)


def _decode(source: Source, longest_side: int | None) -> Pixels:
    """Runs in a worker."""
    try:
        image = source.decode(longest_side)
    except ChangedFile:
        raise
    except Exception as error:
        raise TaggerError(cause_of(error)) from None
    if longest_side:
        image.thumbnail((longest_side, longest_side))
    return Pixels(image.width, image.height, image.tobytes())
