"""Scans, whose own dates say when they were scanned, and the year that their folder gives them."""

import re
from datetime import datetime, time
from pathlib import PurePath

from tagger.media.claims import Claims
from tagger.media.dates import FIRST_PHOTOGRAPH, Moment, from_file_name
from tagger.precision import Precision

FIRST_SCANS = 1995  # an earlier date in a scan was put there by its owner
FOLDERS_UP = 3

# Makers of both cameras and scanners are known by the model.
_SCANNER = re.compile(
    r"scan|perfection|epson.*(expression|stylus|workforce|artisan|\b(gt|ds|es|et|ff|xp|wf)-)|fastfoto|\blide\b"
    r"|canon.*(pixma|\b(mg|mp|mx|ts|tr|mf)\d{3})|nikon.*\bls-\d|officejet|deskjet|laserjet|\bhp envy"
    r"|plustek|opticfilm|reflecta|pacific image|microtek|mustek|\bumax|flextight|imacon|\bbrother\b|doxie"
    r"|noritsu|\bqss\b|ez controller|frontier|\b(sp-?[123]?[05]00|slp\d+)\b|pakon|d-lab|silverfast|photomyne",
    re.IGNORECASE,
)
_SCAN_WORD = re.compile(r"(?<![a-z])(ge|ein)?scan(s|ned|ner|ning|nt)?(?![a-z])", re.IGNORECASE)
# "Summer '85" and "the 70s". Prints from before the 1930s are seldom so labelled.
_SHORT_YEAR = re.compile(r"(?<!\d)['’‘](?=[3-9]\d(?!\d))|(?<![\w'’‘])(?=[3-9]0(?:['’]?s|er)\b)")
_YEARS = re.compile(
    r"(?P<about>(?<![a-z])(?:about|around|approx|circa|ca?|um|vers)[._ ]*|~ ?)?"
    r"(?(about)|(?<![a-z\d]))(?P<year>(?:18|19|20)\d\d)"
    r"(?:(?P<decade>(?<=0)(?:['’]?s|er))"
    r"|(?P<mark>[-_.]?)(?P<month>0[1-9]|1[0-2])(?:(?P=mark)(?P<day>[0-3]\d))?"
    r"| ?(?:[-–]|to) ?(?P<until>(?:18|19|20)?\d\d))?(?![a-z\d])",
    re.IGNORECASE,
)


def is_scan(name: str, own: list[Claims]) -> bool:
    """By the device or program that made it or, if no camera did, by its name."""
    if any(_SCANNER.search(maker or "") for claims in own for maker in (claims.camera, claims.software)):
        return True
    return bool(_SCAN_WORD.search(name)) and not any(claims.camera or claims.original for claims in own)


def owners_date(name: str, own: list[Claims], ranked: list[Moment | None]) -> Moment | None:
    """The best of a scan's dates that its owner gave it, and that is not the scanner's stamp."""
    stamps = [claims.digitized for claims in own if claims.digitized] or [
        claims.original for claims in own if claims.original and claims.original.clock.time() != time()
    ]
    if (named := from_file_name(name)) and _SCAN_WORD.search(name):
        stamps.append(named)
    for moment in filter(None, [*ranked, named]):
        if moment.clock.year < FIRST_SCANS or all(abs(moment.clock - each.clock).days for each in stamps):
            return moment
    return None


def folder_date(path: str) -> tuple[datetime, Precision] | None:
    """From the closest folder with a year, such as "Wedding 1974" or "1980s". "Scans 2019" has none."""
    for folder in PurePath(path).parents[:FOLDERS_UP]:
        last = FIRST_SCANS - 1 if _SCAN_WORD.search(folder.name) else datetime.now().year
        for match in _YEARS.finditer(_SHORT_YEAR.sub(r" 19", folder.name)):
            if FIRST_PHOTOGRAPH <= int(match["year"]) <= last:
                return _date(match)
    return None


def _date(match: re.Match[str]) -> tuple[datetime, Precision]:
    year = int(match["year"])
    if match["decade"]:
        return datetime(year + 5, 1, 1), Precision.DECADE
    if match["until"] and (years := int(match["year"][: -len(match["until"])] + match["until"]) - year) > 0:
        return datetime(year + years // 2, 1, 1), Precision.ABOUT if years <= 5 else Precision.DECADE
    if not match["month"]:
        return datetime(year, 1, 1), Precision.ABOUT if match["about"] else Precision.YEAR
    try:
        return datetime(year, int(match["month"]), int(match["day"] or 0)), Precision.DAY
    except ValueError:
        return datetime(year, int(match["month"]), 1), Precision.MONTH
