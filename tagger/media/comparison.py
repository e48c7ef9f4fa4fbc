"""Whether two signatures are of one picture, and how the one lies on the other.

The pictures are aligned, and then compared patch by patch in their detail, which no change of tone,
colour or size disturbs.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image

from tagger.media.facts import Box
from tagger.media.frames import Frame, turn
from tagger.media.identity import Comparison, Likeness
from tagger.media.signatures import picture_of

_CROPS = 0.95 ** np.arange(26)  # down to about a quarter of each side
_GUESSES_TRIED = 4
_TILTS = (0, -5, 5)  # degrees of straightening to start from
_FAINT = 1.5  # grey levels: detail below this is the codec's
_LEAST_DETAIL = 80  # pixels that hold detail; with fewer, anything matches anything
_CHANCE = 25
_AGREEING = 0.65  # the correlation of a patch
_IDENTICAL, _SAME, _POSSIBLE = 0.98, 0.85, 0.7  # shares of the detail that agree
_FINEST = 0.65  # of a thumbnail's size; finer detail depends on how it was scaled
_ROUNDING = 0.006  # of a side
_MOST_GAIN = 1.5
_BLUR_ALLOWED = 0.1  # of the detail's energy: what resampling and sharpening change
_UNDECODED = 128  # the grey with which a JPEG that was cut short ends


def compare(
    earlier: bytes, present: bytes, faces: Sequence[Box] = (), may_be_cropped: bool = True
) -> Comparison:
    """`faces` are boxes on the earlier picture: where one of them shows something else, there is doubt."""
    best = (
        _best_overlay(earlier, present)
        if may_be_cropped
        else _Overlay(_grey(earlier), _grey(present), Frame())
    )
    if best.detail < _LEAST_DETAIL:
        first, second = _grey(earlier), _grey(present)
        if first.shape == second.shape and np.abs(first - second).mean() < _FAINT:
            return Comparison(Likeness.SAME, Frame())
        return Comparison(Likeness.POSSIBLE if _known(second).all() else Likeness.UNFINISHED)
    if best.agreement < _POSSIBLE:
        return Comparison(Likeness.DIFFERENT)
    if not all(map(best.agrees_on, faces)):
        return Comparison(Likeness.DOUBTFUL)
    if best.agreement < _SAME:
        return Comparison(Likeness.POSSIBLE, best.frame)
    return Comparison(Likeness.IDENTICAL if best.agreement >= _IDENTICAL else Likeness.SAME, best.frame)


def is_blank(signature: bytes) -> bool:
    picture = _grey(signature)
    return _Overlay(picture, picture, Frame()).detail < _LEAST_DETAIL


def largest_change(first: np.ndarray, second: np.ndarray, frame: Frame) -> float:
    """Between two grey thumbnails, in grey levels: the worst that any small patch differs in its detail.

    Frames of a burst share a signature, but someone has moved. `frame` is that of their signatures.
    """
    if abs(np.linalg.det(_matrix(frame, first, second)[:, :2])) > 1:
        first, second, frame = second, first, frame.inverse()
    scale = np.sqrt(abs(np.linalg.det(_matrix(frame, first, second)[:, :2])))
    first, second = _resampled(first, scale * _FINEST), _resampled(second, _FINEST)
    fitted = next(_refined(second, first, frame.inverse()), frame.inverse()).inverse()
    # Sizes are rounded, which shifts a copy a little. More than that, and the camera has moved.
    is_shaken = frame.is_whole() and np.abs(np.subtract(fitted, frame)).max() > _ROUNDING
    return _Overlay(first, second, frame if is_shaken else fitted).largest_change()


def _resampled(picture: np.ndarray, scale: float) -> np.ndarray:
    width, height = (max(8, round(side * scale)) for side in picture.shape[::-1])
    return np.asarray(Image.fromarray(picture).resize((width, height), Image.Resampling.LANCZOS))


@functools.lru_cache(256)
def _best_overlay(earlier: bytes, present: bytes) -> "_Overlay":
    first, second = _grey(earlier), _grey(present)
    plain = _Overlay(first, second, Frame())
    if plain.correlation > 0.97:
        return plain
    turned = (_Overlay(first, second, turn(orientation)) for orientation in range(2, 9))
    cropped = (_Overlay(first, second, frame) for frame in _alignments(first, second))
    return max([plain, *turned, *filter(_Overlay.is_beyond_chance, cropped)], key=_Overlay.merit)


class _Overlay:
    """Two pictures laid over each other, on the grid of the one that shows their shared part smaller."""

    def __init__(self, first: np.ndarray, second: np.ndarray, frame: Frame) -> None:
        self.frame = frame
        is_closer = abs(np.linalg.det(_matrix(frame, first, second)[:, :2])) >= 1
        self._to_grid = Frame() if is_closer else frame
        grid, other, onto = (first, second, frame) if is_closer else (second, first, frame.inverse())
        laid, known = _laid_on(grid, other, onto)
        known *= _known(grid)
        ours, theirs = _detail(grid, known), _detail(laid, known)
        own, others, shared = (
            _blurred(a * b, 2) for a, b in ((ours, ours), (theirs, theirs), (ours, theirs))
        )
        strongest = np.maximum(own, others)
        self._weights = known * strongest**2 / (strongest**2 + _FAINT**4)
        self._details = ours, theirs
        self._correlations = shared / np.sqrt(own * others + 1e-3)
        self.detail = float(self._weights.sum())
        self.correlation = self._mean(self._correlations)
        self.agreement = self._mean(self._correlations > _AGREEING)

    def merit(self) -> float:
        """The detail that fits closely, less some for all that does not. No change is the likeliest."""
        close = self._mean(np.maximum(self._correlations, 0) ** 6)
        return self.detail * (close - 0.2) * (1.1 if self.frame == Frame() else 1)

    def is_beyond_chance(self) -> bool:
        """Among thousands of small crops, one of any picture fits fairly well. This is Fisher's z."""
        return bool(np.arctanh(min(self.correlation, 0.999)) * np.sqrt(self.detail) > _CHANCE)

    def largest_change(self) -> float:
        """What is left after allowing for a change of contrast, which may differ across the picture."""
        ours, theirs = self._details
        own, others, shared = (
            _blurred(a * b, 3) for a, b in ((ours, ours), (theirs, theirs), (ours, theirs))
        )
        gain = np.sqrt((own + _FAINT**2) / (others + _FAINT**2)).clip(1 / _MOST_GAIN, _MOST_GAIN)
        unexplained = (own / gain + others * gain - 2 * shared) - _BLUR_ALLOWED * np.sqrt(own * others)
        return float(np.sqrt(unexplained.max().clip(0)))

    def agrees_on(self, face: Box) -> bool:
        if not (box := self._to_grid.box(face)):
            return True
        rows, columns = self._weights.shape
        part = np.s_[
            round(box.top * rows) : round((box.top + box.height) * rows),
            round(box.left * columns) : round((box.left + box.width) * columns),
        ]
        weights = self._weights[part]
        return bool(weights.sum() < 9 or np.average(self._correlations[part], weights=weights) > _AGREEING)

    def _mean(self, values: np.ndarray) -> float:
        return float((values * self._weights).sum() / max(self.detail, 1e-6))


