"""Feed mutated sample files to every parser, under caps on memory and time.

python -m tests.media.fuzzing [CASES] [SEED]

A case may be refused, but may not crash, hang, give impossible facts, or lose a tag on export.
A failing case is left in the folder that is printed first.
"""

import faulthandler
import random
import re
import resource
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tagger.errors import TaggerError
from tagger.media.claims import Position
from tagger.media.contents import Contents
from tagger.media.copies import make_copy
from tagger.media.copy_metadata import Statement
from tagger.media.facts import Box, PersonTag
from tagger.media.folders import describe
from tagger.media.identity import fingerprint
from tagger.media.orientation import stored_box
from tagger.media.pixels import decode, thumbnail
from tagger.media.sidecars import destinations, write_sidecars
from tests.media import samples, videos
from tests.media.samples import ROME, bag, microsoft, mwg, region

MEMORY_CAP = 3 << 30  # of address space, of which the libraries' own code takes a third
SECONDS_PER_CASE = 10
# A refusal that one of these set off in our own code is a slip, even though the user sees a sentence.
SLIPS = (
    AttributeError,
    TypeError,
    KeyError,
    IndexError,
    AssertionError,
    ArithmeticError,
    MemoryError,
    RecursionError,
)
NUMBERS = [
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\x7f\xff\xff\xff",
    b"\0\0\0\1",
    b"\0\0\0\x08",
    b"\xff\xff",
    b"\0\5",
]
WORDS = [
    b"",
    b"nan",
    b"-inf",
    b"1e999",
    b"-1",
    b"0",
    b"9" * 5000,
    b"null",
    b"[]",
    b"true",
    "²٣".encode(),
    b"\\ud800",
]
WORDS += [b"rdf:Description", b"rdf:li", b"rdf:Bag", b"rdf:RDF", b"mwg-rs:Area", b"pixel", b"0001", b"9999"]
TAGS = [PersonTag("Zed", Box(0.7, 0.7, 0.2, 0.2)), PersonTag("Yan")]


def make_seeds(folder):
    """Each seed is the file to mutate and the photo to read."""
    fields = (
        mwg(region("Ana"), region("")) + microsoft(Ana=samples.MARK) + bag("Iptc4xmpExt:PersonInImage", "Cy")
    )
    fields += bag("digiKam:TagsList", "People/Ana") + bag("dc:subject", "Ana")
    attributes = (
        'tiff:Orientation="6" exif:DateTimeOriginal="2019-03-12T14:05:01.5+01:00" '
        'acdsee:categories="&lt;a/>" '
        'exif:GPSLatitude="41,54.0N" exif:GPSLongitude="12,30,0E" exif:GPSTimeStamp="2019-03-12T13:05:01Z"'
    )
    xmp = samples.packet(fields, attributes)
    details = {0x9011: "+01:00", 0x9291: "25", 0x927C: samples.apple_note()}
    gps = {**ROME, 29: "2019:03:12", 7: (13.0, 5.0, 1.0)}
    files = [samples.photo(folder / "apple/a.jpg", main={0x010F: "Apple"}, details=details, gps=gps)]
    for suffix in ("jpg", "png", "webp", "tif", "heic", "avif", "gif", "bmp", "jxl", "psd", "jp2", "tga"):
        (folder / suffix).mkdir()
        files.append(samples.photo(folder / suffix / f"a.{suffix}", xmp, gps=gps, orientation=6))
    files.append(
        samples.with_iptc(samples.photo(folder / "iptc/a.jpg", taken=None), "19940709", "152000+0200")
    )
    for suffix in ("cr3", "raf", "dng", "rw2", "mov"):
        (folder / suffix).mkdir()
        path = folder / suffix / f"a.{suffix}"
        keys = {"creationdate": "2019-03-12T14:05:01+0100", "location_ISO6709": "+41.9+012.5/"}
        files.append(samples.video(path, 1552395901, **keys) if suffix == "mov" else samples.raw(path))
    for number, (make, suffix) in enumerate([*videos.MAKERS, (samples.clip, "mkv"), (samples.clip, "wmv")]):
        files.append(make(folder / f"video{number}.{suffix}"))
    files += [
        path.rename(folder / f"{path.suffix[1:]}{path.suffix}") for path in samples.old_raw_files(folder)
    ]
    seeds = [(file, file) for file in files]
    plain = [samples.photo(folder / name / "a.jpg", taken=None) for name in ("xmp", "json", "ini", "csv")]
    seeds += [(samples.sidecar(plain[0], fields, attributes), plain[0])] * 5
    seeds.append(
        (samples.takeout(plain[1].with_name("a.jpg.json"), place=(41.9, 12.5), people=["Ana"]), plain[1])
    )
    seeds.append(
        (samples.icloud(plain[3].parent, ("a.jpg", "Tuesday March 12,2019 1:05 PM GMT", "no")), plain[3])
    )
    noted = samples.clip(folder / "noted.avi")
    noted.with_suffix(".moi").write_bytes(b"V6\0\0\0\0\x07\xe3\3\x0c\x0e\5\3\xe8")
    seeds.append((noted.with_suffix(".moi"), noted))
    older = [samples.photo(folder / name / "a.jpg") for name in ("others", "contacts", "turned")]
    words = "<dc:title>Boat</dc:title><xmp:Rating>3</xmp:Rating>" + bag("lr:hierarchicalSubject", "a|b")
    others = "".join(text for name, text in samples.OTHER_PEOPLE_FIELDS.items() if "categories" not in name)
    seeds += [(samples.sidecar(older[0], others.replace("Mara", "Ana") + words), older[0])] * 3
    seeds.append((samples.picasa_contacts(older[1]), older[1]))
    with (ini := samples.picasa(older[2])).open("a") as entry:
        entry.write("rotate=rotate(1)\nstar=yes\ncaption=Boat\nkeywords=a,b\n")
    return [*seeds, (ini, older[2]), (samples.picasa(plain[2]), plain[2])]


