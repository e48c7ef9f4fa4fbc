import random
from datetime import UTC, datetime

import numpy as np
import pytest

from tagger.errors import TaggerError
from tagger.library.table.reading import read_table

CLEAN = """item,album,time,order,lat,lon,kind,people
a,Rome,2019-03-24 11:00,1,41.9,-12.5,trip,Ana;José
b,Rome,2019-03-04 09:30,1200,,,trip,Ana
c,,,,,,,
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table.csv")

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r"), "mac-roman"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("Our photos\n\n" + CLEAN.replace("\nb", "\n,,,\n\nb").replace(",", " , "), "utf-8"),
        (CLEAN.replace("item,album,time", "ITEM,Album,Time").replace("trip,Ana\n", "Trip,ANA;\n"), "utf-8"),
        (
            CLEAN.replace("2019-03-24", "3/24/19")
            .replace("2019-03-04", "3/4/19")
            .replace(",,,t", ",n/a,-,t"),
            "utf-8",
        ),
        (
            "sep=;\nitem;album;time;order;lat;lon;kind;people\n"
            'a;Rome;24/03/2019 11:00;1;41,9;-12,5;trip;"Ana;José"\n'
            "b;Rome;04/03/2019 09:30;1.200;;;trip;Ana\nc\n",
            "utf-8",
        ),
        (CLEAN.replace(",", ";").replace("41.9;-12.5", "41.9° N;12.5 W"), "utf-8"),
    ],
)
def test_as_spreadsheets_save_it(read, text, encoding):
    table = read(text, encoding)
    assert [table.items[row] for row in table.rows] == ["a", "b", "c"]
    assert (table.items, [name.title() for name in table.names]) == (["b", "a", "c"], ["Ana", "José"])
    assert table.decisions.confirmed.tolist() == [[0, 0], [1, 0], [1, 1]]
    np.testing.assert_equal(table.photos.time, [1551691800, 1553425200, np.nan])
    np.testing.assert_equal(
        [table.photos.lat, table.photos.lon], [[np.nan, 41.9, np.nan], [np.nan, -12.5, np.nan]]
    )
    assert table.photos.kind.tolist() == [table.ontology.index("trip")] * 2 + [-1]


def test_names_in_any_script_survive(read):
    rng = random.Random(0)
    for _ in range(150):
        name = "".join(rng.choices("aZéñßøŁğЖяΩ中文한ع🙂€’", k=rng.randint(1, 6)))
        assert read(f"item,people\n1,{name}\n").names == [name]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2019-03-04T12:00:00+02:00", (2019, 3, 4, 10)),
        ("2019:03:04 10:00:00", (2019, 3, 4, 10)),
        ("2019/3/4", (2019, 3, 4)),
        ("04.03.2019", (2019, 3, 4)),
        ("March 4 2019 10:00 PM", (2019, 3, 4, 22)),
        ("4 Mar 2019 12:00 GMT+2", (2019, 3, 4, 10)),
        ("Mon, 4 Mar 2019 10:00:00 +0000", (2019, 3, 4, 10)),
        ("Mon Mar 4 10:00:00 UTC 2019", (2019, 3, 4, 10)),
        ("4.3.2019 10.00", (2019, 3, 4, 10)),
        ("Mon Mar 4 10:00:00 2019", (2019, 3, 4, 10)),
        ("2019. 03. 04. 10:00", (2019, 3, 4, 10)),
        ("4-Mar-58", (1958, 3, 4)),
        ("3/3/2019", (2019, 3, 3)),
        ("1985", (1985, 1, 1)),
        ("43528.5", (2019, 3, 4, 12)),
        ("1551693600", (2019, 3, 4, 10)),
    ],
)
def test_times(read, cell, expected):
    assert read(f'item,time,people\na,"{cell}",').photos.time == datetime(*expected, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2019-03-04", "03/04/2019", "Row 3, column time: .* day or the month first"),
        ("2019-03-04", "2019-02-30", "Row 3, column time: .* not a date"),
        ("2019-03-04", "2019-13-04", "Row 3, column time: .* not a date"),
        ("2019-03-04 ", "", "Row 3, column time: “09:30” is not a date"),
        ("09:30", "09:30 CST", "Row 3, column time: .* offset"),
        ("41.9", "141.9", "Row 2, column lat"),
        ("-12.5", "#REF!", "Row 2, column lon"),
        ("1200", "third", "Row 3, column order"),
        ("\nb,", "\n\na,", "Row 4, column item: “a” is already in row 2"),
        ("\nb,", "\n,", "Row 3, column item"),
        ("Ana;José", "Ana,José", "Row 2, column 9"),
        ("Ana;José", '"Ana;José', "Row 2 .* quotes"),
        ("kind", "time", "two columns are called time"),
        ("people", "who", "columns item and people"),
    ],
)
def test_faults_name_their_row_and_column(read, old, new, message):
    with pytest.raises(TaggerError, match=message):
        read(CLEAN.replace(old, new))


def test_undated_rows_follow_album_and_order(read):
    table = read("item,album,order,people\na,x,10,\nb,y,2,\nc,x,9,\nd,y,11,\n")
    assert (table.items, table.photos.event.tolist()) == (["b", "d", "c", "a"], [1, 1, 0, 0])


def test_bursts_with_no_album_become_events(read):
    rows = [f"{day}{minute},2020-01-0{day} 12:0{minute}," for day in (1, 2) for minute in range(4)]
    assert read("\n".join(["item,time,people", *rows])).photos.event.tolist() == [0] * 4 + [1] * 4
