import errno
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tagger.media import safe_writing, signatures
from tagger.media.contents import Contents
from tagger.media.facts import Box, PersonTag
from tagger.media.identity import fingerprint
from tagger.media.orientation import stored_box
from tagger.media.pixels import decode
from tagger.media.sidecars import SidecarNotWritten, destinations, write_sidecars
from tagger.media.xmp import packet as xmp
from tagger.media.xmp import people
from tests.media import samples
from tests.media.samples import MARK, bag, facts, microsoft, mwg, packet, photo, region, sidecar, tags

ELSEWHERE = Box(0.6, 0.6, 0.2, 0.2)


@pytest.fixture
def path(tmp_path):
    return photo(tmp_path / "a.jpg")


def export(path, removed=(), **boxes):
    destination = destinations(path.parent, [path.name])[path.name]
    turn = facts(path).orientation
    written = tuple(PersonTag(name, box and stored_box(box, turn)) for name, box in boxes.items())
    contents = Contents(
        fingerprint(path).picture, written, frozenset(removed), signature=signatures.of_file(path)
    )
    return write_sidecars(destination, contents, path.parent / "strays").has_changed


def text(path):
    return path.with_name(path.name + ".xmp").read_text(encoding="utf-8")


def tree(path):
    return xmp.parse(text(path).encode())


@pytest.mark.parametrize("orientation", range(1, 9))
def test_regions_are_written_in_the_stored_frame(path, orientation):
    original = photo(path, orientation=orientation).read_bytes()
    seen = samples.red_patch(decode(path, orientation, None))
    assert export(path, Ana=seen, Ben=None)
    [(_, written)] = people.mwg_faces(tree(path))
    dimensions = xmp.child(xmp.child(tree(path), people.MWG_REGIONS), "mwg-rs:AppliedToDimensions")
    assert written.box == pytest.approx(MARK, abs=0.02)
    assert (xmp.text(dimensions, "stDim:w"), xmp.text(dimensions, "stDim:h")) == ("120", "80")
    assert xmp.texts(tree(path), people.PERSON_IN_IMAGE) == ["Ana", "Ben"]
    assert not export(path, Ana=seen, Ben=None)
    assert path.read_bytes() == original


def test_nothing_to_say_makes_no_sidecar(path):
    assert not export(path, removed=["ana"])
    assert list(path.parent.iterdir()) == [path]


def test_early_xmp_whose_about_has_no_namespace(path):
    export(photo(path, packet(bag("dc:subject", "Rome"), 'about="uuid:1"')), Ana=MARK)
    assert tags(path) == {"Ana": MARK}
    assert "Rome" in text(path)


def test_foreign_fields_and_prefixes_survive(path):
    extension = '<mwg-rs:Extensions xmlns:odd="urn:odd" odd:Yaw="45"/>'
    regions = mwg(region("", ELSEWHERE), region("Rex", kind="Pet"), region("", more=extension))
    fields = (
        f'<!-- mine -->{bag("dc:subject", "Rome")}</rdf:Description><rdf:Description rdf:about="">{regions}'
    )
    sidecar(path).write_bytes(packet(fields, 'xmp:Rating="4"').replace(b"mwg-rs", b"own"))
    export(path, Ana=MARK)
    for kept in (
        'xmp:Rating="4"',
        "<!-- mine -->",
        "<rdf:li>Rome</rdf:li>",
        'odd:Yaw="45"',
        "<own:Name>Ana<",
    ):
        assert kept in text(path)
    assert "mwg-rs" not in text(path)
    listed = xmp.items(xmp.child(tree(path), people.MWG_REGIONS), "mwg-rs:RegionList")
    assert [xmp.text(entry, "mwg-rs:Name") for entry in listed] == ["Rex", "Ana", ""]
    export(path, removed=["ana"])
    assert "Ana" not in text(path)
    assert 'odd:Yaw="45"' in text(path)


def test_a_rename_reaches_every_field_and_spares_other_names(path):
    categories = (
        "&lt;Categories>&lt;Category>People&lt;Category>Ana&lt;/Category>&lt;/Category>&lt;/Categories>"
    )
    sidecar(
        path,
        mwg(region("Ana"), region("Ben", ELSEWHERE))
        + microsoft(Ana=MARK)
        + bag("Iptc4xmpExt:PersonInImage", "Ana", "Cy")
        + bag("digiKam:TagsList", "People/Ana", "Places/Rome")
        + bag("dc:subject", "Ana", "Rome"),
        f'acdsee:categories="{categories}"',
    )
    export(path, removed=["ana"], Bea=MARK)
    assert "Ana" not in text(path)
    assert tags(path) == {"Bea": MARK, "Ben": ELSEWHERE, "Cy": None}
    assert [tag.name for _, tag in people.microsoft_faces(tree(path))] == ["Bea"]
    assert xmp.texts(tree(path), "digiKam:TagsList") == ["Places/Rome", "People/Bea"]
    assert xmp.texts(tree(path), "dc:subject") == ["Rome", "Bea"]


