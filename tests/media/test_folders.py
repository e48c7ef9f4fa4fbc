import ctypes
import os
import pickle
import stat
import sys

import pytest

from tagger.media.facts import UnreadableFile
from tagger.media.folders import describe, walk
from tagger.media.metadata import read_facts

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file systems")


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def found(root):
    return [os.path.relpath(f.path, root).replace(os.sep, "/") for folder in walk(root) for f in folder.files]


def companions(path):
    return [os.path.basename(companion) for companion in describe(path).companions]


def test_photos_come_in_natural_order(tmp_path):
    make(tmp_path, "day 10/a.mov", "day 9/IMG_10.JPG", "day 9/img_9.cr3", "notes.txt", "z.heic")
    assert found(tmp_path) == ["z.heic", "day 9/img_9.cr3", "day 9/IMG_10.JPG", "day 10/a.mov"]
    file = describe(tmp_path / "z.heic")
    assert pickle.loads(pickle.dumps(file)) == file


def test_what_other_programs_keep_for_themselves_is_skipped(tmp_path):
    folders = [
        ".thumbnails",
        "@eaDir",
        "$RECYCLE.BIN",
        ".dtrash",
        "#recycle",
        "__MACOSX",
        "My Previews.lrdata",
    ]
    make(
        tmp_path,
        *(f"{folder}/a.jpg" for folder in folders),
        "._a.jpg",
        ".trashed-17-a.jpg",
        "Trash day/a.jpg",
    )
    make(tmp_path, "My.photoslibrary/originals/a.jpg", "My.photoslibrary/resources/a.jpg")
    assert found(tmp_path) == ["My.photoslibrary/originals/a.jpg", "Trash day/a.jpg"]


@pytest.mark.skipif(sys.platform == "linux", reason="it hides by name alone")
def test_a_folder_that_is_marked_hidden_is_skipped_unless_asked_for(tmp_path):
    make(tmp_path, "AppData/a.jpg", "Pictures/b.jpg")
    if sys.platform == "win32":
        assert ctypes.windll.kernel32.SetFileAttributesW(
            str(tmp_path / "AppData"), stat.FILE_ATTRIBUTE_HIDDEN
        )
    else:
        os.chflags(tmp_path / "AppData", stat.UF_HIDDEN)
    assert (found(tmp_path), found(tmp_path / "AppData")) == (["Pictures/b.jpg"], ["a.jpg"])


def test_a_hidden_folder_is_read_when_asked_for(tmp_path):
    make(tmp_path, ".private/a.jpg")
    assert found(tmp_path / ".private") == ["a.jpg"]


@linux_only
def test_loops_pipes_and_odd_names_do_no_harm(tmp_path):
    root, odd = tmp_path / "root", os.fsdecode(b"caf\xe9.jpg")
    make(tmp_path, f"root/real/{odd}", "outside/b.jpg", "unrelated/c.jpg")
    links = {"alias": "real", "real/back": "..", "up": "..", "self.jpg": "self.jpg", "linked": "../outside"}
    for link, target in links.items():
        (root / link).symlink_to(target)
    os.mkfifo(root / "pipe.jpg")
    assert found(root) == [f"real/{odd}", "linked/b.jpg"]


def test_a_folder_that_cannot_be_listed_says_why(tmp_path):
    [folder] = walk(tmp_path / "unplugged")
    assert folder.error.startswith("The folder cannot be read")
    with pytest.raises(UnreadableFile, match="missing"):
        describe(tmp_path / "a.jpg")


@linux_only
def test_placeholders_are_listed_but_not_opened(tmp_path):
    make(tmp_path, "local.jpg", ".IMG_20190312_140501.HEIC.icloud")
    with (tmp_path / "remote.jpg").open("wb") as stream:
        stream.truncate(3_000_000)
    [folder] = walk(tmp_path)
    stub, local, remote = folder.files
    assert (stub.is_placeholder, local.is_placeholder, remote.is_placeholder) == (True, False, True)
    assert str(read_facts(stub).taken) == "2019-03-12 14:05:01"
    assert read_facts(remote).width is None


LONG = "A_rather_long_name_that_takeout_will_cut_short_a"