def mutated(data, is_text, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 4, 12))):
        place = rng.randrange(min(len(data), rng.choice((100, 500, len(data)))) + 1)
        if rng.random() < 0.2:  # where a video has its header
            place = len(data) - place
        move = rng.randrange(12 if is_text else 5)
        if move == 0:
            data[place : place + 1] = rng.randbytes(1)
        elif move in (1, 2):
            number = rng.choice([*NUMBERS, bytes([rng.randrange(14)])])
            data[place : place + len(number)] = number
        elif move == 3:
            del data[place : place + rng.choice((1, 8, len(data)))]
        elif move == 4:
            data[place:place] = data[place : place + rng.randrange(200)] * rng.choice((1, 50))
        else:  # these mostly keep the syntax, and so reach further
            pattern = rng.choice(
                (rb"[0-9.]+", rb'(?<=")[^"<>=]*(?=")', rb"<([\w:-]+)[ >](?:(?!<\1).)*?</\1>")
            )
            if found := list(re.finditer(pattern, data[:20_000])):
                target = rng.choice(found)
                data[target.start() : target.end()] = rng.choice([*WORDS, *(other[0] for other in found)])
    return bytes(data)


def exercise(path):
    fingerprint(path)
    facts = samples.facts(path)
    assert facts.lat is None or (abs(facts.lat) <= 90 and abs(facts.lon) <= 180)
    assert abs(facts.utc_offset or 0) <= 16 * 3600
    assert not (facts.taken_is_utc and facts.utc_offset is not None)
    assert 0 <= facts.description.rating <= 5
    assert "".join((*facts.description[:2], *facts.description.keywords, ".")).encode()
    for tag in facts.people:
        assert tag.name.encode()
        assert not tag.box or (
            min(tag.box) >= 0 and max(tag.box[0] + tag.box[2], tag.box[1] + tag.box[3]) < 1.001
        )
    stored = tuple(PersonTag(tag.name, tag.box and stored_box(tag.box, facts.orientation)) for tag in TAGS)
    contents = Contents(fingerprint(path).picture, stored, frozenset({"ana"}))
    write_sidecars(destinations(path.parent, [path.name])[path.name], contents, path.parent / "strays")
    after = samples.tags(path)
    assert (after["Zed"], after["Yan"], "Ana" in after) == (TAGS[0].box, None, False)
    if facts.width and facts.width * facts.height < 20e6:  # a larger size may be real, and takes its memory
        thumbnail(decode(path, facts.orientation, 400))
        hand_on(path, contents)


def hand_on(path, contents):
    """What can be shown can be copied, and the copy says what it was told."""
    for position in (Position(-33.45, -70.66), None):
        with tempfile.TemporaryDirectory() as folder:
            draft, statement = (
                Path(folder, "draft"),
                Statement(contents, ("2001-02-03T04:05:06", ""), position),
            )
            made = make_copy(describe(path), statement, draft, None, hides_position=not position)
            copy = draft.rename(draft.with_suffix(made.suffix))
            if made.sidecar:
                Path(f"{copy}.xmp").write_bytes(made.sidecar)
            try:
                said = samples.facts(copy)
                decode(copy, said.orientation, 400)
            except TaggerError as error:
                raise AssertionError("the copy cannot be shown") from error
            assert {tag.name for tag in said.people} >= {"Zed", "Yan"}
            assert position or said.lat is None


def is_our_slip(error):
    while error.__cause__:
        error = error.__cause__
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    return isinstance(error, SLIPS) and trace.tb_frame.f_globals.get("__name__", "").startswith("tagger")


def main(cases=2000, seed=0):
    folder = Path(tempfile.mkdtemp(prefix="tagger-fuzz-"))
    print(folder, flush=True)
    seeds = [(file, path, file.read_bytes()) for file, path in make_seeds(folder)]
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    faulthandler.enable()
    rng, outcomes = random.Random(seed), Counter()
    for _ in range(cases):
        file, path, original = rng.choice(seeds)
        path.with_name(path.name + ".xmp").unlink(missing_ok=True)
        file.write_bytes(mutated(original, file != path, rng))
        faulthandler.dump_traceback_later(SECONDS_PER_CASE, exit=True)
        try:
            exercise(path)
            outcomes["read"] += 1
        except TaggerError as error:
            if is_our_slip(error):
                raise
            outcomes["refused"] += 1
    shutil.rmtree(folder)
    print(f"{outcomes['read']} read, {outcomes['refused']} refused")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
