"""A five-hour walk due south in Wales, as a GPX file."""

from datetime import UTC, datetime, timedelta

START = datetime(2019, 6, 8, 7, 50, tzinfo=UTC)


def latitude_after(minutes):
    return 53.08 - minutes * 5e-4


def gpx():
    points = "\n".join(
        f'<trkpt lat="{latitude_after(minute):.5f}" lon="-4.02"><ele>300</ele>'
        f"<time>{START + timedelta(minutes=minute):%Y-%m-%dT%H:%M:%SZ}</time></trkpt>"
        for minute in range(300)
    )
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
    return f"{head}<trk><trkseg>{points}</trkseg></trk></gpx>"
