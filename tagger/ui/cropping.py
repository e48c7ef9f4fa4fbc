"""Which part of a picture a tile of another shape shows."""

from collections.abc import Sequence

from tagger.library.tagging.records import Box

HAIR = 0.4  # the room around a face, as a share of its size


def corner(heads: Sequence[Box], width: float, height: float) -> tuple[float, float]:
    """Of the window of this size, in fractions, that keeps most of the heads whole."""
    # With none known, heads are nearer the top of an upright picture than its middle.
    return (
        _start([(head.left, head.width) for head in heads], width, (1 - width) / 2),
        _start([(head.top, head.height) for head in heads], height, (1 - height) / 3),
    )


def _start(faces: list[tuple[float, float]], kept: float, usual: float) -> float:
    spans = [(max(start - HAIR * size, 0), min(start + (1 + HAIR) * size, 1)) for start, size in faces]

    def worth(start: float) -> tuple[float, float]:
        seen = [max(0, min(end, start + kept) - max(begin, start)) / (end - begin) for begin, end in spans]
        whole = sum(share**4 * (end - begin) for share, (begin, end) in zip(seen, spans, strict=True))
        return round(whole, 3), -abs(start - usual)

    starts = [usual, *(begin for begin, _ in spans), *(end - kept for _, end in spans)]
    return max((min(max(start, 0), 1 - kept) for start in starts), key=worth)
