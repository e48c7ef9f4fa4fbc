"""How well people are named in real pictures, each set with a calibration that was fitted without it.

python -m scripts.fit_recognition WORK SET...
python -m benchmarks.naming WORK SET... [--seeds 5] [--tagged 0.2] [--searched 1] [--without EVIDENCE]

Some photos are tagged as a user would, on the regions that were found. In each other photo with k people
who have a tag, the first k names offered for the photo are the answer.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.labelled import Album, albums_of, labelled_parser
from benchmarks.ranking_trials import print_header, print_row
from tagger.engine.recognition import Calibration, Ground, evidence, fitting, naming
from tagger.engine.recognition.likeness import AGE_TERMS
from tagger.library.analysis import results
from tagger.library.opening import open_library
from tagger.library.suggestions import Suggestions, reading_sightings
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target

SURE = 0.9
WITHOUT = {
    "figures": (),
    "ages": (Ground.AGE,),
    "links": (),
    "cast": (Ground.CAST, Ground.CONTEXT),
    "occasion": (Ground.CAST, Ground.CONTEXT),  # and figures, which count only within a day
}


def folds_of(album: Album) -> dict[str, set[str]]:
    """The people who are left out together. The set that teaches ages cannot be left out whole."""
    name, people = f"{album.set}-{album.name}", sorted(set(album.known.person))
    if (album.labels.view == "child").any():
        return {f"{name}-{half}": set(people[half::2]) for half in (0, 1)}
    return {name: set(people)}


def calibration_file(work: Path, fold: str) -> Path:
    return work / f"without-{fold}.json"


def blinded(calibration: Calibration, without: str | None) -> Calibration:
    links = {
        name: 0.0
        for name in calibration.link_weights
        if without == "links" or (without == "ages" and name in AGE_TERMS)
    }
    return replace(calibration, link_weights=calibration.link_weights | links)


def gather_without(grounds, gallery, question):
    found = evidence.gather(gallery, question)
    return replace(
        found, pieces=found.pieces * [ground not in grounds for ground in evidence.PIECES.values()]
    )


def score(album: Album, fold: str, seed: int, args) -> Counter:
    calibration = Calibration.from_json(calibration_file(args.work, fold).read_text(encoding="utf-8"))
    tagged, scored = album.sample(args.tagged, seed), folds_of(album)[fold]
    tags = album.known[album.known.photo.isin(tagged)]
    with (
        open_library(album.copy(args.work / "scratch")) as library,
        patch.object(reading_sightings, "shipped_calibration", lambda: blinded(calibration, args.without)),
    ):
        if args.without in ("figures", "occasion"):
            with library.write_cache() as db:
                db.execute("DELETE FROM regions WHERE kind = 'figure'")
                db.execute("DELETE FROM figures")
        unseen = set(album.photos) - {*tagged, *album.photos[: round(args.searched * len(album.photos))]}
        results.erase(library, unseen)
        with library.following_later():
            for tag in tags.itertuples():
                decisions.confirm(library, [Target(tag.photo, tag.region and tag.region.box)], tag.person)
        suggestions = Suggestions(library)
        suggestions.refresh()
        ranked = suggestions.for_photos(
            [photo for photo in album.photos if photo not in {*tagged, *unseen}], 20
        )
    counts = Counter()
    labels = dict(list(album.labels.groupby("photo")))
    for photo, suggested in ranked.items():
        here = labels.get(photo, album.labels[:0])
        hidden = here[here.person.isin(tags.person)].drop_duplicates("person")
        offers = {each.person.name: each.probability for each in suggested.whole}
        sure = {name for name, chance in offers.items() if chance >= SURE} & scored
        if "unsure" not in set(here.person):
            counts.update(offered=len(sure), right=len(sure & set(hidden.person)))
        for tag in hidden[hidden.person.isin(scored)].itertuples():
            for view in {"", tag.view}:
                counts[f"tags {view}"] += 1
                counts[f"wrong {view}"] += tag.person not in list(offers)[: len(hidden)]
            counts["sure"] += tag.person in sure
            counts["loss"] -= np.log(max(offers.get(tag.person, 0), 1e-3))
    return counts


def main() -> None:
    parser = labelled_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--tagged", type=float, default=0.2, help="the share of the photos; at least one is")
    parser.add_argument("--searched", type=float, default=1, help="the share searched for people so far")
    parser.add_argument("--without", choices=WITHOUT)
    args = parser.parse_args()
    totals, blind = defaultdict(Counter), partial(gather_without, WITHOUT.get(args.without, ()))
    with patch.object(naming, "gather", blind), patch.object(fitting, "gather", blind):
        for album in albums_of(args.sets, args.work):
            for fold in folds_of(album):
                for seed in range(args.seeds):
                    totals[album.title].update(score(album, fold, seed, args))
    print_header("set", "tags", "wrong", "log loss", "sure", "right when sure", "wrong by view")
    for title, counts in totals.items():
        views = sorted(key.removeprefix("tags ") for key in counts if key.startswith("tags "))
        by_view = ", ".join(
            f"{view} {counts[f'wrong {view}'] / counts[f'tags {view}']:.3f}" for view in views if view
        )
        shares = (counts[key] / max(counts["tags "], 1) for key in ("wrong ", "loss", "sure"))
        print_row(title, counts["tags "], *shares, f"{counts['right']} of {counts['offered']}", by_view)


if __name__ == "__main__":
    main()
