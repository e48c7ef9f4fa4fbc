"""Fit what recognition starts from, on labelled pictures (see benchmarks/labelled.py).

python -m scripts.fit_recognition WORK SET[@SCALE]...

It writes the shipped calibration, and in WORK one without each set, which alone is ever scored on that set.
A set of several albums is left out album by album. Ages are learned from a dated set whose `view` is `child`
under 13; that one is left out by halves of its people.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.labelled import Album, albums_of, labelled_parser
from benchmarks.naming import calibration_file, folds_of
from tagger.engine import ranking
from tagger.engine.photos import Decisions, Floats, Ints, Photos
from tagger.engine.ranking.softmax import fit_logistic
from tagger.engine.recognition import NOBODY, Calibration, Gallery, Question, SightingDecisions, cluster, link
from tagger.engine.recognition.evidence import PIECES
from tagger.engine.recognition.figures import compare_figures
from tagger.engine.recognition.fitting import NOBODY_COUNTS, Examples, examples, fit_examples
from tagger.engine.recognition.links import link_terms
from tagger.library.events.loading import load_timeline
from tagger.library.opening import open_library
from tagger.library.suggestions.by_context import CONTEXT_SHORTLIST
from tagger.library.suggestions.reading_sightings import CALIBRATION_FILE, Seen, read_figures, read_sightings
from tagger.media.faces.profiles import SFACE
from tagger.media.figures import appearance

UNSURE = -2
NO_PAIRS = np.empty((0, 2), int)
UNFITTED = Calibration(
    qualities=[0, 0.25, 0.75, 1],
    reliabilities=[0.1, 0.25, 0.68, 0.84],
    shared_directions=[[0] * SFACE.vector_length],
    age_weights=[0] * (SFACE.vector_length + 2),
    figure_parts=(appearance.PARTS, appearance.PATTERN_LENGTH, appearance.COLOUR_LENGTH),
    link_weights={},
    weights={},
)
PAIRS, OTHERS_FOR_EACH = 3000, 10
UNLABELLED_COUNTS = 0.4  # someone in the background may be anyone
SIGHTINGS_AN_ALBUM = 3000  # small albums are replayed more often


@dataclass(frozen=True)
class Habits:
    """Of a user, each as a share."""

    tagged: float
    boxless: float = 0
    corrected: float = 0  # strangers set aside, and wrong names rejected
    unnamed: float = 0  # people whom they never name
    has_figures: bool = True
    caution: float = NOBODY_COUNTS  # what a stranger counts for as an example


USERS = (
    *[Habits(0.2)] * 4,
    *[Habits(0.004, caution=3)] * 3,  # one early mistake spreads, and is hard to see
    *[Habits(0.03, caution=3)] * 2,
    Habits(0.08, caution=1),
    Habits(0.2, boxless=0.7),
    Habits(0.2, has_figures=False),
    Habits(0.4, corrected=0.2, unnamed=0.3),
    Habits(0.8, corrected=0.5, unnamed=0.1),  # near the end, much of what is left is strangers
)


@dataclass(frozen=True)
class Known:
    """An album as arrays, with the face vectors as the model gave them."""

    album: Album
    seen: Seen
    described: Floats
    person: Ints  # of each sighting
    present: np.ndarray  # photos by people, in capture order
    is_child: np.ndarray
    is_labelled: np.ndarray
    photos: Photos
    names: list[str]

    def without(self, people: set[str]) -> "Known":
        """As if the photos that show them had never been taken."""
        is_gone = self.present[:, np.isin(self.names, list(people))].any(axis=1)
        rows = np.flatnonzero(~is_gone[self.seen.sightings.step])
        seen = Seen(*(column[rows] for column in vars(self.seen).values()))
        present = self.present & ~is_gone[:, None]
        return replace(
            self,
            seen=seen,
            described=self.described[rows],
            person=self.person[rows],
            present=present,
            is_child=self.is_child[rows],
            is_labelled=self.is_labelled[rows],
        )

    def sightings(self, calibration: Calibration):
        raw = self.seen.sightings
        age = calibration.ages(raw.vector, raw.quality)
        return replace(raw, vector=calibration.distinctive(raw.vector), age=age, calibration=calibration)


def read_album(album: Album) -> Known:
    with open_library(album.library) as library:
        seen, timeline = read_sightings(library, UNFITTED), load_timeline(library)
        described, photos = read_figures(library, seen), timeline.photos()
    names = sorted(set(album.known.person))
    number = {name: at for at, name in enumerate(names)} | {"stranger": NOBODY, "unsure": UNSURE}
    labels = {row.region.detection: row for row in album.labels.itertuples() if row.region}
    person = np.array([number[labels[id].person] if id in labels else NOBODY for id in seen.ids.tolist()])
    is_child = np.array([id in labels and labels[id].view == "child" for id in seen.ids.tolist()])
    present = np.zeros((len(timeline), len(names)), bool)
    present[timeline.rows(album.known.photo), album.known.person.map(number)] = True
    return Known(
        album, seen, described, person, present, is_child, np.isin(seen.ids, list(labels)), photos, names
    )


def with_ages(calibration: Calibration, albums: Sequence[Known]) -> Calibration:
    """A ridge regression. A birth lies 13 years before someone's last childhood photo and their next."""
    faces, ages = [], []
    for known in (known for known in albums if known.is_child.any()):
        sightings = known.seen.sightings
        for person in np.unique(known.person[known.is_child]):
            rows = np.flatnonzero((known.person == person) & sightings.has_face)
            year, is_child = sightings.year[rows], known.is_child[rows]
            latest = min(year.min(), year[~is_child].min(initial=np.inf) - 13)
            born = (year[is_child].max(initial=latest + 10) - 13 + latest) / 2
            faces.append(np.column_stack([sightings.vector[rows], sightings.quality[rows]]))
            ages.append(np.log((year - born).clip(0) + 2))
    x, y = np.concatenate(faces), np.concatenate(ages)
    centred = x - x.mean(axis=0)
    weights = np.linalg.solve(centred.T @ centred + 1.5 * np.eye(x.shape[1]), centred.T @ y)
    return replace(
        calibration, age_weights=np.append(weights, y.mean() - x.mean(axis=0) @ weights).round(4).tolist()
    )


