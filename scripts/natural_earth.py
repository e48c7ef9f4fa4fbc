"""Natural Earth's shapefiles (public domain), for the scripts that write the gazetteer and the atlas."""

from collections.abc import Iterator
from pathlib import Path

import shapefile
import shapely


def shapes(folder: Path, name: str) -> Iterator[tuple[dict, shapely.Geometry]]:
    """Each record of the file of this name, wherever in the folder it lies, with its shape."""
    with shapefile.Reader(next(folder.rglob(f"ne_{name}.shp")), encodingErrors="replace") as reader:
        for each in reader.iterShapeRecords():
            if each.shape.points:
                record = {key.lower(): value for key, value in each.record.as_dict().items()}
                yield record, shapely.make_valid(shapely.geometry.shape(each.shape))


def polygons(shape: shapely.Geometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]
