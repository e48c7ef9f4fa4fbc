from datetime import datetime, timedelta

import pytest
from PIL import Image

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.browsing.covers import covered_cards, set_event_cover
from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target


def cover_of(library, photo):
    return covered_cards(library, [events.event_at(library, photo)])[0].cover


def test_the_photo_with_most_of_its_people_is_the_cover(library, imported):
    decisions.confirm(library, [Target(imported[0]), Target(imported[3])], "Ana")
    decisions.confirm(library, [Target(imported[1]), Target(imported[3])], "Ben")
    assert cover_of(library, imported[0]) == imported[3]


def test_with_nobody_it_is_the_view_and_no_pocket_shot(library, tagger, tmp_path, make_photo):
    for number in range(5):
        black = Image.new("RGB", (160, 120)) if number else None
        make_photo(
            tmp_path / "walk" / f"{number}.jpg",
            datetime(2020, 5, 1, 9) + timedelta(minutes=number),
            picture=black,
        )
    import_folders(library, [tmp_path / "walk"])
    tagger("analyze", "--no-faces")
    view = photo_at(library, tmp_path / "walk" / "0.jpg")
    assert cover_of(library, view) == view


def test_the_users_cover_stays_through_tags_and_a_merge(library, imported, tagger, album):
    first, second = (events.event_at(library, photo) for photo in (imported[0], imported[4]))
    assert tagger("event", "cover", first, album / "IMG_00.jpg").code == 0
    decisions.confirm(library, [Target(imported[3])], "Ana")
    with pytest.raises(TaggerError, match="own photos"):
        set_event_cover(library, second, imported[0])
    events.merge_events(library, [second, first])
    assert cover_of(library, imported[4]) == imported[0]
    set_event_cover(library, events.event_at(library, imported[4]), None)
    assert cover_of(library, imported[4]) == imported[3]
