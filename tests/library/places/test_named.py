from datetime import datetime

import pytest

from tagger.library import events
from tagger.library.browsing.captions import captions
from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.library.search import Filter, matching
from tagger.library.search.completion import completions
from tagger.media import iptc
from tagger.media.facts import WrittenPlace

PACKET = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
xmlns:core="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"
xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">{}</rdf:Description></rdf:RDF></x:xmpmeta>"""
PRAGUE = {"core:Location": "Charles Bridge", "photoshop:City": "Praha", "photoshop:Country": "Tschechien"}
SHOWN = """<rdf:Bag><rdf:li rdf:parseType="Resource">
<ext:City>Cambridge</ext:City><ext:CountryCode>US</ext:CountryCode></rdf:li></rdf:Bag>"""


@pytest.fixture
def shown(library, tmp_path, make_photo):
    """The caption of one photo, with these fields in its sidecar."""

    def run(fields, position=(None, None)):
        path = tmp_path / "photos" / "a.jpg"
        make_photo(path, datetime(2019, 5, 1, 12), *position)
        xml = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
        path.with_name("a.jpg.xmp").write_text(PACKET.format(xml), "utf-8")
        import_folders(library, [path.parent])
        return caption(library, photo_at(library, path))

    return run


def caption(library, photo):
    events.describe_events(library)
    return captions(library, [photo])[photo]


def finds(library, *queries):
    return [bool(len(matching(library, Filter(query=query)))) for query in queries]


def test_a_written_town_places_a_photo_with_no_gps(library, shown):
    seen = shown(PRAGUE)
    assert (seen.place, round(seen.photo.lat, 1)) == ("Charles Bridge, Prague, Czech Republic", 50.1)
    assert seen.inference == "Inferred from the town written in it"
    assert finds(library, "Prague", "Charles Bridge", "Tschechien", "Staré Město") == [
        True,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("fields", "position", "label", "is_on_the_map"),
    [
        ({"ext:LocationShown": SHOWN}, (None, None), "Cambridge, United States", True),
        ({"photoshop:City": "Cambridge"}, (None, None), "Cambridge", False),
        ({"photoshop:Country": "Italia"}, (None, None), "Italy", False),
        (
            {"photoshop:City": "Gran’s farm", "photoshop:State": "Devon"},
            (50.675, -3.845),
            "Gran’s farm, Chagford, United Kingdom",
            True,
        ),
        (PRAGUE, (51.3403, 12.3748), "Leipzig, Germany", True),
    ],
)
def test_what_a_file_writes_is_weighed_against_its_position(shown, fields, position, label, is_on_the_map):
    seen = shown(fields, position)
    assert (seen.place, seen.photo.lat is not None) == (label, is_on_the_map)


@pytest.mark.parametrize("block", [b"\x1c\2Z\0\4K\xf6ln", b"\x1c\1Z\0\3\x1b%G\x1c\2Z\0\5K\xc3\xb6ln"])
def test_iptc_s_older_records_name_places_too(block):
    assert iptc.read_claims(block).place == WrittenPlace(city="Köln")


def test_districts_and_counties_are_searchable(library, shown):
    shown({}, (51.4787, -0.2956))
    assert finds(library, "Kew", "London", "Greater London", "England") == [True] * 4


@pytest.mark.parametrize(
    ("position", "names"),
    [
        ((50.633, 5.567), ["Liège", "Lüttich", "Luik", "Belgien", "city:Lüttich"]),
        ((55.752, 37.617), ["Москва", "Moskau", "Moscou 2019"]),
        ((38.627, -90.198), ["Saint Louis", "St Louis", "U.S.A.", "America"]),
        ((39.57, 2.65), ["Majorca", "Palma de Mallorca", "España"]),
    ],
)
def test_search_knows_a_place_by_every_name_that_set_place_does(library, shown, position, names):
    shown({}, position)
    assert finds(library, *names, "Praha", "Danzig") == [True] * len(names) + [False, False]


def test_search_completes_a_local_name(library, shown):
    shown({}, (54.35, 18.65))
    assert [each.label for each in completions(library, "Danzi")] == ["Gdańsk"]


def test_a_chosen_county_names_no_town_and_undo_brings_back_the_files_words(library, shown):
    photo = shown(PRAGUE).photo.id
    change = events.set_place(library, [photo], "Cornwall, UK")
    assert change.label == "Set the place of 1 photo to Cornwall, England, United Kingdom"
    assert caption(library, photo).place == "Cornwall, England, United Kingdom"
    assert finds(library, "Cornwall", "Prague") == [True, False]
    library.undo()
    assert caption(library, photo).place == "Charles Bridge, Prague, Czech Republic"
