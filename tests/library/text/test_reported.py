"""A toast reports what was done; the Undo menu keeps the order."""

import re
from pathlib import Path

import pytest

import tagger.library
from tagger.library.text.words import reported

LABEL = re.compile(r"""(?:\.action\(|label = |_edit\(library,[a-z, ]*)\(?\s*f?"(?:\{')?([A-Z][a-z]+)""")
SAME_IN_THE_PAST = {"Set", "Split", "Put"}


@pytest.mark.parametrize(
    ("label", "news"),
    [("Use 2 tracks", "Used 2 tracks"), ("Part a.jpg from its photo", "Parted a.jpg from its photo")],
)
def test_only_the_verb_changes(label, news):
    assert reported(label) == news


def test_the_verb_of_every_action_has_a_past():
    sources = Path(tagger.library.__file__).parent.rglob("*.py")
    verbs = {verb for path in sources for verb in LABEL.findall(path.read_text(encoding="utf-8"))}
    assert {"Tag", "Hide", "Note"} <= verbs
    assert {verb for verb in verbs if reported(verb) == verb} <= SAME_IN_THE_PAST
