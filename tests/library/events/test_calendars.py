import pytest

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.people import people
from tests.generated_rows import add_photos, event_of, live_in_paris, weekend_in_rome

OUTLOOK_ZONE = """BEGIN:VTIMEZONE
TZID:Romance Standard Time
BEGIN:STANDARD
DTSTART:16011028T030000
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010325T020000
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
END:DAYLIGHT
END:VTIMEZONE
"""
DINNER = "UID:1\nSUMMARY:Dinner at Zoë's\nDTSTART:20190615T200000\nDTEND:20190615T220000\n"


@pytest.fixture
def calendar(tmp_path, library):
    def load(*entries, head=""):
        body = "".join(f"BEGIN:VEVENT\n{entry.strip()}\nEND:VEVENT\n" for entry in entries)
        text = f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n"
        (tmp_path / "a.ics").write_text(text, encoding="utf-8", newline="\r\n")
        return events.import_calendars(library, [tmp_path / "a.ics"])

    return load


def card(library, photos):
    events.describe_events(library)
    return events.event_card(library, event_of(library, photos[0]))


@pytest.mark.parametrize("offset", [None, 7200])
@pytest.mark.parametrize(
    ("head", "times"),
    [
        ("X-WR-TIMEZONE:Europe/Paris\n", "DTSTART:20190615T180000Z\nDTEND:20190615T200000Z"),
        ("", "DTSTART;TZID=Europe/Paris:20190615T200000\nDURATION:PT2H"),
        (OUTLOOK_ZONE, 'DTSTART;TZID="Romance Standard Time":20190615T200000\nDURATION:PT2H'),
        ("", "DTSTART;TZID=Europe/Paris:20180106T200000\nDURATION:PT2H\nRRULE:FREQ=WEEKLY"),
    ],
    ids=["Google", "Apple", "Outlook", "endless"],
)
def test_an_entry_names_the_event_that_it_covers(library, calendar, head, times, offset):
    lunch, dinner = (
        add_photos(library, f"2019-06-15T{hour}:10", place=None, offset=offset) for hour in (13, 20)
    )
    calendar(f"UID:1\nSUMMARY:Dinner at Zoë's\n{times}", head=head)
    assert (card(library, dinner).title, card(library, dinner).kind) == ("Dinner at Zoë's", "dinner")
    assert card(library, lunch).offers == ()


def test_an_entry_made_in_another_zone_is_matched_by_the_instant(library, calendar):
    dinner = add_photos(library, "2019-06-15T20:10", offset=7200)
    calendar("UID:1\nSUMMARY:Gala\nDTSTART;TZID=America/New_York:20190615T140000\nDURATION:PT2H")
    assert card(library, dinner).title == "Gala"


def test_a_trip_and_its_moments_take_their_own_entries(library, calendar):
    live_in_paris(library)
    photos = weekend_in_rome(library)
    calendar(
        "UID:1\nSUMMARY:Roman holiday\nDTSTART;VALUE=DATE:20190309\nDTEND;VALUE=DATE:20190311",
        "UID:2\nSUMMARY:Opera\nDTSTART:20190309T190000\nDTEND:20190309T220000",
        "UID:3\nSUMMARY:Spring term\nDTSTART;VALUE=DATE:20190107\nDTEND;VALUE=DATE:20190420",
    )
    trip = card(library, photos)
    assert trip.offers == ("Roman holiday",)
    assert [each.title for each in events.event_tree(library) if each.offers] == ["Roman holiday", "Opera"]
    events.rename_event(library, trip.id, "Mine")
    assert card(library, photos).title == "Mine"


@pytest.mark.parametrize("line_end", [b"\n", b"\r", b" \r\n"])
def test_a_file_as_editors_save_it(library, calendar, tmp_path, line_end):
    calendar(DINNER)
    saved = b"\xef\xbb\xbf" + (tmp_path / "a.ics").read_bytes().replace(b"\r\n", line_end)
    (tmp_path / "a.ics").write_bytes(saved.replace(b"\xc3\xab", b"\xc3\r\n \xab"))  # folded inside a letter
    result = events.import_calendars(library, [tmp_path / "a.ics"])
    assert (result.entries, result.changed) == (1, 0)


