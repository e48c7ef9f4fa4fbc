from datetime import datetime

import pytest

from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging.decisions import Target, confirm

FAMILY, WORK = ["Ana", "Ben", "Cy"], ["Dee", "Eli"]


@pytest.fixture(params=[1, 4], ids=["snapshots", "occasions"])
def _two_circles(request, library, make_photo, tmp_path):
    """Family and colleagues on alternate days; at an occasion, people are in separate photos."""
    folder, size = tmp_path / "photos", request.param
    for day in range(1, 7):
        for shot in range(size):
            make_photo(folder / f"{day}-{shot}.jpg", datetime(2020, 5, 3 * day, 12, shot))
    import_folders(library, [folder])
    for day in range(1, 7):
        for shot, name in enumerate(FAMILY if day % 2 else WORK):
            confirm(library, [Target(photo_at(library, folder / f"{day}-{shot % size}.jpg"))], name)


@pytest.mark.usefixtures("_two_circles")
def test_finding_naming_and_deleting_a_circle(tagger):
    assert {one["name"] for one in tagger("circle", "ana", "--json").json} == {"Ben", "Cy"}
    assert [one["name"] for one in tagger("circle", "Dee", "--save", "Work", "--json").json] == ["Eli"]
    named = tagger("circles", "--json").json
    assert [(one["name"], one["people"]) for one in named] == [("Work", WORK)]
    tagger("circles", "--delete", "work")
    assert tagger("circles", "--json").json == []
    tagger("undo")
    assert tagger("circles", "--json").json == named


def test_unknown_names_are_refused(tagger):
    assert "Nobody in the library is called Zed" in tagger("circle", "Zed").err
    assert "no circle called Work" in tagger("circles", "--delete", "Work").err
