"""Write a photo's tags to the XMP sidecars beside it."""

import os
import shutil
import stat
from collections import Counter
from collections.abc import Callable, Collection, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.media import folders, safe_writing
from tagger.media.facts import PersonTag, UnreadableFile
from tagger.media.folders import MediaFile
from tagger.media.formats import read_companion
from tagger.media.names import digest, name_key, tidy
from tagger.media.orientation import stored_box
from tagger.media.people import people_in
from tagger.media.sources import Sources, gather, sidecars_of
from tagger.media.xmp import editing, packet, people
from tagger.media.xmp.packet import Element
from tagger.media.xmp.writing import write_people

_ATTEMPTS = 3


class SidecarNotWritten(TaggerError):
    """The message gives the cause, without the photo's path. The sidecar is as it was."""


class Destination(NamedTuple):
    file: MediaFile
    sidecars: tuple[str, ...]  # to write to; they need not exist yet


def destinations(folder: Path, names: Collection[str]) -> dict[str, Destination]:
    """Where the tags of these files go. A `photo.xmp` that two files share cannot speak for just one."""
    files = folders.files_in(folder)
    safe_writing.remove_abandoned_drafts(folder)
    users = Counter(sidecar for file in files for sidecar in sidecars_of(file))
    found = {}
    for file in files:
        if (name := os.path.basename(file.path)) in names:
            own = tuple(sidecar for sidecar in sidecars_of(file) if users[sidecar] == 1)
            found[name] = Destination(file, own or (f"{file.path}.xmp",))
    return found


def write_tags(
    destination: Destination, tags: Sequence[PersonTag], removed: Set[str], orientation: int
) -> bool:
    """Write `tags`, and take out the names whose keys are in `removed`. False if nothing had to change.

    The boxes are on the picture as `orientation` turns it.
    """
    if destination.file.is_placeholder:
        raise SidecarNotWritten("The photo is only in the cloud, so its own metadata cannot be carried over.")
    sources = gather(destination.file)
    tags = [PersonTag(tidy(tag.name), tag.box and stored_box(tag.box, orientation)) for tag in tags]
    ours = removed | {name_key(tag.name) for tag in tags}
    superseded = _superseded(sources, destination, ours)

    def revised(path: str, present: bytes | None) -> bytes | None:
        if present is None and not tags and not superseded & ours:
            return None
        lesser = _lesser_packets(path, sources)
        rdf = packet.parse(present) if present else _first_draft(lesser)
        _inherit_people(rdf, lesser)
        before = editing.serialise(rdf)
        write_people(rdf, tags, ours, sources.embedded.size)
        editing.set_texts(rdf, people.SUPERSEDES, sorted(map(digest, superseded)))
        after = editing.serialise(rdf)
        return None if present and after == before else after

    try:
        rewritten = [path for path in destination.sidecars if _rewrite(path, revised)]
    except UnreadableFile as error:
        raise SidecarNotWritten(f"Its sidecar was left alone: {error.as_clause()}") from error
    except OSError as error:
        raise SidecarNotWritten(f"Its sidecar cannot be written ({error.strerror}).") from error
    return bool(rewritten)


def _superseded(sources: Sources, destination: Destination, ours: Set[str]) -> set[str]:
    """The names in what we never write to, except for those that the library has yet to learn."""
    shared = [claims for path, claims in sources.sidecars.items() if path not in destination.sidecars]
    fields = [
        tags for claims in (*shared, *sources.packets, sources.takeout) for tags in claims.people.values()
    ]
    news = {name_key(tag.name) for tag in people_in(sources)} - ours
    return {name_key(tag.name) for tags in (*fields, sources.picasa) for tag in tags} - news


def _rewrite(path: str, revised: Callable[[str, bytes | None], bytes | None]) -> bool:
    for _ in range(_ATTEMPTS):
        present = _content(path)
        if (content := revised(path, present)) is None:
            return False
        if _swap(Path(path), present, content):
            return True
    raise SidecarNotWritten("Another program keeps changing its sidecar.")


def _lesser_packets(path: str, sources: Sources) -> list[Element]:
    """Those whose fields this sidecar hides, the weightiest first."""
    others = list(sources.sidecars)
    lesser = others[others.index(path) + 1 :] if path in others else others
    packets = []
    for data in (*map(read_companion, lesser), *sources.embedded.packets):
        with suppress(UnreadableFile):
            packets.append(packet.parse(data))
    return packets


def _first_draft(lesser: list[Element]) -> Element:
    """Some programs read a sidecar instead of the file's own XMP, so a new one starts as a copy of that."""
    rdf = lesser.pop(0) if lesser else packet.parse(b"")
    editing.remove_field(rdf, "tiff:Orientation")  # in a sidecar it would hide any later turn of the file
    return rdf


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