def _alignments(first: np.ndarray, second: np.ndarray) -> Iterator[Frame]:
    """The best fits of either picture, turned every way, as a crop of the other."""
    guesses = [*_crops(first, second)]
    guesses += [(fit, frame.inverse()) for fit, frame in _crops(second, first)]
    for _, frame in sorted(guesses, reverse=True)[:_GUESSES_TRIED]:
        if abs(np.linalg.det(_matrix(frame, first, second)[:, :2])) >= 1:
            yield from (each.inverse() for each in _refined(second, first, frame.inverse()))
        else:
            yield from _refined(first, second, frame)


def _crops(whole: np.ndarray, part: np.ndarray) -> Iterator[tuple[float, Frame]]:
    """For each turn, how well `part` fits into `whole` at best, and the frame from `whole` to it."""
    rows, columns = whole.shape
    searched = _detail(whole)
    for orientation in range(1, 9):
        height, width = part.shape[::-1] if orientation > 4 else part.shape
        upright = _laid_on(np.empty((height, width)), part, turn(orientation))[0]
        fits = []
        for scale in _CROPS * min(rows / height, columns / width):
            across, down = round(width * scale), round(height * scale)
            if min(across, down) < 10:
                break
            sought = _detail(cv2.resize(upright, (across, down), interpolation=cv2.INTER_AREA))
            _, fit, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(searched, sought, cv2.TM_CCOEFF_NORMED))
            crop = Frame(columns / across, 0, -left / across, 0, rows / down, -top / down)
            fits.append((fit - 5 / np.sqrt(across * down), crop))
        yield from ((fit, crop.then(turn(orientation))) for fit, crop in sorted(fits)[-1:])


