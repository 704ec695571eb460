"""Finds the crops that the photographer made, and tells them from those that say nothing of their taste."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engine.analysis import Analysis
from engine.edits import EditsError, Identity, SavedEdits, State
from engine.errors import PhotoError
from engine.geometry import Crop, Size, iou, largest_crop
from engine.lightroom import read_settings
from engine.photo.facts import Facts, read_facts
from engine.recomposer import Recomposer
from engine.taste.bursts import Shot
from engine.taste.examples import Example

_NO_CROP = "with no crop of yours, or with the crop already applied"
_OURS = "cropped as Recomposer suggested"
_WHOLE_FRAME = "left whole, or only straightened"
_IDENTICAL = 0.999  # IoU
_UNCROPPED = 0.97  # a crop that holds this much of the whole frame only straightens it, or shaves an edge


@dataclass(frozen=True)
class Lead:
    """A photo that is worth decoding."""

    path: Path
    facts: Facts
    lightroom: Crop | None
    has_edits: bool


@dataclass(frozen=True)
class Finding:
    path: Path
    shot: Shot
    example: Example


@dataclass
class Evidence:
    """Keeps count of what is passed over, and why. Threads may share it."""

    recomposer: Recomposer
    saved: SavedEdits | None
    problems: list[PhotoError] = field(default_factory=list)
    _reasons: list[str] = field(default_factory=list)

    @property
    def passed_over(self) -> tuple[str, ...]:
        counts = Counter(self._reasons).most_common()
        return tuple(f"Passed over {count} photo{'s' * (count != 1)} {reason}." for reason, count in counts)

    def lead(self, path: Path) -> Lead | None:
        """Reads no pixels."""
        try:
            facts, has_edits = read_facts(path), self._has_edits(path)
        except PhotoError as error:
            self.problems.append(error)
            return None
        try:
            settings = read_settings(path, facts)
        except PhotoError as error:
            self.problems.append(error)
            return Lead(path, facts, None, has_edits) if has_edits else None
        crop = settings.crop
        reason = _NO_CROP if not crop else _OURS if settings.ours else _is_whole(crop, facts.size) and _WHOLE_FRAME
        if reason and not has_edits:
            self._reasons.append(reason)
            return None
        return Lead(path, facts, None if reason else crop, has_edits)

    def findings(self, lead: Lead) -> list[Finding]:
        try:
            analysis = self.recomposer.analyze(lead.path)
            crops = [lead.lightroom] if lead.lightroom else []
            for crop in self._by_hand(analysis, lead):
                crops += [] if _is_among(crop, crops) else [crop]
            examples = [Example.of(analysis, crop) for crop in crops]
        except (PhotoError, ValueError) as error:
            self.problems.append(error if isinstance(error, PhotoError) else PhotoError(lead.path, str(error)))
            return []
        if not examples:
            self._reasons.append(_NO_CROP)
        shot = Shot.of(analysis.photo, lead.facts)
        return [Finding(lead.path, shot, example) for example in examples]

    def _has_edits(self, path: Path) -> bool:
        try:
            return bool(self.saved and self.saved.has_edits(path))
        except EditsError as error:
            self.problems.append(error)
            self.saved = None  # said once; Lightroom's crops still count
            return False

    def _by_hand(self, analysis: Analysis, lead: Lead) -> list[Crop]:
        """The first release saved a suggestion that was merely picked as an edit, so those are looked for."""
        if not (self.saved and lead.has_edits):
            return []
        edits, crops = self.saved.load(Identity.of(lead.path, analysis.photo)), []
        for shape, framing in edits.framings.items():
            crop = framing.crop
            if framing.state is State.EDITED and not _is_whole(crop, analysis.size):
                aspect = shape if shape == "free" else crop.ratio(analysis.size)
                ours = analysis.suggest(aspect, steering=edits.steering, angle=crop.angle)
                crops += [] if _is_among(crop, [each.crop for each in ours]) else [crop]
        return crops


def _is_whole(crop: Crop, size: Size) -> bool:
    whole = largest_crop(size[0] / size[1], size, crop.angle)
    return min(crop.width, whole.width) * min(crop.height, whole.height) >= _UNCROPPED * whole.area


def _is_among(crop: Crop, others: list[Crop]) -> bool:
    return any(iou(np.array([crop.box]), np.array([other.box])) >= _IDENTICAL for other in others)
