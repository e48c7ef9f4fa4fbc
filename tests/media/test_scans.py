from datetime import datetime

import pytest
from PIL.ExifTags import Base

from tagger.precision import Precision
from tests.media.samples import facts, photo, sidecar

SCANNED = "2019:11:17 15:02:11"
EPSON = {Base.Make: "EPSON", Base.Model: "Perfection V600"}
NO_CAMERA = {Base.Make: "", Base.Model: ""}


def dated(path, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    found = facts(photo(path, **fields))
    return found.taken and (found.taken.date().isoformat(), found.precision)


@pytest.mark.parametrize(
    ("folder", "date"),
    [
        ("Wedding 1974", ("1974-01-01", Precision.YEAR)),
        ("1974/Wedding", ("1974-01-01", Precision.YEAR)),
        ("1974-06 Wedding", ("1974-06-01", Precision.MONTH)),
        ("1974_06_08_wedding", ("1974-06-08", Precision.DAY)),
        ("Gran ca. 1985", ("1985-01-01", Precision.ABOUT)),
        ("c1985", ("1985-01-01", Precision.ABOUT)),
        ("Leeds 1984-86", ("1985-01-01", Precision.ABOUT)),
        ("1980s", ("1985-01-01", Precision.DECADE)),
        ("Summer '85", ("1985-01-01", Precision.YEAR)),
        ("The 70s", ("1975-01-01", Precision.DECADE)),
        ("Gran's 80th", None),
        ("Scans 2019/1974", ("1974-01-01", Precision.YEAR)),
        ("Scanned in 2019 from 1974", ("1974-01-01", Precision.YEAR)),
        ("Scans 2019/Box 3", None),
        ("Box 3/Roll 197412345", None),
    ],
)
def test_a_scan_is_dated_by_its_folder(tmp_path, folder, date):
    assert dated(tmp_path / folder / "img001.jpg", taken=SCANNED, main=EPSON) == date


@pytest.mark.parametrize(
    ("make", "model", "software", "is_scanner"),
    [
        ("Canon", "CanoScan LiDE 220", "", True),
        ("Nikon", "LS-5000", "", True),
        ("NORITSU KOKI", "EZ Controller", "", True),
        ("FUJI PHOTO FILM CO., LTD.", "SP-3000", "", True),
        ("HP", "HP Scanjet G4050", "", True),
        ("Canon", "MG5700 series", "", True),
        ("", "", "VueScan 9 x64", True),
        ("Google", "Pixel 3", "Google PhotoScan", True),
        ("Canon", "Canon EOS 5D", "", False),
        ("SEIKO EPSON CORP.", "R-D1", "", False),
        ("OLYMPUS IMAGING CORP.", "SP500UZ", "", False),
        ("OLYMPUS IMAGING CORP.", "SP-100EE", "", False),
        ("Hewlett-Packard", "HP PhotoSmart R707", "", False),
    ],
)
def test_scanners_are_told_from_cameras(tmp_path, make, model, software, is_scanner):
    main = {Base.Make: make, Base.Model: model, Base.Software: software}
    taken, _ = dated(tmp_path / "Wedding 1974" / "a.jpg", taken=SCANNED, main=main)
    assert taken == ("1974-01-01" if is_scanner else "2019-11-17")


def test_a_scan_keeps_the_date_that_its_owner_gave_it(tmp_path):
    folder, stamped = tmp_path / "Wedding 1974", {Base.DateTimeDigitized: SCANNED}
    assert dated(folder / "a.jpg", taken="1974:06:08 14:00:00", main=EPSON)[0] == "1974-06-08"
    assert (
        dated(folder / "b.jpg", taken="2001:06:08 14:00:00", main=EPSON, details=stamped)[0] == "2001-06-08"
    )
    assert dated(folder / "1974-06-09 church.jpg", taken=SCANNED, main=EPSON) == ("1974-06-09", Precision.DAY)
    assert dated(folder / "Scan_20191117.jpg", taken=None, main=NO_CAMERA) == ("1974-01-01", Precision.YEAR)
    sidecar(folder / "c.jpg", "<exif:DateTimeOriginal>2002-05</exif:DateTimeOriginal>")
    assert dated(folder / "c.jpg", taken=SCANNED, main=EPSON) == ("2002-05-01", Precision.MONTH)


def test_a_date_in_a_name_has_no_time(tmp_path):
    found = facts(photo(tmp_path / "IMG-20190615-WA0001.jpg", taken=None))
    assert (found.taken, found.precision) == (datetime(2019, 6, 15), Precision.DAY)
