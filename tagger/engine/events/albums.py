"""Which albums say something about events: "Ana's wedding" does, "Camera" and "2019" do not."""

import re
from collections.abc import Sequence

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import DAY, count, highest, lowest, runs
from tagger.engine.ontology import plain_words
from tagger.engine.photos import Bools

LONGEST_OCCASION = 45 * DAY
LONGEST_PAUSE = 3 * DAY

_MONTH = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|(nov|dec)(ember)?"
)
_STORAGE = re.compile(
    r"albums?|all|and|android|apple|archive|backups?|bilder|camera|canon|card|copy|dcim|desktop|documents"
    r"|downloads?|drive|dropbox|dsc|dslr|dump|edited|eos|exports?|exported|files|folder|fotos?|from|fuji(film)?"
    r"|galaxy|gallery|google|gopro|heic|huawei|icloud|images?|img|imports?|imported|inbox|ipad|iphone|jpe?g"
    r"|library|media|misc|msdcf|my|new|nikon|ncd|of|old|olymp(us)?|onedrive|originals?|other|pana(sonic)?"
    r"|phone|photos?|pics|pictures?|pixel|raw|roll|s|samsung|scans?|screenshots?|sd|sony|sort|takeout|te?mp"
    r"|the|to|unsorted|untitled|uploads?|various|videos?|whatsapp"
)
_SOMEONES_DEVICE = re.compile(r"\w+(['’]s)?[ _-](i?phone|camera|pixel|ipad)", re.IGNORECASE)


def is_telling(name: str) -> bool:
    """Whether a folder's name is more than a date, a device or a word for storage."""
    if _SOMEONES_DEVICE.fullmatch(name):
        return False
    words = plain_words(name.lower()).split()
    return not all(word.isdigit() or _MONTH.fullmatch(word) or _STORAGE.fullmatch(word) for word in words)


def occasion_albums(captures: Captures, names: Sequence[str]) -> Bools:
    """For each album, whether it holds one occasion: it has a telling name and one short stretch of time."""
    timed = captures.take(captures.timed & (captures.album >= 0))
    if len(timed) == 0:
        return np.zeros(len(names), bool)
    timed = timed.take(np.argsort(timed.album, kind="stable"))
    stretch = runs((np.diff(timed.album) != 0) | (np.diff(timed.time) > LONGEST_PAUSE))
    album = lowest(stretch, timed.album).astype(int)
    size = np.bincount(stretch)
    short = highest(stretch, timed.time) - lowest(stretch, timed.time) <= LONGEST_OCCASION
    # The folder that holds the whole library sets nothing apart, whatever it is called.
    sets_apart = album[0] != album[count(stretch) - 1]
    result = np.zeros(len(names), bool)
    for index in album[sets_apart & short & (size >= np.maximum(2, 0.8 * np.bincount(timed.album)[album]))]:
        result[index] = is_telling(names[index])
    return result
