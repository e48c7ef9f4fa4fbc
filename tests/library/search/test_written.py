import json

import pytest

from tagger.library.catalogue.changes import Topic
from tagger.library.importing import import_folders, rescan
from tagger.library.photos import removal
from tagger.library.photos.descriptions import described
from tagger.library.photos.lookup import photo_at
from tagger.library.search import Filter, matching
from tagger.library.search.completion import completions
from tagger.library.search.facets import facets
from tagger.library.search.query import read_query, written
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.media.facts import Box
from tests.media.samples import bag, packet, photo, picture, sidecar, video

EXPOSURE = {0x829A: 1 / 250, 0x829D: 2.8, 0x8827: 400, 0x920A: 35.0, 0xA434: "35mm f/1.8"}


@pytest.fixture
def paths(library, tmp_path):
    folder = tmp_path / "in"
    caption = "<dc:description>Ana’s first regatta, 100% wet</dc:description><xmp:Rating>5</xmp:Rating>"
    nikon = {"main": {0x010F: "NIKON CORPORATION", 0x0110: "NIKON D750"}, "details": EXPOSURE}
    made = {
        "regatta": photo(folder / "DSC_1003.jpg", packet(caption + bag("dc:subject", "sea kayak")), **nikon),
        "cafe": photo(folder / "Café terrace.jpg", image=picture(shade=60), taken="2020:01:01 10:00:00"),
        "starred": photo(folder / "DSC_10031.jpg", image=picture(shade=120), taken=None),
        "screen": photo(folder / "Screenshot.png", image=picture(shade=180), taken="2021:01:01 10:00:00"),
        "clip": video(folder / "v.mp4", 1700000000),
    }
    sidecar(made["cafe"], bag("dc:subject", "Kayak") + "<xmp:Rating>3</xmp:Rating>")
    (folder / "DSC_10031.jpg.json").write_text(
        json.dumps({"description": "On the terrace", "favorited": True})
    )
    import_folders(library, [folder])
    return made


@pytest.fixture
def found(library, paths):
    names = {photo_at(library, path): name for name, path in paths.items()}
    return lambda query: " ".join(sorted(names[id] for id in matching(library, Filter(query))))


def test_what_files_say_is_searched(library, found):
    expected = {
        "kayak": "cafe regatta",
        "sea kayak": "regatta",
        "REGATTA 2019": "regatta",
        "ana": "regatta",
        '"first regatta"': "regatta",
        '"regatta first"': "",
        "regat": "",
        "terrace": "cafe starred",
        "caption:terrace": "starred",
        "file:terrace": "cafe",
        "cafe": "cafe",
        "DSC_1003": "regatta",
        "dsc_1003.jpg": "regatta",
        "png": "screen",
        "Nikon": "regatta",
        "d750": "regatta",
        "nikon canon": "cafe regatta screen starred",
        "5 stars": "regatta",
        "three stars": "cafe regatta",
        "3+ stars not 5 stars": "cafe",
        "favorites": "starred",
        "videos or screenshots": "clip screen",
        "undated": "starred",
        "%": "",
    }
    assert {query: found(query) for query in expected} == expected
    assert {query: found(written(read_query(library, query))) for query in expected} == expected
    chips = [(each.kind, each.label) for each in facets(library, Filter("nikon 4 stars DSC_1003"))]
    assert chips == [("camera", "NIKON D750"), ("trait", "4 stars or more"), ("file", "DSC_1003")]


def test_each_completion_finds_what_it_names(library, found):
    for typed, label, photos in (
        ("sea k", "sea kayak", "regatta"),
        ("nik", "NIKON D750", "regatta"),
        ("fav", "Favourites", "starred"),
        ("3 st", "3 stars or more", "cafe regatta"),
    ):
        offer = completions(library, typed)[0]
        assert (offer.label, found(offer.query)) == (label, photos)


def test_words_follow_a_sidecar_and_leave_with_their_photo(library, paths, found):
    sidecar(paths["regatta"], bag("dc:subject", "canoe") + "<xmp:Rating>0</xmp:Rating>")
    rescan(library)
    assert [found(query) for query in ("kayak", "canoe", "5 stars", "wet")] == [
        "cafe",
        "regatta",
        "",
        "regatta",
    ]
    removal.remove_photos(library, [photo_at(library, paths["regatta"])])
    assert not completions(library, "canoe")
    assert read_query(library, "wet")[0].kind is None


def test_the_details_are_put_in_words(library, paths):
    still, clip = (described(library, photo_at(library, paths[name])) for name in ("regatta", "clip"))
    assert (still.exposure, still.lens) == ("1/250 s · f/2.8 · ISO 400 · 35 mm", "35mm f/1.8")
    assert (still.keywords, still.rating, still.length) == (("sea kayak",), 5, "")
    assert (clip.length[:3], clip.exposure) == ("0:0", "")


def test_unnamed_is_a_face_that_still_wants_a_name(library, paths, found):
    ids = {name: photo_at(library, path) for name, path in paths.items()}
    left, right = Box(0.1, 0.1, 0.2, 0.2), Box(0.6, 0.1, 0.2, 0.2)
    with library.write_cache() as db:
        for name, box in (("regatta", left), ("regatta", right), ("cafe", left), ("screen", left)):
            ((key,),) = library.rows("SELECT cache_key FROM photos WHERE id = ?", ids[name])
            db.execute(
                "INSERT INTO regions (photo_id, analyzer, cache_key, kind, box_left, box_top, box_width, "
                "box_height, score, quality, vector) VALUES (?, 'faces', ?, 'face', ?, ?, ?, ?, 1, 1, x'00')",
                (ids[name], key, *box),
            )
    library.touch(Topic.FACES)
    assert found("unnamed") == "cafe regatta screen"
    decisions.confirm(library, [Target(ids["regatta"], left), Target(ids["cafe"], left)], "Ben")
    decisions.confirm(library, [Target(ids["screen"])], "Ben")
    assert found("unnamed faces") == "regatta screen"
