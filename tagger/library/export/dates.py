"""A corrected date as XMP writes it: no more exact than the user gave it."""

from datetime import UTC, timedelta, timezone

from tagger.library.text.clock import moment_at
from tagger.media.facts import Correction
from tagger.precision import Precision

_LETTERS = {Precision.DAY: len("1974-06-08"), Precision.MONTH: len("1974-06")}


def xmp_date(
    correction: Correction, taken: float | None, utc_offset: int | None, taken_is_utc: bool
) -> tuple[str, str] | None:
    """The date, and in words if it is rougher than a year. The other arguments are what the files say."""
    is_set = correction.taken is not None
    start = correction.taken if is_set else taken
    if start is None or not (is_set or correction.shift):
        return None
    moment = moment_at(start + (correction.shift or 0))
    if precision := Precision(correction.precision or 0):
        words = {Precision.ABOUT: f"about {moment.year}", Precision.DECADE: f"{moment.year // 10}0s"}.get(
            precision, ""
        )
        return moment.isoformat()[: _LETTERS.get(precision, len("1974"))], words
    if not is_set and (taken_is_utc or utc_offset is not None):
        moment = moment.replace(tzinfo=UTC if taken_is_utc else timezone(timedelta(seconds=utc_offset or 0)))
    return moment.isoformat(timespec="seconds"), ""
