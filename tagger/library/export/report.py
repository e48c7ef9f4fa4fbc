"""How an export went."""

from collections import Counter
from dataclasses import dataclass, field

from tagger.library.photos.problems import Problem
from tagger.library.text.words import counted, displayed

MISSING = "The file is missing."


@dataclass
class Report:
    verb: str  # "Wrote"
    noun: str  # "sidecar"
    done: int = 0
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(
        default_factory=list
    )  # nothing can be done for these, and it is no failure

    @property
    def summary(self) -> str:
        parts = [f"{self.verb} {counted(self.done, self.noun)}"]
        if self.unchanged:
            parts.append(f"{self.unchanged:,} already up to date")
        for cause, count in Counter(each.cause for each in self.skipped).items():
            parts.append(f"{count:,} passed over ({cause[0].lower()}{cause[1:-1]})")
        if self.problems:
            parts.append(f"{len(self.problems):,} failed")
        return "; ".join(parts) + "."

    @property
    def complaint(self) -> str | None:
        """The first problem, and how many more there are."""
        if not self.problems:
            return None
        first, others = self.problems[0], len(self.problems) - 1
        more = f" (and {counted(others, 'other file')})" if others else ""
        return f"{displayed(first.path)}{more}: {first.cause}"
