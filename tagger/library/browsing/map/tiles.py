"""Street tiles from a server that the user has chosen, kept in the cache.

It keeps to OpenStreetMap's tile usage policy, whichever the server: it says who is asking, fetches only what
is on screen and two at a time, keeps a tile for at least a week, and leaves a server alone that refuses.
"""

import math
import re
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from tagger.errors import TaggerError
from tagger.library.browsing.map.viewport import Viewport

if TYPE_CHECKING:
    import requests

OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
OPENSTREETMAP_CREDIT = "© OpenStreetMap contributors"
OPENSTREETMAP_LICENCE = "https://www.openstreetmap.org/copyright"
CACHE_FILE = "tiles.sqlite"
CONNECTIONS = 2
DEEPEST = 19
KEPT_SECONDS = 7 * 86_400
MOST_TILES = 10_000
LARGEST_TILE = 2_000_000
PATIENCE_SECONDS = 15
REST_SECONDS = 60
_TILE_PIXELS = 256
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)


class Tile(NamedTuple):
    """`x` counts on through the copies of the world."""

    z: int
    x: int
    y: int

    @property
    def wrapped(self) -> "Tile":
        return self._replace(x=self.x % (1 << self.z))

    def above(self, levels: int) -> "Tile":
        return Tile(self.z - levels, self.x >> levels, self.y >> levels)


@dataclass(frozen=True)
class TileServer:
    address: str
    credit: str = ""

    def __post_init__(self) -> None:
        example = "such as https://tiles.example.org/{z}/{x}/{y}.png"
        with suppress(ValueError):
            parts = urlsplit(self.url(Tile(0, 0, 0)))
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                if not all(re.search(field, self.address) for field in (r"\{z\}", r"\{x\}", r"\{-?y\}")):
                    raise TaggerError(f"The address needs {{z}}, {{x}} and {{y}} in it, {example}.")
                if unknown := re.search(r"\{.*?\}", parts.geturl()):
                    raise TaggerError(f"Replace {unknown[0]} in the address with its value.")
                return
        raise TaggerError(f"That is no web address: write one {example}.")

    @property
    def host(self) -> str:
        return urlsplit(self.url(Tile(0, 0, 0))).hostname or ""

    @property
    def is_openstreetmap(self) -> bool:
        return f".{self.host}".endswith(".openstreetmap.org")

    @property
    def attribution(self) -> str:
        return OPENSTREETMAP_CREDIT if self.is_openstreetmap else self.credit or self.host

    def url(self, tile: Tile) -> str:
        fields = {**tile._asdict(), "-y": (1 << tile.z) - 1 - tile.y, "s": "a", "r": ""}
        return re.sub(r"\{(.*?)\}", lambda field: str(fields.get(field[1], field[0])), self.address)


def tiles_in(view: Viewport) -> list[Tile]:
    """From the middle outwards."""
    z = min(max(round(math.log2(view.scale / _TILE_PIXELS)), 0), DEEPEST)
    side, seen = 1 << z, view.bounds
    columns = range(math.floor(seen.left * side), math.ceil(seen.right * side))
    rows = range(max(math.floor(seen.top * side), 0), min(math.ceil(seen.bottom * side), side))
    tiles = [Tile(z, x, y) for x in columns for y in rows]
    return sorted(
        tiles, key=lambda tile: math.hypot(tile.x + 0.5 - view.x * side, tile.y + 0.5 - view.y * side)
    )


