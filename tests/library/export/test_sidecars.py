import os
import queue
import shutil
import time
from contextlib import closing

import pytest

from tagger.library import export
from tagger.library.export import keeper
from tagger.library.importing import import_folders, rescan
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.runtime.jobs import Progress
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.merging import delete_person, merge_people
from tagger.media.facts import Box
from tests.media import samples
from tests.media.samples import MARK, bag, mwg, packet, photo, picture, region, tags

ELSEWHERE = Box(0.6, 0.6, 0.2, 0.2)


def all_tags(library):
    rows = library.rows(
        "SELECT files.name, people.name, box_left, box_top, box_width, box_height "
        "FROM tags JOIN people ON people.id = person_id JOIN files USING (photo_id)"
    )
    return sorted(rows, key=repr)


def tag(library, path, name, box=None):
    decisions.confirm(library, [Target(photo_at(library, path), box)], name)


def untag(library, path, name):
    decisions.untag(library, [Target(photo_at(library, path))], name)


@pytest.fixture
def paths(library, tmp_path):
    paths = [photo(tmp_path / f"photos/{number}.jpg", image=picture(shade=number * 9)) for number in range(3)]
    import_folders(library, [tmp_path / "photos"])
    return paths


def test_a_new_library_gets_the_same_tags(library, tmp_path):
    folder = tmp_path / "photos"
    turned = [
        photo(folder / f"{turn}.jpg", orientation=turn, image=picture(shade=turn * 9)) for turn in range(1, 9)
    ]
    old = photo(folder / "old.jpg", packet(mwg(region("Embedded", ELSEWHERE))))
    samples.picasa(old, "Picasa")
    samples.takeout(folder / "old.jpg.json", people=["Takeout", "Kept"])
    samples.raw(folder / "6.dng", orientation=6)
    samples.video(folder / "old.mov", creationdate="2019-03-12T14:05:00+0100")
    import_folders(library, [folder])
    originals = {path: path.read_bytes() for path in folder.iterdir()}

    for path in turned:
        tag(library, path, "Ana", MARK)
        tag(library, path, "Ben")
    untag(library, old, "Embedded")
    delete_person(library, "Takeout")
    people.rename(library, "Picasa", "Pia")
    assert not export.export_sidecars(library).problems
    merge_people(library, "Ben", "Kept")
    people.rename(library, "Ana", "ANA")
    report = export.export_sidecars(library)

    assert (report.done, report.unchanged) == (9, 1)
    with open_library(tmp_path / "second") as second:
        import_folders(second, [folder])
        assert all_tags(second) == all_tags(library)
    assert {name for _, name, *_ in all_tags(library)} == {"ANA", "Kept", "Pia"}
    assert all(path.read_bytes() == content for path, content in originals.items())


def test_a_name_added_elsewhere_survives_and_comes_in(library, paths):
    tag(library, paths[0], "Ana")
    export.export_sidecars(library)
    samples.sidecar(paths[0], bag("Iptc4xmpExt:PersonInImage", "Ana", "Ben"))
    library.undo()
    export.export_sidecars(library)
    assert tags(paths[0]) == {"Ben": None}
    rescan(library)
    assert [name for _, name, *_ in all_tags(library)] == ["Ben"]


def test_rejections_are_not_exported(library, paths):
    tag(library, paths[0], "Ana")
    decisions.reject(library, [Target(photo_at(library, paths[1]))], "Ana")
    export.export_sidecars(library)
    assert [path.name for path in paths[0].parent.glob("*.xmp")] == ["0.jpg.xmp"]


def test_one_failure_stops_nothing_and_is_tried_again(library, paths):
    export.set_keep_in_step(library, True)
    for path in paths:
        tag(library, path, "Ana")
    damaged = paths[0].with_name("0.jpg.xmp")
    damaged.write_bytes(b"<broken")
    aside = paths[1].rename(paths[1].with_suffix(".away"))
    report = export.catch_up(library)
    assert report.done == 1
    assert [[each.path for each in kind] for kind in (report.problems, report.skipped)] == [
        paths[:1],
        paths[1:2],
    ]
    damaged.unlink()
    aside.rename(paths[1])
    assert export.catch_up(library).summary == "Wrote 2 sidecars."
    assert export.catch_up(library).summary == "Wrote 0 sidecars."


