"""A library that the first release made, at e6cbe17."""

import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tagger.library import backups, export
from tagger.library.analysis import pictures, running
from tagger.library.importing import import_folders, rescan
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.tagging.records import decisions_of
from tests.library.importing.test_importing import names_in, shown
from tests.media import samples
from tests.sample_photos import write_photo
from tests.scenes import placed, scene

# These are checked by what they do.
REWRITTEN = {"places", "settings", "undoable", "unexported", "step_rows", "problems"}


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("library.zip")) as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "library" / "catalogue.sqlite")) as db, db:
        for table in ("roots", "albums"):
            for (path,) in db.execute(f"SELECT path FROM {table}").fetchall():
                here = tmp_path.joinpath(*path.decode().split("/")[2:])
                db.execute(f"UPDATE {table} SET path = ? WHERE path = ?", (os.fsencode(here), path))
    return tmp_path / "library"


@pytest.fixture
def family(tmp_path):
    return tmp_path / "photos" / "family"


def test_every_row_is_kept(old):
    with closing(sqlite3.connect(old / "catalogue.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (5,)
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
        columns = {table: [row[1] for row in db.execute(f"PRAGMA table_info({table})")] for table in tables}
        queries = [f"SELECT {', '.join(columns[table])} FROM {table}" for table in sorted(tables - REWRITTEN)]
        before = [set(db.execute(query)) for query in queries]
    with open_library(old) as library:
        assert [set(library.rows(query.replace("look", "cache_key"))) for query in queries] == before
        assert backups.backups(library)[0].reason == "migration"


def test_its_history_plays_both_ways(old, family):
    with open_library(old) as library:
        assert library.redo().label == "Tag Ben"
        steps = 0
        while library.undo():
            steps += 1
        assert (steps, [person.name for person in people.everyone(library).values()]) == (14, ["Dee"])
        while library.redo():
            steps -= 1
        assert (steps, placed(library, family / "0.jpg")) == (0, {"Ana": True, "Cy": True})


def test_a_rescan_changes_nothing_and_its_analysis_is_kept(old, family):
    with open_library(old) as library:
        before = shown(library), decisions_of(library, range(1, 11))
        report = rescan(library)
        assert (report.new_photos, report.new_tags, report.problems, report.doubts) == (0, 0, [], [])
        assert (shown(library), decisions_of(library, range(1, 11))) == before
        assert [len(before[1][photo].regions) for photo in (1, 7)] == [2, 1]
        assert running.analyze(library) == 1  # the one that was held up
        assert all(each.jpeg for each in pictures.stored_thumbnails(library, range(1, 10)).values())


def test_files_that_changed_before_the_upgrade_are_judged_by_their_thumbnails(old, family):
    write_photo(
        family / "0.jpg", samples.facts(family / "0.jpg").taken, picture=scene(0).crop((110, 0, 320, 200))
    )
    write_photo(family / "1.jpg", picture=scene(99))
    with open_library(old) as library:
        rescan(library)
        assert placed(library, family / "0.jpg") == {"Ana": None, "Cy": True}
        assert names_in(library, family / "1.jpg") == []


def test_its_sidecars_are_brought_up_to_date(old, tmp_path):
    with open_library(old) as library:
        assert not export.export_sidecars(library).problems
    with open_library(tmp_path / "second") as second:
        import_folders(second, [tmp_path / "photos" / "family"])
        assert [person.name for person in people.everyone(second).values()] == ["Ana", "Ana", "Cy", "Deirdre"]
        assert shown(second)[0].taken.year == 1985


def test_its_backup_can_be_restored(old):
    with open_library(old) as library:
        backups.restore(library, backups.backups(library)[-1].path)
        assert library.undo_and_redo_labels() == ("Remove album private", None)
