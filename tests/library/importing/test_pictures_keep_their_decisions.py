"""A decision belongs to a picture, whatever happens to the paths."""

import os
import shutil

import pytest
from PIL import Image, ImageDraw

from tagger.errors import TaggerError
from tagger.library import events, export
from tagger.library.analysis import pictures, running
from tagger.library.importing import import_folders, rescan, storing
from tagger.library.people import people
from tagger.library.photos import albums
from tagger.library.photos.lookup import photo_at
from tagger.library.photos.problems import problems
from tagger.library.suggestions import Suggestions
from tagger.library.tagging import decisions, doubts
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.merging import delete_person
from tests.library.importing.test_importing import NOON, names_in, shown, tag
from tests.media import samples
from tests.sample_photos import write_photo, write_sidecar
from tests.scenes import PLACES, boxes_at, is_on, placed, scene, upright

MIDNIGHT = NOON.replace(hour=0)
BOTH = {"Ana": True, "Cy": True}


@pytest.fixture(params=[None, MIDNIGHT, NOON], ids=["undated", "dated", "timed"])
def taken(request):
    return request.param


@pytest.fixture
def tagged(library, tmp_path):
    def make(taken=NOON, name="a.jpg"):
        path = write_photo(tmp_path / "photos" / name, taken, picture=scene(1))
        import_folders(library, [tmp_path / "photos"])
        tag(library, path, "Ana", PLACES[0])
        tag(library, path, "Cy", PLACES[2])
        return path

    return make


def questions(library):
    return [doubt.kind for doubt in doubts.open_doubts(library)]


def darker(picture):
    return picture.point(lambda value: value * 0.8)


def test_another_picture_at_a_known_path_is_a_new_photo_and_the_first_keeps_its_tags(library, tagged, taken):
    path = tagged(taken)
    original = path.read_bytes()
    write_photo(path, taken, picture=scene(2))
    assert rescan(library).new_photos == 1
    assert names_in(library, path) == []
    assert questions(library) == ["picture"] * (taken == NOON)
    path.with_name("found.jpg").write_bytes(original)
    rescan(library)
    assert (placed(library, path.with_name("found.jpg")), questions(library)) == (BOTH, [])


def test_every_kind_of_retouching_leaves_one_photo(library, tagged, taken):
    path = tagged(taken)
    scratched = scene(1)
    ImageDraw.Draw(scratched).line((150, 10, 170, 60), "white", 4)
    for edited in (darker(scene(1)), scene(1).resize((120, 90)), scratched, scene(1).rotate(3), scene(1)):
        write_photo(path, taken, picture=edited)
        rescan(library)
        assert (placed(library, path), len(shown(library)), questions(library)) == (BOTH, 1, [])


@pytest.mark.parametrize("share", [0.02, 0.2, 0.6])
def test_a_file_that_is_half_copied_stays_its_photo(library, tagged, share):
    path = tagged(None)
    whole = path.read_bytes()
    for content in (whole[: int(share * len(whole))], whole):
        path.write_bytes(content)
        rescan(library)
        assert (names_in(library, path), len(shown(library))) == (["Ana", "Cy"], 1)
    assert (placed(library, path), problems(library)) == (BOTH, [])


def test_a_photo_that_was_tagged_half_copied_keeps_the_tag(library, tmp_path):
    path = write_photo(tmp_path / "photos" / "a.jpg", picture=scene(1))
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3])
    import_folders(library, [path.parent])
    tag(library, path, "Ana", PLACES[0])
    path.write_bytes(whole)
    rescan(library)
    assert (placed(library, path), len(shown(library))) == ({"Ana": True}, 1)


