import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tagger.library.analysis import model_files
from tagger.library.runtime.jobs import Cancelled
from tagger.media import models
from tagger.media.models import Model, ModelsUnavailable

CONTENT = {"first.onnx": b"1" * 200_000, "second.onnx": b"2" * 300_000}
SMALL = [Model("us/them", name, len(c), hashlib.sha256(c).hexdigest()) for name, c in CONTENT.items()]


@pytest.fixture
def hub(monkeypatch):
    """A hub on the loopback with two small models. Change `hub.files` to change what it serves."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix("/us/them/resolve/main/")
            server.asked.append(name)
            if name not in server.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(max(len(server.files[name]), len(CONTENT[name]))))
            self.end_headers()
            return self.wfile.write(server.files[name])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked = dict(CONTENT), []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(model_files, "_needed", lambda: SMALL)
        monkeypatch.setattr(models, "HUB", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_download_reports_progress_and_fetches_only_what_is_missing_or_damaged(hub, tmp_path):
    folder, reports = tmp_path / "new" / "models", []
    models.download(SMALL, folder, lambda *report: reports.append(report))
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == CONTENT
    assert reports == sorted(reports)
    assert reports[-1] == (500_000, 500_000)

    (folder / "second.onnx").write_bytes(b"spoilt")
    with pytest.raises(ModelsUnavailable, match=r"second\.onnx is damaged"):
        models.check(SMALL, folder)
    models.download(SMALL, folder)
    assert hub.asked == ["first.onnx", "second.onnx", "second.onnx"]
    assert models.are_in(SMALL, folder)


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
def test_a_bad_download_is_explained_and_not_kept(hub, tmp_path, served, cause):
    hub.files = {"first.onnx": served} if served else {}
    with pytest.raises(ModelsUnavailable, match=cause):
        models.download(SMALL, tmp_path)
    assert not list(tmp_path.iterdir())


def test_cancelling_leaves_no_partial_file(hub, tmp_path):
    def cancel_in_the_second(done, total):
        if done > 250_000:
            raise Cancelled

    with pytest.raises(Cancelled):
        models.download(SMALL, tmp_path, cancel_in_the_second)
    assert [path.name for path in tmp_path.iterdir()] == ["first.onnx"]


def test_without_models_analyze_says_what_to_do_and_still_makes_thumbnails(hub, tagger, library, imported):
    hub.files = {}
    outcome = tagger("analyze")
    assert outcome.code == 1
    assert "choose a folder that holds them" in outcome.err
    assert library.rows("SELECT count(data) FROM cache.thumbnails") == [(len(imported),)]


def test_the_environment_overrides_the_chosen_folder(tmp_path, monkeypatch):
    assert models.model_folder(tmp_path / "chosen") == tmp_path / "chosen"
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(tmp_path / "named"))
    assert models.model_folder(tmp_path / "chosen") == tmp_path / "named"
