import random
import shutil

import pytest

from tagger.media.identity import fingerprint, whole_hash
from tests.media.samples import bag, packet, photo, picture


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif", "jxl"])
def test_the_picture_outlives_an_edit_of_the_metadata(tmp_path, suffix):
    original = fingerprint(photo(tmp_path / f"a.{suffix}"))
    edited = fingerprint(photo(tmp_path / f"b.{suffix}", packet(bag("dc:subject", "Rome")), taken=None))
    other = fingerprint(photo(tmp_path / f"c.{suffix}", image=picture(shade=40)))
    assert original.picture == edited.picture != other.picture
    assert len({original.sample, edited.sample, other.sample}) == 3


def test_only_the_whole_hash_tells_near_copies_apart(tmp_path):
    original, copy, near = tmp_path / "a.jpg", tmp_path / "b.jpg", tmp_path / "c.jpg"
    content = random.Random(0).randbytes(1_000_000)
    original.write_bytes(content)
    shutil.copy(original, copy)
    near.write_bytes(content[:250_000] + b"!!" + content[250_002:])
    assert fingerprint(original) == fingerprint(copy) == fingerprint(near)
    assert whole_hash(original) == whole_hash(copy) != whole_hash(near)