def _refined(part: np.ndarray, whole: np.ndarray, frame: Frame) -> Iterator[Frame]:
    """Frames from `part` to `whole` near this one, fitted to a fraction of a pixel."""
    scale = np.sqrt(abs(np.linalg.det(_matrix(frame, part, whole)[:, :2])))
    size = [max(8, round(side * scale)) for side in part.shape[::-1]]
    small = _detail(cv2.resize(part, size, interpolation=cv2.INTER_AREA))
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-4)
    for tilt in _TILTS:
        tilted = np.vstack([cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), tilt, 1), (0, 0, 1)])
        start = (_matrix(frame, small, whole) @ tilted).astype(np.float32)
        with suppress(cv2.error):  # it did not converge
            fit, matrix = cv2.findTransformECC(
                small, _detail(whole), start, cv2.MOTION_AFFINE, stop, np.ones(whole.shape, np.uint8), 1
            )
            longest, shortest = np.linalg.svd(matrix[:, :2], compute_uv=False)
            if shortest > 0.7 and longest < min(1.4, 1.1 * shortest):  # no edit shears a picture
                yield (
                    _from_pixels(small)
                    .inverse()
                    .then(Frame(*matrix.ravel().tolist()))
                    .then(_from_pixels(whole))
                )
                if fit > 0.9:
                    return


def _laid_on(grid: np.ndarray, other: np.ndarray, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """`other` as `grid` would show it, and where it is known. The frame leads from `grid` to `other`."""
    scale = max(1.0, np.sqrt(abs(np.linalg.det(_matrix(frame, grid, other)[:, :2]))))
    smooth = _blurred(other, 0.4 * np.sqrt(scale**2 - 1)) if scale > 1.05 else other
    matrix, size = _matrix(frame, grid, other), grid.shape[::-1]
    laid = cv2.warpAffine(
        smooth, matrix, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    known = cv2.warpAffine(_known(other), matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return laid, (known > 0.9).astype(np.float32)


def _matrix(frame: Frame, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The frame in pixels."""
    return np.reshape(_from_pixels(source).then(frame).then(_from_pixels(target).inverse()), (2, 3))


def _from_pixels(picture: np.ndarray) -> Frame:
    rows, columns = picture.shape
    return Frame(1 / columns, 0, 0.5 / columns, 0, 1 / rows, 0.5 / rows)


def _detail(picture: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    if known is None:
        return _blurred(picture, 0.7) - _blurred(picture, 2)
    fine, coarse = (_blurred(picture * known, blur) / (_blurred(known, blur) + 1e-6) for blur in (0.7, 2))
    return np.asarray((fine - coarse) * known)


def _blurred(picture: np.ndarray, pixels: float) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), pixels)


def _known(picture: np.ndarray) -> np.ndarray:
    """1, except in the rows that a copy under way has not reached, and those just before."""
    is_undecoded = np.abs(picture - _UNDECODED).mean(axis=1) <= 2.5
    missing = sum(1 for _ in itertools.takewhile(bool, is_undecoded[::-1]))
    known = np.ones_like(picture)
    if missing:
        known[max(0, len(known) - missing - 4) :] = 0
    return known


def _grey(signature: bytes) -> np.ndarray:
    return np.asarray(picture_of(signature), np.float32)
