"""Generated photo libraries whose true events are known.

Each seed draws a different photographer: pace, habits, devices, folders, and whether they move house.
The awkward cases are in on purpose: lulls within an occasion, snapshots just before one, occasions of a
few photos, days of a trip with no photos, outings on days in a row, cameras left on home time.
In a family, each further phone leads a life of its own, and comes along on some outings and trips.
"""

from dataclasses import dataclass

import numpy as np

from tagger.engine.events.capture import Recorded

HOUR, DAY = 3600, 86400
SNAPSHOT = -1
START = 17_532  # 1 January 2018, a Monday
# Latitude, longitude, hours east of UTC. Taveuni lies on the date line.
CITIES = [(48.86, 2.35, 1), (41.9, 12.5, 1), (51.5, -0.1, 0), (40.7, -74.0, -5), (35.7, 139.7, 9),
          (-33.9, 151.2, 10), (37.8, -122.4, -8), (-16.8, 179.99, 12), (28.6, 77.2, 5.5)]  # fmt: skip
STYLES = {
    "phone with GPS": {},
    "two cameras, two zones": {"camera_share": 0.5},
    "daily snapshots": {"snapshots_a_day": 1.5},
    "busy days with two occasions": {"second_occasion": 0.6},
    "no GPS, no zones": {"gps": 0.0, "zones": False},
    "named folders, little GPS": {"filed": 0.7, "gps": 0.2},
    "few photos": {"snapshots_a_day": 0.03, "size": 8},
    "a family in several places": {"phones": (2, 3)},
    "like phones in their own folders": {"phones": (0,), "own_folders": True},
    "like phones in one folder": {"phones": (0,)},
    "a long commute and a second home": {"commute": True},
    "a child's terms away": {"phones": (2,), "terms": True},
    "forwarded pictures with no time": {"forwarded": 0.15},
    "one journey and nothing else": {"journey": True},
}


@dataclass(frozen=True)
class Life:
    recorded: Recorded
    album_names: list[str]
    event: np.ndarray  # the true event of each photo, or SNAPSHOT
    instant: np.ndarray  # the true time