def test_an_edit_renamed_over_its_original_has_the_tags_of_both(library, tagged, taken):
    path = tagged(taken)
    edit = write_photo(
        path.with_name("edit.jpg"), taken, picture=scene(1).crop((0, 20, 290, 240)).rotate(180)
    )
    rescan(library)
    tag(library, edit, "Ben")
    edit.replace(path)
    rescan(library)
    assert placed(library, path) == BOTH | {"Ben": None}
    assert [len(photo.files) for photo in shown(library)] == [1]
    for left in (["Ana", "Cy"], ["Ana"], []):
        library.undo()
        assert names_in(library, path) == left
    for _ in range(3):
        library.redo()
    assert placed(library, path) == BOTH | {"Ben": None}


@pytest.mark.parametrize("kept_as", ["0 original.jpg", "z original.jpg"])
def test_an_original_kept_beside_its_edit_is_tagged_too(library, tagged, kept_as):
    path = tagged()
    original = path.rename(path.with_name(kept_as))
    write_photo(path, NOON, picture=darker(scene(1)))
    rescan(library)
    assert [placed(library, each) for each in (original, path)] == [BOTH, BOTH]


def test_a_photo_saved_in_another_format_keeps_its_tags(library, tagged):
    path = tagged(None)
    upright(path).save(path.with_suffix(".png"))
    path.unlink()
    rescan(library)
    assert (placed(library, path.with_suffix(".png")), len(shown(library))) == (BOTH, 1)


@pytest.mark.skipif(os.name == "nt", reason="its listings show no edit that keeps both size and time")
@pytest.mark.parametrize("suffix", [".bmp", ".tif"])
def test_scans_that_differ_only_between_the_samples_are_two_pictures(library, tmp_path, suffix):
    def scan(seed):
        page = Image.new("RGB", (400, 700), "white")
        page.paste(scene(seed), (40, 40))
        page.save(path)
        os.utime(path, (1e9, 1e9))

    path = tmp_path / "photos" / f"scan{suffix}"
    path.parent.mkdir()
    scan(1)
    import_folders(library, [path.parent])
    tag(library, path, "Ana")
    scan(2)
    rescan(library)
    assert names_in(library, path) == []


def test_the_same_scene_with_another_face_in_the_box_is_a_doubt(library, tagged):
    path, other = tagged(), scene(1)
    other.paste(scene(2).resize((160, 120)).crop((0, 0, 56, 60)), (20, 66))
    write_photo(path, NOON, picture=other)
    rescan(library)
    assert (names_in(library, path), questions(library)) == ([], ["picture"])


@pytest.mark.parametrize("yes", [True, False])
def test_a_doubt_is_settled_in_one_step_that_can_be_undone(library, tagged, yes):
    path = tagged()
    write_photo(path, NOON, picture=scene(2))
    (doubt,) = rescan(library).doubts
    assert "Ana, Cy" in doubt.question
    doubts.settle_doubts(library, [doubt.id], yes)
    assert boxes_at(library, path) == ({"Ana": None, "Cy": None} if yes else {})
    assert (len(shown(library)), questions(library)) == (1 if yes else 2, [])
    library.undo()
    assert (names_in(library, path), len(shown(library)), questions(library)) == ([], 2, ["picture"])


def test_after_a_crop_a_box_follows_or_waits_for_the_picture_to_return(library, tagged, taken):
    path = tagged(taken)
    original = path.read_bytes()
    export.export_sidecars(library)
    write_photo(path, taken, picture=scene(1).crop((110, 10, 320, 200)))
    rescan(library)
    export.export_sidecars(library)
    assert (placed(library, path), questions(library)) == ({"Ana": None, "Cy": True}, ["box"])
    assert samples.tags(path)["Ana"] is None
    assert is_on(upright(path), samples.facts(path).people[0].box, "Cy")
    path.write_bytes(original)
    rescan(library)
    assert (placed(library, path), questions(library)) == (BOTH, [])


def test_a_name_whose_face_was_cropped_out_teaches_nothing(library, tagged, add_faces):
    path = tagged()
    other = write_photo(path.with_name("b.jpg"), NOON.replace(year=2001))
    decisions.untag(library, [Target(1)], "Cy")
    write_photo(path, NOON, picture=scene(1).crop((110, 10, 320, 200)))
    rescan(library)
    faces = [add_faces(library, photo_at(library, each), "the man who is left")[0] for each in (path, other)]
    suggestions = Suggestions(library)
    suggestions.refresh()
    for face in faces:
        offers = suggestions.for_photos([face.photo])[face.photo].regions[face.box]
        assert all(offer.probability < 0.5 and "tagged" not in " ".join(offer.reasons) for offer in offers)


