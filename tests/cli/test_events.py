import pytest


@pytest.fixture
def listed(tagger, imported):
    return lambda: [event for event in tagger("events", "--json").json if event["parent"] is None]


def test_events(listed):
    fields = ("parent", "title", "start", "end", "place", "photos")
    assert [listed()[0][field] for field in fields] == [
        *(None, "Saturday morning in Rome, 9 March 2019"),
        *("2019-03-09T11:00:00", "2019-03-09T11:06:00", "Rome", 4),
    ]
    assert listed()[2]["kind"] == "christmas"


def test_a_rough_date_is_listed_as_it_is_known(tagger, listed, album):
    tagger("set-date", album / "IMG_00.jpg", "--to", "about 1975")
    assert listed()[0]["dates"] == "about 1975"
    assert tagger("events").out.splitlines()[1].split()[2:4] == ["1975~", "1975~"]


def test_usual_places(tagger, imported):
    assert tagger("usual-places", "--json").json == []
    assert tagger("usual-places", "--add", "Rome").code == 0
    (place,) = tagger("usual-places", "--json").json
    assert (place["place"], place["why"], place["cameras"]) == ("Rome, Italy", "added", None)
    assert tagger("usual-places", "--remove", "Rome").code == 0
    for mistake in (["--remove", "Rome"], ["--camera", "x"], ["--add", ""], ["--add", "a", "--remove", "b"]):
        assert tagger("usual-places", *mistake).code == 1


def test_each_edit_is_one_undo_step(tagger, listed, album):
    first, second, third = (event["id"] for event in listed())
    history = [listed()]
    for command in [
        ("event", "rename", first, "Forum"),
        ("event", "class", first, "sightseeing"),
        ("event", "merge", first, second),
        ("event", "split", third, album / "IMG_10.jpg"),
        ("event", "move", album / "IMG_08.jpg", "--to", first),
        ("set-date", album / "IMG_11.jpg", "--to", "about 1985"),
        ("set-place", album / "IMG_11.jpg", "--to", "-33.87, 151.2"),
        ("shift-clock", album / "IMG_00.jpg", "--by", "-1h30m", "--camera"),
    ]:
        assert tagger(*command).code == 0
        assert listed() != history[-1]
        history.append(listed())
    assert (history[-1][0]["place"], history[-1][1]["start"]) == ("Sydney", "2019-03-09T09:30:00")
    for earlier in reversed(history[:-1]):
        tagger("undo")
        assert listed() == earlier


def test_a_calendar_makes_a_guest_the_first_candidate(tagger, listed, album, tmp_path):
    for name in ("Ana", "Ben", "Cleo"):
        tagger("confirm", album / "IMG_00.jpg", name)
    (tmp_path / "a.ics").write_text(
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Barbecue\nDTSTART:20200704T180000\nDURATION:PT3H\n"
        "ATTENDEE;CN=Cleo:mailto:cleo@example.org\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    assert tagger("calendar", tmp_path / "a.ics").out == "Read 1 entry; 1 new or changed.\n"
    assert (listed()[1]["title"], listed()[1]["people"]) == ("Barbecue", [])
    assert tagger("suggest", album / "IMG_05.jpg", "--json").json[-1]["candidates"][0]["name"] == "Cleo"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("event", "rename", 999, "x"), "There is no event 999.\n"),
        (("event", "class", 3, "regatta"), "There is no event class “regatta”.\n"),
        (("event", "merge", 3, 3), "Merging takes at least two events.\n"),
    ],
)
def test_mistakes_get_one_sentence(tagger, imported, command, message):
    assert tagger(*command) == (1, "", message)
