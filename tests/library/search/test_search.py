import subprocess
import sys
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.browsing.histogram import histogram
from tagger.library.people import circles, people
from tagger.library.search import Area, Filter, Span, matching, remarks
from tagger.library.search.completion import completions
from tagger.library.search.facets import facets
from tagger.library.search.query import read_query, written
from tagger.library.text.dates import read_date
from tests.sample_life import SCENES

TODAY = date(2024, 5, 15)


def ids(scenes, listed):
    """ "rome paris:0" is every photo in Rome and the first in Paris."""
    parts = (each.partition(":") for each in listed.split())
    return [
        id for scene, _, only in parts for n, id in enumerate(scenes[scene]) if str(n) in only or not only
    ]


FOUND = {
    "": " ".join(SCENES),
    "Ana Ben Italy 2019": "rome:0 florence:0",
    "ana and ben in italy": "rome:0 florence:0",
    "Ana": "rome:01 florence:0 paris:0 party:0",
    "ana silva": "rome:01 florence:0 paris:0",
    "Costa": "party:0",
    "Ben without Ana": "rome:2 party:1",
    "April or Costa": "paris:1 party:0",
    "jose nunez": "york:1",
    "JOSE\u0301": "york:1",
    "March 2019": "rome florence",
    "14 March 2019": "rome",
    "Ben, March 14th, 2019": "rome:02",
    "2019 2020": "rome florence paris york",
    "summer 2019": "paris",
    "summer": "paris party fiji-west fiji-east",
    "1985": "scans",
    "Rome": "rome scans",
    "Roma 2019": "rome",
    "Rome Florence": "rome florence scans",
    "Rome France": "",
    "Tuscany": "florence",
    "USA": "york",
    "New York": "york",
    "uk": "london",
    "celebration": "party",
    "birthdays": "party",
    "zoe's birthday": "party",
    "Ben's party": "party:1",
    "Pacific": "fiji-west fiji-east",
    'album:"Rome 1985"': "scans",
    "book club": "paris:1 york:0",
    "untagged Italy": "rome:3 florence:12",
    "April": "paris:1",
    "April 2020": "york",
    "date:April": "york",
    "person:April 2019": "paris:1",
    "Paris": "paris york:0 party",
    "person:Paris": "york:0",
    "place:paris": "paris party",
    "Ana Atlantis": "",
    "%": "",
}


@pytest.mark.parametrize(("query", "expected"), FOUND.items())
def test_what_a_query_finds(searched, query, expected):
    library, scenes = searched
    assert matching(library, Filter(query)).tolist() == ids(scenes, expected)
    again = written(read_query(library, query))
    assert matching(library, Filter(again)).tolist() == ids(scenes, expected)


def test_remarks_name_unknown_and_two_sided_words(searched):
    library, _ = searched
    assert remarks(library, "Ana Itlay") == ["Nothing in the library matches “Itlay”. Did you mean Italy?"]
    assert "person:April" in remarks(library, "April 2020")[0]
    assert "date:April" in remarks(library, "April")[0]
    assert "place:Paris" in remarks(library, "Paris")[0]
    assert remarks(library, "Ana Ben Italy 2019") == []


def test_removing_one_of_two_alternatives_keeps_the_other_a_demand(searched):
    parts = facets(searched[0], Filter("Italy April or Ben"))
    assert [part.rest.query for part in parts] == ["April; or Ben", "Italy; Ben", "Italy; April"]


def test_the_parts_of_a_filter_combine(searched):
    library, scenes = searched
    ben = people.find(library, "Ben").id
    europe, spring = Area(40, 0, 50, 15), Span(datetime(2019, 3, 15), datetime(2019, 8, 1))
    assert matching(library, Filter("Ana", spring, europe, (ben,))).tolist() == ids(
        scenes, "florence:0 paris:0"
    )
    assert matching(library, Filter(area=Area(-20, 179, -10, -179))).tolist() == ids(
        scenes, "fiji-west fiji-east"
    )
    club = circles.find_circle(library, "Book club").id
    assert matching(library, Filter("2020", circle=club)).tolist() == ids(scenes, "york:0")


@pytest.mark.parametrize(
    ("typed", "label"),
    {
        "2019-03": "March 2019",
        "03/2019": "March 2019",
        "mar. 2019": "March 2019",
        "2019-03-14": "14 March 2019",
        "20190314": "14 March 2019",
        "14.03.2019": "14 March 2019",
        "3/14/19": "14 March 2019",
        "14th of march, 2019": "14 March 2019",
        "14-mar-2019": "14 March 2019",
        "05/05/2019": "5 May 2019",
        "2019-2021": "2019–2021",
        "2019-21": "2019–2021",
        "2011-12": "December 2011",
        "between 2019 and 2021": "2019–2021",
        "march to may 2019": "March–May 2019",
        "november – february 2020": "November 2019 – February 2020",
        "9-11 march 2019": "9–11 March 2019",
        "march 9-11, 2019": "9–11 March 2019",
        "2019-03-14..2019-04-02": "14 March – 2 April 2019",
        "1980s": "1980–1989",
        "90s": "1990–1999",
        "before 2010": "Before 2010",
        "after march 2010": "Since April 2010",
        "last year": "2023",
        "this month": "May 2024",
        "last week": "6–12 May 2024",
        "yesterday": "14 May 2024",
        "2 years ago": "2022",
        "25 dec": "25 December",
    }.items(),
)
def test_dates_as_people_type_them(typed, label):
    assert read_date(typed, TODAY).label == label


