"""Fit the weights of a softmax over options, held near a prior."""

import numpy as np

from tagger.engine.photos import Bools, Floats

_NEVER = -1e4  # the score of an option that is not offered; finite, so that no row gives NaN
_CURVATURE_EXAMPLES = 1000


def log_shares(scores: Floats, offered: Bools) -> Floats:
    """The log softmax over the offered options, along the last axis."""
    scores = np.where(offered, scores, _NEVER)
    scores = scores - scores.max(axis=-1, keepdims=True, initial=_NEVER)
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


def fit_softmax(
    evidence: Floats,
    chosen: Bools | Floats,
    offered: Bools,
    prior: Floats,
    strength: float | Floats,
    importance: Floats | None = None,
) -> Floats:
    """The w that minimises  strength/2 |w - prior|^2 - sum(importance chosen log softmax(evidence w)).

    `evidence` has the shape (examples, options, features). An example may have several chosen options.
    With no examples the answer is the prior.
    """
    from scipy.optimize import minimize

    prior = np.asarray(prior, float)
    target = (chosen * offered).astype(evidence.dtype)
    if importance is not None:
        target *= importance[:, None]
    if not target.any():
        return prior
    mass = target.sum(axis=1, keepdims=True)
    flat = evidence.reshape(-1, len(prior))
    precision = np.broadcast_to(strength, prior.shape)

    # Pieces of evidence are much alike. Searching in whitened coordinates takes a tenth of the steps.
    curvature = _curvature(evidence, offered, mass, prior) + np.diag(precision)
    unwhiten = np.linalg.inv(np.linalg.cholesky(curvature)).T

    def loss(position: Floats) -> tuple[float, Floats]:
        shift = unwhiten @ position
        logs = log_shares((flat @ (prior + shift).astype(flat.dtype)).reshape(target.shape), offered)
        gradient = (np.exp(logs) * mass - target).ravel() @ flat + precision * shift
        return precision @ shift**2 / 2 - (target * logs).sum(dtype=float), gradient @ unwhiten

    options = {"maxiter": 50, "ftol": 1e-6}
    found = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options=options)
    return prior + unwhiten @ found.x


def fit_logistic(
    evidence: Floats,
    outcome: Bools,
    prior: Floats,
    strength: float | Floats,
    importance: Floats | None = None,
) -> Floats:
    """Logistic regression on (examples, features): a softmax of yes against a no that scores 0."""
    options = np.stack([evidence, np.zeros_like(evidence)], axis=1)
    chosen = np.stack([outcome, ~outcome], axis=1)
    return fit_softmax(options, chosen, np.ones_like(chosen), prior, strength, importance)


def _curvature(evidence: Floats, offered: Bools, mass: Floats, weights: Floats) -> Floats:
    """The Hessian of the log loss at `weights`, estimated from evenly spaced examples."""
    step = -(-evidence[..., 0].size // (_CURVATURE_EXAMPLES * 30))
    sample = evidence[::step].astype(float)
    shares = np.exp(log_shares(sample @ weights, offered[::step]))[..., None]
    sample -= (shares * sample).sum(axis=1, keepdims=True)
    sample *= np.sqrt(shares * mass[::step, None] * step)
    flat = sample.reshape(-1, len(weights))
    return flat.T @ flat
