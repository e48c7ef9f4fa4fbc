"""What a slideshow shows."""

from collections.abc import Sequence

import numpy as np

from tagger.library.browsing.captions import captions
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline


def slides(library: Library, photos: Sequence[int] | np.ndarray | None) -> list[int]:
    """These photos, or all, oldest first. Videos and screenshots are shown only if there is nothing else."""
    timeline = load_timeline(library)
    rows = np.arange(len(timeline)) if photos is None else np.unique(timeline.rows(photos))
    ids = timeline.ids[rows[rows >= 0]]
    others = [
        photo for (photo,) in library.rows("SELECT id FROM photos WHERE kind = 'video' OR is_screenshot")
    ]
    stills = ids[~np.isin(ids, others)]
    return (stills if len(stills) else ids).tolist()


def subtitle(library: Library, photo: int) -> str:
    """Its day and its town: a slideshow shows this whenever it changes."""
    if not (caption := captions(library, [photo]).get(photo)):
        return ""
    day = caption.when.partition(", ")[0] if caption.photo.taken else None
    return " · ".join(filter(None, (day, ", ".join((caption.place or "").split(", ")[-2:]))))
