"""What the iterative methods return."""

from dataclasses import dataclass

from tagger.engine.photos import Floats


@dataclass(frozen=True)
class Solution:
    scores: Floats
    deltas: tuple[float, ...]  # what the method's convergence test measured after each iteration
    converged: bool  # False when the iterations ran out first

    @property
    def iterations(self) -> int:
        return len(self.deltas)
