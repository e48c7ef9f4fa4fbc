from itertools import combinations

import numpy as np
import pytest
from matplotlib.path import Path

from tagger.library.browsing.map.atlas import scenery
from tagger.library.browsing.map.markers import Located, locate
from tagger.library.browsing.map.viewport import Viewport
from tagger.library.places import mercator
from tagger.library.search import Filter, matching


def view_of(lat, lon, scale):
    x, y = mercator.project(lat, lon)
    return Viewport(1000, 600, float(x), float(y), scale)


@pytest.mark.parametrize("scale", [1200, 8000, 200_000])
@pytest.mark.parametrize(
    ("lat", "lon", "is_land"),
    [
        (48.8, 2.3, True),
        (67.5, 179.5, True),  # Chukotka, on either side of the date line
        (67.5, -179.5, True),
        (-80, 60, True),
        (67.5, 0, False),
        (-16.5, -20, False),
        (42, 50.5, False),  # the Caspian
    ],
)
def test_land_and_sea_are_where_they_should_be(lat, lon, is_land, scale):
    seen = scenery(view_of(lat, lon, scale))
    land, lake = (any(Path(r).contains_point((500, 300)) for r in rings) for rings in (seen.land, seen.lakes))
    assert (land and not lake) == is_land


def test_labels_go_from_countries_to_towns():
    assert {"Italy", "Rome"} <= {label.text for label in scenery(view_of(42, 12.5, 12_000)).labels}
    assert "Tivoli" not in {label.text for label in scenery(view_of(42, 12.5, 12_000)).labels}
    assert "Tivoli" in {label.text for label in scenery(view_of(42, 12.7, 600_000)).labels}


@pytest.mark.parametrize("seed", range(5))
def test_markers_count_every_photo_once_and_keep_apart(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(0, 0.1, 3000) % 1, random.uniform(0.3, 0.7, 3000)
    located = Located(np.arange(3000), x, y, None, 0)
    view = Viewport(1000, 1000, random.uniform(-2, 2)).settled()
    markers = {marker.spot: marker for marker in located.markers(view)}.values()
    assert sum(marker.photos for marker in markers) == 3000
    for one, other in combinations(markers, 2):
        assert max(abs((one.x - other.x + 0.5) % 1 - 0.5), abs(one.y - other.y)) * view.scale > 52


def test_the_date_line_is_like_anywhere_else(library, life):
    fiji = life["fiji-west"] + life["fiji-east"]
    located = locate(library, Filter("Pacific"))
    assert located.bounds.right - located.bounds.left == pytest.approx(0.06 / 360, rel=0.01)
    (marker,) = located.markers(view_of(-17, 180, 20_000))
    assert matching(library, Filter(area=marker.spot)).tolist() == fiji
    close = Viewport(1000, 600).settled().showing(marker.bounds, 100)
    assert [each.photos for each in located.markers(close)] == [2, 2]
    assert matching(library, Filter(area=close.area(0, 0, 1000, 600))).tolist() == fiji
    assert matching(library, Filter(area=close.area(500, 0, 1000, 600))).tolist() == life["fiji-east"]


def test_a_city_has_its_districts_and_its_river_and_lakes_are_water():
    prague = scenery(view_of(50.085, 14.42, 3_000_000))
    assert {"Prague", "Malá Strana"} <= {label.text for label in prague.labels}
    assert prague.rivers
    assert any(Path(ring).contains_point((500, 300)) for ring in scenery(view_of(46.45, 6.55, 200_000)).lakes)
