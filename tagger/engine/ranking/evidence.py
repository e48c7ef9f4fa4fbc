"""The named pieces of evidence for each shortlisted person, and the setting in which they are weighed."""

from collections.abc import Callable

import numpy as np

from tagger.engine.photos import Bools, Floats
from tagger.engine.ranking.index import DAY
from tagger.engine.ranking.reasons import Basis
from tagger.engine.ranking.scales import closeness, fade, log_scaled
from tagger.engine.ranking.surroundings import Surroundings
from tagger.engine.ranking.weightings import WEIGHTINGS
from tagger.engine.ranking.windows import Window

Measure = Callable[[Surroundings], np.ndarray]
_DOUBT = np.float32(0.02)  # added to each total weight, so that one far neighbour does not give a share of 1


def _near(steps: Floats) -> Floats:
    return closeness(steps - 1, 5000)


def _share_of_year(s: Surroundings) -> Floats:
    half = 180 * DAY
    everyone = s.count_within(s.index.by_group["timeline"], np.zeros((len(s.rows), 1), int), half, half)
    return s.count_within(s.index.by_person, s.people, half, half) / (everyone + 1)


def _mean(weights: Floats, values: Floats | Bools) -> Floats:
    return (weights * values).sum(axis=1) / (weights.sum(axis=1) + _DOUBT)


def _nearby(s: Surroundings) -> Floats:
    window = s.windows["timeline"]
    return window.found * fade(window.steps, 5)


def _alike(s: Surroundings) -> Floats:
    window = s.windows["company"]
    return window.found * window.jaccard**2 * fade(window.rank, 8)


def _with_camera(s: Surroundings, weigh: Callable[[Window], Floats]) -> Floats:
    """How much more of this camera's photos a person is in than of all, or less, as its owner is."""
    if not s.windows["camera"].found.any():
        return np.zeros(s.people.shape, np.float32)
    own, every = (s.windows[name].found * weigh(s.windows[name]) for name in ("camera", "timeline"))
    usual = s.tally("timeline", every[..., None])[..., 0] / (every.sum(axis=1, keepdims=True) + _DOUBT)
    # A camera with few answered photos is taken to be like the others.
    share = (s.tally("camera", own[..., None])[..., 0] + usual) / (own.sum(axis=1, keepdims=True) + 1)
    return log_scaled(share) - log_scaled(usual)


def _ever_with_camera(s: Surroundings) -> Floats:
    """The same over the whole library, which knows whose friends are whose."""
    camera = s.index.photo_index.groups["camera"][s.rows]
    if camera.max() < 0:
        return np.zeros(s.people.shape, np.float32)
    tags, answered = s.index.by_camera
    own, is_answered = s.index.totals - s.totals, len(s.index.answered) - s.answered
    usual = s.pick(s.totals) / (s.answered + 1)
    share = (s.pick(tags[camera].toarray() - own) + 10 * usual) / (answered[camera, None] - is_answered + 10)
    # Once the event itself has answers, these say the same and better.
    say = (camera >= 0) * fade(s.windows["event"].found.sum(axis=1), 3)
    return say[:, None] * np.log((share.clip(0) + 0.002) / (usual + 0.002)) / 4


