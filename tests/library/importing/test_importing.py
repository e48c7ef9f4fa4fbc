import os
import shutil
from datetime import datetime

import pytest
from PIL import Image

from tagger.errors import TaggerError
from tagger.library.events.loading import load_timeline
from tagger.library.importing import import_folders, rescan
from tagger.library.people import people
from tagger.library.photos import albums
from tagger.library.photos.lookup import photo_at, photos_by_id
from tagger.library.photos.problems import problems
from tagger.library.runtime.jobs import Cancelled, Progress
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box, decisions_of
from tests.media import samples
from tests.sample_photos import write_photo, write_sidecar

BOX = Box(0.1, 0.2, 0.2, 0.3)
NOON = datetime(2020, 5, 1, 12)


def names_in(library, path):
    photo = photo_at(library, path)
    return sorted(
        people.everyone(library)[tag.person].name for tag in decisions_of(library, [photo])[photo].tags
    )


def tag(library, path, name, box=None):
    decisions.confirm(library, [Target(photo_at(library, path), box)], name)


def shown(library):
    return list(photos_by_id(library, load_timeline(library).ids).values())


def test_unchanged_files_are_not_read_again(library, album, imported):
    write_photo(album / "new.jpg", NOON)
    report = import_folders(library, [album])
    assert (report.read, report.unchanged, report.new_photos) == (1, 12, 1)


def test_a_missing_folder_is_named(library, tmp_path):
    with pytest.raises(TaggerError, match="nowhere does not exist"):
        import_folders(library, [tmp_path / "nowhere"])


def test_an_unreadable_file_is_listed_with_its_cause_until_it_is_mended(library, album):
    (album / "broken.jpg").write_text("not a picture")
    assert import_folders(library, [album]).new_photos == 12
    assert [(problem.path.name, bool(problem.cause)) for problem in problems(library)] == [
        ("broken.jpg", True)
    ]
    write_photo(album / "broken.jpg")
    assert rescan(library).new_photos == 1
    assert problems(library) == []


def test_undated_photos_keep_album_and_file_order(library, tmp_path):
    order = ["a/scan 2.jpg", "a/scan 10.jpg", "b/scan 1.jpg"]
    for name in reversed(order):
        write_photo(tmp_path / "scans" / name)
        import_folders(library, [tmp_path / "scans"])
    assert [photo.file.path for photo in shown(library)] == [str(tmp_path / "scans" / name) for name in order]


def test_a_cancelled_import_keeps_its_work_and_a_rescan_finishes_it(library, tmp_path):
    for number in range(160):
        write_photo(tmp_path / "many" / f"{number}.jpg")
    progress = Progress(lambda status: status.done and progress.cancel())
    with pytest.raises(Cancelled):
        import_folders(library, [tmp_path / "many"], progress)
    kept = len(shown(library))
    assert 0 < kept < 160
    assert rescan(library).read == 160 - kept


def test_a_renamed_folder_keeps_its_tags(library, album, imported):
    tag(library, album / "IMG_03.jpg", "Ana", BOX)
    moved = album.rename(album.with_name("elsewhere"))
    assert import_folders(library, [moved]).new_photos == 0
    assert rescan(library).problems == []
    assert names_in(library, moved / "IMG_03.jpg") == ["Ana"]
    assert [[file.is_online for file in photo.files] for photo in shown(library)] == [[True]] * 12
    assert [one.name for one in albums.albums(library)] == ["elsewhere"]


def test_an_unplugged_drive_shows_as_offline_and_comes_back(library, album, imported):
    tag(library, album / "IMG_03.jpg", "Ana")
    away = album.rename(album.with_name("away"))
    rescan(library)
    assert [photo.file.is_online for photo in shown(library)] == [False] * 12
    away.rename(album)
    assert rescan(library).read == 0
    assert all(photo.file.is_online for photo in shown(library))
    assert names_in(library, album / "IMG_03.jpg") == ["Ana"]


@pytest.mark.parametrize("shift", [1, -1, 5])
def test_tags_follow_their_pictures_when_files_are_renumbered(library, album, imported, shift):
    for number in range(12):
        tag(library, album / f"IMG_{number:02}.jpg", f"Person {number}")
        (album / f"IMG_{number:02}.jpg").rename(album / f"{number}.tmp")
    for number in range(12):
        (album / f"{number}.tmp").rename(album / f"IMG_{(number + shift) % 12:02}.jpg")
    assert rescan(library).new_photos == 0
    for number in range(12):
        assert names_in(library, album / f"IMG_{(number + shift) % 12:02}.jpg") == [f"Person {number}"]


