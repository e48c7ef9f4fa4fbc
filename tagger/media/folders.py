"""Find the photos under a folder. Nothing here opens a file."""

import hashlib
import os
import re
import stat
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import platformdirs

from tagger.media import companions, takeout_names
from tagger.media.facts import UnreadableFile
from tagger.media.formats import APPLE_LIBRARIES, KINDS
from tagger.media.identity import wrapped
from tagger.media.names import natural_key

_SKIPPED_FOLDERS = re.compile(
    r"\..*|@eadir|@__thumb|[#@](recycle|snapshot|recently-snapshot)|\$recycle\.bin|recycler|__macosx"
    r"|system volume information|lost\+found|.*\.lrdata|.*\.cosessiondb|captureone",
    re.IGNORECASE | re.DOTALL,
)
_APPLE_ORIGINALS = ("originals", "masters")
_ICLOUD_STUB = ".icloud"
_WINDOWS_NOT_LOCAL = 0x1000 | 0x40000 | 0x400000  # OFFLINE, RECALL_ON_OPEN, RECALL_ON_DATA_ACCESS
_MACOS_DATALESS = 0x40000000
_LARGEST_INLINE_FILE = 4096  # smaller files may live in their inode, and take no block


class MediaFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    companions: tuple[str, ...] = ()  # sidecars, the weightiest first, and other programs' files
    companions_stamp: int = 0  # changes when any companion does
    is_placeholder: bool = False  # its content is in the cloud; opening it would download it
    changed_ns: int = 0  # also moves with a rename, and with an edit that keeps the size and the time


@dataclass(frozen=True)
class Folder:
    path: Path
    files: tuple[MediaFile, ...]
    error: str | None = None  # why it could not be listed
    tracks: tuple[MediaFile, ...] = ()  # GPX files


def walk(root: Path) -> Iterator[Folder]:
    """Every folder from `root` down, each once, in natural order. Linked folders come last."""
    visited: set[object] = set()
    pending = [os.fspath(root)]
    links: deque[str] = deque()
    real_root = Path(os.path.realpath(root))
    while pending or links:
        path = pending.pop() if pending else links.popleft()
        try:
            status = os.stat(path)
            # Some network drives number every file 0.
            identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
            if identity in visited:
                continue
            visited.add(identity)
            files, tracks, subfolders = _list(path)
        except OSError as error:
            yield Folder(Path(path), (), _cannot_list(error))
            continue
        yield Folder(Path(path), files, None, tracks)
        for entry in reversed(subfolders):
            if not _is_link(entry):
                pending.append(entry.path)
            elif not real_root.is_relative_to(os.path.realpath(entry.path)):  # never climb out by a loop
                links.append(entry.path)


def files_in(folder: Path) -> tuple[MediaFile, ...]:
    """The photos of one folder, without its subfolders."""
    try:
        return _list(os.fspath(folder))[0]
    except OSError as error:
        raise UnreadableFile(_cannot_list(error)) from error


def describe(path: str | Path) -> MediaFile:
    """One file. This lists its folder, so prefer `files_in` for many."""
    path = Path(path)
    for file in files_in(path.parent):
        if os.path.basename(file.path) == path.name:
            return file
    raise UnreadableFile("The file is missing, or is not a photo or video.")


def _cannot_list(error: OSError) -> str:
    return f"The folder cannot be read ({error.strerror})."


