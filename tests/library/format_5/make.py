"""Makes library.zip. Run it from the root folder, with the release that wrote format 5 on the path."""

import io
import shutil
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image

from tagger.library import albums, analysis, backups, circles, decisions, events, export, people
from tagger.library.core import Library
from tagger.library.decisions import Target
from tagger.library.importing import import_folders
from tagger.library.photos import photos_by_id
from tagger.media.faces.finder import Face
from tests.sample_photos import write_photo
from tests.scenes import PLACES, scene


def fill(library, photos):
    for number in range(8):
        taken = datetime(2019, 3, 9, 11) + timedelta(days=400 * (number // 4), minutes=number)
        write_photo(
            photos / "family" / f"{number}.jpg", taken, 41.9, 12.5, picture=scene(number).resize((160, 120))
        )
    write_photo(photos / "family" / "scan.jpg", seed=1, people={"Dee": PLACES[1]})
    write_photo(photos / "private" / "a.jpg", seed=2)
    import_folders(library, [photos])
    analysis.analyze(library, None)
    for source in analysis.sources_of(library, [1, 2, 7]):
        vector = np.random.default_rng(0).standard_normal(128)
        Image.new("RGB", (64, 64)).save(portrait := io.BytesIO(), "JPEG")
        embedding = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
        face = Face(PLACES[0], 0.9, 0.9, embedding, bytes(128), portrait.getvalue())
        (thumbnail,) = library.rows("SELECT jpeg FROM cache.thumbnails WHERE photo_id = ?", source.photo)[0]
        analysis.save(library, [analysis.Analysis(source, thumbnail, [face])])
    (source,) = analysis.sources_of(library, [8])
    analysis.save(library, [analysis.Analysis(source, None, (), "Reading it took more than 60 seconds.")])
    decisions.confirm(library, [Target(1, PLACES[0]), Target(2, PLACES[0]), Target(10)], "Ana")
    decisions.confirm(library, [Target(1, PLACES[2])], "Cy")
    decisions.confirm(library, [Target(3)], people.Namesake("Ana"))
    decisions.reject(library, [Target(4)], "Cy")
    decisions.set_stranger(library, [Target(2, PLACES[1])])
    decisions.set_complete(library, [1])
    people.rename(library, "Dee", "Deirdre")
    people.set_birth_date(library, "Cy", date(2010, 1, 2))
    circles.name_circle(library, "Family", ["Cy", "Deirdre"])
    event = photos_by_id(library, [1])[1].event
    events.rename_event(library, event, "Rome with Cy")
    events.set_attendance(library, event, "Deirdre")
    events.set_date(library, [9], "about 1985")
    export.export_sidecars(library)
    albums.remove_albums(library, albums.albums_under(library, photos / "private"))
    backups.back_up(library)
    decisions.confirm(library, [Target(5, PLACES[1])], "Ben")
    library.undo()


if __name__ == "__main__":
    with Library(Path("made/library")) as library:
        fill(library, Path("made/photos").absolute())
    with zipfile.ZipFile(Path(__file__).with_name("library.zip"), "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted(Path("made").rglob("*.*")):
            archive.write(path, path.relative_to("made"))
    shutil.rmtree("made")
