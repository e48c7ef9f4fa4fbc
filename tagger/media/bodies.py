"""Which face goes with which body."""

from collections.abc import Sequence

from tagger.media.facts import Box

LEAST_FIT = 0.05


def bodies_of(faces: Sequence[Box], figures: Sequence[Box]) -> dict[Box, Box]:
    """Each face's figure, if it has one. The best fits are taken first."""
    bodies: dict[Box, Box] = {}
    fits = ((_fit(face, figure), face, figure) for face in faces for figure in figures)
    for fit, face, figure in sorted(fits, reverse=True):
        if fit >= LEAST_FIT and face not in bodies and figure not in bodies.values():
            bodies[face] = figure
    return bodies


def body_below(face: Box) -> Box:
    """Where head and chest must be, for a face whose figure was not found."""
    left, top = max(0, face.left - 0.7 * face.width), max(0, face.top - 0.3 * face.height)
    right, bottom = min(1, face.left + 1.7 * face.width), min(1, face.top + 3 * face.height)
    return Box(left, top, right - left, bottom - top)


def _fit(face: Box, figure: Box) -> float:
    """A face lies inside its figure, near the top and the middle, and is not far too small for it."""
    across = min(face.left + face.width, figure.left + figure.width) - max(face.left, figure.left)
    down = min(face.top + face.height, figure.top + figure.height) - max(face.top, figure.top)
    inside = max(across, 0) * max(down, 0) / (face.width * face.height)
    if inside < 0.6:
        return 0
    below_top = max(0, (face.top - figure.top) / face.height - 0.5)
    off_centre = abs(face.left + face.width / 2 - figure.left - figure.width / 2) / figure.width
    too_small = max(0, min(figure.width / face.width / 5, figure.height / face.height / 9) - 1)
    return inside**2 * (1 - off_centre) / (1 + below_top**2) / (1 + 4 * too_small)
