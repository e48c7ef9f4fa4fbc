"""Write a photo's tags to the XMP sidecars beside it."""

import os
import shutil
import stat
import sys
from collections import Counter
from collections.abc import Callable, Collection, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.media import folders, safe_writing
from tagger.media.contents import Contents
from tagger.media.facts import UNCORRECTED, Correction, Kind, PersonTag, UnreadableFile
from tagger.media.folders import MediaFile
from tagger.media.formats import kind_of, read_companion
from tagger.media.names import digest, name_key
from tagger.media.people import people_in
from tagger.media.sources import Sources, gather, sidecars_of
from tagger.media.xmp import copying, corrections, editing, packet, people, receipt
from tagger.media.xmp.packet import Element
from tagger.media.xmp.receipt import Receipt
from tagger.media.xmp.writing import write_people

_ATTEMPTS = 3


class SidecarNotWritten(TaggerError):
    """The message gives the cause, without the photo's path. The sidecar is as it was."""


class Written(NamedTuple):
    has_changed: bool
    contested: dict[PersonTag, str]  # tags left out, and the name that another program gave each face


class Destination(NamedTuple):
    file: MediaFile
    sidecars: tuple[str, ...]  # to write to; they need not exist yet


def destinations(folder: Path, names: Collection[str], for_lightroom: bool = False) -> dict[str, Destination]:
    """Where the tags of these files go. A `photo.xmp` that two files share cannot speak for just one.

    Lightroom reads only `photo.xmp`, and only beside a RAW file.
    """
    files = folders.files_in(folder)
    safe_writing.remove_abandoned_drafts(folder)
    users = Counter(sidecar for file in files for sidecar in sidecars_of(file))
    raw_stems = Counter(_stem(file.path) for file in files if kind_of(file.path) is Kind.RAW)
    found = {}
    for file in files:
        if (name := os.path.basename(file.path)) in names:
            own = tuple(sidecar for sidecar in sidecars_of(file) if users[sidecar] == 1)
            is_sole_raw = kind_of(name) is Kind.RAW and raw_stems[_stem(name)] == 1
            if for_lightroom and is_sole_raw and _stem(name) not in map(_stem, sidecars_of(file)):
                own += (f"{os.path.splitext(file.path)[0]}.xmp",)
            found[name] = Destination(file, own or (f"{file.path}.xmp",))
    return found


def _stem(path: str) -> str:
    return name_key(Path(path).stem)


def write_sidecars(destination: Destination, contents: Contents, strays: Path) -> Written:
    """A sidecar that we wrote for another picture is moved to the folder `strays`, and a new one begun."""
    if destination.file.is_placeholder:
        raise SidecarNotWritten("The photo is only in the cloud, so its own metadata cannot be carried over.")
    safe_writing.check_allowed(Path(destination.file.path).parent)
    sources = gather(destination.file, contents.versions)
    ours = contents.removed | {name_key(tag.name) for tag in contents.tags}
    superseded = _superseded(sources, destination, ours)
    has_news = contents.tags or superseded & ours or contents.correction != UNCORRECTED
    contested: dict[PersonTag, str] = {}

    def revised(path: str, present: bytes | None) -> bytes | None:
        if present is None and not has_news:
            return None
        rdf = packet.parse(present or b"")
        before = packet.digests(rdf)
        contested.update(
            _revise(
                rdf,
                contents,
                _lesser_packets(path, destination, sources),
                sources.embedded.size,
                is_new=not present,
            )
        )
        editing.set_texts(rdf, people.SUPERSEDES, sorted(map(digest, superseded)))
        return None if present and packet.digests(rdf) == before else editing.serialise(rdf)

    try:
        for path in (moved := [path for path in destination.sidecars if path in sources.strays]):
            _move_stray(Path(path), strays)
        rewritten = [path for path in destination.sidecars if _rewrite(path, revised)]
    except UnreadableFile as error:
        _check_in_use(error.__cause__)
        raise SidecarNotWritten(f"Its sidecar was left alone: {error.as_clause()}") from error
    except OSError as error:
        _check_in_use(error)
        raise SidecarNotWritten(f"Its sidecar cannot be written ({error.strerror}).") from error
    return Written(bool(moved or rewritten), contested)


def _check_in_use(error: BaseException | None) -> None:
    """Windows denies access to a file that is open elsewhere, if only in a virus scanner."""
    denied = (error.filename2 or error.filename) if isinstance(error, PermissionError) else None
    if sys.platform == "win32" and denied and os.path.isfile(denied):
        raise safe_writing.InUse("Its sidecar is locked, probably by another program.") from error


