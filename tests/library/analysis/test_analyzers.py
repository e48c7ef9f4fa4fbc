from dataclasses import replace

import pytest

from tagger.library.analysis import results, running
from tagger.library.analysis.analyzers import ANALYZERS
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.opening import open_library
from tests.toy_analyzers import LONG_VECTORS, WIDTHS


@pytest.fixture
def list_analyzers():
    shipped = list(ANALYZERS)

    def list_analyzers(*analyzers):
        ANALYZERS[:] = analyzers

    yield list_analyzers
    list_analyzers(*shipped)


def test_a_new_or_changed_analyzer_does_its_own_work_and_nobody_elses(
    library, imported, album, list_analyzers
):
    assert running.analyze(library) == 12
    thumbnails = results.thumbnails_of(library, imported)
    for version, to_do in ((1, 12), (1, 0), (2, 12)):
        list_analyzers(THUMBNAILS, replace(WIDTHS, version=version))
        with open_library(library.folder) as reopened:
            assert not running.tasks_for(reopened, imported, [THUMBNAILS])
            assert running.analyze(reopened) == to_do
            assert all(int(width) > 0 for (width,) in reopened.rows("SELECT data FROM cache.widths"))
            assert results.thumbnails_of(reopened, imported) == thumbnails


def test_a_vector_of_another_length_is_not_cut_to_fit(
    library, imported, tmp_path, list_analyzers, monkeypatch
):
    (tmp_path / "empty").touch()
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(tmp_path))
    list_analyzers(THUMBNAILS, LONG_VECTORS)
    with open_library(library.folder) as reopened, pytest.raises(ValueError, match="length, 128"):
        running.analyze(reopened)
    assert not library.rows("SELECT 1 FROM cache.regions")
