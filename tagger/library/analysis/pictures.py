"""Pictures for the screen. These calls wait for a disk or a decoder, so the window makes them in threads."""

from collections.abc import Iterable
from dataclasses import dataclass

from tagger.errors import TaggerError
from tagger.library.analysis import running
from tagger.library.analysis.results import thumbnails_of
from tagger.library.analysis.sources import Source, sources_of, sources_of_version
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.photos.problems import cause_of
from tagger.library.runtime.workers import Priority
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
    return {photo: Thumbnail(*stored) for photo, stored in thumbnails_of(library, photos).items()}


def make_thumbnail(library: Library, photo: int) -> Thumbnail:
    """For a photo on screen that has none yet. It goes ahead of all background work."""
    tasks = running.tasks_for(library, [photo], [THUMBNAILS], again=True)
    for made in running.run(library, tasks, Priority.ON_SCREEN):
        if result := made.results.get(THUMBNAILS):
            return Thumbnail(result.data, result.problem)
    return Thumbnail(None, OFFLINE)


def picture(library: Library, photo: int, longest_side: int | None, version: int | None = None) -> Pixels:
    """The photo at no more than this size, or whole. `version` is another of its pictures than the best."""
    for source in (
        sources_of(library, [photo]) if version is None else sources_of_version(library, photo, version)
    ):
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
