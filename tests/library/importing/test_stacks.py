"""One shot is one photo."""

import random
import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from PIL import Image

from tagger.errors import TaggerError
from tagger.library import export, forgetting
from tagger.library.importing import import_folders, rescan
from tagger.library.importing.parting import part
from tagger.library.importing.stacking import analyze_and_stack
from tagger.library.photos.lookup import photo_at, photos_by_id
from tagger.library.runtime.jobs import Progress
from tagger.library.tagging import decisions, doubts
from tagger.library.tagging.decisions import Target
from tests.library.importing.test_importing import NOON, names_in, tag
from tests.media import samples
from tests.sample_photos import write_photo
from tests.scenes import PLACES, is_on, placed, scene, upright, where


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "photos"


@pytest.fixture
def scan(library, folder):
    """Imports and stacks. Gives the names of each photo's files, the one that is shown first."""

    def run():
        import_folders(library, [folder])
        analyze_and_stack(library, Progress(), [])
        return stacks(library)

    return run


def stacks(library):
    photos = photos_by_id(library, (id for (id,) in library.rows("SELECT id FROM shown_photos")))
    return sorted([Path(file.path).name for file in photo.files] for photo in photos.values())


def darker(picture):
    return picture.point(lambda value: value * 0.8)


def without_ana(picture):
    return picture.crop((110, 20, 320, 220))