def _revise(
    rdf: Element, contents: Contents, lesser: list[Element], size: tuple[int, int] | None, *, is_new: bool
) -> dict[PersonTag, str]:
    source, tags = lesser[0] if lesser else packet.parse(b""), contents.tags
    last = (
        receipt.read(rdf)
        or receipt.of_format_5(rdf, source, tags)
        or Receipt(0, None, copied={} if is_new else None)
    )
    standing = corrections.take_back(rdf, last.replaced)
    copies = set() if last.copied is None else copying.refresh(rdf, source, last.copied)
    _inherit_people(rdf, lesser)
    names = {name_key(tag.name) for tag in tags}
    unchanged = {key for key in names if last.has_all([tag for tag in tags if name_key(tag.name) == key])}
    contested = write_people(rdf, tags, contents.removed | names, unchanged - contents.overruled, size)
    copied = None if last.copied is None else copying.noted(rdf, copies, last.copied)
    correction, texts = _corrected(contents, last.correction, standing)
    written = tuple(receipt.noted(tag) for tag in tags if tag not in contested)
    replaced = corrections.apply(rdf, texts)
    receipt.write(rdf, Receipt(contents.picture, contents.signature, written, copied, correction, replaced))
    return contested


def _corrected(
    contents: Contents, last: Correction, standing: dict[str, str]
) -> tuple[Correction, dict[str, str]]:
    """The correction and its fields' texts: the library's, or else those that stand in the sidecar."""
    ours, texts = contents.correction, dict(standing)
    if contents.date:
        texts |= corrections.date_texts(*contents.date)
    if contents.has_place:
        texts |= corrections.place_texts(ours.lat, ours.lon)
    date, place = (ours if contents.date else last)[:3], (ours if contents.has_place else last)[3:]
    return Correction._make(date + place), texts


def _move_stray(path: Path, folder: Path) -> None:
    """It may hold another program's work, which belongs to the other picture."""
    content = read_companion(path)
    if theirs := receipt.read(packet.parse(content)):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with safe_writing.draft_in(folder) as draft:
            safe_writing.write_durably(draft, content)
            draft.replace(folder / f"{theirs.picture}_{digest(repr(content))}.xmp")
        path.unlink()


def _superseded(sources: Sources, destination: Destination, ours: Set[str]) -> set[str]:
    """The names in what we never write to, except for those that the library has yet to learn."""
    shared = [claims for path, claims in sources.sidecars.items() if path not in destination.sidecars]
    fields = [
        tags
        for claims in (*shared, *sources.packets, sources.takeout, sources.picasa)
        for tags in claims.people.values()
    ]
    news = {name_key(tag.name) for tag in people_in(sources)} - ours
    return {name_key(tag.name) for tags in fields for tag in tags} - news


def _rewrite(path: str, revised: Callable[[str, bytes | None], bytes | None]) -> bool:
    for _ in range(_ATTEMPTS):
        present = _content(path)
        if (content := revised(path, present)) is None:
            return False
        if _swap(Path(path), present, content):
            return True
    raise SidecarNotWritten("Another program keeps changing its sidecar.")


def _lesser_packets(path: str, destination: Destination, sources: Sources) -> list[Element]:
    """Those whose fields this sidecar hides, the weightiest first."""
    others = list(sources.sidecars)
    shared = [other for other in others if other not in destination.sidecars]
    lesser = others[others.index(path) + 1 :] if path in others else shared
    packets = []
    for data in (*map(read_companion, lesser), *sources.embedded.packets):
        with suppress(UnreadableFile):
            packets.append(packet.parse(data))
            if ours := receipt.read(packets[-1]):  # or a correction would be copied as the photo's own
                corrections.take_back(packets[-1], ours.replaced)
    return packets


def _inherit_people(rdf: Element, lesser: list[Element]) -> None:
    """Writing a field hides the file's, so begin from what that holds."""
    for field in people.FIELDS:
        for source in lesser:
            if packet.qualified(field) not in packet.field_names(rdf) and packet.child(rdf, field) is None:
                editing.copy_field(source, rdf, field)


def _content(path: str | Path) -> bytes | None:
    return read_companion(path) if os.path.lexists(path) else None


def _swap(path: Path, expected: bytes | None, content: bytes) -> bool:
    """Replace a file in one step, unless another program has changed it since we read it."""
    if expected is not None:
        path = path.resolve()
        if not path.stat().st_mode & stat.S_IWUSR:
            raise SidecarNotWritten("Its sidecar is marked read-only.")
    with safe_writing.draft_in(path.parent) as draft:
        safe_writing.write_durably(draft, content)
        if expected is None:
            with suppress(FileExistsError):
                safe_writing.publish_new(draft, path)
                return True
        elif _content(path) == expected:
            with suppress(OSError):  # not every file system has permissions
                shutil.copymode(path, draft)
            draft.replace(path)
            return True
    return False
