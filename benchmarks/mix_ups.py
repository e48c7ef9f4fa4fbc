"""How often Second look finds a planted mix-up among real faces, and how often it sees one where none is.

python -m benchmarks.mix_ups WORK SET...

Every labelled face is confirmed. Then, for each person with eight faces or more in turn: they get the name of
the next such person, three of their faces do, or their later faces get a name of their own.
"""

from collections import Counter, defaultdict

import numpy as np

from benchmarks.labelled import albums_of, labelled_parser
from benchmarks.naming import calibration_file, folds_of
from benchmarks.ranking_trials import print_header, print_row
from scripts.fit_recognition import NO_PAIRS, read_album
from tagger.engine.recognition import (
    Calibration,
    Gallery,
    SightingDecisions,
    cluster,
    link,
    merges,
    splits,
    suspects,
)

FEWEST, FEW = 8, 3
KINDS = "two under one name", "three wrong faces", "one under two names"


def trials(known, calibration, scored):
    sightings = known.sightings(calibration)
    faces = sightings[: np.count_nonzero(sightings.has_face)]
    graph = link(faces, cluster(faces), known.described[: len(faces)], np.zeros(len(faces)))
    truth, count = known.person[: len(faces)], len(known.names)
    rows = np.flatnonzero(np.isin(truth, [known.names.index(name) for name in scored]))

    def decided(person):
        named = np.column_stack([rows, person[rows]])
        return Gallery(graph, SightingDecisions(count + 1, named, NO_PAIRS, NO_PAIRS[:, 0], NO_PAIRS))

    def renamed(some, name):
        return decided(np.where(np.isin(np.arange(len(truth)), some), name, truth))

    def is_found(wrong, name):
        gallery = renamed(wrong, name)
        sets = [part for split in splits(gallery, name) for part in (split.others, split.main)]
        sets.append(suspects(gallery, name)[:, 0])
        return any(np.isin(wrong, each).mean() > 0.5 and np.isin(each, wrong).mean() > 0.5 for each in sets)

    right, people = decided(truth), np.flatnonzero(np.bincount(truth[rows], minlength=1) >= FEWEST)
    counts = Counter(names=len(np.unique(truth[rows])), splits=len(splits(right)), merges=len(merges(right)))
    for person, other in zip(people, np.roll(people, -1), strict=True) if len(people) > 1 else ():
        theirs = np.flatnonzero(truth == person)
        pairs = map(set, merges(renamed(theirs[len(theirs) // 2 :], count)))
        found = is_found(theirs, other), is_found(theirs[:FEW], other), {person, count} in pairs
        counts.update(dict(zip(KINDS, map(int, found), strict=True)), trials=1)
    return counts


def main():
    args, totals = labelled_parser(__doc__).parse_args(), defaultdict(Counter)
    for album in albums_of(args.sets, args.work):
        for fold, scored in folds_of(album).items():
            calibration = Calibration.from_json(calibration_file(args.work, fold).read_text(encoding="utf-8"))
            totals[album.title].update(trials(read_album(album), calibration, scored))
    print_header("set", "trials", *KINDS, "names", "needless splits", "needless merges")
    for title, counts in totals.items():
        print_row(title, *(counts[key] for key in ("trials", *KINDS, "names", "splits", "merges")))


if __name__ == "__main__":
    main()
