import io
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFilter

from benchmarks.face_finding import opencv_models
from tagger.media.faces.finder import FaceFinder
from tagger.media.faces.profiles import SFACE
from tagger.media.faces.sface import SFace
from tagger.media.facts import Box


@pytest.fixture(scope="module")
def finder(models):
    return FaceFinder([models])


def likeness(first, second):
    return float(np.frombuffer(first.vector, "<f2") @ np.frombuffer(second.vector, "<f2"))


def centre(face, image):
    return (face.box.left + face.box.width / 2) * image.width, (
        face.box.top + face.box.height / 2
    ) * image.height


def test_faces_are_placed_and_told_apart_at_any_size(finder, group_photo):
    people = [("Grace", 200, 300, 70), ("Eileen", 500, 900, 240), ("Grace", 1350, 700, 1100)]
    image = group_photo(*people, size=(2000, 1500))
    small, other, large = faces = finder.find(image)
    for face, (_, x, y, side) in zip(faces, people, strict=True):
        assert centre(face, image) == pytest.approx((x, y), abs=side / 10)
        assert len(set(Image.open(io.BytesIO(face.portrait)).size)) == 1
    assert likeness(small, large) > 0.6
    assert likeness(other, large) < 0.3


def test_small_faces_of_a_group_photo_are_found(finder, group_photo):
    """Half of 12 MP, as it is decoded: faces 32 to 44 pixels wide in the original."""
    people = [(("Grace", "Eileen")[i % 2], 150 + 153 * i, 400 + 57 * i, 36 + i) for i in range(12)]
    assert len(finder.find(group_photo(*people, size=(2000, 1500)))) == 12


def test_a_blur_has_less_quality(finder, group_photo):
    image = group_photo(("Eileen", 500, 400, 200))
    (sharp,), (blurred,) = finder.find(image), finder.find(image.filter(ImageFilter.GaussianBlur(5)))
    assert blurred.quality < sharp.quality - 0.2


def test_a_marked_region_is_searched_closely_and_is_one_face_with_its_detection(finder, group_photo):
    image = group_photo(("Grace", 1000, 750, 19), size=(2000, 1500))
    region, empty = Box(0.497, 0.495, 0.006, 0.01), Box(0.1, 0.1, 0.2, 0.2)
    assert finder.find(image) == []
    (face,) = finder.find(image, [region, region, empty])
    assert face.box.overlap(region) > 0.5


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (9000, 200)])
def test_odd_pictures_hold_no_faces(finder, size):
    assert finder.find(Image.effect_noise(size, 60)) == []


def test_a_face_at_the_edge_stays_inside_the_picture(finder, group_photo):
    (face,) = finder.find(group_photo(("Eileen", 30, 45, 200)))
    assert min(face.box) >= 0


def test_the_rebuilt_embedder_agrees_with_opencv(models, group_photo, tmp_path):
    detector, recognizer = opencv_models(models, tmp_path)
    image = cv2.cvtColor(
        np.asarray(group_photo(("Grace", 300, 300, 300), ("Eileen", 700, 400, 90))), cv2.COLOR_RGB2BGR
    )
    sface, detections = SFace(SFACE.path([models]).read_bytes()), detector.detect(image)[1]
    assert len(detections) == 2
    for detection in detections:
        aligned = recognizer.alignCrop(image, detection)
        ours, theirs = sface.embed(aligned[..., ::-1].copy()), recognizer.feature(aligned)[0]
        assert np.linalg.norm(ours - theirs) < 0.2 * np.linalg.norm(theirs)


def test_telemetry_is_switched_off_before_onnx_runtime_loads():
    code = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def watch(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime"):
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
import tagger.media.faces.finder
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1"


@pytest.mark.parametrize("degrees", [20, 50, 90, -90, 180])
def test_a_turned_face_is_the_same_face(finder, group_photo, degrees):
    image = group_photo(("Eileen", 500, 500, 300), size=(1000, 1000))
    (upright,), (turned,) = finder.find(image), finder.find(image.rotate(degrees, Image.Resampling.BICUBIC))
    assert likeness(upright, turned) > 0.8
