"""The hint and the composition report for the crop in view, worked out only while someone is looking."""

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine import WHOLE, Analysis, Composition, Crop, Hint, PhotoError, Size, Steering
from recomposer_app import reframing
from recomposer_app.display import Display
from recomposer_app.editor import Editor
from recomposer_app.photo_files import PhotoFile
from recomposer_app.workers import Job, Workers

_PAIRS = (("left", "right"), ("up", "down"), ("zoom-in", "zoom-out"), ("clockwise", "counter-clockwise"))
_OPPOSITES = {frozenset(pair) for pair in _PAIRS}
_NOTICEABLE = 1e-3  # of a region

View = tuple[PhotoFile, Crop]


@dataclass(frozen=True)
class Report:
    hint: Hint
    cropped: Composition
    as_shot: Composition


@dataclass(frozen=True)
class Advice:
    """What the window makes of a hint."""

    text: str
    detail: str = ""
    arrow: Hint | None = None
    can_apply: bool = False


class Critique(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, display: Display, workers: Workers) -> None:
        super().__init__(editor)
        self._editor, self._session, self._display, self._lane = editor, editor.session, display, workers.lane()
        self._last: tuple[View, Report | PhotoError] | None = None
        self._taste = editor.recomposer.taste
        self._reached_by: dict[View, str | None] = {}
        """The direction of the hint that led to each view."""
        editor.changed.connect(self._update)
        display.changed.connect(self._update)

    @property
    def report(self) -> Report | None:
        """The latest on this photo. While `advice` is None, it is of the crop before."""
        if self._last and self._last[0][0] == self._editor.file and isinstance(self._last[1], Report):
            return self._last[1]
        return None

    @property
    def advice(self) -> Advice | None:
        """None while no one is looking, and while it is on its way."""
        if not (self._last and self._last[0] == self._view and self._editor.ranking):
            return None
        view, report = self._last
        if isinstance(report, PhotoError):
            return Advice("No critique of this crop.", str(report))
        hint, limit = report.hint, self._session.limit
        if hint.direction is None:
            return Advice(hint.advice)
        if frozenset((hint.direction, self._reached_by.get(view))) in _OPPOSITES:
            return Advice("The hint is applied.", "There is no further move to suggest.")
        if cost := _cost(self._session.steering, view[1], hint.frame, self._session.size):
            return Advice("No hint suits your steering.", f"The likeliest move would {cost}.")
        if self._editor.suggestion and (hint.inside or view[1] != WHOLE):
            return Advice("This crop is one of the suggestions.", "Move it to get a hint on your own crop.")
        if not hint.inside:
            return Advice(hint.advice, "The hatched part is not in the photo, so no crop can give it.", hint)
        if limit and not reframing.lies_in(limit, hint.frame, self._session.size):
            return Advice(hint.advice, "That leaves the Lightroom crop: release it to apply this.", hint)
        return Advice(hint.advice, f"Chance that some move helps: {100 * hint.probability:.0f} %.", hint, True)

    @property
    def can_apply(self) -> bool:
        return bool((advice := self.advice) and advice.can_apply)

    def apply(self) -> None:
        advice, file = self.advice, self._editor.file
        if file and advice and advice.arrow and advice.can_apply:
            crop = advice.arrow.frame.fitted(self._session.size)
            self._reached_by[file, crop] = advice.arrow.direction
            self._session.take(crop, "Hint")

    @property
    def _view(self) -> View | None:
        file = self._editor.file
        return (
            (file, self._session.framing.crop) if file and self._editor.settled and self._display.look.hints else None
        )

    def _update(self) -> None:
        view, study = self._view, self._editor.study
        if self._taste is not (taste := self._editor.recomposer.taste):  # a hint defers to the taste's scores
            self._taste, self._last = taste, None
        if view and study and not (self._last and self._last[0] == view):
            keep = partial(self._keep, view)
            self._lane.want([Job(view, view[0].path, partial(_report, study.analysis, view[1]), keep, keep)])
        else:
            self._lane.want([])
        self.changed.emit()

    def _keep(self, view: View, found: Report | PhotoError) -> None:
        if view == self._view:
            self._last = view, found
            self.changed.emit()


def _report(analysis: Analysis, crop: Crop) -> Report:
    return Report(analysis.hint(crop), analysis.composition(crop), analysis.composition(WHOLE))


def _cost(steering: Steering, crop: Crop, frame: Crop, size: Size) -> str:
    """How the move from a crop to a frame goes against the user's wishes, if it does."""

    def gain(region: Crop | None) -> float:
        return reframing.share_shown(region, frame, size) - reframing.share_shown(region, crop, size) if region else 0

    if gain(steering.keep) < -_NOTICEABLE:
        return "cut into the region to keep"
    if gain(steering.leave_out) > _NOTICEABLE:
        return "take in the region to leave out"
    before, after = (math.prod(each.pixel_size(size)) / 1e6 for each in (crop, frame))
    if steering.min_megapixels and after < min(steering.min_megapixels, 0.99 * before):
        return f"leave fewer than {steering.min_megapixels:g} megapixels"
    return ""
