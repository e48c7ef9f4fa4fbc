import pytest

from tagger.errors import TaggerError
from tagger.library.places.gazetteer import NOWHERE, find_town, largest_towns, places_at


def test_a_district_reads_as_its_city():
    cities = {
        "New York City": (40.758, -73.985),
        "Jersey City": (40.728, -74.078),
        "London": (51.5, -0.14),
        "Tokyo": (35.66, 139.70),
        "Paris": (48.887, 2.34),
        "Versailles": (48.804, 2.125),
        "Oakland": (37.8, -122.27),
    }
    assert [place.city for place in places_at(*zip(*cities.values(), strict=True))] == list(cities)


def test_places_beside_a_border():
    towns = {
        ("Rome", "Italy"): (41.897, 12.47),
        ("Vatican City", "Vatican City"): (41.9035, 12.452),
        ("Strasbourg", "France"): (48.574, 7.795),
        ("Kehl", "Germany"): (48.572, 7.815),
        ("El Paso", "United States"): (31.756, -106.487),
        ("Windsor", "Canada"): (42.315, -83.036),
    }
    found = places_at(*zip(*towns.values(), strict=True))
    assert [(place.city, place.country) for place in found] == list(towns)


def test_the_date_line_and_the_open_sea():
    taveuni, atlantic = places_at([-16.8, 30], [-179.95, -40])
    assert (taveuni.country, atlantic) == ("Fiji", NOWHERE)


@pytest.mark.parametrize(
    ("typed", "region"),
    [
        ("paris", "Île-de-France"),
        ("Paris, Texas", "Texas"),
        ("SAO PAULO", "São Paulo"),
        ("New York", "New York"),
        ("München", "Bavaria"),
        ("Firenze, Italia", "Tuscany"),
        ("Cambridge, Britain", "England"),
    ],
)
def test_towns_by_name(typed, region):
    assert find_town(typed).region == region


@pytest.mark.parametrize(
    ("typed", "cause"), [("Italy", "country"), ("Cambridge", "Several"), ("Qwzx", "No town")]
)
def test_names_that_are_refused(typed, cause):
    with pytest.raises(TaggerError, match=cause):
        find_town(typed)


def test_the_largest_towns_hold_no_districts():
    cities = {town.city for town in largest_towns(300)}
    assert "New York City" in cities
    assert "Brooklyn" not in cities