@pytest.mark.parametrize(
    "line",
    [
        'X-APPLE-STRUCTURED-LOCATION;VALUE=URI;X-ADDRESS=1 High St, "UK";X-TITLE=Jo\'s "Bar":geo:51.5,-0.1',
        "LOCATION:1 High Street\nLondon N1\nEnd: of the road",
        "ATTENDEE;CN=Doe; John:mailto:doe@example.org",
        "GEO:nowhere",
        "BEGIN:VALARM\nATTENDEE;CN=Doe; John:mailto:doe@example.org\nRemind me\nEND:VALARM",
    ],
)
def test_a_line_that_cannot_be_parsed_does_not_cost_its_entry(library, calendar, line):
    dinner = add_photos(library, "2019-06-15T20:10")
    assert calendar(DINNER + line, head="X-WR-CALDESC:Our\nfamily\n").skipped == ()
    assert card(library, dinner).title == "Dinner at Zoë's"


def test_exceptions_to_a_series(library, calendar):
    weeks = [add_photos(library, f"2019-06-{day:02}T10:05") for day in (1, 8, 15, 22)]
    calendar(
        "UID:1\nSUMMARY:Football\nDTSTART:20190601T100000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY\nEXDATE:20190608T100000",
        "UID:1\nSUMMARY:Cup final\nRECURRENCE-ID:20190615T100000\nDTSTART:20190615T100000\nDURATION:PT1H",
        "UID:1\nSTATUS:CANCELLED\nSUMMARY:Football\nRECURRENCE-ID:20190622T100000\nDTSTART:20190622T100000",
    )
    assert [card(library, week).offers for week in weeks] == [("Football",), (), ("Cup final",), ()]


def test_importing_again_replaces_and_undo_takes_back(library, calendar):
    dinner = add_photos(library, "2019-06-15T20:10")
    assert calendar(DINNER).changed == 1
    assert not calendar(DINNER).change
    calendar(DINNER.replace("Dinner", "Party"))
    assert card(library, dinner).offers == ("Party at Zoë's",)
    library.undo()
    assert card(library, dinner).offers == ("Dinner at Zoë's",)
    library.undo()
    assert card(library, dinner).offers == ()


def test_attendees_become_candidates_where_the_name_is_unambiguous(library, calendar):
    dinner = add_photos(library, "2019-06-15T20:10")
    names = ["Ana", "José Ruiz", "Dan Ek", "Ben Low", "Ben High", "Eve", "Kim"]
    with library.action("Add") as action:
        ids = [people.add(action.db, name).id for name in names]
    guests = ["CN=Ana Silva", 'CN="Ruiz, Jose"', "CN=Ben", "CN=Eve;PARTSTAT=DECLINED", "CN=Kim A", "CN=Kim B"]
    calendar(
        DINNER
        + "".join(f"ATTENDEE;{guest}:mailto:x@example.org\n" for guest in guests)
        + "ORGANIZER:mailto:dan.ek@example.org"
    )
    assert events.invited(library) == [(event_of(library, dinner[0]), person) for person in ids[:3]]
    assert library.rows("SELECT * FROM decisions") == []


@pytest.mark.parametrize(
    "fault",
    [
        "DTSTART:20190615T200000\nRRULE:FREQ=SECONDLY",
        "DTSTART:20190615T200000\nRRULE:FREQ=DAILY;BYHOUR=1,2,3;BYMINUTE=1,2,3",
        "DTSTART:20190615T200000\nRRULE:FREQ=DAILY;INTERVAL=0",
        "DTSTART:yesterday",
        'DTSTART:20190615T200000\nDTEND;TZID="Europe:20190615T220000',
        "LOCATION:Nowhere",
    ],
)
def test_a_bad_entry_is_named_and_spoils_no_other(calendar, fault):
    result = calendar(f"UID:2\nSUMMARY:Odd\n{fault}", DINNER)
    assert result.entries == len(result.skipped) == 1
    assert "“Odd” was left out" in result.skipped[0]


@pytest.mark.parametrize(
    "content", [b"", b"PK\x03\x04\xff\xfe", b"name,date\n", b"BEGIN:VCALENDAR\nBEGIN:VEVENT\n"]
)
def test_what_is_no_calendar_is_refused(library, tmp_path, content):
    (tmp_path / "a.ics").write_bytes(content)
    with pytest.raises(TaggerError, match=r"a\.ics"):
        events.import_calendars(library, [tmp_path / "a.ics"])
