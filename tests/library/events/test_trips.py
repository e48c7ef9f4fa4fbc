"""Legs, days and moments, and what becomes of rough dates and of edited events."""

import csv
from datetime import datetime

from tagger.library import events
from tagger.library.events.loading import load_timeline
from tests.generated_rows import FLORENCE, PARIS, ROME, add_photos, event_of, live_in_paris, weekend_in_rome

PRAGUE, VIENNA, BUDAPEST, KUTNA_HORA = (50.087, 14.421), (48.208, 16.373), (47.498, 19.04), (49.948, 15.268)
BRNO, BRATISLAVA = (49.195, 16.607), (48.144, 17.11)


def tour(library, *places):
    live_in_paris(library)
    return [add_photos(library, f"2020-02-{day}T12:00", place=place) for day, place in enumerate(places, 13)]


def outline(library, event):
    events.describe_events(library)
    return [card.title for card in events.event_cards(library, events.sub_events(library, event))]


def test_a_long_trip_has_stays_and_a_day_out_does_not_end_one(library):
    days = tour(library, PRAGUE, PRAGUE, KUTNA_HORA, PRAGUE, VIENNA, BUDAPEST, BUDAPEST)
    trip = event_of(library, days[0][0])
    assert outline(library, trip) == [
        "Prague, 13 to 16 February",
        "Vienna, 17 February",
        "Budapest, 18 to 19 February",
    ]
    prague = events.sub_events(library, trip)[0]
    assert outline(library, prague)[2] == "Saturday 15 February in Kutná Hora"
    assert events.event_photos(library, prague) == [photo for day in days[:4] for photo in day]


def test_days_on_the_way_are_one_leg(library):
    days = tour(library, PRAGUE, PRAGUE, BRNO, VIENNA, BRATISLAVA, BUDAPEST, BUDAPEST)
    assert outline(library, event_of(library, days[0][0]))[1] == "Brno to Bratislava, 15 to 17 February"


def test_a_last_day_out_that_ends_in_the_town_is_part_of_the_stay(library):
    days = tour(library, PRAGUE, KUTNA_HORA, VIENNA, VIENNA)
    add_photos(library, "2020-02-14T19:00", 2, PRAGUE)
    assert outline(library, event_of(library, days[0][0])) == [
        "Prague, 13 to 14 February",
        "Vienna, 15 to 16 February",
    ]


def test_a_day_in_no_town_is_only_near_one(library):
    old_faithful, jackson = (44.4605, -110.8281), (43.48, -110.762)
    trip = event_of(library, tour(library, old_faithful, jackson)[0][0])
    assert outline(library, trip) == [
        "Thursday 13 February near West Yellowstone",
        "Friday 14 February in Jackson",
    ]


def test_a_leg_can_be_edited_like_any_event(library):
    days = tour(library, PRAGUE, PRAGUE, VIENNA, VIENNA, BUDAPEST, BUDAPEST)
    trip = event_of(library, days[0][0])
    prague, vienna, budapest = events.sub_events(library, trip)
    events.rename_event(library, vienna, "The Danube")
    events.merge_events(library, [vienna, budapest])
    late = add_photos(library, "2020-02-18T18:00", place=BUDAPEST)
    assert outline(library, trip) == ["Prague, 13 to 14 February", "The Danube"]
    assert set(late) < set(events.event_photos(library, vienna))
    events.move_photos(library, days[-1], prague)
    assert len(events.sub_events(library, prague)) == 3


def test_a_day_is_named_by_its_towns(library):
    live_in_paris(library)
    for start, place in (("09T10", ROME), ("09T16", FLORENCE), ("10T12", FLORENCE)):
        photos = add_photos(library, f"2019-03-{start}:00", place=place)
    assert outline(library, event_of(library, photos[0]))[0] == "Saturday 9 March in Rome and Florence"


def test_one_photo_is_no_moment(library):
    live_in_paris(library)
    photos = weekend_in_rome(library)
    lone = [add_photos(library, f"2019-03-{day}T16:00", 1, ROME) for day in ("09", "10")]
    saturday, sunday = events.sub_events(library, event_of(library, photos[0]))
    evening = events.sub_events(library, saturday)[1]
    assert events.event_photos(library, evening) == lone[0] + photos[6:12]
    assert events.sub_events(library, sunday) == []


def test_a_real_tour_imported_alone(library, shared):
    with library.following_later(), (shared / "cases" / "trips" / "coast.csv").open() as file:
        for row in csv.DictReader(file):
            add_photos(library, row["taken"], 1, row["lat"] and (float(row["lat"]), float(row["lon"])))
    (trip,) = events.event_ids(library)
    assert any(title.startswith("San Francisco") for title in outline(library, trip))
    places = {card.place for card in events.event_tree(library) if card.parent}
    assert places.isdisjoint({"Washington", "Oregon", "California", "United States"})


def test_an_edited_event_does_not_swallow_the_trip_that_it_turns_out_to_be_part_of(library):
    first, last = (add_photos(library, f"2019-06-{day}T12:00", place=ROME) for day in (10, 17))
    event = event_of(library, first[0])
    events.rename_event(library, event, "The Forum")
    add_photos(library, "2019-06-14T12:00", place=ROME)
    assert events.event_photos(library, event)[:6] == first
    assert event_of(library, last[0]) != event


def test_an_event_of_the_class_everyday_folds_away(library):
    live_in_paris(library)
    party = event_of(library, add_photos(library, "2019-06-01T19:00", 12)[0])
    events.reclassify_event(library, party, "Everyday")
    assert (events.event_ids(library, everyday=False), events.event_card(library, party).everyday) == (
        [],
        True,
    )
    events.reclassify_event(library, party, None)
    assert events.event_ids(library, everyday=False) == [party]


def test_a_date_with_no_time_leaves_the_partys_hours_alone(library):
    party = add_photos(library, "2019-06-15T14:00", 12)
    forwarded = add_photos(library, "2019-06-15", 2, None, minutes=0, album="WhatsApp", camera=None)
    card = events.event_card(library, event_of(library, party[0]))
    assert (card.photos, card.start) == (14, datetime(2019, 6, 15, 14))
    assert outline(library, card.id) == ["Time unknown", "Afternoon in Paris, 14:00"]
    assert load_timeline(library).time[load_timeline(library).row(forwarded[0])] % 86_400 == 43_200


def test_a_rough_date_joins_the_one_event_of_its_album_that_it_spans(library):
    wedding = add_photos(library, "1986-06-14T14:00", place=PARIS, album="Wedding", camera=None)
    scans = add_photos(library, None, 3, None, album="Wedding")
    for photo, date in zip(scans, ["about 1985", "1980s", "1985"], strict=True):
        events.set_date(library, [photo], date)
    event = events.event_card(library, event_of(library, wedding[0]))
    assert [event_of(library, photo) == event.id for photo in scans] == [True, True, False]
    assert event.dates == "14 June 1986"
