"""Divide events into their days, and days into their moments."""

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import DAY, DAY_STARTS, HOUR, MINUTE, around, combined, day_number, runs
from tagger.engine.events.sessions import km_moved, usual_pause
from tagger.engine.photos import Ints

NEW_SCENE_KM = 1.0


def days(captures: Captures, event: Ints) -> Ints:
    """Label each photo with its day within its event. A day ends in a pause, never amid the photos."""
    if not len(event):
        return event
    order = np.argsort(event, kind="stable")
    photos = captures.take(order)
    # A camera left on home time takes the day from the last photo that knows where it is.
    located = around(photos.timed & np.isfinite(photos.lat) & ~photos.inferred)[0]
    follows = (located >= 0) & photos.timed & (np.abs(photos.time - photos.time[located]) < DAY)
    offset = photos.local_time - photos.time
    clock = photos.time + np.where(follows, offset[located], offset)
    date = day_number(np.nan_to_num(clock + np.where(photos.timed, 0, DAY_STARTS), nan=np.inf))
    burst = runs(~(np.diff(photos.time) <= HOUR) | (np.diff(event[order]) != 0) | ~photos.timed[:-1])
    day = np.empty(len(event), np.int64)
    day[order] = combined(event[order], np.where(photos.timed, date[np.searchsorted(burst, burst)], date))
    return day


def moments(captures: Captures, day: Ints) -> Ints:
    """Label each photo with its moment within its day: a new one follows a pause or a change of scene."""
    if not len(day):
        return day
    order = np.lexsort((~captures.timed, day))
    photos = captures.take(order)
    gap = np.where(photos.timed[1:], np.diff(photos.time), 0)
    pause = usual_pause(captures.time[captures.timed])
    new_scene = (km_moved(photos) > NEW_SCENE_KM) & (gap > max(10 * MINUTE, pause / 3))
    moment = np.empty(len(day), np.int64)
    moment[order] = runs((np.diff(day[order]) != 0) | (gap > pause) | new_scene)
    return moment