def test_regions_that_an_editor_left_in_a_cropped_file_are_not_believed(library, tmp_path):
    xmp = samples.packet(samples.mwg(samples.region("Ana", PLACES[0])))
    path = samples.photo(tmp_path / "photos" / "a.jpg", xmp, scene(1))
    import_folders(library, [path.parent])
    running.analyze(library)
    samples.photo(path, xmp, scene(1).crop((110, 10, 320, 200)))
    rescan(library)
    assert placed(library, path) == {"Ana": None}


@pytest.mark.parametrize("edit", ["flag", "pixels", "crop"])
def test_each_half_of_a_pair_has_boxes_in_its_own_frame(library, tagged, tmp_path, edit):
    (tmp_path / "photos").mkdir()
    raw = samples.raw(tmp_path / "photos" / "a.dng", image=scene(1))
    taken = samples.facts(raw).taken
    path = tagged(taken)
    picture = {"flag": scene(1), "pixels": scene(1).rotate(180), "crop": scene(1).crop((110, 10, 320, 200))}[
        edit
    ]
    write_photo(path, taken, picture=picture, orientation=6 if edit == "flag" else 1)
    rescan(library)
    assert not export.export_sidecars(library).problems
    assert [is_on(scene(1), each.box, each.name) for each in samples.facts(raw).people] == [True, True]
    assert placed(library, path)["Cy"]
    path.unlink()
    rescan(library)
    assert [is_on(scene(1), box, name) for name, box in boxes_at(library, raw).items()] == [True, True]


def test_another_picture_does_not_pair_with_the_raw_file_of_the_one_it_replaced(library, tagged, tmp_path):
    (tmp_path / "photos").mkdir()
    raw = samples.raw(tmp_path / "photos" / "a.dng", image=scene(1))
    path = tagged(samples.facts(raw).taken)
    write_photo(path, picture=scene(2))
    rescan(library)
    assert (names_in(library, path), names_in(library, raw)) == ([], ["Ana", "Cy"])


def test_undo_and_redo_reach_both_photos_of_a_split(library, tagged):
    path = tagged()
    delete_person(library, "Ana")
    copy = shutil.copy(path, path.with_name("copy.jpg"))
    rescan(library)
    write_photo(copy, NOON, picture=scene(1).rotate(90, expand=True))
    rescan(library)
    for step, expected in (
        (library.undo, BOTH),
        (library.undo, {"Ana": True}),
        (library.redo, BOTH),
        (library.redo, {"Cy": True}),
    ):
        step()
        assert [placed(library, each) for each in (path, copy)] == [expected] * 2


def test_undo_reaches_two_photos_that_became_one(library, tagged, tmp_path):
    (tmp_path / "photos" / "raw").mkdir(parents=True)
    raw = samples.raw(tmp_path / "photos" / "raw" / "a.dng", image=scene(1))
    path = tagged(samples.facts(raw).taken)
    events.set_place(library, [photo_at(library, path)], "10, 20")
    delete_person(library, "Ana")
    path = path.rename(raw.with_suffix(".jpg"))
    rescan(library)
    library.undo()
    assert (placed(library, path), [photo.lat for photo in shown(library)]) == (BOTH, [10])
    library.undo()
    assert shown(library)[0].lat != 10


def test_undo_never_puts_a_second_name_on_a_face(library, tagged):
    path = tagged()
    decisions.untag(library, [Target(1)], "Ana")
    write_sidecar(path, {"Bea": PLACES[0]})
    rescan(library)
    for step, expected in ((library.undo, ["Ana", "Cy"]), (library.redo, ["Bea", "Cy"])):
        step()
        assert names_in(library, path) == expected


