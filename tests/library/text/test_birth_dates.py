import random
from datetime import date, timedelta

import pytest

from tagger.errors import TaggerError
from tagger.library.text.birth_dates import birth_date_in_words, parse_birth_date


def test_a_date_reads_back_as_it_is_shown():
    days = random.Random(0).sample(range(60_000), 200)
    for born in (date(1850, 1, 1) + timedelta(day) for day in days):
        for text in (birth_date_in_words(born), born.isoformat(), f"  {born:%b %d, %Y} "):
            assert parse_birth_date(text) == born


@pytest.mark.parametrize("text", ["1985", "March 1985", "3/4/1985", "31 February 1985", "soon", "9" * 300])
def test_anything_but_one_day_is_refused(text):
    with pytest.raises(TaggerError, match="one clear day"):
        parse_birth_date(text)