def with_shared_directions(calibration: Calibration, albums: Sequence[Known]) -> Calibration:
    faces = [known.seen.sightings[np.flatnonzero(known.seen.sightings.has_face)] for known in albums]
    vectors, quality = (
        np.concatenate([getattr(each, name) for each in faces]) for name in ("vector", "quality")
    )
    causes = np.column_stack([np.vander(quality, 2), calibration.ages(vectors, quality)])
    directions = np.linalg.qr(np.linalg.lstsq(causes, vectors)[0].T)[0].T
    return replace(calibration, shared_directions=directions.astype(float).round(4).tolist())


def with_link_weights(calibration: Calibration, albums: Sequence[Known]) -> Calibration:
    """A logistic regression on pairs, held to the odds at which they were drawn. Each person counts alike."""
    rng, parts = np.random.default_rng(0), []
    for known in albums:
        sightings, person = known.sightings(calibration), known.person
        figures = compare_figures(sightings, known.described, known.seen.clarity, lambda: None)[0]
        can_pair = (sightings.photo[:, None] != sightings.photo) & (person >= 0)[:, None] & (person != UNSURE)
        for is_same in (True, False):
            pairs = rng.permutation(np.argwhere(can_pair & ((person[:, None] == person) == is_same)))
            first, second = pairs[: PAIRS if is_same else 3 * PAIRS].T
            terms = link_terms(sightings, figures, first, second)
            importance = 1 / np.bincount(person[first])[person[first]] if is_same else np.ones(len(first))
            importance *= 400 * (1 if is_same else OTHERS_FOR_EACH) / importance.sum()
            parts.append(
                (
                    np.column_stack([*terms.values(), np.ones(len(first))]),
                    np.full(len(first), is_same),
                    importance,
                )
            )
    x, is_same, importance = map(np.concatenate, zip(*parts, strict=True))
    weights = np.append(np.zeros(len(terms)), -np.log(OTHERS_FOR_EACH))
    for _ in range(2):  # the second search starts near the answer
        weights = fit_logistic(x, is_same, weights, np.append(np.ones(len(terms)), 1e5), importance)
    return replace(calibration, link_weights=dict(zip(terms, weights[:-1].round(3).tolist(), strict=True)))


CONTEXTS: dict[tuple, Floats] = {}


