"""A user who knows who everyone is, mends every mistake, and counts their actions. It imports no Tagger."""

from collections import Counter
from itertools import groupby
from math import ceil

GOAL = 0.95
STRANGER, UNSURE = "stranger", "unsure"
NEW_NAME, TYPED_NAME = 1, 2  # a known name takes a letter and Enter
PHOTOS_A_SCREEN, CANDIDATE_KEYS = 40, 6


class User:
    def __init__(self, photos, tags):
        """`tags` are the pairs of photo and name that are to be made."""
        self.photos, self.wanted = photos, set(map(tuple, tags))
        self.tags, self.names, self.actions = set(), set(), 0
        self._fewest = self._cost_by_hand(by_runs=True)

    @property
    def is_done(self):
        return len(self.tags) >= GOAL * len(self.wanted)

    def act(self, count=1):
        self.actions += count

    def look_through(self, lines, lines_a_screen):
        """A key for each screen but the first."""
        self.act(max(lines - 1, 0) // lines_a_screen)

    def give(self, name, on_a_key=()):
        self.act(NEW_NAME if name not in self.names else 1 if name in on_a_key else TYPED_NAME)
        self.names.add(name)

    def tag(self, photo, name):
        assert (photo, name) in self.wanted, "a wrong tag"
        self.tags.add((photo, name))

    def recognise(self, truths):
        """Who most of a row or a group are; a stranger unless some person makes up a third."""
        counts = Counter(truth for truth in truths if truth not in (STRANGER, UNSURE))
        ((name, count),) = counts.most_common(1) or [(STRANGER, 0)]
        return name if 3 * count >= len(truths) else STRANGER

    def strike(self, items, truths, name):
        """Returns the kept and the struck out. One that they cannot tell is left in, unscored."""
        kept = [item for item, truth in zip(items, truths, strict=True) if truth == name]
        struck = [item for item, truth in zip(items, truths, strict=True) if truth not in (name, UNSURE)]
        self.act(len(struck))
        return kept, struck

    def review(self, photo, questions, confirm):
        """`questions` are each region with its truth and ranked candidates, in the order of asking.

        Strangers are passed by a click on the next person, and the key that ends the photo takes the rest.
        """
        is_one_key = all(
            ranked and ranked[0][0] == truth and ranked[0][1] >= 0.5 for _, truth, ranked in questions
        )
        is_asked = True
        for region, truth, ranked in questions:
            if truth not in (STRANGER, UNSURE):
                if not is_one_key:
                    self.act(not is_asked)
                    self.give(truth, [name for name, _ in ranked[:CANDIDATE_KEYS]])
                confirm(region, truth)
                self.tag(photo, truth)
            is_asked = truth not in (STRANGER, UNSURE)
        self.act()

    def consider_the_grid(self):
        self._fewest = min(self._fewest, self.actions + self._cost_by_hand(by_runs=True))

    @property
    def totals(self):
        """As it went, with a click for each photo still missing; and with hindsight: had they turned to the
        grid at the best moment, and selected runs of photos there by their ends."""
        return self.actions + self._cost_by_hand(by_runs=False), self._fewest

    def _cost_by_hand(self, by_runs):
        """Of the rest, in the grid: look through it for each person, select their photos, and name them."""
        left = self.wanted - self.tags
        needed, actions = GOAL * len(self.wanted) - len(self.tags), 0
        for name, _ in sorted(
            Counter(name for _, name in left).items(), key=lambda pair: (-pair[1], pair[0])
        ):
            if needed <= 0:
                break
            actions += (TYPED_NAME if name in self.names else NEW_NAME) + (
                len(self.photos) - 1
            ) // PHOTOS_A_SCREEN
            for is_in, run in groupby(self.photos, lambda photo, name=name: (photo, name) in self.wanted):
                gain = min(sum((photo, name) in left for photo in run) * is_in, max(ceil(needed), 0))
                actions, needed = actions + (min(gain, 2) if by_runs else gain), needed - gain
        return actions
