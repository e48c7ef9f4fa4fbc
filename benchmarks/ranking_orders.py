"""Compare orders for the review queue: answer its first photos, then see how well the rest are ranked.

python -m benchmarks.ranking_orders TABLE.csv...
"""

from collections.abc import Callable

import numpy as np

from benchmarks.ranking_trials import Trial, print_header, print_row, trial_parser, trials
from tagger.engine.graphs.pagerank import page_rank
from tagger.engine.photos import Floats, Ints
from tagger.engine.propagation.context import Context
from tagger.engine.ranking import review_order

ANSWERED = 0.02, 0.05, 0.1, 0.25


def centrality(trial: Trial) -> tuple[Floats, Ints]:
    """The PageRank of each photo's event, over links that point to the events that send it scores."""
    # Only events with a participant send scores, so one person stands in every photo.
    context = Context(trial.photos, trial.decisions(np.ones((len(trial.photos), 1), bool)))
    return page_rank(context.links.matrix(len(context.events))).scores[context.event], context.event


def by_page_rank(trial: Trial) -> Ints:
    """Events take turns by PageRank over answers so far, each with a random photo."""
    ranks, event = centrality(trial)
    rows = np.random.default_rng(0).permutation(len(event))
    rows = rows[np.argsort(event[rows], kind="stable")]
    turn = np.arange(len(rows)) - event[rows].searchsorted(event[rows])
    return rows[np.argsort(-ranks[rows] / (turn + 1), kind="stable")]


ORDERS: dict[str, Callable[[Trial], Ints]] = {
    "review": lambda trial: review_order(trial.photos, trial.decisions(np.zeros_like(trial.truth))),
    "pagerank": by_page_rank,
    "random": lambda trial: np.random.default_rng(0).permutation(len(trial.photos)),
    "capture": lambda trial: np.arange(len(trial.photos)),
}


def on_a_key(trial: Trial, order: Ints, share: float) -> float:
    """The share of the remaining tags that are among their photo's nine candidates."""
    done, rest = np.split(order, [int(share * len(order))])
    known = np.zeros_like(trial.truth)
    known[done] = trial.truth[done]
    ranker = trial.ranker(trial.decisions(known, done), trial.prior)
    people, truth = ranker.shortlist(rest, 9).people, trial.truth[rest]
    return (np.take_along_axis(truth, people, axis=1) & (people >= 0)).sum() / truth.sum()


def main() -> None:
    args = trial_parser(__doc__).parse_args()
    print_header("table", *ORDERS)
    for trial in trials(args):
        orders = [order(trial) for order in ORDERS.values()]
        print_row(
            trial.name, *(np.mean([on_a_key(trial, order, share) for share in ANSWERED]) for order in orders)
        )


if __name__ == "__main__":
    main()
