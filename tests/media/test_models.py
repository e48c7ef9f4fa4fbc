import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tagger.library.analysis import model_files
from tagger.library.analysis.faces import FACES
from tagger.library.analysis.figures import FIGURES
from tagger.library.runtime.jobs import Cancelled
from tagger.media import downloading, models
from tagger.media.downloading import download
from tagger.media.models import Model, ModelsUnavailable

CONTENT = {"first.onnx": b"12" * 100_000, "second.onnx": b"345" * 100_000}
SMALL = [Model(name, f"hub/{name}", len(c), hashlib.sha256(c).hexdigest()) for name, c in CONTENT.items()]


@pytest.fixture
def hub(monkeypatch):
    """A hub on the loopback. `files` is what it serves, and it hangs up after `most` bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers["Range"][6:-1]) * server.resumes
            server.asked.append((self.path, start))
            if server.busy:
                server.busy -= 1
                return self.send_error(503)
            if self.path not in server.files:
                return self.send_error(404)
            content = server.files[self.path][start:]
            self.send_response(206 if server.resumes else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return self.wfile.write(content[: server.most])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {f"/hub/{name}": content for name, content in CONTENT.items()}
        server.asked, server.most, server.busy, server.resumes = [], None, 0, True
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloading, "PAUSES_SECONDS", (0, 0, 0))
        yield server
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_download_reports_progress_and_damage_is_noticed(hub, tmp_path):
    folder, reports = tmp_path / "new" / "models", []
    download(SMALL, folder, lambda *report: reports.append(report))
    assert contents(folder) == CONTENT
    assert reports == sorted(reports)
    assert reports[-1] == (500_000, 500_000)

    (folder / "second.onnx").write_bytes(b"spoilt")
    with pytest.raises(ModelsUnavailable, match=r"second\.onnx is damaged"):
        SMALL[1].path([folder])
    assert models.missing(SMALL, [folder]) == SMALL[1:]


def test_a_busy_hub_that_keeps_hanging_up_still_delivers(hub, tmp_path):
    hub.most, hub.busy = 70_000, 2
    download(SMALL, tmp_path)
    assert contents(tmp_path) == CONTENT


@pytest.mark.parametrize("resumes", [True, False])
def test_a_cancelled_download_goes_on_from_where_it_was(hub, tmp_path, resumes):
    def cancel_in_the_second(done, total):
        if done > 250_000:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(SMALL, tmp_path, cancel_in_the_second)
    hub.resumes = resumes
    download(models.missing(SMALL, [tmp_path]), tmp_path)
    assert contents(tmp_path) == CONTENT
    assert (hub.asked[-1][1] > 50_000) == resumes


@pytest.mark.parametrize("on_hub", [None, b"x" * 200_000, b"x" * 900], ids=["absent", "altered", "shorter"])
def test_a_model_that_the_hub_lacks_comes_from_its_makers(hub, tmp_path, on_hub):
    hub.files = {"/zoo": CONTENT["first.onnx"]} | ({"/hub/first.onnx": on_hub} if on_hub else {})
    download([replace(SMALL[0], elsewhere=f"{hub.address}/zoo")], tmp_path)
    assert contents(tmp_path) == {"first.onnx": CONTENT["first.onnx"]}


def test_a_login_page_that_came_instead_does_not_spoil_the_next_try(hub, tmp_path):
    files, hub.files, hub.resumes = hub.files, {"/hub/first.onnx": b"<html>Log in</html>"}, False
    with pytest.raises(ModelsUnavailable):
        download(SMALL, tmp_path)
    hub.files, hub.resumes = files, True
    download(SMALL, tmp_path)
    assert contents(tmp_path) == CONTENT


def test_a_download_goes_through_the_proxy(hub, tmp_path, monkeypatch):
    hub.files = {hub.address + path: content for path, content in hub.files.items()}  # as a proxy is asked
    monkeypatch.setenv("http_proxy", hub.address)
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    download(SMALL, tmp_path)
    assert contents(tmp_path) == CONTENT


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (b"x" * 200_000, "arrived damaged"),
        (b"1" * 200_001, "arrived damaged"),
        (b"1", "connection failed"),
        (None, "404"),
    ],
    ids=["altered", "too long", "cut short", "absent"],
)
def test_a_bad_download_names_the_files_their_addresses_and_the_folder(hub, tmp_path, served, cause):
    hub.files = {"/hub/first.onnx": served} if served else {}
    with pytest.raises(ModelsUnavailable, match=cause) as failure:
        download(SMALL, tmp_path)
    assert all(
        part in str(failure.value) for part in (str(tmp_path), *(f"{hub.address}/hub/{n}" for n in CONTENT))
    )
    assert models.missing(SMALL, [tmp_path]) == SMALL


def test_without_models_analyze_says_what_to_do_and_still_makes_thumbnails(
    hub, tagger, library, imported, monkeypatch
):
    hub.files = {}
    monkeypatch.setattr(model_files, "FOR_PEOPLE", (replace(FACES, models=tuple(SMALL)), FIGURES))
    outcome = tagger("analyze")
    assert outcome.code == 1
    assert "put these files in" in outcome.err
    assert library.rows("SELECT count(data) FROM cache.thumbnails") == [(len(imported),)]


def test_with_the_face_models_alone_faces_are_still_found(
    hub, tagger, library, imported, models, tmp_path, monkeypatch
):
    for model in FACES.models:
        (tmp_path / model.file).write_bytes((models / model.file).read_bytes())
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(tmp_path))
    assert (tagger("analyze", "--no-figures").code, hub.asked) == (0, [])
    outcome = tagger("analyze")
    assert (outcome.code, "not whole people" in outcome.err, "255 MB" in outcome.err) == (0, True, True)
    assert library.rows("SELECT count(*) FROM cache.faces") == [(len(imported),)]


def test_models_are_looked_for_where_the_environment_says_then_where_chosen_then_at_home(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(tmp_path / "named"))
    assert models.model_folders(tmp_path / "chosen") == [
        tmp_path / "named",
        tmp_path / "chosen",
        models.own_folder(),
    ]
