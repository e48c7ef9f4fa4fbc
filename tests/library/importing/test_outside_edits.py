"""What other programs do to files that are already tagged."""

import random
import shutil

import pytest
from PIL import Image, ImageOps

from tagger.library import backups, export
from tagger.library.analysis import running
from tagger.library.importing import import_folders, rescan
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging import decisions, doubts
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.merging import delete_person
from tagger.library.tagging.records import decisions_of
from tests.library.importing.test_importing import BOX, NOON, names_in, shown, tag
from tests.media import samples
from tests.sample_photos import write_photo, write_sidecar

RED = (255, 0, 0)


def portrait():
    """Noise with a red face in BOX."""
    picture = Image.frombytes("L", (8, 6), random.Random(1).randbytes(48)).resize((160, 120)).convert("RGB")
    picture.paste(RED, (16, 24, 48, 60))
    return picture


def is_on_the_face(library, path):
    photo = photo_at(library, path)
    (box,) = [tag.box for tag in decisions_of(library, [photo])[photo].tags]
    with Image.open(path) as stored:
        picture = ImageOps.exif_transpose(stored)
    corners = [(box.left + x * box.width, box.top + y * box.height) for x in (0.2, 0.8) for y in (0.2, 0.8)]
    colours = [picture.getpixel((int(x * picture.width), int(y * picture.height))) for x, y in corners]
    return all(red > 200 and green < 60 for red, green, _ in colours)


@pytest.fixture
def path(library, tmp_path):
    path = write_photo(tmp_path / "photos" / "a.jpg", NOON, picture=portrait())
    import_folders(library, [path.parent])
    tag(library, path, "Ana", BOX)
    return path


def test_boxes_follow_the_orientation_flag_and_so_does_undo(library, path):
    for orientation in (6, 3, 2, 8, 5, 7, 4, 1):
        decisions.untag(library, [Target(photo_at(library, path))], "Ana")
        write_photo(path, NOON, picture=portrait(), orientation=orientation)
        rescan(library)
        library.undo()
        assert is_on_the_face(library, path)
        assert len(decisions_of(library, [1])[1].regions) == 1


@pytest.mark.parametrize("moved", [False, True])
def test_boxes_follow_pixels_that_were_turned(library, path, moved):
    picture = portrait()
    for turn in Image.Transpose:
        running.analyze(library)
        picture = picture.transpose(turn)
        path.unlink()
        path = write_photo(path.parent / turn.name / path.name if moved else path, NOON, picture=picture)
        rescan(library)
        assert is_on_the_face(library, path)
    assert [len(photo.files) for photo in shown(library)] == [1]


def test_boxes_stay_when_the_flag_is_baked_into_the_pixels(library, path):
    write_photo(path, NOON, picture=portrait(), orientation=6)
    rescan(library)
    write_photo(path, NOON, picture=portrait().transpose(Image.Transpose.ROTATE_270))
    rescan(library)
    assert is_on_the_face(library, path)


def test_our_sidecar_does_not_hide_a_later_rotation(library, tmp_path):
    xmp = samples.packet('<o:Orientation xmlns:o="http://ns.adobe.com/tiff/1.0/">1</o:Orientation>')
    path = samples.photo(tmp_path / "photos" / "a.jpg", xmp)
    import_folders(library, [path.parent])
    tag(library, path, "Ana", BOX)
    assert export.export_sidecars(library).done == 1
    samples.photo(path, xmp, orientation=6)
    assert samples.facts(path).orientation == 6


def test_a_copy_that_is_edited_becomes_a_photo_of_its_own_with_the_tags(library, path):
    copy = shutil.copy(path, path.with_name("copy.jpg"))
    rescan(library)
    write_photo(copy, NOON, picture=portrait(), orientation=6)
    assert rescan(library).new_photos == 1
    assert is_on_the_face(library, path)
    assert is_on_the_face(library, copy)


def test_copies_that_are_turned_alike_stay_one_photo(library, path):
    copy = shutil.copy(path, path.with_name("copy.jpg"))
    rescan(library)
    shutil.copy(write_photo(path, NOON, picture=portrait(), orientation=6), copy)
    assert rescan(library).new_photos == 0
    assert is_on_the_face(library, copy)


def test_a_file_that_is_renamed_and_dated_anew_keeps_its_tags(library, path):
    path.unlink()
    path = write_photo(path.with_name("2021.jpg"), NOON.replace(year=2021), picture=portrait())
    rescan(library)
    assert (len(shown(library)), names_in(library, path)) == (1, ["Ana"])


def test_an_edited_copy_takes_no_tags_away_from_an_unplugged_original(library, path, tmp_path):
    away = path.parent.rename(tmp_path / "away")
    import_folders(
        library, [write_photo(tmp_path / "laptop" / "b.jpg", NOON, 1, 2, picture=portrait()).parent]
    )
    rescan(library)
    away.rename(path.parent)
    rescan(library)
    assert names_in(library, path) == ["Ana"]


def test_deleted_copies_are_forgotten_but_the_last_one_goes_offline(library, path):
    copies = [shutil.copy(path, path.with_name(f"copy {number}.jpg")) for number in range(60)]
    write_photo(path.with_name("other.jpg"))
    rescan(library)
    for gone in (path, *copies[:-1]):
        gone.unlink()
    rescan(library)
    assert [file.path for file in shown(library)[0].files] == [str(copies[-1])]
    copies[-1].unlink()
    rescan(library)
    assert [file.is_online for file in shown(library)[0].files] == [False]