@pytest.mark.parametrize(
    ("name", "companion"),
    [
        ("a.jpg", "a.jpg.xmp"),
        ("a.JPG", "A.jpg.XMP"),
        ("a.jpg", "a.Xmp"),
        ("caf\u00e9.jpg", "cafe\u0301.jpg.xmp"),
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("PXL_20231006_063000139.jpg", "PXL_20231006_063000139.jpg.supplemental-metada.json"),
        (f"{LONG[:41]}.jpg", f"{LONG[:41]}.jpg..json"),
        (f"{LONG[:43]}.jpg", f"{LONG[:43]}.jp.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a (1).jpg", "a (1).jpg.json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-modifié(2).jpg", "a.jpg(2).json"),
        ("a(2)-bearbeitet.jpg", "a.jpg(2).json"),
        ("a(1).jpg", "a.jpg(1).supplemental-metadata.json"),
        ("a-επεξεργασμένο.jpg", "a.HEIC.json"),
        ("Summer-day-ha editado.jpg", "Summer-day.jpg.json"),
        (f"{LONG[:43]}-edi.jpg", f"{LONG[:43]}.jp.json"),
        (f"🎂🎂{LONG}.jpg", f"🎂🎂{LONG[:42]}.json"),
        (f"{LONG[:45]}🎂.jpg", f"{LONG[:45]}.json"),
        (f"{LONG[:45]}🎂.jpg", f"{LONG[:45]}_.json"),
        (f"e\u0301{LONG}.jpg", f"e\u0301{LONG[:44]}.json"),
        ("PXL_20231006_063000139.MP", "PXL_20231006_063000139.MP.jpg.supplemental-met.json"),
        ("MVI_1.AVI", "MVI_1.THM"),
        ("a.jpg", "Photo Details-12.csv"),
        ("a.jpg", ".picasa.ini"),
    ],
)
def test_companions_are_matched(tmp_path, name, companion):
    make(tmp_path, name, companion)
    assert companions(tmp_path / name) == [companion]


def test_companions_do_not_stray_to_namesakes(tmp_path):
    make(tmp_path, "a.jpg", "a(1).jpg", "a.jpg(1).json", "a(2).jpg", "a.png", "a.png.xmp")
    make(tmp_path, "b.jpg", "b.cr2", "b.xmp", "c.heic", "c.mp4", "c.heic.json", "c.xmp")
    assert companions(tmp_path / "a.jpg") == companions(tmp_path / "a(2).jpg") == []
    assert (companions(tmp_path / "b.cr2"), companions(tmp_path / "b.jpg")) == (["b.xmp"], [])
    assert companions(tmp_path / "c.mp4") == ["c.heic.json"]


@pytest.mark.parametrize(
    ("here", "there", "is_found"),
    [
        ("takeout-20240101T000000Z-001/Takeout", "takeout-20240101T000000Z-002/Takeout", True),
        ("takeout-20240101T000000Z-1-001/Takeout", "takeout-20240101T000000Z-1-012/Takeout", True),
        ("Takeout", "Takeout 2", True),
        ("part 1/Takeout", "part 2/Takeout", True),
        ("takeout-20240101T000000Z-001/Takeout", "takeout-20250606T000000Z-001/Takeout", False),
        ("Ana/Takeout", "Ben/Takeout", False),
    ],
)
def test_json_in_another_archive_of_the_export(tmp_path, here, there, is_found):
    make(tmp_path, f"{here}/Google Photos/2018/a.jpg", f"{there}/Google Photos/2018/a.jpg.json")
    assert companions(tmp_path / here / "Google Photos/2018/a.jpg") == ["a.jpg.json"] * is_found
    make(tmp_path, f"{there}/Google Photos/2018/a.jpg")  # then the JSON is that one's
    assert companions(tmp_path / here / "Google Photos/2018/a.jpg") == []


def test_the_stamp_follows_every_companion(tmp_path):
    path = tmp_path / "album/a.jpg"
    make(tmp_path, "album/a.jpg")
    stamps = [describe(path).companions_stamp]
    for name in ("album/a.jpg.xmp", "album/.picasa.ini", ".picasa.ini"):
        for content in (b"x", b"longer"):
            (tmp_path / name).write_bytes(content)
            stamps.append(describe(path).companions_stamp)
    assert stamps[0] == 0
    assert len(set(stamps)) == len(stamps)
    assert all(-(2**63) <= stamp < 2**63 for stamp in stamps)