def test_another_picture_under_the_same_name_gets_no_tags(library, paths):
    tag(library, paths[0], "Ana")
    photo(paths[0], image=picture((300, 200)))
    assert "rescan" in export.export_sidecars(library).complaint
    assert tags(paths[0]) == {}


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_folder_loses_nothing(library, paths):
    tag(library, paths[0], "Ana")
    paths[0].parent.chmod(0o555)
    assert "Permission denied" in export.export_sidecars(library).complaint
    paths[0].parent.chmod(0o755)
    assert export.export_sidecars(library).done == 1


def test_a_moved_or_copied_file_gets_its_sidecar(library, paths):
    export.set_keep_in_step(library, True)
    tag(library, paths[0], "Ana")
    export.catch_up(library)
    copy = paths[0].with_name("copy.jpg")
    shutil.copy(paths[0], copy)
    moved = paths[0].rename(paths[0].with_name("moved.jpg"))
    rescan(library)
    assert not export.catch_up(library).problems
    assert tags(moved) == tags(copy) == {"Ana": None}


def test_the_keeper_catches_up_follows_changes_and_complains_once(library, paths, monkeypatch):
    monkeypatch.setattr(keeper, "_SETTLING_SECONDS", 0)
    errors = queue.SimpleQueue()
    tag(library, paths[0], "Ana")
    with closing(export.SidecarKeeper(library, errors.put)) as running:

        def settled(path):
            assert running.job.wait(30)
            return tags(path)

        assert settled(paths[0]) == {}
        export.set_keep_in_step(library, True)
        assert settled(paths[0]) == {"Ana": None}
        people.rename(library, "Ana", "Anna")
        assert settled(paths[0]) == {"Anna": None}
        library.undo()
        assert settled(paths[0]) == {"Ana": None}
        paths[1].with_name("1.jpg.xmp").write_bytes(b"<broken")
        for name in ("Ana", "Ben"):
            tag(library, paths[1], name)
            settled(paths[1])
        assert "left alone" in str(errors.get_nowait())
        assert errors.empty()
    tag(library, paths[2], "Cy")
    with closing(export.SidecarKeeper(library, errors.put)) as running:
        assert settled(paths[2]) == {"Cy": None}


@pytest.mark.skipif(os.name != "nt", reason="elsewhere, an open file can be replaced")
def test_a_sidecar_that_is_open_elsewhere_is_written_once_it_is_let_go(library, paths, monkeypatch):
    monkeypatch.setattr(keeper, "_RETRY_SECONDS", 0.1)
    tag(library, paths[0], "Ana")
    export.export_sidecars(library)
    tag(library, paths[0], "Ben")
    sidecar, errors = paths[0].with_name("0.jpg.xmp"), queue.SimpleQueue()
    with sidecar.open("rb") as held:
        monkeypatch.setattr(Progress, "pause", lambda *_: held.close())
        assert export.export_sidecars(library).done == 1

    monkeypatch.setattr(Progress, "pause", lambda *_: None)
    tag(library, paths[0], "Cy")
    export.set_keep_in_step(library, True)
    with sidecar.open("rb") as held, closing(export.SidecarKeeper(library, errors.put)):
        assert "locked" in str(errors.get(timeout=30))
        held.close()
        deadline = time.monotonic() + 30
        while library.rows("SELECT 1 FROM unexported") and time.monotonic() < deadline:
            time.sleep(0.05)
    assert (set(tags(paths[0])), errors.empty()) == ({"Ana", "Ben", "Cy"}, True)


def test_the_switch_is_offered_once(library, paths):
    offers = []
    for name in "ABCDE":
        tag(library, paths[0], name)
        offers.append(export.should_offer_switch(library))
    export.decline_switch(library)
    assert offers == [False] * 4 + [True]
    assert not export.should_offer_switch(library)
    assert not export.keeps_in_step(library)
