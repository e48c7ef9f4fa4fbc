"""What other programs and the camera wrote of a photo: its words, stars, exposure and length."""

import json
from dataclasses import dataclass

from tagger.library.catalogue.library import Library
from tagger.library.text.search_words import searchable
from tagger.library.text.words import displayed
from tagger.media.facts import Exposure, Facts


@dataclass(frozen=True)
class Described:
    title: str
    caption: str
    keywords: tuple[str, ...]
    rating: int
    is_favourite: bool
    exposure: str  # "1/250 s · f/2.8 · ISO 100 · 35 mm"
    lens: str
    length: str  # of a video: "1:05"


def columns(name: str, facts: Facts) -> dict[str, object]:
    """Of a row of `files`."""
    written = facts.description
    return {
        "title": written.title or None,
        "caption": written.caption or None,
        "keywords": "\n".join(("", *written.keywords, "")) if written.keywords else None,
        "rating": written.rating,
        "is_favourite": written.is_favourite,
        "exposure": facts.exposure and json.dumps(facts.exposure),
        "duration": facts.duration,
        "name_words": searchable(displayed(name)),
        "caption_words": searchable(f"{written.title} {written.caption}".strip()),
    }


def described(library: Library, photo: int) -> Described:
    """The file that is shown speaks first, but a RAW file's sidecar may be the one with the keywords."""
    rows = library.rows(
        "SELECT title, caption, keywords, rating, is_favourite, exposure, duration FROM shown_files "
        "WHERE photo_id = ? AND status != 'replaced' ORDER BY preference, album_id",
        photo,
    )
    titles, captions, keywords, ratings, favourites, exposures, durations = zip(
        *rows, [None] * 7, strict=True
    )
    exposure = Exposure(*json.loads(next(filter(None, exposures), "[]")))
    return Described(
        next(filter(None, titles), ""),
        next(filter(None, captions), ""),
        tuple(dict.fromkeys(filter(None, "".join(filter(None, keywords)).split("\n")))),
        max(filter(None, ratings), default=0),
        any(favourites),
        _in_words(exposure),
        exposure.lens or "",
        _length(durations[0]) if durations[0] else "",
    )


def _in_words(exposure: Exposure) -> str:
    seconds, aperture, iso, focal_length, _ = exposure
    parts = (
        seconds and (f"1/{1 / seconds:.0f} s" if seconds < 0.3 else f"{round(seconds, 1):g} s"),
        aperture and f"f/{round(aperture, 1):g}",
        iso and f"ISO {iso:.0f}",
        focal_length and f"{round(focal_length, 1):g} mm",
    )
    return " · ".join(part for part in parts if part)


def _length(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
