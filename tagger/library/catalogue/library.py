"""An open library: its connections, the one door for the user's changes, and the notices that follow."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self, TypeVar

from tagger.errors import TaggerError
from tagger.library.catalogue import opening, schema
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.connection import connect, for_user, is_damage, transaction, uri_of
from tagger.library.catalogue.journal import Journal, Row, next_step
from tagger.library.catalogue.locks import Lock
from tagger.library.runtime.workers import Workers
from tagger.library.text.paths import absolute

STANDBY_SECONDS = 900

T = TypeVar("T")
Listener = Callable[[Change], None]


@dataclass
class Action:
    """A user's action under way. `change` is set once it is on disk."""

    db: Connection
    label: str  # for Undo in the menu; it may be set once the action knows more
    change: Change = field(default_factory=Change)


@dataclass(frozen=True)
class Follower:
    """Work that must follow every change to these topics, before the change is announced."""

    topics: tuple[Topic, ...]
    run: Callable[["Library", Change], object]


@dataclass(frozen=True)
class Hooks:
    """How the higher floors take part, without this one knowing them."""

    prepare_cache: Callable[[Connection], None]
    reconcile: Callable[[Connection, list[Row]], None]  # see `Journal.play`
    followers: dict[str, Follower]  # run in this order


class Library:
    """Made by `open_library`. Safe to use from any thread, and from several processes at once."""

    def __init__(self, folder: Path, hooks: Hooks) -> None:
        self.folder = absolute(folder)
        self.cache_folder = (self.folder / opening.CACHE).parent
        self.workers = Workers()
        self.standby = Workers(1, STANDBY_SECONDS, 0)  # keeps a model loaded for the user's next search
        self.followers = dict(hooks.followers)
        self._hooks = hooks
        self._postponing: set[int] = set()  # threads
        self._acting = False
        self._idle_readers: list[Connection] = []
        self._listeners: list[Listener] = []
        self._memos: dict[Callable[..., Any], tuple[tuple[int, ...], Any]] = {}
        self._memo_locks: dict[Callable[..., Any], threading.RLock] = {}
        self._files: list[int] | None = []  # the two databases that are open, by inode; None once closed
        self._journal: Journal
        with self._failures_explained(), ExitStack() as on_failure:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                # SQLite before 3.51.3 can lose a commit if one connection writes as another checkpoints.
                self._writing, self._caching = (
                    on_failure.enter_context(closing(Lock(self.folder / f"{name}.lock")))
                    for name in ("catalogue", "cache")
                )
            except OSError as error:
                raise self._cannot_open(error) from error
            with self._writing:
                self._connect()
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.workers.close()
        self.standby.close()
        if self._files is not None:
            with self._failures_explained(), self._writing, self._caching:
                self._disconnect()
                self._files = None
            self._writing.close()
            self._caching.close()

    # Reading

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view of the catalogue, with the cache attached as `cache`. It never waits."""
        with self._failures_explained():
            idle = self._idle_readers  # a new list once the files have been opened anew
            try:
                db = idle.pop()
            except IndexError:
                db = connect(self.folder / opening.CATALOGUE)
                db.execute("ATTACH ? AS cache", (uri_of(self.folder / opening.CACHE),))
                db.execute("PRAGMA query_only = ON")
            try:
                with transaction(db, "BEGIN"):
                    yield db
            finally:
                idle.append(db) if idle is self._idle_readers else db.close()

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self.read() as db:
            return db.execute(query, parameters).fetchall()

    def revision(self, *topics: Topic) -> tuple[int, ...]:
        """A value that differs after any write to these topics, by any process."""
        with self.read() as db:
            revisions = _revisions(db)
        return tuple(revisions.get(topic, 0) for topic in topics)

    def memo(self, compute: Callable[["Library"], T], *topics: Topic) -> T:
        """`compute(library)`, remembered until one of the topics changes."""
        with self._memo_locks.setdefault(compute, threading.RLock()):
            revision = self.revision(*topics)
            if compute not in self._memos or self._memos[compute][0] != revision:
                self._memos[compute] = revision, compute(self)
            value: T = self._memos[compute][1]
            return value

    def setting(self, name: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    # The user's changes

    @contextmanager
    def action(self, label: str = "") -> Iterator[Action]:
        """One transaction and one undo step. An action begun inside another becomes part of it."""
        with self._failures_explained(), self._writing:
            if self._acting:
                yield Action(self._writer, label)
                return
            self._acting = True
            try:
                with self._transaction() as db:
                    action = Action(db, label)
                    self._journal.start()
                    yield action
                    change = self._journal.finish(action.label)
                    self._revise(change.topics)
            finally:
                self._journal.stop()
                self._acting = False
        action.change = self._follow_up(change)

    def undo(self) -> Change:
        return self._play(backwards=True)

    def redo(self) -> Change:
        return self._play(backwards=False)

    def undo_and_redo_labels(self) -> tuple[str | None, str | None]:
        with self.read() as db:
            undo, redo = next_step(db, backwards=True), next_step(db, backwards=False)
        return undo[1] if undo else None, redo[1] if redo else None

    # Writes that are no decision of the user's

    @contextmanager
    def write(self, *topics: Topic, photos: Iterable[int] | None = None) -> Iterator[Connection]:
        """Keep it short: the user's next decision waits for it."""
        with self._transaction() as db:
            yield db
            self._revise(topics)
        self._follow_up(Change(frozenset(topics), None if photos is None else frozenset(photos)))
        time.sleep(0)  # locks are not fair: let a waiting decision in before the next batch

    @contextmanager
    def write_cache(self) -> Iterator[Connection]:
        with self._failures_explained(), self._caching, transaction(self._cache_writer) as db:
            yield db

    def empty_logs(self) -> None:
        """So that nothing which was deleted lingers in a write-ahead log."""
        with self._failures_explained():
            for lock, db in ((self._writing, self._writer), (self._caching, self._cache_writer)):
                with lock:
                    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def touch(self, *topics: Topic, photos: Iterable[int] | None = None) -> None:
        """Announce a change that was made outside the catalogue, such as in the cache."""
        with self.write(*topics, photos=photos):
            pass

    def set_setting(self, name: str, value: object) -> None:
        with self.write(Topic.SETTINGS) as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def replace_catalogue(self, source: Connection) -> None:
        with self._failures_explained(), self._writing:
            self._stay_connected()
            self._journal.close()
            try:
                source.backup(self._writer)
                schema.migrate(self._writer)
            finally:
                self._journal = Journal(self._writer)
        self.touch(*Topic)

    # What follows a change

    def catch_up(self) -> None:
        """Do whatever is still to follow, such as after a crash. It is quick when there is nothing."""
        self._follow(Change(frozenset(Topic)))

    @contextmanager
    def following_later(self) -> Iterator[None]:
        """For many writes in a row: what must follow them does so once, at the end."""
        try:
            with self._postponed():
                yield
        finally:
            if not self.workers.is_closed:
                self.catch_up()

    # Notices

    def subscribe(self, listener: Listener) -> None:
        """The listener runs in whichever thread made the change, so it must be quick."""
        self._listeners.append(listener)

    def announce(self, change: Change) -> None:
        if change:
            for listener in self._listeners:
                listener(change)

    def notice_other_processes(self) -> None:
        with self._failures_explained(), self._writing:
            self._stay_connected()
            topics = self._foreign_topics()
        self.announce(Change(topics))

    # Internals

    def _connect(self) -> None:
        try:
            with self._caching:
                self._writer = opening.open_catalogue(self.folder)
                self._cache_writer = schema.open_cache(self.folder / opening.CACHE)
                self._hooks.prepare_cache(self._cache_writer)
        except OSError as error:
            raise self._cannot_open(error) from error
        self._journal = Journal(self._writer)
        self._known_revisions = _revisions(self._writer)
        self._files = self._files_on_disk()

    def _disconnect(self) -> None:
        idle, self._idle_readers = self._idle_readers, []
        for db in (*idle, self._cache_writer, self._writer):
            db.close()

    def _stay_connected(self) -> None:
        """Another process may have set the catalogue aside, and nothing must be written to that one."""
        if self._files is not None and (
            self._files != self._files_on_disk() or opening.is_suspect(self.folder)
        ):
            with self._caching:
                self._disconnect()
                self._files = []
                self._connect()
            self._memos.clear()
            self.announce(Change(frozenset(Topic)))

    def _files_on_disk(self) -> list[int]:
        paths = (self.folder / name for name in (opening.CATALOGUE, opening.CACHE))
        return [path.stat().st_ino if path.exists() else 0 for path in paths]

    def _cannot_open(self, error: OSError) -> TaggerError:
        return TaggerError(f"The library in {self.folder} cannot be opened: {error.strerror}.")

    def _foreign_topics(self) -> frozenset[Topic]:
        known, self._known_revisions = self._known_revisions, _revisions(self._writer)
        return frozenset(
            topic for topic, number in self._known_revisions.items() if known.get(topic) != number
        )

    def _revise(self, topics: Iterable[Topic]) -> None:
        # The clock keeps revisions distinct even after a backup has been restored.
        stored = _revisions(self._writer)
        for topic in topics:
            number = max(stored.get(topic, 0) + 1, time.time_ns())
            self._writer.execute("REPLACE INTO revisions VALUES (?, ?)", (topic, number))
            if self._known_revisions.get(topic) == stored.get(
                topic
            ):  # else another process is yet to be noticed
                self._known_revisions[topic] = number

    def _play(self, *, backwards: bool) -> Change:
        with self._transaction():
            change = self._journal.play(self._hooks.reconcile, backwards=backwards)
            self._revise(change.topics)
        return self._follow_up(change)

    def _follow_up(self, change: Change) -> Change:
        if threading.get_ident() not in self._postponing:
            self._follow(change)
        self.announce(change)
        return change

    def _follow(self, change: Change) -> None:
        with self._postponed():
            for follower in self.followers.values():
                if change.touches(*follower.topics):
                    follower.run(self, change)

    @contextmanager
    def _postponed(self) -> Iterator[None]:
        thread = {threading.get_ident()} - self._postponing
        self._postponing |= thread
        try:
            yield
        finally:
            self._postponing -= thread

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._failures_explained(), self._writing:
            self._stay_connected()
            with transaction(self._writer) as db:
                yield db

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                raise opening.suspect_damage(self.folder) from error
            raise for_user(error, self.folder) from None


def _revisions(db: Connection) -> dict[Topic, int]:
    return {Topic(topic): number for topic, number in db.execute("SELECT topic, number FROM revisions")}
