"""What other programs do to files that are already tagged."""

import random
import shutil

import pytest
from PIL import Image, ImageOps

from tagger.library import analysis, backups, decisions, export, people
from tagger.library.decisions import Target
from tagger.library.importing import import_folders, rescan
from tagger.library.marks import marks_of
from tagger.library.photos import photo_at
from tests.library.test_importing import BOX, NOON, names_in, shown, tag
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
    (box,) = [tag.box for tag in marks_of(library, [photo])[photo].tags]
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
        assert len(marks_of(library, [1])[1].faces) == 1


@pytest.mark.parametrize("moved", [False, True])
def test_boxes_follow_pixels_that_were_turned(library, path, moved):
    picture = portrait()
    for turn in Image.Transpose:
        analysis.analyze(library, None)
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
    assert [person.name for person in samples.facts(first).people] == ["Ana"]


def test_a_photo_is_found_by_any_name_of_its_file(library, path, tmp_path):
    (tmp_path / "A.JPG").hardlink_to(path)
    assert names_in(library, tmp_path / "A.JPG") == ["Ana"]
