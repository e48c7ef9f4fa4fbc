"""Stand-ins for thumbnails that are yet to be made. This waits for a disk, so call it from a thread."""

from collections.abc import Sequence

from tagger.errors import TaggerError
from tagger.library.analysis.sources import Source, due_sources
from tagger.library.catalogue.library import Library
from tagger.library.runtime.workers import Priority


def previews(library: Library, photos: Sequence[int]) -> dict[int, bytes]:
    """A JPEG for each photo whose file has a small picture ready."""
    try:
        return library.workers.submit(Priority.VIEWED, _read, due_sources(library, photos)).result()
    except TaggerError:  # making the thumbnail will tell what is wrong
        return {}


def _read(sources: Sequence[Source]) -> dict[int, bytes]:
    """Runs in a worker."""
    from tagger.media.pixels import preview, thumbnail

    found = {}
    for source in sources:
        try:
            source.file.check()
            if image := preview(source.path, source.orientation):
                found[source.photo] = thumbnail(image)
        except Exception:  # likewise
            continue
    return found
