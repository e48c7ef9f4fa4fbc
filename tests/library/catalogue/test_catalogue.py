import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from tagger.errors import TaggerError
from tagger.library import backups
from tagger.library.analysis import running
from tagger.library.analysis.pictures import stored_thumbnails
from tagger.library.catalogue import schema
from tagger.library.catalogue.connection import uri_of
from tagger.library.catalogue.opening import CatalogueSetAside
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import decisions_of


@pytest.fixture
def closed(library, imported):
    """The folder of a closed library in which Ana was tagged before the only backup, and Ben after it."""
    decisions.confirm(library, [Target(imported[0])], "Ana")
    backups.back_up_if_due(library)
    decisions.confirm(library, [Target(imported[0])], "Ben")
    backups.back_up_if_due(library)
    library.close()
    return library.folder


def names(folder):
    with open_library(folder) as library:
        return [person.name for person in people.everyone(library).values()]


@pytest.mark.skipif(os.name == "nt", reason="the user's profile guards it there")
def test_only_the_owner_can_read_it(tmp_path):
    (tmp_path / "open").mkdir(mode=0o755)
    with open_library(tmp_path / "open") as library:
        backups.back_up(library)
        assert [path.name for path in library.folder.iterdir() if path.stat().st_mode & 0o077] == []


def test_restoring_can_itself_be_taken_back(closed):
    with open_library(closed) as library:
        (automatic,) = backups.backups(library)
        backups.restore(library, automatic.path)
        assert library.undo_and_redo_labels() == ("Tag Ana", None)
        assert names(closed) == ["Ana"]
        backups.restore(library, backups.backups(library)[0].path)
        assert names(closed) == ["Ana", "Ben"]
        library.undo()
    assert names(closed) == ["Ana"]


def test_backups_rotate(library):
    for day in range(1, 10):
        backups.back_up(library, "automatic").path.rename(
            library.folder / "backups" / f"2020010{day}-120000-000000.automatic.sqlite"
        )
    made = [backups.back_up(library, "automatic") for _ in range(7)]
    kept = backups.backups(library)
    assert kept[:5] == made[:1:-1]
    assert [backup.path.name[:8] for backup in kept[5:]] == [f"2020010{day}" for day in range(9, 3, -1)]


def test_something_else_is_not_restored(closed, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, " * 50)
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE other (a)")
    with open_library(closed) as library:
        for name in ("notes.txt", "other.db", "absent"):
            with pytest.raises(TaggerError, match=name):
                backups.restore(library, tmp_path / name)
    assert names(closed) == ["Ana", "Ben"]


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:5000], lambda data: b""])
def test_a_damaged_catalogue_is_set_aside_for_the_newest_backup(closed, damage):
    catalogue = closed / "catalogue.sqlite"
    damaged = damage(catalogue.read_bytes())
    catalogue.write_bytes(damaged)
    with pytest.raises(CatalogueSetAside, match="the backup of"):
        open_library(closed)
    assert [path.read_bytes() for path in closed.glob("damaged-*.sqlite")] == [damaged]
    assert names(closed) == ["Ana"]


def test_damage_deep_inside_is_found_and_never_backed_up(closed):
    with closing(sqlite3.connect(closed / "catalogue.sqlite")) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'decisions'").fetchone()
    with (closed / "catalogue.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with open_library(closed) as library:
        for attempt in (lambda: decisions_of(library, [1]), lambda: backups.back_up(library)):
            with pytest.raises(TaggerError, match="damaged"):
                attempt()
        assert len(backups.backups(library)) == 1
    with pytest.raises(CatalogueSetAside, match="2 could be read and none could not"):
        open_library(closed)
    assert names(closed) == ["Ana", "Ben"]


def test_a_newer_catalogue_is_refused_untouched(closed):
    with closing(sqlite3.connect(closed / "catalogue.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    before = (closed / "catalogue.sqlite").read_bytes()
    with pytest.raises(TaggerError, match="newer version"):
        open_library(closed)
    assert (closed / "catalogue.sqlite").read_bytes() == before


def test_a_migration_is_backed_up_first_and_all_or_nothing(closed, tmp_path, monkeypatch):
    migration = tmp_path / "next.sql"
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, migration])
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    migration.write_text("UPDATE people SET name = name || '!';\nSELECT no_such_column;\n")
    with pytest.raises(sqlite3.OperationalError):
        open_library(closed)
    migration.write_text("UPDATE people SET name = name || '!';\n")
    assert names(closed) == ["Ana!", "Ben!"]
    with open_library(closed) as library:
        assert backups.backups(library)[0].reason == "migration"
        backups.restore(library, backups.backups(library)[-1].path)
    assert names(closed) == ["Ana!"]


@pytest.mark.parametrize(
    "harm", [shutil.rmtree, lambda cache: [p.write_text("junk" * 999) for p in cache.iterdir()]]
)
def test_losing_the_caches_loses_nothing(closed, imported, harm):
    harm(closed / "cache")
    assert names(closed) == ["Ana", "Ben"]
    with open_library(closed) as library:
        assert running.analyze(library) == 12
        assert all(thumbnail.jpeg for thumbnail in stored_thumbnails(library, imported).values())


def test_a_path_reaches_sqlite_whole_on_every_system():
    assert uri_of(PurePosixPath("/a b/#1?")) == "file:///a%20b/%231%3F"
    assert uri_of(PureWindowsPath(r"C:\Ana\a.sqlite")) == "file:///C:/Ana/a.sqlite"
    assert uri_of(PureWindowsPath(r"\\nas\home\a.sqlite")) == "file:////nas/home/a.sqlite"


def test_a_catalogue_that_cannot_be_opened_says_so(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "catalogue.sqlite").mkdir()
    with pytest.raises(TaggerError, match="cannot be used because"):
        open_library(tmp_path)
