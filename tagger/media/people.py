"""Settle who is in a photo when several fields and files name people."""

from collections.abc import Iterable
from dataclasses import replace

from tagger.media.facts import SAME_FACE_OVERLAP, Origin, PersonTag
from tagger.media.names import digest, name_key
from tagger.media.orientation import upright_box
from tagger.media.sources import Sources

MAX_PEOPLE = 1000


def people_in(sources: Sources) -> list[PersonTag]:
    """Everyone named, with upright boxes.

    A sidecar's field hides the same field of the file. One that we wrote hides just the names
    that it lists, so that someone added to the file later still comes through.
    """
    fields: list[list[PersonTag]] = []
    hidden_fields: set[str] = set()
    hidden_names: set[str] = set()

    def add(tags: Iterable[PersonTag], orientation: int, origin: Origin) -> None:
        current = (tag for tag in tags if digest(name_key(tag.name)) not in hidden_names)
        fields.append(
            [
                replace(
                    tag,
                    box=tag.box and upright_box(tag.box, orientation),
                    origin=origin if tag.origin is Origin.EMBEDDED else tag.origin,
                )
                for tag in current
            ]
        )

    for claims in (*sources.sidecars.values(), *sources.packets, sources.takeout):
        is_embedded = any(claims is packet for packet in sources.packets)
        beside = Origin.COMPANION if claims.supersedes is None else Origin.FORMAT_5
        for field, tags in claims.people.items():
            if field not in hidden_fields:
                add(tags, sources.orientation, Origin.EMBEDDED if is_embedded else beside)
        if claims.supersedes is None:
            hidden_fields.update(claims.people)
        else:
            hidden_names.update(claims.supersedes)
    for tags in sources.picasa.people.values():
        add(tags, sources.orientation, Origin.COMPANION)
    return _merged(fields)


def _merged(fields: list[list[PersonTag]]) -> list[PersonTag]:
    """A lesser field adds names, but neither renames a face nor boxes a person a second time."""
    faces: list[PersonTag] = []
    unboxed: dict[tuple[str, str], PersonTag] = {}
    for tags in fields:
        settled = [face.box for face in faces if face.box]
        boxed = {name_key(face.name) for face in faces}
        for tag in list(dict.fromkeys(tags))[: MAX_PEOPLE + 1]:
            if tag.box is None:
                unboxed.setdefault((name_key(tag.name), tag.namesake), tag)
            elif (
                name_key(tag.name) not in boxed
                and len(faces) <= MAX_PEOPLE
                and all(tag.box.overlap(box) < SAME_FACE_OVERLAP for box in settled)
            ):
                faces.append(tag)
    placed = {(name_key(face.name), face.namesake) for face in faces}
    return faces + [tag for person, tag in unboxed.items() if person not in placed]
