"""Repeat the sources' experiments, print their figures and draw docs/images/chapter.png.

    python -m benchmarks.chapter_experiments [--table TABLE.csv]...

Tags are removed from generated events, and from the events of each table in the format of `tagger rank`.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from benchmarks.block_model import block_model
from benchmarks.chapter_model import chapter_transfers, random_network, random_ontology
from tagger.engine import Context, Decay, Transfers, propagate, search_community, within_reach
from tagger.library.table.reading import read_table

EPSILON = 1e-4
REMOVALS = 100
PLOT = Path(__file__).parents[1] / "docs" / "images" / "chapter.png"


def deltas(network, transfers):
    return propagate(network, within_reach(network, transfers), epsilon=EPSILON, in_step=True).deltas


def ranks_of_removed_tags(network, transfers, rng):
    """Remove one tag, propagate, and note its rank among the event's candidates; ties count against it."""
    ranks = []
    for event in rng.choice(np.flatnonzero(network.present.sum(axis=1) >= 2), REMOVALS):
        present = network.present.copy()
        person = rng.choice(present[[event]].indices)
        present[event, person] = False
        present.eliminate_zeros()
        hidden = replace(network, present=present)  # before anything is computed, Jaccard included
        scores = propagate(hidden, within_reach(hidden, transfers), epsilon=EPSILON).scores[event]
        ranks.append(np.delete(scores >= scores[person], present[[event]].indices).sum())
    return np.array(ranks)


def album_transfers(network):
    """The chapter's settings for albums: time linear over the whole span, 50 km, and Jaccard."""
    dates = network.start[np.isfinite(network.start)]
    time = Decay("linear", np.ptp(dates) + 1) if len(dates) else None
    return Transfers(time, Decay("linear", 50), order=Decay("linear", np.ptp(network.order) + 1))


def outermost(network):
    return network.only(np.flatnonzero(network.parent < 0))


def plot_convergence(axes, title, runs):
    print(f"\n| {title.lower()} | iterations to {EPSILON:g} |\n| --- | --- |")
    for label, history in runs.items():
        print(f"| {label} | {len(history)} |")
        axes.semilogy(range(1, len(history) + 1), history, marker=".", label=label)
    axes.axhline(EPSILON, color="grey", linestyle=":")
    axes.set(title=f"Convergence by {title.lower()}", xlabel="iteration", ylabel="largest L1 change")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)


def plot_ranks(axes, runs):
    print("\n| removed tags | first | top 10 | top 36 |\n| --- | --- | --- | --- |")
    for label, ranks in runs.items():
        print(f"| {label} | " + " | ".join(f"{np.mean(ranks <= top):.0%}" for top in (1, 10, 36)) + " |")
        axes.ecdf(ranks, label=label)
    axes.set(title="Ranks of removed tags", xlabel="rank", ylabel="found by this rank", xscale="log")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, loc="lower right")


def print_community_errors(graphs=40):
    print(f"\n| p | q | wrong nodes in {graphs} graphs: median | worst |\n| --- | --- | --- | --- |")
    for p, q in ((0.5, 0.01), (0.3, 0.05), (0.2, 0.05)):
        found = (search_community(block_model(seed, p, q), range(10)) for seed in range(1000, 1000 + graphs))
        wrong = [len(set(community.nodes) ^ set(range(100))) for community in found]
        print(f"| {p} | {q} | {np.median(wrong):g} | {max(wrong)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--table", type=Path, action="append", default=[])
    parser.add_argument("--plot", type=Path, default=PLOT)
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    ontology = random_ontology(rng)
    networks = {size: random_network(rng, ontology, size) for size in (500, 2000, 10_000)}
    windows = chapter_transfers(objects=False, structure=False)
    functions = {
        "time": replace(windows, space=None),
        "time and space": windows,
        "all but space": chapter_transfers(kinds=ontology.similarity, space=None),
        "all five": chapter_transfers(kinds=ontology.similarity),
    }
    generated = outermost(networks[500])
    ranks = {"generated": ranks_of_removed_tags(generated, Transfers(Decay("linear", 1)), rng)}
    for path in arguments.table:
        table = read_table(path)
        events = outermost(Context(table.photos, table.decisions).events)
        ranks[path.stem] = ranks_of_removed_tags(events, album_transfers(events), rng)

    figure = Figure(figsize=(12, 3.6), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    plot_convergence(
        left, "Size", {f"{size:,} events": deltas(each, windows) for size, each in networks.items()}
    )
    plot_convergence(
        middle, "Functions", {name: deltas(networks[10_000], each) for name, each in functions.items()}
    )
    plot_ranks(right, ranks)
    figure.savefig(arguments.plot, dpi=90)
    print_community_errors()


if __name__ == "__main__":
    main()
