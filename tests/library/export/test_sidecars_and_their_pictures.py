"""Our sidecar speaks for one picture, hides nothing of it, and carries all that the user has said."""

import os
import shutil
import subprocess

import pytest

from tagger.library import events, export
from tagger.library.events.loading import load_timeline
from tagger.library.importing import import_folders, rescan
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.people.people import Namesake
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging import decisions, doubts
from tagger.library.tagging.decisions import Target
from tagger.media.xmp import packet
from tagger.media.xmp import people as xmp_people
from tagger.precision import Precision
from tests.library.importing.test_importing import NOON, names_in, shown, tag
from tests.media import samples
from tests.sample_photos import write_photo
from tests.scenes import PLACES, placed, scene


@pytest.fixture
def path(library, tmp_path):
    path = write_photo(tmp_path / "photos" / "1.jpg", picture=scene(1))
    import_folders(library, [path.parent])
    return path


@pytest.fixture
def second(tmp_path):
    """Imports the photos into another library."""
    with open_library(tmp_path / "second") as second:
        yield lambda: import_folders(second, [tmp_path / "photos"]) and second


def beside(path):
    return path.with_name(path.name + ".xmp")


def field(path, name):
    return packet.text(packet.parse(beside(path).read_bytes()), name)


def regions(path):
    return [tag.name for _, tag in xmp_people.mwg_faces(packet.parse(beside(path).read_bytes()))]


def replace_in_sidecar(path, *pairs):
    text = beside(path).read_text("utf-8")
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    beside(path).write_text(text, "utf-8")


def exported(library):
    assert not export.export_sidecars(library).problems


def test_photos_renumbered_without_their_sidecars_keep_their_own_names(library, path, second):
    paths = [path, *(write_photo(path.with_name(f"{n}.jpg"), picture=scene(n)) for n in (2, 3))]
    rescan(library)
    for each, name, box in zip(paths, ["Ana", "Ben", "Cy"], PLACES, strict=True):
        tag(library, each, name, box)
    exported(library)
    replace_in_sidecar(paths[1], ("<tagger:Receipt>", "<tagger:Mine>kept</tagger:Mine><tagger:Receipt>"))
    moved = [each.rename(each.with_stem(str(int(each.stem) + 1))) for each in reversed(paths)][::-1]
    assert [names_in(second(), each) for each in moved] == [[], [], []]
    rescan(library)
    assert [placed(library, each) for each in moved] == [{"Ana": True}, {"Ben": True}, {"Cy": True}]
    exported(library)
    assert [regions(each) for each in moved] == [["Ana"], ["Ben"], ["Cy"]]
    assert sum(b"kept" in each.read_bytes() for each in library.folder.rglob("*.xmp")) == 1


def test_the_sidecar_of_an_overwritten_picture_leaves_at_the_next_export(library, path):
    tag(library, path, "Ana")
    exported(library)
    write_photo(path, picture=scene(2))
    rescan(library)
    exported(library)
    assert (names_in(library, path), beside(path).exists()) == ([], False)


def test_a_new_library_follows_a_crop_that_came_after_the_export(library, path, second):
    tag(library, path, "Ana", PLACES[0])
    tag(library, path, "Cy", PLACES[2])
    exported(library)
    write_photo(path, picture=scene(1).crop((110, 10, 320, 200)))
    assert placed(second(), path) == {"Ana": None, "Cy": True}


def test_later_changes_to_the_photo_come_through(library, tmp_path):
    def save(rating, year, more=""):
        caption = f"<dc:description><rdf:Alt><rdf:li>of {year}</rdf:li></rdf:Alt></dc:description>"
        fields = f'xmp:Rating="{rating}" exif:DateTimeOriginal="{year}-01-02T03:04:05" {more}'
        return samples.photo(tmp_path / "photos" / "a.jpg", samples.packet(caption, fields), taken=None)

    path = save(2, 2001)
    import_folders(library, [path.parent])
    tag(library, path, "Ana")
    exported(library)
    save(5, 2002, 'xmp:Label="Red"')
    rescan(library)
    assert shown(library)[0].taken.year == 2002
    exported(library)
    assert [field(path, name) for name in ("xmp:Rating", "dc:description", "xmp:Label")] == [
        "5",
        "of 2002",
        "Red",
    ]
    replace_in_sidecar(path, ('xmp:Rating="5"', 'xmp:Rating="1"'))
    save(4, 2003)
    exported(library)
    assert [field(path, name) for name in ("xmp:Rating", "dc:description", "xmp:Label")] == [
        "1",
        "of 2003",
        "",
    ]


@pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is not installed")
def test_a_copy_still_follows_after_exiftool_has_respelled_the_sidecar(library, tmp_path):
    def save(word):
        xmp = samples.packet(samples.bag("dc:subject", word), f'xmp:Label="{word}"')
        return samples.photo(tmp_path / "photos" / "a.jpg", xmp)

    path = save("old")
    import_folders(library, [path.parent])
    tag(library, path, "Ana")
    exported(library)
    subprocess.run(["exiftool", "-q", "-overwrite_original", "-Rating=3", beside(path)], check=True)
    save("new")
    exported(library)
    assert [field(path, name) for name in ("dc:subject", "xmp:Label", "xmp:Rating")] == ["new", "new", "3"]


