"""Boxes and sizes between the stored frame and the upright picture, for EXIF's eight orientations."""

from tagger.media.facts import Box

# From stored to upright: swap the axes, then mirror left to right, then mirror top to bottom.
_STEPS = {
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}


def valid(orientation: object) -> int | None:
    return orientation if isinstance(orientation, int) and orientation in _STEPS else None


def inverse(orientation: int) -> int:
    return {6: 8, 8: 6}.get(orientation, orientation)


def turned_right(orientation: int, quarters: int) -> int:
    cycle = (1, 6, 3, 8) if orientation in (1, 6, 3, 8) else (2, 7, 4, 5)
    return cycle[(cycle.index(orientation) + quarters) % 4]


def turned_size(width: int, height: int, orientation: int) -> tuple[int, int]:
    return (height, width) if _STEPS[orientation][0] else (width, height)


def upright_box(stored: Box, orientation: int) -> Box:
    swap, mirror_across, mirror_down = _STEPS[orientation]
    left, top, width, height = stored
    if swap:
        left, top, width, height = top, left, height, width
    if mirror_across:
        left = 1 - left - width
    if mirror_down:
        top = 1 - top - height
    return Box(*(max(0.0, round(value, 6)) for value in (left, top, width, height)))


def stored_box(upright: Box, orientation: int) -> Box:
    return upright_box(upright, inverse(orientation))