def test_a_photo_stays_itself_when_another_program_edits_it(library, tmp_path):
    path = write_photo(tmp_path / "photos" / "a.jpg", NOON, seed=1)
    import_folders(library, [path.parent])
    tag(library, path, "Ana")
    later = NOON.replace(year=2021)
    write_photo(path, later, 1.0, 2.0, seed=1)  # the metadata
    rescan(library)
    assert [(photo.taken, photo.lat) for photo in shown(library)] == [(later, 1.0)]
    retouched = Image.open(path).point(lambda value: value // 2)
    write_photo(path, later, picture=retouched)  # the pixels
    rescan(library)
    path.unlink()
    path = write_photo(
        path.with_name("b.jpg"), later, 3.0, 4.0, picture=retouched
    )  # the metadata and the name
    rescan(library)
    assert (len(shown(library)), names_in(library, path)) == (1, ["Ana"])


def test_another_picture_under_the_same_name_does_not_inherit_tags(library, album, imported):
    tag(library, album / "IMG_00.jpg", "Ana")
    write_photo(album / "IMG_00.jpg", NOON, seed=7)
    rescan(library)
    assert names_in(library, album / "IMG_00.jpg") == []
    assert decisions_of(library, imported[:1])[imported[0]].tags


def test_exact_copies_are_one_photo_but_lookalikes_are_two(library, tmp_path):
    original = write_photo(tmp_path / "photos" / "a" / "one.jpg", NOON)
    original.write_bytes(original.read_bytes() + bytes(100_000))
    lookalike = bytearray(original.read_bytes())
    lookalike[25_000] = 1  # where the sample does not look
    (tmp_path / "photos" / "lookalike.jpg").write_bytes(lookalike)
    shutil.copytree(original.parent, tmp_path / "photos" / "b")
    import_folders(library, [tmp_path / "photos"])
    shutil.copy(original, tmp_path / "photos" / "late copy.jpg")
    rescan(library)
    tag(library, original, "Ana")
    assert sorted(len(photo.files) for photo in shown(library)) == [1, 3]
    assert names_in(library, tmp_path / "photos" / "b" / "one.jpg") == ["Ana"]


def test_pairs_are_one_photo_even_when_one_half_is_a_copy(library, tmp_path):
    camera = tmp_path / "photos" / "camera"
    camera.mkdir(parents=True)
    samples.raw(camera / "a.dng")
    write_photo(camera / "a.jpg", samples.facts(camera / "a.dng").taken)
    shutil.copytree(camera, camera.with_name("best"), ignore=shutil.ignore_patterns("*.dng"))
    write_photo(camera / "live.jpg", NOON)
    samples.video(camera / "live.mov", creationdate="2020-05-01T11:59:59+0200")
    write_photo(camera / "wrapped counter.jpg", NOON)
    samples.video(camera / "wrapped counter.mov", creationdate="2022-05-01T12:00:00+0200")
    import_folders(library, [camera.parent])
    assert sorted([os.path.basename(file.path) for file in photo.files] for photo in shown(library)) == [
        ["a.jpg", "a.jpg", "a.dng"],
        ["live.jpg", "live.mov"],
        ["wrapped counter.jpg"],
        ["wrapped counter.mov"],
    ]


def test_names_in_files_become_tags_once(library, album):
    path = album / "IMG_00.jpg"
    write_sidecar(path, {"Ana": BOX, "Ben": None, "Cy": None})
    assert import_folders(library, [album]).new_tags == 3
    decisions.untag(library, [Target(photo_at(library, path))], "Ben")
    people.rename(library, "Cy", "Cyril")
    write_sidecar(path, {"Ana": BOX, "Ben": None, "Cy": None, "Dee": None})
    write_sidecar(album / "IMG_01.jpg", {"cy": None})
    rescan(library)
    assert names_in(library, path) == ["Ana", "Cyril", "Dee"]
    assert names_in(library, album / "IMG_01.jpg") == ["Cyril"]


def test_a_file_never_overrules_the_user(library, album, imported):
    path = album / "IMG_00.jpg"
    tag(library, path, "Ana", BOX)
    tag(library, album / "IMG_01.jpg", "Cy")
    decisions.reject(library, [Target(imported[0])], "Cy")
    decisions.draw_box(library, imported[0], Box(0.7, 0.7, 0.1, 0.1))
    before = decisions_of(library, imported)
    write_sidecar(path, {"Ben": BOX._replace(left=0.11), "Cy": None})
    rescan(library)
    assert decisions_of(library, imported) == before


def test_undoing_a_first_tag_keeps_the_person_if_a_file_has_named_them_since(library, album, imported):
    tag(library, album / "IMG_00.jpg", "Ana")
    write_sidecar(album / "IMG_01.jpg", {"Ana": None})
    rescan(library)
    library.undo()
    assert [names_in(library, album / f"IMG_0{number}.jpg") for number in (0, 1)] == [[], ["Ana"]]


def test_a_removed_album_stays_out_until_undone_or_imported_again(library, album, imported):
    tag(library, album / "IMG_00.jpg", "Ana")
    for bring_back in (library.undo, lambda: import_folders(library, [album])):
        albums.remove_albums(library, albums.albums_under(library, album))
        rescan(library)
        assert (shown(library), people.photo_counts(library)) == ([], {})
        bring_back()
        assert (len(shown(library)), names_in(library, album / "IMG_00.jpg")) == (12, ["Ana"])


def test_a_cloud_placeholder_is_listed_and_not_opened(library, album):
    (album / ".far away.jpg.icloud").write_bytes(b"bplist00")
    import_folders(library, [album])
    assert [(p.path.name, "cloud" in p.cause) for p in problems(library)] == [("far away.jpg", True)]


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux allows such names")
def test_odd_names_and_link_loops_do_no_harm(library, tmp_path):
    path = write_photo(tmp_path / "photos" / os.fsdecode(b"caf\xe9") / os.fsdecode(b"\xff'.jpg"), seed=1)
    (path.parent / "loop").symlink_to(tmp_path / "photos")
    import_folders(library, [tmp_path / "photos"])
    assert [photo.file.path for photo in shown(library)] == [str(path)]
    assert rescan(library).unchanged == 1


def test_a_hidden_folder_that_was_asked_for_stays_online(library, album, imported):
    import_folders(library, [write_photo(album / ".private" / "a.jpg").parent])
    import_folders(library, [album])
    assert [photo.file.is_online for photo in shown(library)] == [True] * 13