def _list(folder: str) -> tuple[tuple[MediaFile, ...], tuple[MediaFile, ...], list[os.DirEntry[str]]]:
    media: dict[str, os.stat_result] = {}
    others: dict[str, os.stat_result] = {}
    stubs: dict[str, os.stat_result] = {}
    subfolders, tracks = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            suffix = name[name.rfind(".") :].lower()
            try:
                if entry.is_dir():
                    if _may_hold_photos(folder, name) and not _is_hidden(entry.stat(follow_symlinks=False)):
                        subfolders.append(entry)
                elif name.startswith("._") or not entry.is_file():
                    continue
                elif suffix in KINDS and not name.startswith((".trashed-", ".pending-")):
                    media[name] = entry.stat()
                elif suffix in companions.SUFFIXES:
                    others[name] = entry.stat()
                elif suffix == ".gpx" and not _is_in_the_cloud(status := entry.stat(), counts_blocks=False):
                    tracks.append(MediaFile(entry.path, status.st_size, wrapped(status.st_mtime_ns)))
                elif suffix == _ICLOUD_STUB and name.startswith("."):
                    stubs[name[1 : -len(_ICLOUD_STUB)]] = entry.stat()
            except OSError:  # gone since the listing, or a link that leads in a circle
                continue
    subfolders.sort(key=lambda entry: natural_key(entry.name))
    stubs = {name: status for name, status in stubs.items() if name.lower().endswith(tuple(KINDS))}
    return _media_files(folder, media, others, stubs), tuple(tracks), subfolders


def _media_files(
    folder: str,
    media: dict[str, os.stat_result],
    others: dict[str, os.stat_result],
    stubs: dict[str, os.stat_result],
) -> tuple[MediaFile, ...]:
    everything = stubs | media
    if not everything:
        return ()
    prefix = os.path.join(folder, "")
    index = companions.Companions(everything, others)
    archives = takeout_names.in_other_archives(folder, set(everything))
    picasa = _picasa_files(folder) if any(name in others for name in companions.PICASA_NAMES) else {}
    # Some network drives report no blocks for anything, which says nothing about the cloud.
    counts_blocks = any(getattr(status, "st_blocks", 0) for status in (os.stat(folder), *media.values()))
    files = []
    for name in sorted(everything, key=natural_key):
        status = everything[name]
        found = {prefix + other: others[other] for other in index.of(name)} | picasa
        if (json := archives.of(name)) and not any(path.lower().endswith(".json") for path in found):
            with suppress(OSError):
                found[json] = os.stat(json)
        is_placeholder = name not in media or _is_in_the_cloud(status, counts_blocks)
        modified, changed = wrapped(status.st_mtime_ns), wrapped(status.st_ctime_ns)
        files.append(
            MediaFile(
                prefix + name, status.st_size, modified, tuple(found), _stamp(found), is_placeholder, changed
            )
        )
    return tuple(files)


def _picasa_files(folder: str) -> dict[str, os.stat_result]:
    """The folder's own, then those that may hold its contacts' names: its parents', and Picasa's list."""
    places = (Path(folder), *Path(folder).absolute().parents)
    programs = platformdirs.user_data_path() / "Google"
    homes = (programs / "Picasa2" / "contacts", programs / "Picasa3" / "contacts")  # on Windows and macOS
    choices = [[place / name for name in companions.PICASA_NAMES] for place in places]
    choices += [[place / companions.PICASA_CONTACTS] for place in (*places, *homes)]
    found = {}
    for paths in choices:
        for path in paths:
            with suppress(OSError):
                if stat.S_ISREG((status := path.stat()).st_mode):
                    found[str(path)] = status
                    break
    return found


def _stamp(found: dict[str, os.stat_result]) -> int:
    if not found:
        return 0
    state = [(os.path.basename(path), status.st_size, status.st_mtime_ns) for path, status in found.items()]
    digest = hashlib.blake2b(ascii(state).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) or 1


def _is_in_the_cloud(status: os.stat_result, counts_blocks: bool) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_NOT_LOCAL
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
        or (counts_blocks and status.st_size > _LARGEST_INLINE_FILE and not status.st_blocks)
    )


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Windows' junctions count, which `is_symlink` leaves out."""
    return entry.is_symlink() or (
        sys.platform == "win32"
        and entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    )


def _is_hidden(status: os.stat_result) -> bool:
    """Windows and macOS mark a folder as hidden, whatever its name."""
    return bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def _may_hold_photos(parent: str, name: str) -> bool:
    if parent.lower().endswith(APPLE_LIBRARIES):
        return name.lower() in _APPLE_ORIGINALS
    return not _SKIPPED_FOLDERS.fullmatch(name)
