"""Write resources/atlas.npz, the map's outlines and the names of countries.

    pip install pyshp shapely
    python -m scripts.make_atlas NATURAL_EARTH

NATURAL_EARTH is a folder with Natural Earth's shapefiles (conda-forge's cartopy_offlinedata).
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from scripts.natural_earth import polygons, shapes
from tagger.library.browsing.map.atlas import ATLAS, STEPS
from tagger.library.places import mercator

SHORTER_NAMES = {"United States of America": "United States", "Dem. Rep. Congo": "DR Congo"}
# Ranges of scale, in pixels around the equator.
COASTS = {"110m": (0, 1500), "50m": (1500, 14_000), "10m": (14_000, np.inf)}
STATES_FROM, BUILT_UP_FROM = 9000, 40_000
SMALLEST_BUILT_UP_KM2 = 40

Line = tuple[shapely.Geometry, float, float]  # with the scales between which it is drawn


def layers(folder: Path) -> Iterator[tuple[str, Line]]:
    for detail, scales in COASTS.items():
        for _, shape in shapes(folder, f"{detail}_land"):
            for part in polygons(shape.simplify(0.001)):
                yield "land", (part.exterior, *scales)
                yield from (("lakes", (hole, *scales)) for hole in part.interiors)
        for _, shape in shapes(folder, f"{detail}_admin_0_boundary_lines_land"):
            yield from (("borders", (line, *scales)) for line in lines_of(shape, 0.002))
    for record, shape in shapes(folder, "10m_lakes"):
        for part in polygons(shape.simplify(0.002)):
            yield "lakes", (part.exterior, 0, np.inf)
            yield from (("islands", (hole, first_scale(record), np.inf)) for hole in part.interiors)
    for record, shape in shapes(folder, "10m_rivers_lake_centerlines"):
        if record["featurecla"] != "Lake Centerline":
            yield from (("rivers", (line, first_scale(record), np.inf)) for line in lines_of(shape, 0.002))
    for record, shape in shapes(folder, "10m_urban_areas"):
        if record["area_sqkm"] >= SMALLEST_BUILT_UP_KM2:
            for part in polygons(shape.simplify(0.012)):
                yield "built_up", (part.exterior, BUILT_UP_FROM, np.inf)
    yield from (("states", line) for line in state_lines(folder))


def state_lines(folder: Path) -> Iterator[Line]:
    """What two states of one country share, where states are large enough to steer by."""
    states = [
        each for each in shapes(folder, "10m_admin_1_states_provinces_lakes") if each[0]["min_zoom"] < 7
    ]
    tree = shapely.STRtree([shape for _, shape in states])
    for one, other in tree.query(tree.geometries, "intersects").T:
        (record, shape), (neighbour, its_shape) = states[one], states[other]
        if one < other and record["adm0_a3"] == neighbour["adm0_a3"]:
            for line in lines_of(shape.intersection(its_shape), 0.008):
                yield line, max(first_scale(record), STATES_FROM), np.inf


def lines_of(shape: shapely.Geometry, tolerance: float) -> list[shapely.Geometry]:
    lines = [part for part in shapely.get_parts(shapely.get_parts(shape)) if part.geom_type == "LineString"]
    return list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines)).simplify(tolerance)))


def first_scale(record: dict) -> float:
    return 256 * 2 ** record["min_zoom"]


def countries(folder: Path) -> dict[str, np.ndarray]:
    """Each with the width of its largest part in the projection, the widest first."""
    found = []
    for record, shape in shapes(folder, "50m_admin_0_countries"):
        flat = shapely.transform(shape, lambda points: np.column_stack(mercator.project(*points.T[::-1])))
        width = max(part.area for part in polygons(flat)) ** 0.5
        name = SHORTER_NAMES.get(record["name"], record["name"])
        found.append((width, name, (record["label_x"], record["label_y"])))
    widths, names, points = zip(*sorted(found, reverse=True), strict=True)
    return {
        "countries": on_grid(np.array(points)),
        "countries_names": np.frombuffer("\n".join(names).encode(), np.uint8),
        "countries_widths": np.array(widths, np.float32),
    }


def on_grid(points: np.ndarray) -> np.ndarray:
    return np.round(points * (STEPS / 360, STEPS / 180)).astype(np.int32).T


def main(folder: Path) -> None:
    arrays, everything = countries(folder), list(layers(folder))
    for layer in dict.fromkeys(name for name, _ in everything):
        lines, *scales = zip(*(line for name, line in everything if name == layer), strict=True)
        steps = np.diff(on_grid(shapely.get_coordinates(lines)), prepend=0)  # small numbers compress well
        arrays[layer] = steps.astype(np.int32)
        arrays[f"{layer}_lengths"] = shapely.get_num_coordinates(lines).astype(np.int32)
        arrays[f"{layer}_scales"] = np.array(scales, np.float32)
    np.savez_compressed(ATLAS, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