class _Photographer:
    def __init__(self, rng, habits):
        self.rng, self.rows, self.albums, self.events = rng, [], {}, 0
        self.habits = {
            "gps": rng.uniform(0.7, 1),
            "zones": True,
            "camera_share": rng.choice([0, 0, 0.3]),
            "snapshots_a_day": rng.uniform(0.05, 0.7),
            "snapshot_run": rng.uniform(0.4, 0.8),
            "occasions_a_week": rng.uniform(0.4, 1.5),
            "second_occasion": 0.15,
            "size": rng.uniform(14, 45),
            "filed": rng.choice([0, 0, 0.2]),
            "by_month": rng.random() < 0.5,
            "phones": (),  # the camera of each further person
            "forwarded": 0,
        } | habits
        self.home = CITIES[rng.integers(len(CITIES))]
        self.sets_clock = True
        self.present = [0]  # who takes the photos just now
        self.away_until = [0] * (1 + len(self.habits["phones"]))
        self.base = None  # where the day is spent, if not at home

    def near(self, place, km):
        angle = self.rng.uniform(0, 2 * np.pi)
        east = km * np.cos(angle) / 111 / np.cos(np.radians(place[0]))
        return place[0] + km * np.sin(angle) / 111, (place[1] + east + 180) % 360 - 180, place[2]

    def shoot(self, local, place, event, folder):
        rng, habits = self.rng, self.habits
        instant = round(local - place[2] * HOUR)
        who = rng.choice(self.present) if len(self.present) > 1 else self.present[0]
        if habits["forwarded"] and rng.random() < habits["forwarded"]:
            record, folder = (local // DAY * DAY, np.nan, np.nan, np.nan, -1), "WhatsApp Images"
        elif event != SNAPSHOT and rng.random() < habits["camera_share"] and who == 0:
            zone = place[2] if self.sets_clock else self.home[2]
            record = (instant + zone * HOUR, np.nan, np.nan, np.nan, 1)
        else:
            lat, lon, _ = (
                self.near(place, rng.exponential(0.03)) if rng.random() < habits["gps"] else [np.nan] * 3
            )
            zone = place[2] * HOUR if habits["zones"] else np.nan
            record = (instant + place[2] * HOUR, zone, lat, lon, (0, *habits["phones"])[who])
        folder = folder or (str(np.datetime64(int(local), "s"))[:7] if habits["by_month"] else "Camera")
        if habits.get("own_folders"):
            folder = f"{('Mum', 'Ella')[who]}/{folder}"
        self.rows.append((*record, self.albums.setdefault(folder, len(self.albums)), event, instant))

    def begin(self, name):
        self.events += 1
        return self.events, f"{name} {self.events}" if self.rng.random() < self.habits["filed"] else None

    def visit(self, start, hours, place, event, folder, roams_km):
        """Photos come in clumps, at random times, so that some lulls are long."""
        rng = self.rng
        size = max(3, int(rng.lognormal(np.log(self.habits["size"]), 0.7)))
        clumps = np.sort(rng.uniform(0, hours * HOUR, 2 + rng.poisson(size / 4)))
        for clump, photos in zip(
            clumps, rng.multinomial(size, np.ones(len(clumps)) / len(clumps)), strict=True
        ):
            place = self.near(place, rng.exponential(roams_km))
            for delay in np.cumsum(rng.lognormal(3.3, 1.2, photos)):
                self.shoot(start + clump + delay, place, event, folder)

    def trip(self, day):
        rng = self.rng
        days = int(rng.choice([2, 2, 3, 3, 4, 7, 10, 14, 21]))
        abroad = [city for city in CITIES if city != self.home]
        far = days > 4 and rng.random() < 0.7
        place = abroad[rng.integers(len(abroad))] if far else self.near(self.home, rng.uniform(70, 600))
        self.sets_clock = rng.random() < 0.4
        event, folder = self.begin("Journey")
        for each in range(days):
            if 0 < each < days - 1 and rng.random() < 0.15:
                continue
            if rng.random() < 0.25:
                place = self.near(place, rng.uniform(10, 200 if far else 40))
            for hour in rng.choice([9, 12, 15, 19], rng.integers(1, 4), replace=False):
                self.visit((day + each) * DAY + hour * HOUR, rng.uniform(0.5, 3), place, event, folder, 0.4)
        return days + far

    def day_at_home(self, day):
        rng, habits, busy = self.rng, self.habits, []
        weekend = (day - START) % 7 >= 5
        if rng.random() < habits["occasions_a_week"] * (0.35 if weekend else 0.06):
            twice = rng.random() < habits["second_occasion"]
            hour = rng.uniform(8, 12) if twice else rng.uniform(9, 21)
            for _ in range(1 + twice):
                hours = min(rng.lognormal(0.9, 0.5), 7)
                km = rng.choice([0, rng.uniform(1, 25), rng.uniform(25, 120)], p=[0.3, 0.55, 0.15])
                place, roams_km = self.near(self.base or self.home, km), rng.choice([0.01, 0.4])
                self.visit(day * DAY + hour * HOUR, hours, place, *self.begin("Occasion"), roams_km)
                busy.append((hour - 0.3 - km / 60, hour + hours + 0.3 + km / 60))
                hour += hours + km / 60 + rng.uniform(1.5, 6)
        for hour in rng.uniform(7, 23, rng.poisson(habits["snapshots_a_day"])):
            if not any(start < hour < end for start, end in busy):
                place = self.near(self.base or self.home, rng.choice([0, rng.uniform(0, 20)]))
                for delay in np.cumsum(rng.lognormal(3, 1.2, rng.geometric(habits["snapshot_run"]))):
                    self.shoot(day * DAY + hour * HOUR + delay, place, SNAPSHOT, None)

    def live(self, days):
        rng, commutes = self.rng, self.habits.get("commute")
        moves = START + rng.integers(days) if rng.random() < 0.4 and not commutes else np.inf
        day, trips_a_day = START, rng.uniform(2, 8) / 365
        haunts = commutes and [self.near(self.home, rng.uniform(*km)) for km in ((65, 110), (100, 300))]
        while day < START + days:
            if day >= moves:
                self.home, moves = CITIES[rng.integers(len(CITIES))], np.inf
            if rng.random() < trips_a_day:
                day += self.trip(day)
            if haunts:
                day += self.working_day(day, *haunts)
            else:
                self.day_at_home(day)
                day += 1

    def journey(self):
        """From a few days in one town to two months on the road, photographed densely or as for a diary."""
        rng = self.rng
        place, days = self.home, int(rng.choice([4, 7, 14, 21, 35, 60]))
        moves_on, silent = rng.choice([0.1, 0.3, 0.9]), rng.choice([0.05, 0.2, 0.45])
        self.habits["size"], event = rng.choice([3, 8, 25]), self.begin("Journey")[0]
        for day in range(days):
            if rng.random() < moves_on:
                place = self.near(place, rng.uniform(40, 400))
            if day == 0 or rng.random() > silent:
                for hour in rng.choice([9, 12, 15, 19], rng.integers(1, 3), replace=False):
                    there = self.near(place, rng.exponential(4))
                    self.visit(
                        (START + day) * DAY + hour * HOUR, rng.uniform(0.1, 3), there, event, None, 0.4
                    )

    def family_day(self, day, college):
        """Those who are not away spend it together, or each by themselves."""
        rng = self.rng
        free = [who for who, until in enumerate(self.away_until) if until <= day]
        parties = [free] if rng.random() < 0.5 else [[who] for who in free]
        if college and (day - START) % 122 < 70:
            parties = [[who] for who in free]
        for party in filter(None, parties):
            self.present = party
            self.base = college if party == [1] and (day - START) % 122 < 70 else None
            if not self.base and rng.random() < 5 / 365:
                until = day + self.trip(day) + 1
                self.away_until = [until if who in party else old for who, old in enumerate(self.away_until)]
            else:
                self.day_at_home(day)

    def working_day(self, day, office, cottage):
        """Returns how many days it took: a weekend at the cottage takes two."""
        rng, weekday = self.rng, (day - START) % 7
        if weekday < 5 and rng.random() < 0.3:
            start = day * DAY + rng.uniform(9, 17) * HOUR
            for delay in np.cumsum(rng.lognormal(3, 1.2, rng.geometric(0.6))):
                self.shoot(start + delay, office, SNAPSHOT, None)
            return 1
        self.base = cottage if weekday == 5 and rng.random() < 0.4 else None
        days = 2 if self.base else 1
        for each in range(days):
            self.day_at_home(day + each)
        return days


def generate(seed, habits, days=730):
    rng = np.random.default_rng(seed)
    person = _Photographer(rng, habits)
    if habits.get("journey"):
        person.journey()
    elif habits.get("phones"):
        college = person.near(person.home, rng.uniform(150, 600)) if habits.get("terms") else None
        for day in range(START, START + days):
            person.family_day(day, college)
    else:
        person.live(days)
    clock, offset, lat, lon, camera, album, event, instant = np.array(person.rows).T
    exact = np.zeros(len(clock), int)
    recorded = Recorded(
        clock, exact.astype(bool), offset, exact, lat, lon, album.astype(int), camera.astype(int)
    )
    return Life(recorded, list(person.albums), event.astype(int), instant)