def test_redo_brings_back_the_person_whom_a_file_has_named_meanwhile(library, tagged):
    path = tagged()
    library.undo()
    write_photo(path.with_name("b.jpg"), people={"Cy": None})
    rescan(library)
    library.redo()
    assert [person.name for person in people.everyone(library).values()] == ["Ana", "Cy"]
    assert placed(library, path) == BOTH


def test_a_foreign_sidecar_that_stays_behind_tags_no_other_picture(library, tmp_path):
    path = write_photo(tmp_path / "photos" / "1.jpg", picture=scene(1), people={"Ana": PLACES[0]})
    import_folders(library, [path.parent])
    moved = path.rename(path.with_name("0.jpg"))
    write_photo(path, picture=scene(2))
    rescan(library)
    assert (names_in(library, moved), names_in(library, path)) == (["Ana"], [])


def test_a_decision_on_the_command_line_is_about_what_the_path_shows_now(tagger, library, tagged):
    path = tagged(None)
    write_photo(path, picture=scene(2))
    tagger("confirm", path, "Ben")
    assert names_in(library, path) == ["Ben"]
    assert people.photo_counts(library) == {1: 1, 2: 1, 3: 1}


def test_another_picture_is_never_shown_for_a_photo(library, tagged):
    write_photo(tagged(), picture=scene(2))
    with pytest.raises(TaggerError, match="has changed"):
        pictures.picture(library, 1, 100)
    running.analyze(library)
    assert pictures.stored_thumbnails(library, [1]) == {}


def test_importing_new_files_decodes_nothing(library, tagged, monkeypatch):
    path = tagged()
    for number in range(3):
        write_photo(path.with_name(f"{number}.jpg"), NOON, people={"Ana": None})
    tasks, submit = [], library.workers.submit
    monkeypatch.setattr(
        library.workers, "submit", lambda *task: tasks.append(task[1].__name__) or submit(*task)
    )
    assert rescan(library).new_tags == 3
    assert tasks == ["_read_all"]


@pytest.mark.parametrize("new_place", ["private 2019", "keep/private"])
def test_a_removed_album_stays_removed_when_its_folder_moves(library, tmp_path, new_place):
    root = tmp_path / "photos"
    for name in ("keep/a.jpg", "private/b.jpg", "private/deeper/c.jpg"):
        write_photo(root / name, NOON)
    import_folders(library, [root])
    albums.remove_albums(library, albums.albums_under(library, root / "private"))
    write_photo(root / "private" / "added since.jpg")
    (root / "private").rename(root / new_place)
    rescan(library)
    assert [album.name for album in albums.albums(library)] == ["keep"]
    library.undo()
    assert len(shown(library)) == 4


@pytest.mark.parametrize("seconds", [-11_644_473_600, 10_413_792_000], ids=["1601", "2300"])
def test_a_file_time_far_from_today_is_no_trouble(library, album, monkeypatch, seconds):
    os.utime(album / "IMG_03.jpg", (seconds, seconds))
    if abs((album / "IMG_03.jpg").stat().st_mtime_ns) < 2**63:
        pytest.skip("this file system cannot keep such a time")
    assert import_folders(library, [album]).new_photos == 12
    assert (rescan(library).read, running.analyze(library), problems(library)) == (0, 12, [])


def test_a_file_that_cannot_be_stored_costs_only_itself(library, album, monkeypatch):
    monkeypatch.setattr(storing, "seconds", lambda taken: 2**70 if taken.minute == 6 else 0)
    assert import_folders(library, [album]).new_photos == 11
    assert [problem.path.name for problem in problems(library)] == ["IMG_03.jpg"]


def test_two_cameras_of_one_model_are_told_apart(library, tmp_path):
    for number in range(4):
        samples.photo(
            tmp_path / "photos" / f"{number}.jpg", image=scene(number), details={0xA431: f"{number % 2}123"}
        )
    import_folders(library, [tmp_path / "photos"])
    assert events.same_camera(library, 1) == [1, 3]