@pytest.mark.parametrize(("yes", "name"), [(True, "Bea"), (False, "Ana")])
def test_a_face_renamed_elsewhere_is_a_doubt_and_never_has_two_names(library, path, yes, name):
    tag(library, path, "Ana", PLACES[0])
    exported(library)
    replace_in_sidecar(path, (">Ana<", ">Bea<"))
    assert "calls Ana “Bea”" in export.export_sidecars(library).complaint
    (doubt,) = rescan(library).doubts
    export.export_sidecars(library)
    assert (regions(path), list(samples.tags(path)), names_in(library, path)) == (["Bea"], ["Bea"], ["Ana"])
    doubts.settle_doubts(library, [doubt.id], yes)
    exported(library)
    rescan(library)
    assert regions(path) == list(samples.tags(path)) == names_in(library, path) == [name]
    assert doubts.open_doubts(library) == []


@pytest.mark.parametrize(("yes", "names"), [(True, ["Ben", "Ana"]), (False, ["Ana", "Ben"])])
def test_two_names_exchanged_elsewhere_are_two_doubts(library, path, yes, names):
    tag(library, path, "Ana", PLACES[0])
    tag(library, path, "Ben", PLACES[1])
    exported(library)
    replace_in_sidecar(path, (">Ana<", ">?<"), (">Ben<", ">Ana<"), (">?<", ">Ben<"))
    asked = rescan(library).doubts
    export.export_sidecars(library)
    assert (len(asked), regions(path)) == (2, ["Ben", "Ana"])
    doubts.settle_doubts(library, [doubt.id for doubt in asked], yes)
    exported(library)
    assert [each.name for each in sorted(samples.facts(path).people, key=lambda each: each.box)] == names


def test_a_sidecar_that_is_merely_behind_raises_no_doubt(library, path):
    tag(library, path, "Ana", PLACES[0])
    exported(library)
    tag(library, path, "Bea", PLACES[0])
    assert rescan(library).doubts == []
    exported(library)
    assert regions(path) == ["Bea"]


def test_two_names_on_one_face_in_a_file_become_a_tag_and_a_doubt(library, tmp_path):
    path = write_photo(tmp_path / "photos" / "a.jpg", people={"Ana": PLACES[0], "Bea": PLACES[0]})
    assert [doubt.name for doubt in import_folders(library, [path.parent]).doubts] == ["Bea"]
    assert names_in(library, path) == ["Ana"]


@pytest.mark.parametrize("boxes", [(None, None), PLACES[:2], (PLACES[0], None)])
def test_namesakes_stay_two_people(library, path, second, boxes):
    others = [write_photo(path.with_name(f"{number}.jpg")) for number in (0, 2, 3)]
    rescan(library)
    decisions.confirm(library, [Target(1, boxes[0]), Target(photo_at(library, others[1]))], "Ana")
    hers = [Target(1, boxes[1]), *(Target(photo_at(library, each)) for each in others[::2])]
    decisions.confirm(library, hers, Namesake("Ana"))
    exported(library)
    assert rescan(library).new_tags == 0
    assert sorted(people.photo_counts(second()).values()) == [2, 3]
    assert [person.name for person in people.everyone(second()).values()] == ["Ana", "Ana"]


@pytest.mark.parametrize(
    ("typed", "written", "words", "precision"),
    [
        ("1974-06-08 15:00", "1974-06-08T15:00:00", "", Precision.TIME),
        ("8 June 1974", "1974-06-08", "", Precision.DAY),
        ("June 1974", "1974-06", "", Precision.MONTH),
        ("1974", "1974", "", Precision.YEAR),
        ("about 1974", "1974", "about 1974", Precision.ABOUT),
        ("1970s", "1975", "1970s", Precision.DECADE),
    ],
)
def test_corrections_leave_as_vague_as_they_are(library, path, second, typed, written, words, precision):
    events.set_date(library, [1], typed)
    events.set_place(library, [1], "-33.86, 151.2")
    exported(library)
    names = ("exif:DateTimeOriginal", "Iptc4xmpExt:CircaDateCreated", "exif:GPSLatitude")
    assert [field(path, name) for name in names] == [written, words, "33,51.600000S"]
    ours, theirs = load_timeline(library), load_timeline(second())
    assert (theirs.local_time, theirs.precision, theirs.lon) == (ours.local_time, precision, 151.2)


def test_an_exported_correction_is_not_applied_twice_and_can_be_taken_back(library, path):
    samples.sidecar(path, attributes=f'exif:DateTimeOriginal="{NOON.isoformat()}+02:00"')
    rescan(library)
    events.shift_clock(library, [1], 3600)
    exported(library)
    rescan(library)
    assert (shown(library)[0].taken.hour, field(path, "exif:DateTimeOriginal")) == (
        13,
        "2020-05-01T13:00:00+02:00",
    )
    library.undo()
    path.touch()
    rescan(library)
    exported(library)
    assert (shown(library)[0].taken.hour, field(path, "exif:DateTimeOriginal")) == (
        12,
        "2020-05-01T12:00:00+02:00",
    )


def test_nothing_is_written_inside_an_apple_library(tagger, tmp_path):
    apple = tmp_path / "Photos Library.photoslibrary"
    path = write_photo(apple / "originals" / "A" / "a.jpg")
    tagger("import", apple)
    tagger("export", "auto", "on")
    tagger("confirm", path, "Ana")
    outcome = tagger("export", "xmp")
    assert (outcome.code, "Apple Photos" in outcome.out) == (0, True)
    assert "Apple Photos" in tagger("export", "copies", apple / "copies").err
    if os.name != "nt":  # there, making a link takes a privilege
        (tmp_path / "link").symlink_to(apple)
        assert "Apple Photos" in tagger("export", "copies", tmp_path / "link" / "copies").err
    assert sorted(each.name for each in apple.rglob("*")) == ["A", "a.jpg", "originals"]
