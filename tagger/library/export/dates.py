"""A date as XMP writes it: no more exact than it is known."""

from datetime import timedelta, timezone
from sqlite3 import Connection

from tagger.library.text.clock import moment_at
from tagger.media.facts import Correction
from tagger.precision import Precision

_LETTERS = {Precision.DAY: len("1974-06-08"), Precision.MONTH: len("1974-06")}


def xmp_date(
    correction: Correction, taken: float | None, utc_offset: int | None, taken_is_utc: bool, precision: int
) -> tuple[str, str] | None:
    """The date, and in words if it is rougher than a year. The other arguments are what the files say."""
    is_set = correction.taken is not None
    start = correction.taken if is_set else taken
    if start is None or not (is_set or correction.shift):
        return None
    offset = None if is_set else 0 if taken_is_utc else utc_offset
    return _written(
        start + (correction.shift or 0),
        Precision((correction.precision or 0) if is_set else precision),
        offset,
    )


def best_date(db: Connection, photo: int) -> tuple[str, str] | None:
    """The user's, or else what the photo's files and their companions say. A neighbour's is only a guess."""
    for taken, precision, offset, is_utc, lent_offset, *corrected in db.execute(
        "SELECT p.taken, p.precision, p.utc_offset, p.taken_is_utc, t.utc_offset, "
        "c.taken, c.precision, c.shift "
        "FROM photos p JOIN timeline t ON t.photo_id = p.id LEFT JOIN corrections c ON c.photo_id = p.id "
        "WHERE p.id = ?",
        (photo,),
    ):
        if taken is not None and is_utc and lent_offset is not None:
            taken, offset, is_utc = taken + lent_offset, lent_offset, False
        if date := xmp_date(Correction(*corrected), taken, offset, is_utc, precision):
            return date
        if taken is not None:
            return _written(taken, Precision(precision), 0 if is_utc else offset)
    return None


def _written(seconds: float, precision: Precision, utc_offset: int | None) -> tuple[str, str]:
    moment = moment_at(seconds)
    if precision:
        words = {Precision.ABOUT: f"about {moment.year}", Precision.DECADE: f"{moment.year // 10}0s"}
        return moment.isoformat()[: _LETTERS.get(precision, len("1974"))], words.get(precision, "")
    if utc_offset is not None:
        moment = moment.replace(tzinfo=timezone(timedelta(seconds=utc_offset)))
    return moment.isoformat(timespec="seconds"), ""