def test_a_restore_is_not_overturned_by_sidecars_that_were_written_since(library, album, imported):
    first, second = album / "IMG_00.jpg", album / "IMG_01.jpg"
    tag(library, first, "Ana")
    backup = backups.back_up(library)
    tag(library, first, "Slip")
    people.rename(library, "Ana", "Wrong")
    write_sidecar(second, {"Foreign": None})
    rescan(library)
    export.export_sidecars(library)
    backups.restore(library, backup.path)
    rescan(library)
    export.export_sidecars(library)
    assert [names_in(library, path) for path in (first, second)] == [["Ana"], ["Foreign"]]
    assert sorted(samples.tags(first)) == ["Ana", "Slip", "Wrong"]
    asked = {doubt.name: doubt.id for doubt in doubts.open_doubts(library)}
    doubts.settle_doubts(library, [asked.pop("Slip")], yes=True)
    doubts.settle_doubts(library, asked.values(), yes=False)
    export.export_sidecars(library)
    assert sorted(samples.tags(first)) == names_in(library, first) == ["Ana", "Slip"]


def test_a_photo_is_found_by_any_name_of_its_file(library, path, tmp_path):
    (tmp_path / "A.JPG").hardlink_to(path)
    assert names_in(library, tmp_path / "A.JPG") == ["Ana"]


@pytest.mark.parametrize("own_tag", [None, "Ben"])
def test_two_photos_that_become_copies_are_one_with_the_tags_of_both(library, path, own_tag):
    other = write_photo(path.with_name("b.jpg"), NOON, 1, 2, picture=portrait())
    rescan(library)
    if own_tag:
        tag(library, other, own_tag)
    shutil.copy(path, other)
    rescan(library)
    assert names_in(library, other) == (["Ana", own_tag] if own_tag else ["Ana"])
    assert [len(photo.files) for photo in shown(library)] == [2]


@pytest.mark.parametrize("tagged", ["raw/a.dng", "a.jpg"])
def test_a_raw_file_that_is_moved_beside_its_jpeg_pairs_with_it(library, tmp_path, tagged):
    folder = tmp_path / "photos"
    (folder / "raw").mkdir(parents=True)
    samples.raw(folder / "raw/a.dng")
    write_photo(folder / "a.jpg", samples.facts(folder / "raw/a.dng").taken)
    import_folders(library, [folder])
    tag(library, folder / tagged, "Ana")
    (folder / "raw/a.dng").rename(folder / "a.dng")
    rescan(library)
    assert [len(photo.files) for photo in shown(library)] == [2]
    assert names_in(library, folder / "a.jpg") == ["Ana"]


def test_a_pair_with_one_shared_sidecar_keeps_its_tags_through_export(library, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    samples.raw(folder / "a.dng")
    path = write_photo(
        folder / "a.jpg", samples.facts(folder / "a.dng").taken, people={"Ana": BOX, "Cy": None}
    )
    (folder / "a.jpg.xmp").rename(folder / "a.xmp")
    import_folders(library, [folder])
    people.rename(library, "Ana", "Anna")
    delete_person(library, "Cy")
    export.export_sidecars(library)
    with open_library(tmp_path / "second") as second:
        import_folders(second, [folder])
        assert names_in(second, path) == ["Anna"]


def test_a_takeout_with_albums_edits_numbers_and_long_names(library, tmp_path):
    year, album, long = tmp_path / "Takeout/Photos from 2019", tmp_path / "Takeout/Rome", "x" * 43 + ".jpg"
    for name, record, person in [
        ("a.jpg", "a.jpg.supplemental-metadata.json", "Ana"),
        ("a-edited.jpg", "a.jpg.supplemental-metadata.json", "Ana"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json", "Ben"),
        (long, long[:46] + ".json", "Cy"),
    ]:
        write_photo(year / name)
        samples.takeout(year / record, people=[person])
    shutil.copytree(year, album, ignore=shutil.ignore_patterns("a(1)*", "*(1).json", "x*.json"))
    (album / "metadata.json").write_text('{"title": "Rome"}')
    report = import_folders(library, [year.parent])
    assert (report.new_photos, report.problems) == (4, [])
    assert all(photo.taken for photo in shown(library))
    paths = [album / "a.jpg", album / "a-edited.jpg", year / "a(1).jpg", album / long]
    assert [names_in(library, path) for path in paths] == [["Ana"], ["Ana"], ["Ben"], ["Cy"]]


def test_copies_move_with_their_folder(library, path):
    shutil.copy(path, path.with_name("copy.jpg"))
    rescan(library)
    import_folders(library, [path.parent.rename(path.parent.with_name("renamed"))])
    rescan(library)
    assert [file.is_online for file in shown(library)[0].files] == [True, True]


def test_a_box_from_the_command_line_follows_a_rotation_without_analyze(tagger, library, tmp_path):
    path = write_photo(tmp_path / "photos" / "a.jpg", NOON, picture=portrait())
    tagger("import", path.parent)
    tagger("confirm", path, "Ana", "--box", ",".join(map(str, BOX)))
    write_photo(path, NOON, picture=portrait().transpose(Image.Transpose.ROTATE_90))
    tagger("rescan")
    assert is_on_the_face(library, path)


def test_a_turned_copy_leaves_the_boxes_of_an_unplugged_original_alone(library, path, tmp_path):
    away = path.parent.rename(tmp_path / "away")
    copy = write_photo(tmp_path / "laptop" / "a.jpg", NOON, picture=portrait(), orientation=6)
    import_folders(library, [copy.parent])
    away.rename(path.parent)
    rescan(library)
    assert is_on_the_face(library, path)
    assert is_on_the_face(library, copy)
