"""What the date says of an event: a holiday where it took place, or someone's birthday."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from functools import lru_cache

from tagger.library.catalogue.library import Library

FEW_BIRTHDAYS = 25  # with more on record, a date alone would often match by chance
PARTY_DAYS = (0, 1, -1, 2, -2)  # the party is often on the nearest free day

_FEASTS = {(12, 24): "Christmas Eve", (12, 25): "Christmas Day", (10, 31): "Halloween"}


def holiday_on(day: date, country_code: str | None) -> str | None:
    return _holidays(country_code, day.year).get(day)


@lru_cache(maxsize=512)
def _holidays(country_code: str | None, year: int) -> Mapping[date, str]:
    """The public holidays, and the evenings that are celebrated though nobody has the day off."""
    from dateutil.easter import easter

    days: dict[date, str] = {}
    if country_code:
        import holidays

        if country_code in holidays.list_supported_countries():
            public = holidays.country_holidays(country_code, years=year, language="en_US", observed=False)
            days = {
                day: names[0]
                for day in public
                if (names := [n for n in public.get_list(day) if n != "Sunday"])
            }
    if not days or date(year, 12, 25) in days:
        days = (
            {date(year, *day): name for day, name in _FEASTS.items()} | {easter(year): "Easter Sunday"} | days
        )
    return days | {date(year, 12, 31): "New Year's Eve"}


class Birthdays:
    def __init__(self, library: Library) -> None:
        self.people = library.rows("SELECT id, name, born FROM people WHERE born NOT NULL ORDER BY id")
        self._by_day = defaultdict(list)
        for person, name, born in self.people:
            self._by_day[born[5:]].append((person, name, born))
        self.present = set(
            library.rows("""
                WITH celebrants AS (SELECT id FROM people WHERE born NOT NULL)
                SELECT event_id, person_id FROM tags JOIN timeline USING (photo_id)
                WHERE person_id IN celebrants
                UNION SELECT event_id, person_id FROM attendances WHERE person_id IN celebrants""")
        )

    def celebrated(self, event_id: int, day: date) -> str | None:
        """Whose birthday an event is: that of someone who was there, or of anyone born on the very day."""
        for shift in PARTY_DAYS:
            birthday = day + timedelta(shift)
            for person, name, born in self._by_day.get(birthday.isoformat()[5:], ()):
                likely = (event_id, person) in self.present or (
                    not shift and len(self.people) <= FEW_BIRTHDAYS
                )
                if likely and born < birthday.isoformat():
                    return str(name)
        return None
