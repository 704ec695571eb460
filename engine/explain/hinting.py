"""A hint drawn on the photo: its arrows, the ghost of the frame it leads to, and what the photo lacks."""

import numpy as np
from PIL import Image, ImageDraw

from engine.critique.hints import Hint
from engine.explain import marks
from engine.explain.arrows import hint_arrows
from engine.explain.colours import HINT_COLOUR
from engine.explain.layout import FAINT_INK, INK, PAPER, blank, fit, font
from engine.geometry import WHOLE, Crop, Size

_MARGIN = 3  # has room for the ghost's line
_HATCH_STEP = 12


def hinted(photo: Image.Image, hint: Hint, room: Size, view: Crop = WHOLE) -> Image.Image:
    """The photo with the hint for `view`, as large as there is room for both."""
    ghost = hint.frame.corners(photo.size)
    start, end = np.minimum(ghost.min(axis=0), 0), np.maximum(ghost.max(axis=0), 1)
    span = (end - start) * photo.size
    canvas = blank(*(side + 2 * _MARGIN for side in fit(span[0] / span[1], room)))
    size = np.maximum((np.subtract(canvas.size, 2 * _MARGIN) / (end - start)).round(), 1)
    origin = (_MARGIN - start * size).round()
    ghost = origin + ghost * size

    if view != WHOLE:
        photo = photo.copy()
        marks.dim_outside(photo, view)
    if not hint.inside:
        _hatch(canvas, ghost)
    canvas.paste(photo.resize(size.astype(int).tolist(), Image.Resampling.LANCZOS), origin.astype(int).tolist())
    if arrows := hint_arrows(hint, view, photo.size):
        marks.draw_lines(canvas, [np.vstack([ghost, ghost[:1]])], INK, width=2)
        marks.draw_lines(canvas, [origin + line * size for line in arrows.lines], HINT_COLOUR, width=5)
        place = (origin + arrows.label * size).tolist()
        ImageDraw.Draw(canvas).text(place, hint.amount, HINT_COLOUR, font(24), "mm", stroke_width=3, stroke_fill=PAPER)
    return canvas


def _hatch(canvas: Image.Image, corners: np.ndarray) -> None:
    inside = Image.new("L", canvas.size)
    ImageDraw.Draw(inside).polygon(corners.ravel().tolist(), fill=150)
    stripes = np.indices(canvas.size[::-1]).sum(axis=0) % _HATCH_STEP < 2
    canvas.paste(FAINT_INK, mask=Image.fromarray(np.array(inside) * stripes))
