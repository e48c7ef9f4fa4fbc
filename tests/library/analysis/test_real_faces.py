"""From files to suggestions, with the real models."""

import io

import pytest
from PIL import Image

from tagger.library.analysis import model_files, portraits, running
from tagger.library.analysis.drawn_boxes import search_regions
from tagger.library.analysis.faces import FACES
from tagger.library.importing import import_folders
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.runtime.jobs import Progress
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box, decisions_of
from tests.sample_photos import write_sidecar

GRACE = Box(0.22, 0.3, 0.15, 0.2)


@pytest.fixture
def folder(tmp_path, make_photo, group_photo):
    make_photo(
        tmp_path / "real" / "a.jpg", picture=group_photo(("Grace", 300, 300, 240), ("Eileen", 700, 400, 200))
    )
    on_its_side = group_photo(("Eileen", 200, 500, 90), ("Grace", 800, 200, 70)).rotate(90, expand=True)
    make_photo(tmp_path / "real" / "b.jpg", picture=on_its_side, orientation=6)
    return tmp_path / "real"


def test_the_loop_on_the_command_line(tagger, folder, models, monkeypatch):
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(models))
    write_sidecar(folder / "a.jpg", {"Grace": GRACE})
    for command in (("import", folder), ("analyze",)):
        assert tagger(*command).code == 0
    (eileen, _) = tagger(
        "suggest", folder / "a.jpg", "--json"
    ).json  # the region and its detection are one face
    assert eileen["nobody"] > 0.9
    assert tagger("confirm", folder / "a.jpg", "Eileen", "--box", ",".join(map(str, eileen["box"]))).code == 0
    firsts = [line["candidates"][0] for line in tagger("suggest", folder / "b.jpg", "--json").json[:2]]
    assert [(first["name"], first["score"] > 0.9) for first in firsts] == [("Eileen", True), ("Grace", True)]


def test_a_region_that_comes_after_detection_is_one_face_and_outlives_detecting_again(
    library, folder, models
):
    import_folders(library, [folder])
    model_files.choose_folder(library, models)
    running.analyze(library)
    photo = photo_at(library, folder / "a.jpg")
    write_sidecar(folder / "a.jpg", {"Grace": GRACE})
    import_folders(library, [folder])
    decisions.draw_box(library, photo, Box(0.05, 0.7, 0.1, 0.2))
    before = decisions_of(library, [photo])[photo]
    assert [(bool(f.person), bool(f.detection)) for f in before.regions] == [
        (False, False),
        (True, True),
        (False, True),
    ]

    with library.write_cache() as db:
        db.execute("DELETE FROM regions")
        db.execute("DELETE FROM faces")
    assert running.analyze(library) == 2
    after = decisions_of(library, [photo])[photo]
    assert [(f.box, f.person) for f in after.regions] == [(f.box, f.person) for f in before.regions]


def test_a_drawn_box_is_searched_once_and_has_a_picture(library, tmp_path, make_photo, group_photo, models):
    path = make_photo(
        tmp_path / "far" / "c.jpg", picture=group_photo(("Grace", 1000, 750, 19), size=(2000, 1500))
    )
    import_folders(library, [path.parent])
    model_files.choose_folder(library, models)
    photo = photo_at(library, path)
    running.analyze_now(library, [photo])
    assert running.analyze(library, wanted=[FACES]) == 0
    assert decisions_of(library, [photo])[photo].regions == ()
    decisions.confirm(library, [Target(photo, Box(0.497, 0.495, 0.006, 0.01))], "Grace")
    decisions.confirm(library, [Target(photo, Box(0.1, 0.1, 0.2, 0.2))], "Turned away")

    search_regions(library, [photo], Progress())
    faces, revision = decisions_of(library, [photo])[photo].regions, library.revision("faces")
    assert [bool(face.detection) for face in faces] == [False, True]
    search_regions(library, None, Progress())
    assert library.revision("faces") == revision

    for _ in ("from the file", "from the thumbnail"):
        crops = portraits.face_crops(
            library, [portraits.portrait_face(library, id) for id in people.everyone(library)]
        )
        assert [Image.open(io.BytesIO(jpeg)).format for jpeg in crops] == ["JPEG"] * 2
        path.unlink(missing_ok=True)
