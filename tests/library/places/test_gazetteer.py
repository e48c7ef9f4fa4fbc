import csv
from pathlib import Path

import numpy as np
import pytest

from tagger.errors import TaggerError
from tagger.library.places.finding import completions, find_place
from tagger.library.places.gazetteer import NOWHERE, places_at
from tagger.library.places.outlines import enclosing
from tagger.library.places.towns import Level, towns

LONDON = [(51.5, 0.0)]


def test_landmarks_are_in_the_town_that_people_would_say():
    """The labels are model-labelled; * is any answer."""
    rows = list(csv.DictReader(Path(__file__).with_name("landmarks.csv").read_text("utf-8").splitlines()))
    places = places_at(*zip(*((float(row["lat"]), float(row["lon"])) for row in rows), strict=True))
    wrong = [
        row["landmark"]
        for row, place in zip(rows, places, strict=True)
        for field, found in (("town", place.city), ("region", place.region), ("country", place.country_code))
        if row[field] not in ("*", found or "")
    ]
    assert wrong == ["Belém tower"]  # Algés is next door, and towns have no outlines


def test_labels_give_the_district_or_the_closest_town():
    found = places_at([50.0865, 44.4605, 41.9022], [14.4114, -110.8281, 12.4539])
    assert [place.label for place in found] == [
        "Malá Strana, Prague, Czech Republic",
        "Near West Yellowstone, Wyoming, United States",
        "Vatican City",
    ]


def test_the_strip_is_in_las_vegas_and_a_small_district_does_not_reach_the_centre():
    strip, temple_bar = places_at([36.114, 53.344], [-115.172, -6.267])
    assert (strip.city, temple_bar.label) == ("Las Vegas", "Dublin, Ireland")


def test_the_date_line_the_poles_and_the_open_sea():
    taveuni, *nowhere = places_at([-16.8, 30, 90], [-179.95, -40, 0])
    assert (taveuni.country, nowhere) == ("Fiji", [NOWHERE, NOWHERE])


def test_an_enclave_wins_over_the_region_around_it():
    square = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]], float)
    lat, lon = np.array([0.0, 2, 0, 4]), np.array([0.0, 0, -4, 0])
    assert enclosing([3 * square, square], np.array([7, 8]), lat, lon).tolist() == [8, 7, -1, -1]


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("paris", "Paris, Île-de-France, France"),
        ("Paris, Texas", "Paris, Texas, United States"),
        ("paris tx", "Paris, Texas, United States"),
        ("SAO PAULO", "São Paulo, Brazil"),
        ("New York", "New York City, New York, United States"),
        ("München", "Munich, Bavaria, Germany"),
        ("Москва", "Moscow, Russia"),
        ("Firenze, Italien", "Florence, Tuscany, Italy"),
        ("Cambridge", "Cambridge, Cambridgeshire, England, United Kingdom"),
        ("Cornwall", "Cornwall, England, United Kingdom"),
        ("Cornwall, Canada", "Cornwall, Ontario, Canada"),
        ("Mallorca", "Mallorca, Balearic Islands, Spain"),
        ("Italy", "Italy"),
        ("Köln", "Cologne, North Rhine-Westphalia, Germany"),
        ("Sevilla", "Seville, Andalusia, Spain"),
        ("Majorca", "Mallorca, Balearic Islands, Spain"),
        ("Washington DC", "Washington, District of Columbia, United States"),
        ("Yosemite Valley", "Yosemite Valley, California, United States"),
    ],
)
def test_places_by_name_from_london(typed, label):
    assert find_place(typed, LONDON).label == label


@pytest.mark.parametrize(
    ("typed", "near", "cause"),
    [
        ("Cambridge", [], "Several.*Massachusetts"),
        ("Cornwall", [], "Several.*England.*Ontario"),
        ("Perth", LONDON, "Several.*Australia.*Scotland"),
        ("Yorkshire", LONDON, "Several.*Virginia.*North Yorkshire"),
        ("Skye", LONDON, "far away.*Australia"),
        ("Edinbur", [], "did you mean “Edinburgh"),
        ("Qwzx", [], "No place"),
        ("|, ~", [], "No place"),
    ],
)
def test_names_that_are_refused(typed, near, cause):
    with pytest.raises(TaggerError, match=cause):
        find_place(typed, near)


def test_completion_prefers_what_is_near():
    assert completions("Newc", LONDON)[0].place.country_code == "GB"
    assert completions("Newc", [(-33.9, 151.2)])[0].place.country_code == "AU"


def test_whatever_is_offered_can_be_typed():
    known = towns()
    for row in np.random.default_rng(0).choice(np.flatnonzero(known.level <= Level.REGION), 12):
        offered = completions(known.name(row))[0]
        assert find_place(offered.label).label == offered.label