def context_of(known: Known, tags: np.ndarray) -> Floats:
    """As the library's own ranker gives it, fitted on these tags."""
    key = known.album.set, known.album.name, tags.tobytes()
    if key not in CONTEXTS:
        decisions = Decisions(tags.shape[1], np.argwhere(tags), NO_PAIRS, NO_PAIRS[:, 0], NO_PAIRS, NO_PAIRS)
        ranker = ranking.Ranker(known.photos, decisions, ranking.fit(known.photos, decisions))
        likely = ranker.shortlist(np.arange(len(tags)), CONTEXT_SHORTLIST, own_tags=False)
        CONTEXTS[key] = np.zeros((len(tags), tags.shape[1] + 1), np.float32)
        np.put_along_axis(CONTEXTS[key], likely.people, likely.probability, axis=1)
    return CONTEXTS[key][:, :-1]


def replays(known: Known, calibration: Calibration) -> Iterator[Examples]:
    sightings = known.sightings(calibration)
    faces = sightings[: np.count_nonzero(sightings.has_face)]
    clustering = cluster(faces)
    graphs = {
        True: link(sightings, clustering, known.described, known.seen.clarity),
        False: link(faces, clustering, known.described[: len(faces)], np.zeros(len(faces))),
    }
    photos, people = known.present.shape
    for seed, habits in enumerate(USERS * int(np.clip(SIGHTINGS_AN_ALBUM / len(sightings) / 3, 1, 4))):
        rng, graph = np.random.default_rng(seed), graphs[habits.has_figures]
        is_tagged = rng.permutation(photos) < max(1, habits.tagged * photos)
        tags = known.present & is_tagged[:, None] & (rng.random(people) >= habits.unnamed)
        is_boxless, is_known = rng.random(photos) < habits.boxless, tags.any(axis=0)
        if not is_known.any():
            continue
        step, person = graph.sightings.step, known.person[: len(graph.sightings)]
        truth = np.where((person >= 0) & ~is_known[person.clip(0)], NOBODY, person)
        named = np.flatnonzero(is_tagged[step] & ~is_boxless[step] & (truth >= 0))
        allowed = np.tile(is_known, (photos, 1))
        allowed[step[named], truth[named]] = False
        photo_of = np.zeros(photos, int)
        photo_of[step] = graph.sightings.photo
        boxless = np.argwhere(tags & allowed & (photo_of > 0)[:, None])
        boxless[:, 0] = photo_of[boxless[:, 0]]
        is_corrected = (rng.random(len(step)) < habits.corrected) & (truth == NOBODY)
        decisions = SightingDecisions(
            people, np.column_stack([named, truth[named]]), NO_PAIRS, NO_PAIRS[:, 0], boxless
        )
        guess = Gallery(graph, decisions).person
        rejected = np.flatnonzero(
            (guess >= 0) & (guess != truth) & (truth != UNSURE) & (rng.random(len(step)) < habits.corrected)
        )
        decisions = replace(
            decisions,
            strangers=np.flatnonzero(is_corrected),
            rejected=np.column_stack([rejected, guess[rejected]]),
        )
        rows = np.setdiff1d(np.flatnonzero(~is_corrected), np.append(named, rejected))
        question = Question(rows, context_of(known, tags)[step[rows]], allowed[step[rows]])
        yield examples(
            Gallery(graph, decisions),
            question,
            truth[rows],
            habits.caution * np.where(known.is_labelled[rows], 1, UNLABELLED_COUNTS),
        )


def with_weights(calibration: Calibration, albums: Sequence[Known]) -> Calibration:
    parts = [part for known in albums for part in replays(known, calibration)]
    weights = np.zeros(len(PIECES))
    for _ in range(2):
        weights = fit_examples(parts, weights, 10.0)
    return replace(calibration, weights=dict(zip(PIECES, weights.round(3).tolist(), strict=True)))


def fitted(albums: Sequence[Known]) -> Calibration:
    calibration = UNFITTED
    for stage in (with_ages, with_shared_directions, with_link_weights, with_weights):
        calibration = stage(calibration, albums)
    return calibration


def main() -> None:
    args = labelled_parser(__doc__).parse_args()
    albums = [read_album(album) for album in albums_of(args.sets, args.work)]
    CALIBRATION_FILE.write_text(fitted(albums).to_json(), encoding="utf-8")
    folds = {name: people for known in albums for name, people in folds_of(known.album).items()}
    for fold, people in folds.items():
        rest = [known for known in albums if fold not in folds_of(known.album)]
        rest += [
            known.without(people)
            for known in albums
            if len(folds_of(known.album)) > 1 and fold in folds_of(known.album)
        ]
        calibration_file(args.work, fold).write_text(fitted(rest).to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
