"""Which albums say something about events: "Ana's wedding" does, "Camera" and "2019" do not."""

import re
from collections.abc import Sequence

import numpy as np

from tagger.engine.events.labels import DAY, highest, lowest, runs
from tagger.engine.ontology import plain_words
from tagger.engine.photos import Floats, Ints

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
# Cameras number their folders from 100 and add five letters of their own; drives are called EOS_DIGITAL.
_MEMORY_CARD = re.compile(
    r"(?!(19|20)\d\d\D)[1-9]\d\d(?!_[A-Z][a-z]{3}|[Yy]ears)\w{5}([ _-]*\(?\d+\)?)?"
    r"|(?i:eos_digital|no name|opencamera|mp_root|avchd|bdmv|stream|m4root|clip|private"
    r"|(nikon|canon|sony|lumix|dji|gopro)[ _](eos[ _])?[a-z]{0,2}\d+\w{0,3})",
    re.ASCII,
)


def folder_name(path: str) -> str:
    return path.rpartition("/")[2]


def is_dated(name: str) -> bool:
    """Whether a folder's name is a date or a number, and no more."""
    return all(word.isdigit() or _MONTH.fullmatch(word) for word in plain_words(name.lower()).split())


def is_telling(name: str) -> bool:
    """Whether a folder's name is more than a date, a device, a memory card's or a word for storage."""
    if _SOMEONES_DEVICE.fullmatch(name) or _MEMORY_CARD.fullmatch(name):
        return False
    words = plain_words(name.lower()).split()
    return not all(word.isdigit() or _MONTH.fullmatch(word) or _STORAGE.fullmatch(word) for word in words)


def occasion_albums(time: Floats, album: Ints, folders: Sequence[str]) -> Ints:
    """The albums that hold one occasion: they have a telling name and one short stretch of time.

    It takes the timed photos, in order.
    """
    order = np.flatnonzero(album >= 0)[np.argsort(album[album >= 0], kind="stable")]
    time, album = time[order], album[order]
    # The folder that holds the whole library sets nothing apart, whatever it is called.
    if not len(album) or album[0] == album[-1]:
        return album[:0]
    stretch = runs((np.diff(album) != 0) | (np.diff(time) > LONGEST_PAUSE))
    owner = lowest(stretch, album).astype(int)
    short = highest(stretch, time) - lowest(stretch, time) <= LONGEST_OCCASION
    whole = np.bincount(stretch) >= np.maximum(2, 0.8 * np.bincount(album)[owner])
    return np.array(
        [each for each in owner[short & whole] if is_telling(folder_name(folders[each]))], np.int64
    )
