import csv
import io
import shutil

import pytest

from tagger.library import export
from tests.media.samples import photo, picture, raw, tags


def table(outcome):
    assert outcome.code == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_sidecars_on_demand_and_by_the_switch(tagger, album, imported):
    first, second = album / "IMG_00.jpg", album / "IMG_05.jpg"
    tagger("confirm", first, "Ana", "--box", "0.1,0.2,0.3,0.4")
    tagger("confirm", second, "Ben")
    assert tagger("export", "auto").out == "Sidecars are not kept in step.\n"
    assert tagger("export", "xmp", "Ana", "--json").json == [
        {"written": 1, "unchanged": 0, "problems": 0, "skipped": 0}
    ]
    assert (tags(first), tags(second)) == ({"Ana": (0.1, 0.2, 0.3, 0.4)}, {})
    assert tagger("export", "auto", "on", "--json").json[0]["written"] == 1
    tagger("untag", first, "Ana")
    assert (tags(first), tags(second)) == ({}, {"Ben": None})


def test_a_failed_sidecar_is_named_and_fails_the_command(tagger, album, imported):
    tagger("confirm", album / "IMG_00.jpg", "Ana")
    (album / "IMG_00.jpg.xmp").write_bytes(b"<broken")
    outcome = tagger("export", "xmp")
    assert outcome.code == 1
    assert "IMG_00.jpg: Its sidecar was left alone" in outcome.err


def test_dates_leave_no_more_exact_than_they_are_known(tagger, tmp_path):
    folder, scanner = tmp_path / "photos", {0x010F: "EPSON", 0x0110: "Perfection V600"}
    forwarded = photo(folder / "IMG-20190615-WA0001.jpg", image=picture(shade=1), taken=None)
    photo(folder / "Wedding 1974" / "a.jpg", image=picture(shade=40), main=scanner)
    undated = [photo(folder / f"{n}.jpg", image=picture(shade=80 + 40 * n), taken=None) for n in range(3)]
    tagger("import", folder)
    for path, date in zip(undated, ["about 1985", "1990s", "March 2001"], strict=True):
        tagger("set-date", path, "--to", date)
    dates = ["1974", "1985~", "199X", "2001-03", "2019-06-15"]
    assert [row["taken"] for row in table(tagger("export", "csv"))] == dates
    assert [row["date"] for row in tagger("photos", "--json").json] == dates
    assert sorted(row["start"] for row in table(tagger("export", "csv", "events"))) == dates
    tagger("shift-clock", forwarded, "--by", "1 day")
    tagger("export", "xmp")
    assert "2019-06-16<" in (folder / f"{forwarded.name}.xmp").read_text().replace('"', "<")


def test_tables(tagger, album, imported):
    for name in ("Zoë", 'Ana "A", Jr'):
        tagger("confirm", album / "IMG_00.jpg", name)
    photos, events = table(tagger("export", "csv")), table(tagger("export", "csv", "events"))
    assert len(photos) == 12
    assert (photos[0]["path"], photos[0]["people"]) == (str(album / "IMG_00.jpg"), 'Ana "A", Jr;Zoë')
    assert (photos[0]["taken"], round(float(photos[0]["lat"]), 3)) == ("2019-03-09T11:00:00+01:00", 41.903)
    [rome] = [event for event in events if event["id"] == photos[0]["event"]]
    assert (rome["photos"], rome["title"]) == ("4", photos[0]["event_title"])
    assert "Rome" in rome["place"]
    assert [row["photos"] for row in table(tagger("export", "csv", "people"))] == ["1", "1"]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "Ana;=1+1", "＝1"])
def test_no_name_acts_as_a_formula(tagger, library, tmp_path, name):
    path = photo(tmp_path / "=album/a.jpg", gps={1: "S", 2: (33.0, 0.0, 0.0), 3: "E", 4: (151.0, 0.0, 0.0)})
    tagger("import", path.parent)
    tagger("confirm", "--", path, name)
    tagger("confirm", path, "!")
    for kind in export.TableKind:
        export.save_table(library, kind, tmp_path / "table.csv")
        with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as stream:
            cells = [part for row in csv.reader(stream) for cell in row for part in cell.split(";")]
        assert "'" + name.split(";")[-1] in cells
        assert [cell for cell in cells if cell.startswith(tuple("=+-@＝"))] in ([], ["-33.0"])


def test_copies_keep_pairs_together_and_replace_nothing(tagger, tmp_path):
    source, target = tmp_path / "photos", tmp_path / "copies"
    paired = photo(source / "one/a.jpg")
    raw(source / "one/a.dng")
    shutil.copy(paired, source / "one/twin.jpg")
    namesake = photo(source / "two/a.jpg", taken="2020:01:01 10:00:00", image=picture(shade=50))
    photo(source / "two/b.jpg", taken="2021:01:01 10:00:00", image=picture(shade=99))
    tagger("import", source)
    for path in (paired, namesake):
        tagger("confirm", path, "Ana")
    target.mkdir()
    (target / "a.jpg").write_bytes(b"mine")

    assert tagger("export", "copies", target, "Ana", "--exact").out == "Copied 2 photos.\n"
    assert (
        tagger("export", "copies", target, "Ana", "--exact").out == "Copied 0 photos; 2 already up to date.\n"
    )
    assert {path.name: path.read_bytes() for path in target.iterdir()} == {
        "a.jpg": b"mine",
        "a (2).jpg": paired.read_bytes(),
        "a (2).dng": (source / "one/a.dng").read_bytes(),
        "a (3).jpg": namesake.read_bytes(),
    }
