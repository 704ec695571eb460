"""How a run is going, and how it ended, in words."""

from collections import Counter
from dataclasses import dataclass, field

from engine.batch import Outcome, Plan, Status
from recomposer_app.batch.counting import count

_COUNTED = {
    Status.FAILED: "failed",
    Status.WRITTEN: "written",
    Status.UNCHANGED: "already up to date",
    Status.KEPT: "of yours kept",
    Status.SKIPPED: "skipped",
}


@dataclass
class Tally:
    plan: Plan
    photos: int = 0
    failed: int = 0  # photos
    doubtful: int = 0  # crops
    wrote_xmp: bool = False
    crops: Counter[Status] = field(default_factory=Counter)

    @property
    def left(self) -> int:
        return len(self.plan.items) - self.photos

    def add(self, outcome: Outcome) -> None:
        statuses = [result.status for result in outcome.results]
        self.photos += 1
        self.failed += outcome.failed
        self.doubtful += sum(bool(result.doubts) for result in outcome.results)
        self.wrote_xmp |= Status.WRITTEN in statuses and self.plan.recipe.writes_xmp(outcome.path)
        self.crops.update(statuses)

    @property
    def counts(self) -> str:
        parts = [
            f"{count(self.crops[status], 'crop')} {words}" for status, words in _COUNTED.items() if self.crops[status]
        ]
        doubts = [f"{self.doubtful:,} doubtful, marked in the report"] if self.doubtful else []
        return "  ·  ".join(parts + doubts)

    def verdict(self, stopped: bool) -> tuple[str, bool]:
        """A headline, and whether all is well."""
        total = count(len(self.plan.items), "photo")
        failures = f", and {self.failed:,} failed" if self.failed else ""
        if stopped or self.left:
            return f"{'Stopped' if stopped else 'Cancelled'} after {self.photos:,} of {total}{failures}", False
        if self.failed:
            return f"{self.failed:,} of {total} failed", False
        return (f"Done: {total}" if self.crops[Status.WRITTEN] else "Nothing needed writing"), True