class TileStore:
    """One server's tiles. Any thread may use it."""

    def __init__(self, server: TileServer, cache_folder: Path) -> None:
        self.server = server
        self.trouble: str | None = None  # why the last tile did not come
        self._path = cache_folder / CACHE_FILE
        self._lock = threading.Lock()
        self._waiting: deque[Tile] = deque()
        self._under_way: set[Tile] = set()
        self._fetchers = 0
        self._rests_until = 0.0
        self._arrived: Callable[[], object] = lambda: None

    @property
    def is_busy(self) -> bool:
        return self._fetchers > 0

    def saved(self, tile: Tile) -> bytes | None:
        """However old. Empty for a tile that the server does not have."""
        with suppress(sqlite3.Error), self._cache() as db:
            for (image,) in db.execute(f"SELECT image FROM tiles WHERE {_IS_TILE}", self._key(tile)):
                return bytes(image)
        return None

    def want(self, tiles: Iterable[Tile], arrived: Callable[[], object]) -> None:
        """In place of all wanted before. `arrived` is called in another thread, also after trouble."""
        with self._lock:
            self._arrived = arrived
            self._waiting = deque(
                dict.fromkeys(tile.wrapped for tile in tiles if tile.wrapped not in self._under_way)
            )
            while self._waiting and self._fetchers < CONNECTIONS:
                self._fetchers += 1
                threading.Thread(target=self._fetch_waiting, name="tiles", daemon=True).start()

    def _fetch_waiting(self) -> None:
        with _web() as web:
            while tile := self._next():
                try:
                    if self._refresh(web, tile):
                        self.trouble = None
                        self._arrived()
                except (TaggerError, sqlite3.Error) as error:
                    self.trouble = (
                        str(error) if isinstance(error, TaggerError) else f"cannot save them ({error})"
                    )
                    self._rests_until = max(self._rests_until, time.monotonic() + REST_SECONDS)
                    self._arrived()
                finally:
                    self._under_way.discard(tile)

    def _next(self) -> Tile | None:
        with self._lock:
            if self._waiting and time.monotonic() >= self._rests_until:
                self._under_way.add(tile := self._waiting.popleft())
                return tile
            self._fetchers -= 1
            return None

    def _refresh(self, web: "requests.Session", tile: Tile) -> bool:
        """True if the server was asked."""
        with self._cache() as db:
            row = db.execute(
                f"SELECT image, etag, expires FROM tiles WHERE {_IS_TILE}", self._key(tile)
            ).fetchone()
        image, etag, expires = row or (b"", None, 0)
        if expires > time.time():
            return False
        answer, body = self._ask(web, tile, etag)
        if answer.status_code != 304:
            image, etag = body, answer.headers.get("ETag")
        lifetime = re.search(r"max-age=(\d{1,9})", answer.headers.get("Cache-Control", ""))
        expires = time.time() + max(int(lifetime[1]) if lifetime else 0, KEPT_SECONDS)
        with self._cache() as db:
            db.execute(
                "REPLACE INTO tiles VALUES (?, ?, ?, ?, ?, ?, ?)", (*self._key(tile), etag, expires, image)
            )
            db.execute("DELETE FROM tiles WHERE rowid <= (SELECT max(rowid) FROM tiles) - ?", (MOST_TILES,))
        return True

    def _ask(
        self, web: "requests.Session", tile: Tile, etag: str | None
    ) -> tuple["requests.Response", bytes]:
        """A redirection is not followed: the user has agreed to this server alone."""
        import requests

        host, headers = self.server.host, {"If-None-Match": etag} if etag else {}
        try:
            with web.get(
                self.server.url(tile),
                headers=headers,
                timeout=PATIENCE_SECONDS,
                allow_redirects=False,
                stream=True,
            ) as answer:
                body = b""
                for chunk in answer.iter_content(1 << 16):
                    if len(body := body + chunk) > LARGEST_TILE:
                        raise TaggerError(f"{host} sent a tile of more than 2 MB")
        except (requests.RequestException, ValueError):
            raise TaggerError(f"{host} cannot be reached") from None
        if answer.status_code in (204, 304) or (answer.status_code == 404 and self._has_answered()):
            return answer, b""
        if answer.status_code != 200:
            if (wait := answer.headers.get("Retry-After", "")).isdecimal():
                self._rests_until = time.monotonic() + int(wait[:6])
            raise TaggerError(f"{host} answered {answer.status_code} {answer.reason[:40]}")
        if not _IMAGE.match(body):
            raise TaggerError(f"{host} sent no PNG, JPEG or WebP picture")
        return answer, body

    def _has_answered(self) -> bool:
        """Then a missing tile is beyond what it covers, and no slip in the address."""
        with self._cache() as db:
            return bool(db.execute("SELECT 1 FROM tiles WHERE server = ?", (self.server.address,)).fetchone())

    def _key(self, tile: Tile) -> tuple[object, ...]:
        return self.server.address, *tile.wrapped

    @contextmanager
    def _cache(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=10)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute(
                    "CREATE TABLE IF NOT EXISTS tiles "
                    "(server, z, x, y, etag, expires, image, UNIQUE (server, z, x, y))"
                )
                yield db
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):  # it is damaged, and only a cache
                forget_tiles(self._path.parent)
            raise


_IS_TILE = "(server, z, x, y) = (?, ?, ?, ?)"


@cache
def tile_store(server: TileServer, cache_folder: Path) -> TileStore:
    """Every map shares it, and with it the two connections."""
    return TileStore(server, cache_folder)


def forget_tiles(cache_folder: Path) -> None:
    with suppress(OSError):
        (cache_folder / CACHE_FILE).unlink()


def _web() -> "requests.Session":
    import importlib.metadata

    import requests
    import truststore

    truststore.inject_into_ssl()
    web = requests.Session()
    web.headers["User-Agent"] = f"Tagger/{importlib.metadata.version('tagger')} (desktop photo library)"
    return web
