"""The crops that a batch proposes, and what the user may decide about them. Small enough to hold 10,000."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from engine.edits import Identity, Uncropped
from engine.geometry import Crop, Size


class Origin(StrEnum):
    SUGGESTED = "suggested"
    BURST = "as in its burst"  # a suggestion too, framed like the photo before it
    USER = "set by you"
    LIGHTROOM = "set in Lightroom"


@dataclass(frozen=True)
class Scored:
    crop: Crop
    score: float


@dataclass(frozen=True)
class Pick:
    """The crop of one photo at one aspect."""

    aspect: str  # as turned for this photo
    crop: Crop
    score: float
    origin: Origin
    suggestions: tuple[Scored, ...]  # best first, whatever the origin
    doubts: tuple[str, ...] = ()  # why it deserves a look, the gravest first
    uncropped: Uncropped | None = None  # what the user chose earlier, in place of any crop
    gravity: int = 0  # of the first doubt: 4 a face lost, 3 a wish not met, 2 a close rival, 1 too few pixels

    def score_of(self, crop: Crop) -> float | None:
        """None for a crop that is neither this one nor one of the suggestions."""
        return {self.crop: self.score, **{each.crop: each.score for each in self.suggestions}}.get(crop)


@dataclass(frozen=True)
class Proposal:
    path: Path
    identity: Identity
    picks: Mapping[str, Pick]  # by the name of the target
    within: Crop | None = None  # the crop made in Lightroom, which the suggestions stay inside

    @property
    def size(self) -> Size:
        return self.identity.size


@dataclass(frozen=True)
class Failure:
    path: Path
    cause: str


Decision = Crop | Uncropped
Decisions = Mapping[tuple[Path, str], Decision]
"""By the photo's path and the name of the target."""
