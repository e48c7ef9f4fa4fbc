from pathlib import Path

import pytest

from tagger.library.text.paths import absolute


@pytest.mark.parametrize("typed", ["~old photos", "~2019/May", "a/~", "."])
def test_a_tilde_that_names_no_user_is_part_of_the_name(typed, monkeypatch):
    monkeypatch.setenv("USERNAME", Path.home().name)  # Windows then takes any name for a neighbour's
    assert absolute(Path(typed)) == Path.cwd() / typed


def test_a_tilde_alone_is_home():
    assert absolute(Path("~/Pictures")) == Path.home() / "Pictures"
