"""What other programs wrote: names in each one's fields, Picasa's files, and words and stars."""

import json
import struct
from xml.sax.saxutils import escape

import pytest

from tagger.media import pixels
from tagger.media.contents import Contents
from tagger.media.facts import Description, PersonTag
from tagger.media.identity import fingerprint
from tagger.media.sidecars import destinations, write_sidecars
from tests.media.samples import (
    MARK,
    OTHER_PEOPLE_FIELDS,
    bag,
    facts,
    packet,
    photo,
    picasa,
    picasa_contacts,
    red_patch,
    resource,
    sidecar,
    tags,
)


@pytest.mark.parametrize("field", OTHER_PEOPLE_FIELDS)
@pytest.mark.parametrize("is_embedded", [False, True])
def test_a_name_is_read_from_each_programs_field_and_can_be_taken_out(tmp_path, field, is_embedded):
    xmp = OTHER_PEOPLE_FIELDS[field]
    path = photo(tmp_path / "a.jpg", packet(xmp) if is_embedded else None)
    if not is_embedded:
        sidecar(path, xmp)
    assert tags(path) == {"Mara": tuple(MARK) if "egion" in field else None}
    contents = Contents(fingerprint(path).picture, (PersonTag("Ben", MARK),), frozenset({"mara"}))
    write_sidecars(destinations(tmp_path, ["a.jpg"])["a.jpg"], contents, tmp_path / "strays")
    assert tags(path) == {"Ben": tuple(MARK)}
    assert "Mara" not in (tmp_path / "a.jpg.xmp").read_text(encoding="utf-8")


def test_a_name_that_was_denied_in_acdsee_is_no_tag(tmp_path):
    denied = OTHER_PEOPLE_FIELDS["ACDSee regions"].replace("manual", "denied")
    assert tags(photo(tmp_path / "a.jpg", packet(denied))) == {}


def test_picasas_older_contacts_are_named_by_its_list(tmp_path):
    path = photo(tmp_path / "2009" / "a.jpg")
    contacts = picasa_contacts(path, "Zoë &amp; Co")
    assert (tags(path), facts(path).warnings) == ({"Zoë & Co": tuple(MARK)}, ())
    contacts.rename(tmp_path / "contacts.xml")
    assert list(tags(path)) == ["Zoë & Co"]
    (tmp_path / "contacts.xml").write_text("<contacts>")
    assert "contacts.xml was not used: it does not parse" in facts(path).warnings[0]
    (tmp_path / "contacts.xml").unlink()
    assert "copy its contacts.xml" in facts(path).warnings[0]


@pytest.mark.parametrize(
    ("own", "turns", "shown"), [(1, 0, 1), (1, 1, 6), (1, 2, 3), (1, 3, 8), (6, 1, 6), (6, 3, 1), (2, 1, 7)]
)
def test_a_picture_turned_in_picasa_is_upright_with_its_faces(tmp_path, own, turns, shown):
    path = photo(tmp_path / "a.jpg", orientation=own)
    with picasa(path).open("a") as ini:
        ini.write(f"rotate=rotate({turns})\nstar=yes\ncaption=Sideways\nkeywords=a, b\n")
    said = facts(path)
    assert said.orientation == shown
    assert said.people[0].box == pytest.approx(red_patch(pixels.decode(path, shown, None)), abs=0.02)
    assert said.description == Description("", "Sideways", ("a", "b"), 0, True)


def alternatives(field, **texts):
    entries = (
        f'<rdf:li xml:lang="{key.replace("_", "-")}">{escape(text)}</rdf:li>' for key, text in texts.items()
    )
    return f"<{field}><rdf:Alt>{''.join(entries)}</rdf:Alt></{field}>"


@pytest.mark.parametrize(
    ("xmp", "expected"),
    [
        (alternatives("dc:title", de="Boot", x_default="Boat"), {"title": "Boat"}),
        (alternatives("dc:description", x_default=" One\n\n two "), {"caption": "One\ntwo"}),
        (alternatives("dc:description", x_default="OLYMPUS DIGITAL CAMERA  "), {}),
        (alternatives("dc:title", x_default="a.jpg"), {}),
        (
            "<acdsee:caption>Boat</acdsee:caption><acdsee:rating>2</acdsee:rating>",
            {"title": "Boat", "rating": 2},
        ),
        ("<xmp:Rating>-1</xmp:Rating>", {}),
        ("<xmp:Rating>nan</xmp:Rating><MicrosoftPhoto:Rating>75</MicrosoftPhoto:Rating>", {"rating": 4}),
        (
            bag("dc:subject", "Ana", "Oak", "oak", "People")
            + bag("lr:hierarchicalSubject", "People|Ana", "Nature|Trees|Oak"),
            {"keywords": ("Oak", "Trees")},
        ),
    ],
)
def test_words_and_stars_in_xmp(tmp_path, xmp, expected):
    assert facts(photo(tmp_path / "a.jpg", packet(xmp))).description == Description(**expected)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_each_field_comes_from_the_weightiest_source_that_has_it(tmp_path, encoding):
    path = photo(tmp_path / "a.jpg", packet("<xmp:Rating>2</xmp:Rating>"))
    texts = [
        (number, text.encode(encoding)) for number, text in ((5, "Été"), (120, "Old"), (25, "é"), (25, "b"))
    ]
    records = b"".join(struct.pack(">BBBH", 0x1C, 2, number, len(text)) + text for number, text in texts)
    segment, data = b"Photoshop 3.0\0" + resource(1028, records), path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xed" + (len(segment) + 2).to_bytes(2) + segment + data[2:])
    assert facts(path).description == Description("Été", "Old", ("é", "b"), 2)
    (tmp_path / "a.jpg.json").write_text(json.dumps({"description": "New", "favorited": True}))
    sidecar(path, bag("dc:subject") + "<xmp:Rating>4</xmp:Rating>")
    assert facts(path).description == Description("Été", "New", (), 4, True)