def test_a_new_sidecar_starts_from_the_embedded_packet_and_changes_no_fact(path):
    stale = 'xmp:Rating="5" tiff:Orientation="3" photoshop:DateCreated="2001-01-01T01:01:01"'
    before = facts(photo(path, packet(mwg(region("Ben")), stale), orientation=6))
    export(path, Ana=ELSEWHERE)
    assert 'xmp:Rating="5"' in text(path)
    assert (facts(path).taken, facts(path).orientation) == (before.taken, 6)
    assert set(facts(path).people) == {*before.people, PersonTag("Ana", ELSEWHERE)}


def test_removed_names_stay_removed_though_other_files_keep_them(path):
    photo(path, packet(mwg(region("Ben", ELSEWHERE)) + bag("lr:hierarchicalSubject", "People|Cy")))
    samples.picasa(path, "Ana")
    samples.takeout(path.with_name("a.jpg.json"), people=["Dee", "Eva"])
    export(path, removed=["ben", "cy", "dee"], Ana=None)
    assert tags(path) == {"Ana": None, "Eva": None}


def test_our_sidecar_hides_what_was_hidden_but_not_what_is_added_to_the_file_later(path):
    sidecar(photo(path, packet(mwg(region("Mistake", ELSEWHERE)))), mwg(region("Ana")))
    export(path, Ana=MARK)
    photo(path, packet(mwg(region("Mistake", ELSEWHERE), region("Ben", (0.8, 0.1, 0.1, 0.1)))))
    export(path, Ana=MARK)
    assert set(tags(path)) == {"Ana", "Ben"}


def test_a_box_moved_elsewhere_stays_until_the_tag_changes_here(path):
    export(path, Ana=MARK)
    path.with_name("a.jpg.xmp").write_text(
        text(path).replace(">0.2000000</stArea:x", ">0.25</stArea:x"), "utf-8"
    )
    export(path, Ana=MARK, Ben=None)
    assert tags(path)["Ana"] == (0.15, 0.2, 0.2, 0.3)
    export(path, Ana=ELSEWHERE)
    assert tags(path)["Ana"] == ELSEWHERE


def test_a_short_sidecar_is_written_only_if_it_is_not_shared(path):
    path.with_suffix(".xmp").write_bytes(packet(attributes='xmp:Rating="4"'))
    export(path, Ana=None)
    assert sorted(file.name for file in path.parent.iterdir()) == ["a.jpg", "a.xmp"]
    other = photo(path.with_suffix(".png"))
    export(path, removed=["ana"], Ben=None)
    assert (tags(path), tags(other)) == ({"Ben": None}, {"Ana": None})
    assert 'xmp:Rating="4"' in text(path)


@pytest.mark.parametrize(
    ("content", "mode", "cause"), [(b"<x", 0o644, "left alone"), (packet(), 0o444, "read-only")]
)
def test_a_damaged_or_locked_sidecar_is_left_alone(path, content, mode, cause):
    beside = sidecar(path)
    beside.write_bytes(content)
    beside.chmod(mode)
    with pytest.raises(SidecarNotWritten, match=cause):
        export(path, Ana=MARK)
    assert beside.read_bytes() == content


def test_a_full_disk_leaves_the_old_sidecar_and_no_scraps(path, monkeypatch):
    export(path, Ana=MARK)
    before = text(path)

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(SidecarNotWritten, match="No space"):
        export(path, Ben=None)
    assert text(path) == before
    assert len(list(path.parent.iterdir())) == 2


def test_the_draft_of_a_killed_export_is_cleared_away_later(path, monkeypatch):
    draft = path.with_name(".tagger-0123456789abcdef.tmp")
    draft.write_bytes(b"<x:xmp")
    export(path)
    assert draft.exists()  # its writer may still be at work
    monkeypatch.setattr(safe_writing, "_ABANDONED_AFTER_SECONDS", -1)
    export(path)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("exists", [False, True])
def test_another_program_saving_at_the_same_moment_loses_nothing(path, monkeypatch, exists):
    if exists:
        sidecar(path)
    write = safe_writing.write_durably

    def write_during_their_save(draft, data):
        write(draft, data)
        sidecar(path, bag("Iptc4xmpExt:PersonInImage", "Ben"))

    monkeypatch.setattr(safe_writing, "write_durably", write_during_their_save)
    export(path, Ana=MARK)
    assert tags(path) == {"Ana": MARK, "Ben": None}


NAMES = ["Ana", "<b>&amp;", 'Zoë "Z" O\'Neil', "a/b|c", "李雷 😀", "]]>"]
BOXES = [None, MARK, ELSEWHERE, Box(0.0, 0.0, 1.0, 1.0)]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.dictionaries(st.sampled_from(NAMES), st.sampled_from(BOXES)), max_size=4), st.integers(1, 8)
)
def test_any_series_of_exports_reads_back_as_the_last(tmp_path_factory, states, orientation):
    embedded = mwg(region("Ana")) + microsoft(Ana=MARK) + bag("digiKam:TagsList", "People/Ana")
    path = photo(tmp_path_factory.mktemp("series") / "a.jpg", packet(embedded), orientation=orientation)
    for boxes in states:
        export(path, removed=[name.casefold() for name in NAMES], **boxes)
        assert tags(path) == boxes
        assert etree.QName(tree(path).getparent()).localname == "xmpmeta"
        assert not export(path, removed=[name.casefold() for name in NAMES], **boxes)
