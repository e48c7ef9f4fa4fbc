"""Street tiles, from a server of the test's own on this machine."""

import io
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from tagger.errors import TaggerError
from tagger.library.browsing.map import tiles
from tagger.library.browsing.map.tiles import Tile, TileServer, TileStore
from tagger.ui.basemap.streets import StreetsDialog, chosen_store
from tagger.ui.shell.pages import Page

RED = QColor(200, 0, 0)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append((self.path, self.headers))
        with server.lock:
            server.busy += 1
            server.most_at_once = max(server.most_at_once, server.busy)
        time.sleep(0.005)
        with server.lock:
            server.busy -= 1
        status = 304 if self.headers.get("If-None-Match") == '"1"' else server.status
        self.send_response(status)
        self.send_header("ETag", '"1"')
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(server.body * (status == 200))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Image.new("RGB", (256, 256), RED.name()).save(picture := io.BytesIO(), "PNG")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(asked=[], status=200, body=picture.getvalue(), busy=0, most_at_once=0)
        server.lock, server.address = (
            threading.Lock(),
            f"http://127.0.0.1:{server.server_port}/{{z}}/{{x}}/{{y}}.png",
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path, qtbot):
    def fetch(*wanted):
        store = TileStore(TileServer(server.address), tmp_path)
        store.want(wanted, lambda: None)
        qtbot.waitUntil(lambda: not store.is_busy)
        return store

    return fetch


def test_streets_come_only_when_asked_for_and_only_for_what_is_in_view(
    imported, window, settle, server, qtbot
):
    canvas = window.show_page(Page.MAP).canvas

    def rest():
        canvas.repaint()
        settle()
        qtbot.waitUntil(lambda: not canvas.rest.isActive())
        qtbot.waitUntil(
            lambda: not ((store := chosen_store(window.session)) and store.is_busy), timeout=20_000
        )
        settle()
        return canvas.grab().toImage().pixelColor(QPoint(8, 8))

    def open_dialog():
        window.activateWindow()  # as a window manager would
        canvas.setFocus()
        settle()
        QTest.keyClick(canvas, "s")
        return window.findChildren(StreetsDialog)[-1]

    assert (rest() != RED, chosen_store(window.session)) == (True, None)
    dialog = open_dialog()
    assert dialog.off.isChecked()
    QTest.keyClicks(dialog.address, server.address)
    QTest.keyClicks(dialog.credit, "Maps & Co")
    dialog.submit()
    assert rest() == RED
    assert canvas.credit.text() == "Maps && Co"
    in_view = ["/{}/{}/{}.png".format(*tile.wrapped) for tile in tiles.tiles_in(canvas.view)]
    assert sorted(path for path, _ in server.asked) == sorted(in_view)
    assert server.most_at_once <= 2
    assert all(headers["User-Agent"].startswith("Tagger/") for _, headers in server.asked)

    dialog = open_dialog()
    dialog.off.setChecked(True)
    dialog.submit()
    canvas.jump_to(replace(canvas.view, x=0.2))
    assert (rest() != RED, len(server.asked)) == (True, len(in_view))


def test_a_tile_is_kept_for_a_week_and_then_only_checked(server, fetch, monkeypatch):
    fetch(Tile(3, 1, 2))
    assert (fetch(Tile(3, 9, 2)).saved(Tile(3, 1, 2)), len(server.asked)) == (server.body, 1)
    later = time.time() + tiles.KEPT_SECONDS + 1
    monkeypatch.setattr("time.time", lambda: later)
    assert fetch(Tile(3, 1, 2)).saved(Tile(3, 1, 2)) == server.body
    assert server.asked[1][1]["If-None-Match"] == '"1"'


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (429, b"", "429"),
        (404, b"", "404"),
        (302, b"", "302"),
        (200, b"<html>", "no PNG"),
        (200, b"0" * 2_100_000, "2 MB"),
    ],
    ids=["busy", "wrong address", "redirected", "no picture", "huge"],
)
def test_a_server_in_trouble_is_named_and_left_alone(server, fetch, status, body, cause):
    server.status, server.body = status, body
    store = fetch(*(Tile(5, x, 0) for x in range(20)))
    assert (cause in store.trouble, store.saved(Tile(5, 0, 0))) == (True, None)
    assert len(server.asked) <= tiles.CONNECTIONS


def test_the_cache_has_a_limit_and_outlives_damage(server, fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(tiles, "MOST_TILES", 3)
    (tmp_path / tiles.CACHE_FILE).write_bytes(b"rubbish" * 100)
    fetch(Tile(0, 0, 0))
    store = fetch(*(wanted := [Tile(5, x, 0) for x in range(8)]))
    assert sum(store.saved(tile) is not None for tile in wanted) == 3


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("127.0.0.1/{z}/{x}/{y}", "no web address"),
        ("file:///{z}/{x}/{y}", "no web address"),
        ("http://127.0.0.1:port/{z}/{x}/{y}", "no web address"),
        ("http://127.0.0.1/0/0/0.png", "needs"),
        ("http://127.0.0.1/{z}/{x}/{y}?key={apikey}", "Replace {apikey}"),
    ],
)
def test_an_address_that_cannot_work_is_refused(address, cause):
    with pytest.raises(TaggerError, match=cause):
        TileServer(address)


def test_openstreetmap_is_always_credited():
    assert TileServer(tiles.OPENSTREETMAP, "Mine").attribution == "© OpenStreetMap contributors"
