import pytest

from tagger.errors import TaggerError
from tagger.library.events.titles import dates_in_words
from tagger.library.text.clock import moment_at
from tagger.library.text.moments import parse_date, parse_shift
from tagger.library.text.positions import parse_position


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, "about 1985") for typed in ("about 1985", "c. 1985", "~1985", "1985?", " Circa  1985")),
        ("the 1980s", "1980s"),
        ("1985", "1985"),
        ("summer 1985", "about 1985"),
        *((typed, "March 2019") for typed in ("mar 2019", "2019-03", "03/2019")),
        *((typed, "14 March 2019") for typed in ("2019-03-14", "14.3.2019", "3/14/2019", "March 14th, 2019")),
        ("2019:03:04 15:00:00", "4 March 2019"),
    ],
)
def test_dates(typed, meant):
    seconds, precision = parse_date(typed)
    assert dates_in_words(moment_at(seconds), moment_at(seconds), precision) == meant


@pytest.mark.parametrize(
    "typed", ["03/04/2019", "14 March", "soon", "0000", "9999", "2019-02-30", "9" * 300, " "]
)
def test_dates_that_are_refused(typed):
    with pytest.raises(TaggerError):
        parse_date(typed)


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("+2h", 7200), ("-1h30m", -5400), ("−1:30", -5400), ("3 days", 259_200), ("1,5 hours", 5400)],
)
def test_shifts(typed, seconds):
    assert parse_shift(typed) == seconds


@pytest.mark.parametrize("typed", ["2", "2 months", "", "1h -30m"])
def test_shifts_that_are_refused(typed):
    with pytest.raises(TaggerError, match="length of time"):
        parse_shift(typed)


@pytest.mark.parametrize(
    "typed", ["-33.5, 151.25", "-33.5,151.25", "-33,5 151,25", "33.5° S, 151.25° E", "33°30'S 151°15'00\"E"]
)
def test_positions(typed):
    assert parse_position(typed) == (-33.5, 151.25)


@pytest.mark.parametrize("typed", ["151.2, -33.9", "41,9,12"])
def test_positions_that_are_refused(typed):
    with pytest.raises(TaggerError):
        parse_position(typed)


@pytest.mark.parametrize("typed", ["2019-03-14T15:04", "14 March 2019 at 3:04 PM", "2019:03:14 15:04:00"])
def test_times_of_day(typed):
    assert moment_at(parse_date(typed)[0]).isoformat() == "2019-03-14T15:04:00"
