"""Whichever page goes bad, every decision that can still be read is kept."""

import os
import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from tagger.errors import TaggerError
from tagger.library import backups, export
from tagger.library.catalogue import opening
from tagger.library.catalogue.connection import connect
from tagger.library.catalogue.opening import CatalogueSetAside
from tagger.library.importing import rescan
from tagger.library.opening import open_library
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box, Verdict

PAGE = 4096
TAGS = (
    "SELECT files.name, people.name, box_left FROM tags JOIN people ON people.id = person_id "
    "JOIN files USING (photo_id) ORDER BY tags.id"
)


def spoil(folder, *pages, content=bytes(PAGE)):
    with (folder / opening.CATALOGUE).open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * PAGE)
            file.write(content)
    opening.suspect_damage(folder)


def root_pages(folder, condition):
    with closing(sqlite3.connect(folder / opening.CATALOGUE)) as db:
        return [
            page
            for (page,) in db.execute(f"SELECT rootpage FROM sqlite_schema WHERE rootpage AND {condition}")
        ]


def recovered(folder):
    message = ""
    try:
        open_library(folder).close()
    except CatalogueSetAside as recovery:
        message = str(recovery)
    with open_library(folder) as library:
        assert library.rows("PRAGMA main.integrity_check") == [("ok",)]
        assert library.rows("PRAGMA foreign_key_check") == []
        return message, library.rows(TAGS)


@pytest.fixture
def tags(library, imported):
    """Of a closed library, whose only backup has the first of them."""
    for number in range(300):
        box = Box(0.04 * (number // 12), 0.1, 0.03, 0.1)
        decisions.confirm(library, [Target(imported[number % 12], box)], f"Person {number % 25}")
        backups.back_up_if_due(library)
    rows = library.rows(TAGS)
    library.close()
    return rows


def test_no_single_bad_page_loses_a_tag(library, tags, tmp_path):
    pages = (library.folder / opening.CATALOGUE).stat().st_size // PAGE
    for page in range(1, pages + 1):
        folder = shutil.copytree(library.folder, tmp_path / "copy")
        spoil(folder, page, content=random.Random(page).randbytes(PAGE) if page % 2 else bytes(PAGE))
        message, kept = recovered(folder)
        assert kept == tags, (page, message)
        shutil.rmtree(folder)


def test_with_no_backup_and_no_history_the_indexes_still_give_the_names(library, tags):
    shutil.rmtree(library.folder / "backups")
    spoil(library.folder, *root_pages(library.folder, "name IN ('decisions', 'step_rows', 'files')"))
    message, kept = recovered(library.folder)
    assert [tag[:2] for tag in kept] == [tag[:2] for tag in tags]
    assert "300 could be read and none could not" in message


def test_it_says_how_many_were_lost_and_no_export_takes_their_names_away(library, album, imported):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    export.export_sidecars(library)
    with library.write() as db:
        for photo in imported[1:]:
            decisions.insert(db, photo, Verdict.REJECTED, None, 1)
    library.close()
    spoil(
        library.folder,
        *root_pages(library.folder, "name IN ('decisions', 'decisions_by_person', 'step_rows')"),
    )
    message, kept = recovered(library.folder)
    assert ("0 could be read and 12 could not" in message, kept) == (True, [])
    with open_library(library.folder) as library:
        export.export_sidecars(library)
        rescan(library)
        assert library.rows(TAGS) == [(b"IMG_00.jpg", "Ana", None)]


def test_an_open_library_never_writes_to_the_file_that_was_set_aside(library, imported):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    library.empty_logs()
    spoil(library.folder, *root_pages(library.folder, "name = 'files_by_stem'"))
    if os.name == "nt":  # an open file cannot be moved, so it is left to the library that has it open
        with pytest.raises(TaggerError, match="cannot be opened"):
            open_library(library.folder)
    with pytest.raises(CatalogueSetAside):
        library.notice_other_processes() if os.name == "nt" else open_library(library.folder)
    decisions.confirm(library, [Target(imported[1])], "Ben")
    assert [name for _, name, _ in library.rows(TAGS)] == ["Ana", "Ben"]
    library.close()
    assert [name for _, name, _ in recovered(library.folder)[1]] == ["Ana", "Ben"]


def test_an_open_library_recovers_by_itself_and_refuses_the_one_change(library, imported):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    library.empty_logs()
    spoil(library.folder, *root_pages(library.folder, "name = 'files_by_stem'"))
    with pytest.raises(CatalogueSetAside):
        decisions.confirm(library, [Target(imported[1])], "Ben")
    decisions.confirm(library, [Target(imported[1])], "Cy")
    assert [name for _, name, _ in library.rows(TAGS)] == ["Ana", "Cy"]


def can_write(folder):
    with (
        closing(sqlite3.connect(folder / "catalogue.lock", timeout=0)) as lock,
        suppress(sqlite3.OperationalError),
    ):
        return bool(lock.execute("BEGIN IMMEDIATE"))
    return False


def test_no_other_process_can_write_until_a_commit_and_its_checkpoint_are_over(library):
    seen = []
    with library.write() as db:
        db.set_trace_callback(lambda sql: sql == "COMMIT" and seen.append(can_write(library.folder)))
    assert (seen, can_write(library.folder)) == ([False], True)


def test_no_other_process_can_write_while_a_catalogue_is_migrated_or_recovered(tmp_path, monkeypatch):
    seen, open_catalogue = [], opening.open_catalogue
    monkeypatch.setattr(
        opening, "open_catalogue", lambda folder: seen.append(can_write(folder)) or open_catalogue(folder)
    )
    with open_library(tmp_path):
        assert (seen, can_write(tmp_path)) == ([False], True)


def test_every_connection_asks_for_a_full_flush(tmp_path):
    with closing(connect(tmp_path / "any.sqlite")) as db:
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)
