"""The ranker's weights, fitted again only when the decisions have changed enough to matter."""

import json
from contextlib import suppress

from tagger.engine import ranking
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Decisions, Photos
from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library

REFIT_AT_CHANGE = 0.05


def is_due(count: int, fitted_on: int) -> bool:
    return abs(count - fitted_on) > REFIT_AT_CHANGE * fitted_on


class Learning:
    """They are kept in the cache, since fitting takes far longer than the rest of a refresh."""

    def __init__(self, library: Library) -> None:
        self._path = library.cache_folder / "weights.json"
        self.weights, self._fitted_on = ranking.SHIPPED, (0, 0)
        with suppress(OSError, ValueError, TaggerError):  # absent, cut short, or another version's
            fitted_on, weights = json.loads(self._path.read_bytes())
            self.weights, self._fitted_on = ranking.Weights.from_json(weights), tuple(fitted_on)

    def update(self, photos: Photos, decisions: Decisions, ontology: Ontology) -> ranking.Weights:
        answers = len(decisions.confirmed) + len(decisions.rejected) + len(decisions.complete)
        counts = len(photos), answers
        if any(map(is_due, counts, self._fitted_on)):
            self.weights, self._fitted_on = ranking.fit(photos, decisions, ontology=ontology), counts
            with suppress(OSError):
                self._path.write_text(json.dumps([counts, self.weights.to_json()]), encoding="utf-8")
        return self.weights
