"""Whole people, from files to suggestions, with the real models."""

from datetime import datetime, timedelta
from importlib.metadata import distribution

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from tagger.library.analysis import model_files, running
from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.library.suggestions import Suggestions
from tagger.library.tagging import decisions
from tagger.library.tagging.records import RegionKind, decisions_of
from tests.face_fixtures import PORTRAITS

NOON = datetime(2021, 8, 1, 12)
HEADS = {"Eileen": (150, 40, 300, 200), "Grace": (150, 110, 370, 350)}


def sample(file, package="scikit-image"):
    return Image.open(distribution(package).locate_file(file)).convert("RGB")


def person(name, *, turned_away=False):
    """From the waist up. Turned away, the picture is mirrored and has hair where the face was."""
    package, file, _ = PORTRAITS[name]
    picture = sample(file, package)
    if turned_away:
        ImageDraw.Draw(picture).ellipse(HEADS[name], "#4a3626")
    return ImageOps.mirror(picture) if turned_away else picture


@pytest.fixture
def day(tmp_path, make_photo, models, monkeypatch):
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(models))
    pictures = {name: person(name) for name in PORTRAITS}
    pictures |= {f"{name} away": person(name, turned_away=True) for name in PORTRAITS}
    pictures["coffee"] = sample("skimage/data/coffee.png")
    return {
        name: make_photo(tmp_path / "day" / f"{name}.jpg", NOON + timedelta(minutes=number), picture=picture)
        for number, (name, picture) in enumerate(pictures.items())
    }


def test_a_face_names_its_figure_in_the_other_photos_of_the_day(tagger, library, day):
    for command in (("import", day["coffee"].parent), ("analyze",)):
        assert tagger(*command).code == 0
    for name in PORTRAITS:
        photo = photo_at(library, day[name])
        (face,) = decisions_of(library, [photo])[photo].regions
        assert face.kind is RegionKind.FACE
        assert tagger("confirm", day[name], name, "--box", ",".join(map(str, face.body))).code == 0
        assert tagger("suggest", day[name], "--json").json[0]["kind"] == "photo"

    for name in PORTRAITS:
        figure, whole = tagger("suggest", day[f"{name} away"], "--json").json
        assert (figure["kind"], whole["kind"]) == ("figure", "photo")
        assert figure["candidates"][0]["name"] == name
        assert "dressed as they are in other photos of this day" in figure["candidates"][0]["reasons"]

    (nobody,) = tagger("suggest", day["coffee"], "--json").json
    assert nobody["candidates"] == []
    assert photo_at(library, day["coffee"]) not in Suggestions(library).review_queue()
    assert tagger("confirm", day["coffee"], "Grace").code == 0

    tagger("confirm", day["Grace away"], "Grace", "--box", ",".join(map(str, figure["box"])))
    assert tagger("export", "xmp").code == 0
    of_face, of_figure = (day[name].with_suffix(".jpg.xmp").read_text() for name in ("Grace", "Grace away"))
    assert "mwg-rs:Area" in of_face
    assert "mwg-rs:Area" not in of_figure
    assert "PersonInImage" in of_figure


def test_figures_can_be_left_for_later(tagger, library, day):
    tagger("import", day["coffee"].parent)
    tagger("analyze", "--no-figures")
    assert {line["kind"] for line in tagger("suggest", "--json").json} == {"face", "photo"}
    assert running.left_to_do(library)["figures"] == len(day)


def test_someone_who_comes_late_in_a_video_is_offered_for_it(
    library, tmp_path, make_photo, group_photo, models
):
    still = make_photo(tmp_path / "film" / "still.jpg", picture=group_photo(("Grace", 500, 400, 300)))
    writer = cv2.VideoWriter(str(still.with_name("clip.mp4")), cv2.VideoWriter.fourcc(*"mp4v"), 4, (640, 480))
    for frame in range(12):
        picture = group_photo(*[("Grace", 320, 240, 240)] * (frame > 5), size=(640, 480))
        writer.write(np.asarray(picture)[..., ::-1].copy())
    writer.release()
    import_folders(library, [still.parent])
    model_files.choose_folder(library, models)
    running.analyze(library)
    photo, video = (photo_at(library, path) for path in (still, still.with_name("clip.mp4")))
    (face,) = decisions_of(library, [photo])[photo].regions
    decisions.confirm(library, [decisions.Target(photo, face.box)], "Grace")

    ranked = Suggestions(library).for_photos([video])[video]
    assert ranked.regions == {}
    assert (ranked.whole[0].person.name, ranked.whole[0].probability > 0.9) == ("Grace", True)
