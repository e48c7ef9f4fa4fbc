"""The part of the world that is on screen."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tagger.library.places import mercator
from tagger.library.search.filter import Area

CLOSEST = 2.0**25  # about a metre to the pixel
EQUATOR_METRES = 40_075_000
_SHORTEST_LEG = 6  # pixels


@dataclass(frozen=True)
class Viewport:
    """Its centre is in the projection's unit square, or in a copy of it to the east or west."""

    width: float
    height: float
    x: float = 0.5
    y: float = 0.4
    scale: float = 0.0  # pixels around the equator

    def settled(self) -> "Viewport":
        """Neither further out than the whole world, nor past the poles."""
        scale = self._allowed(self.scale)
        reach = self.height / 2 / scale
        return replace(self, scale=scale, y=min(max(self.y, reach), 1 - reach))

    def moved(self, right: float, down: float) -> "Viewport":
        return replace(self, x=self.x + right / self.scale, y=self.y + down / self.scale).settled()

    def zoomed(self, factor: float, left: float, top: float) -> "Viewport":
        """The point under this pixel stays there."""
        right, down = left - self.width / 2, top - self.height / 2
        x, y = self.world_at(left, top)
        scale = self._allowed(self.scale * factor)
        return replace(self, x=x - right / scale, y=y - down / scale, scale=scale).settled()

    def grown(self, margin: float) -> "Viewport":
        return replace(self, width=self.width + 2 * margin, height=self.height + 2 * margin)

    def showing(self, bounds: "Bounds", margin: float, closest: float = CLOSEST) -> "Viewport":
        """As close as it can be with the bounds in view, by the shorter way round the world."""
        across = max(self.width - 2 * margin, 1) / max(bounds.right - bounds.left, 1 / CLOSEST)
        down = max(self.height - 2 * margin, 1) / max(bounds.bottom - bounds.top, 1 / CLOSEST)
        x, y = (bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2
        return replace(self, x=x + round(self.x - x), y=y, scale=min(across, down, closest)).settled()

    def towards(self, other: "Viewport", share: float) -> "Viewport":
        """Part of the way there, at an even pace to the eye."""
        scale = self.scale * (other.scale / self.scale) ** share
        if not math.isclose(self.scale, other.scale):
            share = (1 / scale - 1 / self.scale) / (1 / other.scale - 1 / self.scale)
        x, y = self.x + share * (other.x - self.x), self.y + share * (other.y - self.y)
        return replace(other, x=x, y=y, scale=scale)

    def world_at(self, left: float, top: float) -> tuple[float, float]:
        return self.x + (left - self.width / 2) / self.scale, self.y + (top - self.height / 2) / self.scale

    def pixel_at(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) * self.scale + self.width / 2, (y - self.y) * self.scale + self.height / 2

    def pixels(self, points: np.ndarray, copy: int = 0) -> np.ndarray:
        return (points - (self.x - copy, self.y)) * self.scale + (self.width / 2, self.height / 2)

    @property
    def bounds(self) -> "Bounds":
        return Bounds(*self.world_at(0, 0), *self.world_at(self.width, self.height))

    def copies_of(self, left: float, right: float) -> range:
        """The copies of the world in which something that spans these values of x can be seen."""
        return range(math.ceil(self.bounds.left - right), math.floor(self.bounds.right - left) + 1)

    def legs(self, route: np.ndarray) -> np.ndarray:
        """The stretches of a route that may be in view and are long enough to see, as pairs of pixels."""
        found = [np.empty((0, 2, 2))]
        for copy in self.copies_of(route[:, 0].min(), route[:, 0].max()) if len(route) else ():
            stops = self.pixels(route, copy)
            stops = stops[np.diff(stops // _SHORTEST_LEG, axis=0, prepend=np.inf).any(axis=1)]
            legs = np.stack([stops[:-1], stops[1:]], axis=1)
            overlaps = (legs.max(axis=1) >= 0) & (legs.min(axis=1) <= (self.width, self.height))
            found.append(legs[overlaps.all(axis=1)])
        return np.concatenate(found)

    def area(self, left: float, top: float, right: float, bottom: float) -> Area:
        (x1, y1), (x2, y2) = self.world_at(left, top), self.world_at(right, bottom)
        west, east = (-180, 180) if x2 - x1 >= 1 else (mercator.longitude_at(x1), mercator.longitude_at(x2))
        return Area(mercator.latitude_at(y2), west, mercator.latitude_at(y1), east)

    def ruler(self, longest: float) -> tuple[float, str]:
        """A round distance at the centre: its length in pixels, and in words."""
        per_pixel = EQUATOR_METRES * math.cos(math.radians(mercator.latitude_at(self.y))) / self.scale
        power = 10 ** math.floor(math.log10(longest * per_pixel))
        metres = max(step * power for step in (1, 2, 5) if step * power <= longest * per_pixel)
        return metres / per_pixel, f"{metres // 1000:,} km" if metres >= 1000 else f"{metres} m"

    def _allowed(self, scale: float) -> float:
        return min(max(scale, self.width, self.height, 1), CLOSEST)


@dataclass(frozen=True)
class Bounds:
    """A rectangle in the projection. Across the date line, `right` is greater than 1."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: np.ndarray, y: np.ndarray) -> "Bounds":
        """The narrowest that holds the points: it leaves out the widest gap between them."""
        eastwards = np.sort(x % 1)
        gaps = np.diff(eastwards, prepend=eastwards[-1] - 1)
        left = float(eastwards[gaps.argmax()])
        return cls(left, float(y.min()), left + 1 - float(gaps.max()), float(y.max()))

    @classmethod
    def of(cls, area: Area) -> "Bounds":
        x, y = mercator.project([area.north, area.south], [area.west, area.east])
        return cls(x[0], y[0], x[1] + (area.west > area.east), y[1])