def sent(path, picture):
    """As a messenger passes it on."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.resize((240, 180)).save(path, quality=70)
    return path


def frame(step):
    """Of a burst, in which someone small moves."""
    picture = scene(1)
    picture.paste("white", (150 + 6 * step, 30, 160 + 6 * step, 45))
    return picture


@pytest.mark.parametrize(
    "name",
    [
        "IMG_E0042.jpg",
        "IMG_0042-bearbeitet.jpg",
        "IMG_0042-編集済み.jpg",
        "IMG_0042のコピー.jpg",
        "Копия IMG_0042.jpg",
        "IMG_0042~2.jpg",
        "IMG_0042 (1).jpg",
        "Export/IMG_0042-Edit.jpg",
    ],
)
def test_an_edit_is_shown_for_its_original(folder, scan, name):
    write_photo(folder / "IMG_0042.jpg", NOON, picture=scene(1))
    edit = write_photo(folder / name, NOON, picture=darker(scene(1)))
    assert scan() == [[edit.name, "IMG_0042.jpg"]]


def test_a_smaller_copy_joins_from_anywhere_and_whichever_comes_first(library, folder, scan):
    copy = sent(folder / "WhatsApp/IMG-20240101-WA0003.jpg", scene(1))
    sent(folder / "WhatsApp/IMG-20240101-WA0004.jpg", scene(2))
    scan()
    tag(library, copy, "Ana", PLACES[0])
    original = write_photo(folder / "a.jpg", NOON, picture=scene(1).rotate(90, expand=True), orientation=6)
    assert scan() == [["IMG-20240101-WA0004.jpg"], ["a.jpg", copy.name]]
    assert placed(library, original) == {"Ana": True}
    (photo,) = photos_by_id(library, [photo_at(library, copy)]).values()
    assert {photo.taken, *(file.taken for file in photo.files)} == {NOON}
    library.undo()
    assert names_in(library, original) == []


def test_a_smaller_video_joins_if_it_is_as_long(folder, scan):
    folder.mkdir()
    for name, size, frames in (("a.mp4", (320, 240), 8), ("b.mp4", (240, 180), 8), ("c.mp4", (240, 180), 4)):
        samples.clip(folder / name, "libx264", scene(1).resize(size), frames=frames)
    assert scan() == [["a.mp4", "b.mp4"], ["c.mp4"]]


def test_a_small_export_does_not_hide_its_original(folder, scan):
    write_photo(folder / "a.jpg", NOON, picture=scene(1))
    write_photo(folder / "a-web.jpg", NOON, picture=scene(1).resize((160, 120)))
    write_photo(folder / "Wedding 1.jpg", NOON, picture=darker(scene(1)).resize((200, 150)))
    ((shown, *others),) = scan()
    assert (shown, len(others)) == ("a.jpg", 2)


def test_the_same_pixels_with_other_metadata_are_one_photo_unless_their_times_differ(folder, scan):
    for name, taken in (("a.jpg", None), ("b.jpg", NOON), ("c.jpg", NOON + timedelta(days=1))):
        write_photo(folder / name, taken, picture=scene(1))
    assert scan() == [["b.jpg", "a.jpg"], ["c.jpg"]]


@pytest.mark.parametrize(
    "names",
    [
        ("IMG_1.jpg", "IMG_2.jpg", "IMG_3.jpg"),
        ("20190312_120000.jpg", "20190312_120000_001.jpg", "20190312_120000(0).jpg"),
        ("IMG_1.jpg", "IMG_1_BURST001.jpg", "IMG_1_BURST002_COVER.jpg"),
        ("Party.jpg", "Party (2).jpg", "Party (3).jpg"),
    ],
)
def test_frames_of_a_burst_stay_apart_and_a_copy_finds_its_own(folder, scan, names):
    for step, name in enumerate(names):
        write_photo(folder / name, NOON, picture=frame(step))
    sent(folder / "copy.jpg", frame(1))
    sent(folder / "unknown frame.jpg", frame(4))
    assert scan() == sorted([[names[0]], [names[1], "copy.jpg"], [names[2]], ["unknown frame.jpg"]])


def test_a_name_is_not_enough_nor_is_a_blank_picture(folder, scan):
    write_photo(folder / "a.jpg", NOON, picture=scene(1))
    write_photo(folder / "a-edited.jpg", NOON, picture=scene(2))
    write_photo(folder / "a-later.jpg", NOON + timedelta(hours=1), picture=darker(scene(1)))
    write_photo(folder / "dark.jpg", NOON, picture=Image.new("RGB", (400, 300)))
    sent(folder / "other dark.jpg", Image.new("RGB", (400, 300)))
    assert len(scan()) == 5


def test_a_pixels_raw_file_and_motion_pair_at_import(library, folder):
    write_photo(folder / "PXL_20190312_130501123.RAW-01.MP.COVER.jpg", NOON)
    samples.raw(folder / "PXL_20190312_130501123.RAW-02.ORIGINAL.dng")
    samples.clip(folder / "PXL_20190312_130501123.MP", form="mp4")
    write_photo(folder / "PXL_20190312_130501456.MP.jpg", NOON)
    import_folders(library, [folder])
    assert [[name.rsplit(".")[-1] for name in stack] for stack in stacks(library)] == [
        ["jpg", "dng", "MP"],
        ["jpg"],
    ]


def test_tags_follow_into_a_crop_and_each_sidecar_has_its_own_boxes(library, folder, scan):
    original = write_photo(folder / "a.jpg", NOON, picture=scene(1))
    scan()
    tag(library, original, "Cy", PLACES[2])
    crop = write_photo(folder / "a-crop.jpg", NOON, picture=without_ana(scene(1)))
    assert scan() == [["a-crop.jpg", "a.jpg"]]
    assert placed(library, crop) == {"Cy": True}
    export.export_sidecars(library)
    for path in (original, crop):
        assert is_on(upright(path), samples.facts(path).people[0].box, "Cy")


def test_a_crop_that_cuts_a_named_face_out_is_not_the_one_shown(library, folder, scan):
    original = write_photo(folder / "a.jpg", NOON, picture=scene(1))
    scan()
    tag(library, original, "Ana", PLACES[0])
    write_photo(folder / "a-crop.jpg", NOON, picture=without_ana(scene(1)))
    assert scan() == [["a.jpg", "a-crop.jpg"]]
    assert (placed(library, original), doubts.open_doubts(library)) == ({"Ana": True}, [])


def test_versions_that_were_tagged_differently_stay_apart(library, folder, scan):
    original, copy = write_photo(folder / "a.jpg", NOON, picture=scene(1)), sent(folder / "b.jpg", scene(1))
    import_folders(library, [folder])
    tag(library, original, "Ana", PLACES[0])
    tag(library, copy, "Ben", PLACES[0])
    assert scan() == [["a.jpg"], ["b.jpg"]]


def test_a_decision_that_comes_too_late_is_refused_and_not_lost_in_silence(library, folder, scan):
    write_photo(folder / "a.jpg", NOON, picture=scene(1))
    copy = sent(folder / "b.jpg", scene(1))
    import_folders(library, [folder])
    on_screen = photo_at(library, copy)
    scan()
    with pytest.raises(TaggerError, match="just joined"):
        decisions.confirm(library, [Target(on_screen)], "Ana")


def test_the_best_version_stays_so_through_moves_and_yields_while_it_is_gone(library, folder, scan):
    original = write_photo(folder / "z/z.jpg", NOON, picture=scene(1))
    copy = sent(folder / "a.jpg", scene(1))
    scan()
    shutil.copy(copy.rename(folder / "b.jpg"), folder / "c.jpg")
    assert scan()[0][0] == "z.jpg"
    tag(library, original, "Ana", PLACES[0])
    original.unlink()
    assert scan()[0][-1] == "z.jpg"
    assert placed(library, folder / "b.jpg") == {"Ana": True}


@pytest.mark.parametrize("parted", ["a.jpg", "a-crop.jpg"])
def test_parting_is_one_step_of_undo_and_is_never_overruled(library, folder, scan, parted):
    original = write_photo(folder / "a.jpg", NOON, picture=scene(1))
    crop = write_photo(folder / "a-crop.jpg", NOON, picture=without_ana(scene(1)))
    together = scan()
    tag(library, crop, "Cy", samples.Box(0.665, 0.2, 0.213, 0.24))
    part(library, folder / parted)
    assert placed(library, original) == placed(library, crop) == {"Cy": True}
    tag(library, original, "Ana", PLACES[0])
    library.undo()
    library.undo()
    assert (stacks(library), placed(library, crop)) == (together, {"Cy": True})
    library.redo()
    library.redo()
    assert (placed(library, original), placed(library, crop)) == ({"Ana": True, "Cy": True}, {"Cy": True})
    with library.write_cache() as db:
        db.execute("DELETE FROM looks")
    assert scan() == [["a-crop.jpg"], ["a.jpg"]]
    with pytest.raises(TaggerError, match="no other version"):
        part(library, crop)


def test_a_parted_raw_file_stays_apart_when_it_moves(library, folder):
    write_photo(folder / "a.jpg")
    raw = samples.raw(folder / "a.dng")
    import_folders(library, [folder])
    part(library, raw)
    (folder / "new").mkdir()
    for name in ("a.jpg", "a.dng"):
        (folder / name).rename(folder / "new" / name)
    rescan(library)
    assert stacks(library) == [["a.dng"], ["a.jpg"]]


def test_undo_finds_the_photo_that_has_since_joined_another(library, folder, scan):
    write_photo(folder / "a.jpg", NOON, picture=scene(1))
    copy = sent(folder / "b.jpg", scene(1))
    scan()
    part(library, copy)
    write_photo(folder / "a-edited.jpg", NOON, picture=darker(scene(1)))
    assert scan() == [["a-edited.jpg", "a.jpg"], ["b.jpg"]]
    library.undo()
    assert [(stack[0], len(stack)) for stack in stacks(library)] == [("a-edited.jpg", 3)]


def test_forgetting_leaves_no_signature_or_hash(library, folder, scan):
    original = write_photo(folder / "a.jpg", NOON, picture=scene(1))
    copy = sent(folder / "b.jpg", scene(1))
    scan()
    part(library, copy)
    library.undo()
    forgetting.forget_paths(library, [original])
    assert library.rows("SELECT photo_id FROM versions UNION SELECT photo_id FROM cache.looks") == []


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_arrivals_tags_partings_and_undo_keeps_each_name_on_its_face(
    library, folder, scan, seed
):
    rng = random.Random(seed)
    arrivals = [
        lambda: write_photo(folder / "a.jpg", NOON, picture=scene(1)),
        lambda: write_photo(folder / "a-dark.jpg", NOON, picture=darker(scene(1))),
        lambda: write_photo(folder / "a-crop.jpg", NOON, picture=scene(1).crop((10, 30, 310, 200))),
        lambda: sent(folder / "b.jpg", scene(1)),
    ]
    rng.shuffle(arrivals)
    paths = [arrivals.pop()()]
    scan()
    tag(library, paths[0], "Ben", where(upright(paths[0]), "Ben"))
    steps = 0
    for arrive in arrivals:
        paths.append(arrive())
        scan()
        if rng.random() < 0.6:
            with suppress(TaggerError):
                part(library, rng.choice(paths))
                steps += 1
        if steps and rng.random() < 0.5:
            library.undo()
            steps -= 1
        for photo in photos_by_id(library, {photo_at(library, path) for path in paths}).values():
            assert all(placed(library, Path(photo.file.path)).values())
        assert names_in(library, paths[0]) == ["Ben"]
    for _ in range(steps + 1):
        library.undo()
    assert [names_in(library, path) for path in paths] == [[]] * 4


def test_the_command_line(tagger, folder):
    write_photo(folder / "a.jpg", NOON, picture=scene(1))
    copy = sent(folder / "b.jpg", scene(1))
    tagger("import", folder)
    tagger("analyze", "--no-faces")
    assert len({row["photo"] for row in tagger("photos", "--json").json}) == 1
    assert tagger("part", copy).code == 0
    assert len({row["photo"] for row in tagger("photos", "--json").json}) == 2
