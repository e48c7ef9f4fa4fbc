"""Photos that leave the library."""

import pytest

from tagger.library import backups, events, forgetting
from tagger.library.analysis import pictures, running
from tagger.library.browsing.captions import captions
from tagger.library.catalogue import journal
from tagger.library.importing import import_folders, rescan
from tagger.library.photos import albums, removal
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tests.library.importing.test_importing import names_in, shown, tag


def traces_of(library, photo):
    """Stretches of everything that shows the photo or its faces."""
    blobs = library.rows(
        "SELECT data FROM cache.thumbnails WHERE photo_id = ?1 UNION ALL "
        "SELECT vector FROM cache.regions WHERE photo_id = ?1",
        photo,
    )
    return [blob[start : start + 24] for (blob,) in blobs for start in (len(blob) // 2, len(blob) - 30)]


def on_disk(library, traces):
    contents = [
        path.read_bytes() for path in library.folder.rglob("*") if path.is_file() and "-shm" not in path.name
    ]
    return [trace for trace in traces if any(trace in content for content in contents)]


@pytest.fixture
def analysed(library, imported, add_faces):
    for photo in imported:
        decisions.confirm(library, add_faces(library, photo, "Ana", "Ben", "Cy")[:1], "Ana")
    return imported


def test_a_deleted_photo_fails_no_export_and_can_be_removed(tagger, library, album, imported, tmp_path):
    for number in range(3):
        tag(library, album / f"IMG_0{number}.jpg", "Ana")
        (album / f"IMG_0{number}.jpg").unlink()
    for _ in ("before a rescan", "after"):
        assert (tagger("export", "xmp").code, tagger("export", "copies", tmp_path / "out").code) == (0, 0)
        tagger("rescan")
    assert tagger("remove", album / "IMG_00.jpg").out == "Done: Remove 1 photo\n"
    assert tagger("remove", "--missing").out == "Done: Remove 2 photos\n"
    assert len(tagger("photos", "--json").json) == 9
    tagger("undo")
    assert tagger("removed", "--json").json == [{"kind": "photo", "path": str(album / "IMG_00.jpg")}]


def test_a_photo_removed_as_missing_returns_with_its_file(library, album, imported):
    tag(library, album / "IMG_00.jpg", "Ana")
    away = album.rename(album.with_name("away"))
    rescan(library)
    removal.remove_missing(library)
    assert shown(library) == []
    away.rename(album)
    rescan(library)
    assert (len(shown(library)), names_in(library, album / "IMG_00.jpg")) == (12, ["Ana"])


def test_a_removed_photo_stays_out_wherever_it_moves_until_it_is_brought_back(
    tagger, library, album, imported
):
    tag(library, album / "IMG_00.jpg", "Ana")
    tagger("remove", album / "IMG_00.jpg")
    moved = (album / "IMG_00.jpg").rename(album / "moved.jpg")
    import_folders(library, [album])
    assert len(shown(library)) == 11
    tagger("bring-back", moved)
    assert names_in(library, moved) == ["Ana"]


def test_forgetting_leaves_no_picture_or_face_on_disk(tagger, library, album, analysed):
    backups.back_up(library)
    signatures = [
        row[0][-40:] for row in library.rows("SELECT signature FROM versions WHERE photo_id IN (2, 7)")
    ]
    traces, others = [*traces_of(library, 2), *traces_of(library, 7), *signatures], traces_of(library, 3)
    assert len(on_disk(library, traces)) > 12
    (album / "IMG_01.jpg").unlink()
    rescan(library)
    removal.remove_missing(library)
    assert tagger("forget", album / "IMG_01.jpg", album / "IMG_06.jpg").out == "Forgot 2 photos.\n"
    rescan(library)
    running.analyze(library)
    assert (on_disk(library, traces), bool(on_disk(library, others)), len(shown(library))) == ([], True, 10)
    while library.undo():
        assert len(shown(library)) == 10


def test_forgetting_takes_the_places_that_were_chosen_for_that_photo_alone(tagger, library, album, imported):
    for photos, place in (([1], "Hallstatt"), ([1], "Zermatt"), ([1, 2], "Tuscany"), ([2], "Oslo")):
        events.set_place(library, photos, place)
        events.describe_events(library)
    events.set_place(library, [1], "Tromsø")
    events.describe_events(library)
    tagger("forget", album / "IMG_00.jpg")
    assert on_disk(library, [b"Hallstatt", b"Zermatt", b"Troms"]) == []
    while "Oslo" not in library.undo().label:
        pass
    events.describe_events(library)
    assert captions(library, [2])[2].place == "Tuscany, Italy"


@pytest.mark.parametrize("whole_album", [False, True])
def test_the_cache_is_cleared_once_undo_cannot_bring_a_photo_back(
    library, analysed, monkeypatch, whole_album
):
    monkeypatch.setattr(journal, "STEPS_KEPT", 3)
    traces = traces_of(library, 1)
    if whole_album:
        albums.remove_albums(library, albums.albums(library))
    else:
        removal.remove_photos(library, [1])
    for name in "ABC":
        forgetting.purge(library)
        assert pictures.stored_thumbnails(library, [1])
        decisions.confirm(library, [Target(2)], name)
    assert on_disk(library, traces) == []
    removal.bring_back(library, removal.removed(library))
    assert library.rows("SELECT count(*) FROM tags WHERE photo_id = 1") == [(1,)]
