import numpy as np
import pytest
from PIL import Image

from tagger.library import events
from tagger.library.analysis import model_files, results, running
from tagger.library.analysis.analyzer import Result
from tagger.library.analysis.content import CONTENT
from tagger.library.analysis.sources import sources_of
from tagger.library.importing import import_folders, rescan
from tagger.library.search import Filter, matching, remarks
from tagger.library.search.completion import completions, finished
from tagger.library.search.facets import facets
from tagger.library.search.query import read_query, written
from tagger.media.content import packing, wording
from tests.sample_photos import write_photo

pytestmark = pytest.mark.usefixtures("toy_content")


@pytest.fixture
def found(library, painted, toy_content):
    toy_content()
    running.analyze(library)
    return lambda query: [painted[photo] for photo in matching(library, Filter(query))]


def test_pictures_are_found_by_what_they_show_the_best_first(found):
    expected = {
        "dog": ["dog", "faint_dog", "dog_on_beach", "small_dog"],  # the last only by one of its parts
        "beach 2019": ["beach"],
        "Catherine dog": ["dog"],
        "Catherine's dog": ["dog"],
        "dog and beach": ["dog_on_beach"],
        "dog without beach": ["dog", "faint_dog", "small_dog"],
        "content:beach 2015": ["old_beach"],
        "giraffe": [],
        "album:beach": [],
    }
    assert {query: found(query) for query in expected} == expected


def test_neighbouring_words_describe_one_picture(library, found):
    expected = {
        "birthday cake 2019": [("content", "birthday cake"), ("date", "2019")],
        "Catherine with a red car on the beach": [
            ("person", "Catherine"),
            ("content", "red car on the beach"),
        ],
        "dog, car": [("content", "dog"), ("content", "car")],
        "dog or not car in 2019": [("content", "dog"), ("content", "or not car"), ("date", "2019")],
        "birthday": [("class", "Birthday")],
        "misc dog": [("album", "misc"), ("content", "dog")],
        "77": [(None, "77")],
    }
    for query, chips in expected.items():
        assert [(facet.kind, facet.label) for facet in facets(library, Filter(query))] == chips
        assert found(written(read_query(library, query))) == found(query)


def test_a_thing_is_not_taken_for_the_start_of_a_name(library, found):
    assert [finished(library, typed) for typed in ("cat", "cath", "giraffe")] == [
        "cat",
        "Catherine",
        "giraffe",
    ]
    assert [offer.label for offer in completions(library, "cat")] == ["cat", "Catherine"]
    assert [(offer.kind, offer.query) for offer in completions(library, "giraffe")] == [
        ("content", "giraffe")
    ]
    assert "Did you mean Catherine?" in remarks(library, "Catherin")[0]


def test_a_changed_picture_is_not_found_by_what_it_showed(library, found, tmp_path):
    assert found("beach 2019")
    (path,) = (tmp_path / "misc").glob("4.jpg")
    write_photo(path, picture=Image.new("RGB", (120, 90), "red"))
    rescan(library)
    assert "old_beach" not in found("beach")
    assert remarks(library, "car") == ["Tagger has yet to look at the content of 1 photo."]
    running.analyze(library)
    assert (len(matching(library, Filter("car"))), remarks(library, "car")) == (1, [])


def test_only_the_option_downloads_and_describes(tagger, painted, toy_content, monkeypatch):
    def fetch(library, progress, analyzers):
        asked.extend(analyzer.name for analyzer in analyzers)
        toy_content()

    asked = []
    monkeypatch.setattr(model_files, "fetch", fetch)
    assert "Nothing in the library matches" in tagger("photos", "dog").err
    assert (tagger("analyze", "--no-faces").code, asked) == (0, [])
    assert "1.5 GB" in tagger("analyze", "--no-faces", "--content").err
    listed = [painted[line["photo"]] for line in tagger("photos", "dog", "2019", "--json").json]
    assert listed == ["dog", "small_dog"]


@pytest.mark.parametrize(
    ("album", "shown", "kind"),
    [
        ("a", {"graduation": 2, "show": 2, "": 4}, "graduation"),
        ("a", {"birthday": 1, "show": 6, "": 1}, "show"),
        ("a", {"zoo": 3, "show": 3, "": 2}, None),
        ("a", {"show": 1, "": 7}, None),
        ("Wedding", {"show": 8}, "wedding"),
    ],
)
def test_an_event_gets_the_class_of_what_its_photos_show(library, tmp_path, album, shown, kind):
    shipped = wording.shipped()
    scenes = [shipped.scenes[shipped.kinds == each][0] for each, count in shown.items() for _ in range(count)]
    for number in range(len(scenes)):
        write_photo(tmp_path / album / f"{number}.jpg")
    import_folders(library, [tmp_path / album])
    events.describe_events(library)
    sources = sources_of(library, matching(library, Filter()).tolist())
    results.save(
        library,
        [
            results.Analysis(source, {CONTENT: Result(packing.packed(np.tile(scene, (10, 1))))})
            for source, scene in zip(sources, scenes, strict=True)
        ],
    )
    events.describe_events(library)
    (event,) = events.event_ids(library)
    assert events.event_kinds(library).get(event) == kind
    events.reclassify_event(library, event, "hike")
    events.describe_events(library)
    assert events.event_kinds(library)[event] == "hike"
