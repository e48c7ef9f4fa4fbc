"""Write resources/atlas.npz, the map's outlines and names.

    npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
    python scripts/make_atlas.py package

Outlines and country names are Natural Earth's (public domain); towns are GeoNames' (CC BY 4.0).
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from tagger.library.browsing.map.atlas import ATLAS, DETAIL_UP_TO, STEPS
from tagger.library.places import mercator
from tagger.library.places.towns import Level, towns

TOWNS = 25_000
SHORTER_NAMES = {"United States of America": "United States", "Dem. Rep. Congo": "DR Congo"}


class Topology:
    """A TopoJSON file, in which shapes are made of numbered arcs, and ~n is arc n backwards."""

    def __init__(self, path: Path) -> None:
        topology = json.loads(path.read_text(encoding="utf-8"))
        scale, translate = topology["transform"]["scale"], topology["transform"]["translate"]
        self.arcs = [np.cumsum(arc, axis=0) * scale + translate for arc in topology["arcs"]]
        self.objects = topology["objects"]

    def line(self, numbers: list[int]) -> np.ndarray:
        """Longitudes run on past the date line."""
        arcs = [self.arcs[number] if number >= 0 else self.arcs[~number][::-1] for number in numbers]
        lon, lat = np.concatenate([arcs[0][:1], *(arc[1:] for arc in arcs)]).T
        return np.column_stack([np.unwrap(lon, period=360), lat])

    def ring(self, numbers: list[int]) -> np.ndarray:
        """Antarctica's coast goes round the world, and is closed by way of the pole."""
        line = self.line(numbers)
        if abs(line[-1, 0] - line[0, 0]) > 180:
            return np.concatenate([line, [[line[-1, 0], -90], [line[0, 0], -90]]])
        return line

    def polygons(self, geometry: dict) -> list[list[list[int]]]:
        return geometry["arcs"] if geometry["type"] == "MultiPolygon" else [geometry["arcs"]]


def outlines(topology: Topology) -> dict[str, list[np.ndarray]]:
    land = [each for shape in topology.objects["land"]["geometries"] for each in topology.polygons(shape)]
    uses = Counter(
        number
        for country in topology.objects["countries"]["geometries"]
        for number in {max(n, ~n) for polygon in topology.polygons(country) for ring in polygon for n in ring}
    )
    rings = [(place, topology.ring(ring)) for polygon in land for place, ring in enumerate(polygon)]
    return {
        "land": [ring for place, ring in rings if place == 0 or ring[:, 1].min() == -90],
        "lakes": [ring for place, ring in rings if place > 0 and ring[:, 1].min() > -90],
        "borders": [topology.line([number]) for number, countries in uses.items() if countries > 1],
    }


def countries(topology: Topology) -> list[tuple[str, float, float, float]]:
    """Each at the centroid of its largest part, with that part's width in the projection."""
    found = []
    for country in topology.objects["countries"]["geometries"]:
        parts = (centroid(topology.ring(polygon[0])) for polygon in topology.polygons(country))
        area, x, y = max(parts)
        name = country["properties"]["name"]
        lon, lat = mercator.longitude_at(x), mercator.latitude_at(y)
        found.append((SHORTER_NAMES.get(name, name), lon, lat, area**0.5))
    return sorted(found, key=lambda each: -each[3])


def centroid(ring: np.ndarray) -> tuple[float, float, float]:
    """The area and centre of a projected ring, by the shoelace formula."""
    x, y = mercator.project(ring[:, 1], ring[:, 0])
    cross = x * np.roll(y, -1) - np.roll(x, -1) * y
    if not (twice := cross.sum()):
        return 0, x[0], y[0]
    return abs(twice) / 2, *(((v + np.roll(v, -1)) * cross).sum() / (3 * twice) for v in (x, y))


def on_grid(points: np.ndarray) -> np.ndarray:
    return np.round(points * (STEPS / 360, STEPS / 180)).astype(np.int32).T


def named(layer: str, entries: list[tuple[str, float, float, float]]) -> dict[str, np.ndarray]:
    names, lon, lat, sizes = zip(*entries, strict=True)
    x, y = mercator.project(lat, lon)
    room = [np.hypot((x[:n] - x[n] + 0.5) % 1 - 0.5, y[:n] - y[n]).min(initial=1) for n in range(len(x))]
    return {
        layer: on_grid(np.column_stack([lon, lat])),
        f"{layer}_names": np.frombuffer("\n".join(names).encode(), np.uint8),
        f"{layer}_sizes": np.array([sizes, room], np.float32),
    }


def largest_towns() -> list[tuple[str, float, float, float]]:
    known = towns()
    rows = np.argsort(-known.population * (known.level == Level.TOWN), kind="stable")[:TOWNS]
    return [(known.name(row), known.lon[row], known.lat[row], known.population[row]) for row in rows]


def main(package: Path) -> None:
    topologies = {detail: Topology(package / f"countries-{detail}.json") for detail in DETAIL_UP_TO}
    arrays = named("countries", countries(topologies["50m"]))
    arrays |= named("towns", largest_towns())
    for detail, topology in topologies.items():
        for layer, lines in outlines(topology).items():
            steps = np.diff(on_grid(np.concatenate(lines)), prepend=0)  # small numbers compress well
            arrays[f"{layer}_{detail}"] = steps.astype(np.int32)
            arrays[f"{layer}_{detail}_lengths"] = np.array([len(line) for line in lines], np.int32)
    np.savez_compressed(ATLAS, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
