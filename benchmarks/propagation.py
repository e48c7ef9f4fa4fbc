"""Propagation and diffusion at the chapter's size, each beside its baseline at the same error.

    python -m benchmarks.propagation [--events 10000] [--only propagation|diffusion]

scikit-learn's LabelSpreading takes a few minutes at the full size. Everything runs on one thread.
"""

import argparse
import time
import warnings
from bisect import bisect_left

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.semi_supervised import LabelSpreading
from threadpoolctl import threadpool_limits

from benchmarks.chapter_model import (
    PEOPLE,
    SPACE_WINDOW,
    TIME_WINDOW,
    chapter_transfers,
    random_network,
    random_ontology,
)
from tagger.engine import diffuse, propagate, within_reach


def timed(run, repeats=1):
    """The result, and the best time."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = run()
        seconds.append(time.perf_counter() - start)
    return result, min(seconds)


def plain_propagation(network, epsilon):
    """A KD-tree and a float32 CSR loop, with the temporal and the spatial function."""
    points = np.column_stack(
        [network.start / TIME_WINDOW, network.lat / SPACE_WINDOW, network.lon / SPACE_WINDOW]
    )
    one, other = KDTree(points).query_pairs(1, p=np.inf, output_type="ndarray").T
    step = points[one] - points[other]
    in_time, in_space = 1 - abs(step[:, 0]), 1 - np.hypot(step[:, 1], step[:, 2])
    near = in_space > 0
    source, target = np.append(one[near], other[near]), np.append(other[near], one[near])
    weight = np.tile((in_time * in_space)[near], 2) / np.bincount(target)[target]
    matrix = sparse.csr_array((weight.astype(np.float32), (target, source)), shape=(len(network),) * 2)
    pinned, scores = network.present.nonzero(), network.present.astype(np.float32).toarray()
    while True:
        previous, scores = scores, matrix @ scores
        scores[pinned] = 1
        if abs(scores - previous).sum(axis=1).max() < epsilon:
            return scores


def loosest(run, error_of, allowed):
    """The loosest tolerance at which `run` is as accurate as its baseline."""
    tolerances = np.geomspace(0.1, 1e-9, 63)
    return tolerances[bisect_left(tolerances, True, hi=62, key=lambda each: error_of(run(each)) <= allowed)]


def compare(task, baseline_name, baseline, ours, error_of, repeats):
    theirs, their_seconds = timed(baseline, repeats)
    tolerance = loosest(ours, error_of, error_of(theirs))
    result, seconds = timed(lambda: ours(tolerance), repeats)
    print(
        f"| {task} | {baseline_name} | {their_seconds:.2f} s | {error_of(theirs):.1e} "
        f"| {seconds:.2f} s | {error_of(result):.1e} | {their_seconds / seconds:.1f}x |",
        flush=True,
    )


def compare_propagation(network, transfers, epsilon):
    """Both sides find the neighbours too. The error is an event's largest L1 distance from the truth."""
    exact = plain_propagation(network, 1e-7)
    compare(
        f"propagation, epsilon {epsilon:g}",
        "SciPy CSR loop",
        lambda: plain_propagation(network, epsilon),
        lambda tolerance: propagate(network, within_reach(network, transfers), epsilon=tolerance).scores,
        lambda scores: abs(scores - exact).sum(axis=1).max(),
        repeats=5,
    )


def compare_diffusion(network, transfers, rng):
    """One label for half the events, as LabelSpreading needs. Errors are taken on rows that sum to 1."""
    graph = within_reach(network, transfers).matrix(len(network)).astype(float)
    label = np.where(rng.random(len(network)) < 0.5, rng.permutation(len(network)) % PEOPLE, -1)
    known = label[:, None] == np.unique(label[label >= 0])

    def shares(scores):
        return scores / scores.sum(axis=1, keepdims=True).clip(1e-30)

    def label_spreading():
        spreading = LabelSpreading(kernel=lambda *_: graph, alpha=0.99, max_iter=10_000)
        with warnings.catch_warnings(action="ignore"):
            return spreading.fit(np.zeros((len(label), 1)), label).label_distributions_

    exact = shares(diffuse(graph, known, tolerance=1e-10).scores)
    compare(
        "diffusion, alpha 0.99",
        "LabelSpreading",
        label_spreading,
        lambda tolerance: diffuse(graph, known, tolerance=tolerance).scores,
        lambda scores: abs(shares(scores) - exact).sum(axis=1).max(),
        repeats=1,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--events", type=int, default=10_000)
    parser.add_argument("--only", choices=["propagation", "diffusion"])
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    network = random_network(rng, random_ontology(rng), arguments.events)
    # Time and space alone leave no link at weight 0, so neither side can skip any.
    transfers = chapter_transfers(objects=False, structure=False)
    print(f"{len(network):,} events, {PEOPLE} people, {len(within_reach(network, transfers)):,} links\n")
    print(
        "| task | baseline | its time | its error | our time | our error | speed-up |\n" + "| --- " * 7 + "|"
    )
    with threadpool_limits(1):
        if arguments.only != "diffusion":
            for epsilon in (1e-3, 1e-5):
                compare_propagation(network, transfers, epsilon)
        if arguments.only != "propagation":
            compare_diffusion(network, transfers, rng)


if __name__ == "__main__":
    main()