# Beside the shares of the weightings. 0 always means no evidence.
_OF_PERSON: dict[str, tuple[Basis, Measure]] = {
    "steps since": (Basis.BEFORE, lambda s: _near(s.steps[..., 0])),
    "steps until": (Basis.AFTER, lambda s: _near(s.steps[..., 1])),
    "steps to nearest": (Basis.NEARBY, lambda s: _near(np.minimum(*s.steps.T).T)),
    "steps to farther side": (Basis.NEARBY, lambda s: _near(np.maximum(*s.steps.T).T)),
    "time to nearest": (Basis.NEARBY, lambda s: closeness(np.fmin(*s.seconds.T).T / 10, 365 * DAY)),
    "months": (Basis.NEARBY, lambda s: log_scaled(_share_of_year(s))),
    "tags": (Basis.FREQUENT, lambda s: np.log1p(np.minimum(s.pick(s.totals), 30)) / 3),
    "share of tags": (Basis.FREQUENT, lambda s: log_scaled(s.pick(s.totals) / (s.answered + 1))),
    "rejected nearby": (Basis.REJECTED, lambda s: closeness(s.steps_to_rejection() - 1, 30)),
    "attended": (Basis.ATTENDED, lambda s: s.pick(s.attended)),
    "attended another part": (Basis.ATTENDED, lambda s: s.pick(s.attended_part)),
    "invited": (Basis.INVITED, lambda s: s.pick(s.invited)),
    "seen in event": (Basis.EVENT, lambda s: s.pick(s.in_event)),
    "seen in album": (Basis.ALBUM, lambda s: s.pick(s.windows["album"].holds())),
    "propagation": (Basis.SIMILAR, lambda s: log_scaled(3 * s.pick(s.library_wide_scores.propagation))),
    "diffusion": (Basis.SIMILAR, lambda s: log_scaled(3 * s.pick(s.library_wide_scores.diffusion))),
    "friends of companions": (
        Basis.FRIENDS,
        lambda s: log_scaled(3 * s.pick(s.library_wide_scores.friends_of_companions)),
    ),
    "friends of people nearby": (
        Basis.FRIENDS,
        lambda s: log_scaled(3 * s.pick(s.library_wide_scores.friends_of_nearby)),
    ),
    "camera": (Basis.CAMERA, lambda s: _with_camera(s, lambda w: fade(w.rank, 60))),
    "camera ever": (Basis.CAMERA, _ever_with_camera),
    "camera in event": (Basis.CAMERA, lambda s: _with_camera(s, lambda w: w.same_event * fade(w.rank, 20))),
}
# Beside the total of each weighting: what tells how far a piece can be trusted for this photo.
_OF_PHOTO: dict[str, Measure] = {
    "constant": lambda s: np.ones(len(s.rows)),
    "background": lambda s: s.has_library_wide,
    "tagged": lambda s: s.tagged,
    "confirmed": lambda s: np.log1p(s.given.sum(axis=1)) / 2,
    "passed over": lambda s: np.log1p((s.promise > s.least_confirmed).sum(axis=1)) / 3,
    "dated": lambda s: s.index.photo_index.has_day[s.rows],
    "answered": lambda s: np.log1p(np.minimum(s.answered, 300)) / 5,
    "others nearby": lambda s: _mean(_nearby(s), np.log1p(s.windows["timeline"].others)),
    "others with them": lambda s: _mean(_alike(s), np.log1p(s.windows["company"].others)),
    "same people nearby": lambda s: _mean(_alike(s), s.windows["company"].jaccard == 1),
    "nobody nearby": lambda s: _mean(_nearby(s), s.windows["timeline"].sizes == 0),
}
_SHARES = {each.name: each.basis for weightings in WEIGHTINGS.values() for each in weightings}
PIECES = _SHARES | {name: basis for name, (basis, _) in _OF_PERSON.items()}
SETTING = [*(f"weight of {name}" for name in _SHARES), *_OF_PHOTO]


def measure(around: Surroundings) -> tuple[Floats, Floats]:
    """The pieces (rows, shortlist, PIECES) and the setting (rows, SETTING)."""
    shares, totals = [], []
    for name, weightings in WEIGHTINGS.items():
        window = around.windows[name]
        weights = np.zeros((len(weightings), *window.found.shape), np.float32)
        if window.found.any():
            for weight, weighting in zip(weights, weightings, strict=True):
                np.multiply(weighting.weigh(window), window.found, out=weight)
        total = weights.sum(axis=2).T
        shares.append(log_scaled(around.tally(name, weights.transpose(1, 2, 0)) / (total[:, None] + _DOUBT)))
        totals.append(np.log1p(total * 20) / 5)
    of_person = np.array([of(around) for _, of in _OF_PERSON.values()], np.float32)
    pieces = np.concatenate([*shares, of_person.transpose(1, 2, 0)], axis=2)
    return pieces, np.column_stack([*totals, *(of(around) for of in _OF_PHOTO.values())]).astype(np.float32)
