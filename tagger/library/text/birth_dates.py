"""Birth dates as people write them."""

from datetime import date

from tagger.errors import TaggerError
from tagger.library.text.clock import date_words, moment_at
from tagger.library.text.moments import parse_date
from tagger.precision import Precision


def parse_birth_date(text: str) -> date | None:
    """None for no text. A year alone is refused: a made-up day would rule out real photos."""
    if not text.strip():
        return None
    try:
        seconds, precision = parse_date(text)
    except TaggerError:
        precision = None
    if precision not in (Precision.DAY, Precision.TIME):
        raise TaggerError(
            f"“{text}” is not one clear day of birth: write it like 14 March 1985 or 1985-03-14."
        )
    return moment_at(seconds).date()


def birth_date_in_words(born: date | None) -> str:
    return " ".join(date_words(born)) if born else ""
