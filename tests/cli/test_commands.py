import hashlib
import os
import subprocess
import sys
from datetime import datetime

import pytest

from tagger.library.demo.building import build_demo
from tagger.library.runtime.jobs import Progress


def candidates(tagger, photo):
    (whole,) = [line for line in tagger("suggest", photo, "--json").json if line["box"] is None]
    return whole["candidates"]


def test_the_loop(tagger, album):
    checksums = {path: hashlib.sha256(path.read_bytes()).digest() for path in album.iterdir()}
    assert tagger("import", album).out == "Imported 12 new photos.\n"
    assert tagger("analyze", "--no-faces").out == "Analyzed 12 photos.\n"
    assert candidates(tagger, album / "IMG_01.jpg") == []

    tagger("confirm", album / "IMG_00.jpg", "Ana", "--box", "0.1,0.2,0.3,0.4")
    tagger("confirm", album / "IMG_09.jpg", "Ben")
    first = candidates(tagger, album / "IMG_01.jpg")[0]
    assert (first["name"], 0 < first["score"] < 1, bool(first["reasons"])) == ("Ana", True, True)
    assert candidates(tagger, album / "IMG_10.jpg")[0]["name"] == "Ben"

    tagger("reject", album / "IMG_01.jpg", "ana")
    assert "Ana" not in [candidate["name"] for candidate in candidates(tagger, album / "IMG_01.jpg")]
    assert tagger("undo").out == "Undone: Reject Ana\n"
    assert tagger("untag", album / "IMG_09.jpg", "Ben").code == 0
    assert [(line["name"], line["photos"]) for line in tagger("people", "--json").json] == [
        ("Ana", 1),
        ("Ben", 0),
    ]

    lines = tagger("photos", "--json").json
    assert [line["path"] for line in lines] == sorted(map(str, checksums))
    assert {key: lines[0][key] for key in ("taken", "utc_offset", "people")} == {
        "taken": "2019-03-09T11:00:00",
        "utc_offset": "+01:00",
        "people": [{"name": "Ana", "box": [0.1, 0.2, 0.3, 0.4]}],
    }
    assert {line["event"] for line in lines} <= {event["id"] for event in tagger("events", "--json").json}
    assert {path: hashlib.sha256(path.read_bytes()).digest() for path in album.iterdir()} == checksums


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["confirm", "absent.jpg", "Ana"], "there is no such file"),
        (["confirm", "IMG_00.jpg", "Ana", "--box", "1,2,3"], "four numbers"),
        (["confirm", "IMG_00.jpg", "Ana", "--box", "10,20,30,40"], "fractions"),
        (["reject", "IMG_00.jpg", "Ana"], "Ana is confirmed here"),
        (["reject", "IMG_00.jpg", "Nobody"], "called Nobody"),
        (["untag", "IMG_01.jpg", "Ana"], "not tagged"),
        (["redo"], "nothing to redo"),
        (["import", "IMG_00.jpg"], "not a folder"),
        (["person", "born", "Ana", "01/02/2020"], "not one clear day"),
        (["restore", "IMG_00.jpg"], "damaged"),
    ],
)
def test_an_error_is_one_sentence(tagger, album, imported, monkeypatch, command, cause):
    monkeypatch.chdir(album)
    tagger("confirm", "IMG_00.jpg", "Ana")
    outcome = tagger(*command)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert cause in outcome.err


def test_unknown_values_are_null_and_names_stay_text(tagger, tmp_path, make_photo):
    path = make_photo(tmp_path / "scans" / "scan.jpg")
    name = "[bold]Bobby'); DROP TABLE people;--"
    tagger("import", path.parent)
    tagger("confirm", path, name)
    (line,) = tagger("photos", "--json").json
    assert [line[key] for key in ("taken", "utc_offset", "lat", "lon")] == [None] * 4
    assert name in tagger("photos").out


def test_nobody_is_suggested_before_their_birth_or_while_hidden(tagger, album, imported):
    tagger("confirm", album / "IMG_08.jpg", "Ana")
    tagger("person", "born", "Ana", "2021-01-01")
    assert [len(candidates(tagger, album / f"IMG_0{number}.jpg")) for number in (5, 9)] == [0, 1]
    tagger("person", "hide", "Ana")
    assert (candidates(tagger, album / "IMG_09.jpg"), tagger("people", "--json").json) == ([], [])


def test_backup_and_restore(tagger, album, imported):
    tagger("confirm", album / "IMG_00.jpg", "Ana")
    (backup,) = tagger("backup", "--json").json
    tagger("person", "delete", "Ana")
    assert tagger("restore", backup["path"]).code == 0
    assert [line["photos"] for line in tagger("people", "--json").json] == [1]


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="elsewhere there is always a display")
def test_with_no_display_the_window_says_what_to_do(tmp_path):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    ended = subprocess.run([sys.executable, "-m", "tagger"], env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.split(":")[0]) == (1, "There is no display")


def test_the_demo_has_years_places_and_suggestions(tagger, tmp_path):
    assert build_demo(tmp_path, Progress()) == tmp_path / "library"
    photos = tagger("photos", "--json").json
    assert len({datetime.fromisoformat(photo["taken"]).year for photo in photos}) == 4
    assert 0 < sum(bool(photo["people"]) for photo in photos) < len(photos) / 4
    assert candidates(tagger, photos[1]["path"])[0]["name"] in ("Ana", "Ben")


def test_the_reference_files_are_read_right(tagger, shared):
    tagger("import", shared / "photos" / "files")
    check = [sys.executable, *(shared / "photos" / name for name in ("check.py", "files", "expected.jsonl"))]
    ended = subprocess.run(check, input=tagger("photos", "--json").out, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout


def test_a_folder_may_begin_with_a_tilde(tagger, album, monkeypatch):
    monkeypatch.chdir(album.rename(album.with_name("~old photos")).parent)
    assert tagger("import", "~old photos", "--json").json[0]["new_photos"] == 12
    assert tagger("confirm", "~old photos/IMG_00.jpg", "Ana").code == 0


def test_an_empty_library_option_is_refused(tagger):
    assert tagger("--library", "", "people") == (1, "", "--library needs a folder.\n")


def test_a_name_in_another_encoding_is_refused_rather_than_cut(tagger, album, imported):
    assert "UTF-8" in tagger("confirm", album / "IMG_00.jpg", "Jos\udce9").err
    assert tagger("people", "--json").json == []


def test_the_library_can_be_named_in_the_environment(tmp_path):
    environment = os.environ | {"TAGGER_LIBRARY": str(tmp_path / "mine")}
    subprocess.run(
        [sys.executable, "-m", "tagger", "people"], env=environment, check=True, capture_output=True
    )
    assert (tmp_path / "mine" / "catalogue.sqlite").exists()


def test_the_window_appears_before_numpy_loads():
    """Which is also when its threads can still be limited."""
    code = "import sys, tagger.ui.app; print({'numpy', 'scipy', 'PIL'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_reading_a_command_loads_nothing_heavy():
    code = "import sys, tagger.cli.parser; print({'numpy', 'scipy', 'PIL', 'PySide6'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