def test_last_summer_is_the_last_that_has_ended():
    assert read_date("last summer", date(2024, 7, 1)).span == Span(datetime(2023, 6, 1), datetime(2024, 6, 1))
    assert read_date("last summer", date(2024, 9, 1)).span == Span(datetime(2023, 9, 1), datetime(2024, 9, 1))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("Ana 01/02/2024", "01/02/2024 could be 1 February or 2 January"),
        ("31 February 2019", "no such date as 31 february 2019"),
        ("2019-13", "no such date as 2019-13"),
        ("Ana " * 300, "at most 1,000 characters"),
    ],
)
def test_a_query_that_cannot_be_read_says_why(searched, query, message):
    with pytest.raises(TaggerError, match=message):
        matching(searched[0], Filter(query))


@pytest.mark.parametrize(
    ("typed", "label", "expected"),
    [
        ("Ben ita", "Italy", "rome:02 florence:0"),
        ("ana si", "Ana Silva", "rome:01 florence:0 paris:0"),
        ("nun", "José Núñez", "york:1"),
        ("par", "Paris", "york:0"),
        ("place:par", "Paris", "paris party"),
        ("march 2", "March 2019", "rome florence"),
        ("unta", "Untagged", None),
    ],
)
def test_a_completion_finds_just_what_it_offers(searched, typed, label, expected):
    library, scenes = searched
    first = completions(library, typed)[0]
    assert first.label == label
    assert expected is None or matching(library, Filter(first.query)).tolist() == ids(scenes, expected)


PIECES = [
    *FOUND,
    '"',
    "or",
    "not",
    "-",
    "..",
    ":",
    "person:",
    "since",
    "0",
    "99",
    "last 999 years",
    "'s",
    "ß",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6), st.sampled_from([" ", "", "-"]))
def test_any_text_gets_an_answer_or_a_message(searched, pieces, gap):
    library, scenes = searched
    query = gap.join(pieces)
    assert len(completions(library, query)) <= 10
    try:
        found = matching(library, Filter(query)).tolist()
    except TaggerError:
        return
    assert found == [id for id in ids(scenes, FOUND[""]) if id in found]


def test_the_histogram_counts_by_year_month_and_day(searched):
    counted = histogram(searched[0], Filter("Ben", span=Span(datetime(2000, 1, 1), datetime(2001, 1, 1))))

    def bars(most):
        return {bar.span.label: bar.photos for bar in counted.bars(*counted.extent, most) if bar.photos}

    assert bars(10) == {"2019": 4, "2021": 1}
    assert bars(100) == {"March 2019": 3, "July 2019": 1, "June 2021": 1}
    assert bars(1000) == {"14 March 2019": 2, "15 March 2019": 1, "4 July 2019": 1, "5 June 2021": 1}


def test_search_follows_edits_and_knows_rough_dates(library, imported):
    events.set_date(library, imported[:1], "about 1985")
    events.rename_event(library, events.event_at(library, imported[5]), "Fête à Montmartre")
    assert matching(library, Filter("fete montmartre")).tolist() == imported[4:8]
    assert matching(library, Filter("1985")).tolist() == imported[:1]
    assert matching(library, Filter("1980s")).tolist() == imported[:1]
    assert [len(matching(library, Filter(f"1985-{month:02}"))) for month in range(1, 13)] == [0] * 12


def test_the_command_line_searches_alike(tagger, imported):
    assert len(tagger("photos", "Italy", "March 2019", "--json").json) == 4
    nothing = tagger("photos", "Atlantis", "--json")
    assert (nothing.json, nothing.err) == ([], "Nothing in the library matches “Atlantis”.\n")


def test_an_empty_filter_loads_little(library, imported):
    script = """import sys, pathlib
from tagger.library.opening import open_library
from tagger.library.search import Filter, matching
assert "numpy" not in sys.modules
assert len(matching(open_library(pathlib.Path(sys.argv[1])), Filter())) == 12
assert "scipy" not in sys.modules
from tagger.library.places.towns import towns
assert towns.cache_info().currsize == 0"""
    subprocess.run([sys.executable, "-c", script, library.folder], check=True)
