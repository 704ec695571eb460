"""Why a suggested crop deserves a look. Doubts are for the few: a shoot that is half doubtful has none."""

from collections.abc import Sequence

import numpy as np

from engine.analysis import Suggestion
from engine.geometry import Crop, Size, iou
from engine.photo import ExportOptions

# Tuned on validation photos, of which about one crop in forty then has a rival.
_CLOSE = 0.1  # in points of score
_UNLIKE = 0.5  # in overlap


def doubts_about(
    crop: Crop, suggestions: Sequence[Suggestion], photo_size: Size, options: ExportOptions | None, in_burst: bool
) -> list[tuple[int, str]]:
    """Each with its `Pick.gravity`, the gravest first. `options` are None where no copy is made."""
    best = suggestions[0]
    kinds = {
        4: [str(loss) for loss in best.warnings if loss not in best.unmet],
        3: best.unmet,
        2: [] if in_burst else close_rivals(suggestions),
        1: _too_few_pixels(crop, photo_size, options) if options else [],
    }
    return [(gravity, doubt) for gravity, doubts in kinds.items() for doubt in doubts]


def _too_few_pixels(crop: Crop, photo_size: Size, options: ExportOptions) -> list[str]:
    width, height = crop.pixel_size(photo_size)
    wanted = options.long_edge or max(options.size or (0,))
    if max(width, height) >= wanted:
        return []
    return [f"Too few pixels: {width}×{height}, " + ("so it is enlarged." if options.size else f"short of {wanted}.")]


def close_rivals(suggestions: Sequence[Suggestion]) -> list[str]:
    best, *others = suggestions
    for other in others:
        if best.score - other.score < _CLOSE and iou(np.array([best.crop.box]), np.array([other.crop.box])) < _UNLIKE:
            return ["A quite different crop scores about as well."]
    return []
