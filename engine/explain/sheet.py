"""One picture that explains a suggestion: the crop, its reasons, its heatmap, the ten layers and the critique."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from engine.errors import PhotoError
from engine.explain import marks
from engine.explain.colours import FACE_COLOUR, PERSON_COLOUR, score_colours
from engine.explain.critique import hint_section, pattern_section, report_section
from engine.explain.layout import FAINT_INK, GAP, INK, PAPER, blank, column, fit, font, heading, row, text
from engine.explain.overlays import LAYER_CAPTIONS, heatmap_overlay, layer_tiles, overlaid
from engine.geometry import OUTSIDE, WHOLE, Crop, Size
from engine.photo import render_crop, write_new

if TYPE_CHECKING:
    from engine import Analysis, Suggestion

_SECTION_GAP = 44
_WIDE, _NARROW = 1500, 960  # the width of a section, for a landscape photo and for a portrait one
_PANORAMA = 2.4  # from this ratio on, two photos side by side are too small to read
_WARNING = "#ffc861"


def write_explanation(
    analysis: Analysis,
    suggestion: Suggestion,
    destination: str | os.PathLike[str],
    overwrite: bool = False,
    *,
    view: Crop = WHOLE,
) -> None:
    """Write the picture as a PNG, with the hint for `view`. Raises PhotoError if it cannot be written."""
    if Path(destination).suffix.lower() != ".png":
        raise PhotoError(destination, "an explanation is a PNG picture, so its name must end in .png")
    encoded = io.BytesIO()
    _sheet(analysis, suggestion, view).save(
        encoded, "PNG", compress_level=1
    )  # the default takes longer than all the drawing
    write_new(destination, encoded.getvalue(), overwrite=overwrite, source=analysis.photo.source)


def _sheet(analysis: Analysis, suggestion: Suggestion, view: Crop = WHOLE) -> Image.Image:
    """The critique stands beside the rest for a landscape photo, and under it for a portrait one."""
    ratio = analysis.size[0] / analysis.size[1]
    width, along, across = (_NARROW, row, column) if ratio < 1 else (_WIDE, column, row)
    photo = _render(analysis, WHOLE, (width if ratio >= _PANORAMA else (width - GAP) // 2, 760))
    result = _render(analysis, suggestion.crop, ((width - GAP) // 2, 460))
    story = [_verdict(analysis, suggestion, result, width), _views(analysis, suggestion, photo, width)]
    cropping = along([column(story, _SECTION_GAP), _layers(analysis, width)], _SECTION_GAP)

    room = (cropping.width - 2 * _SECTION_GAP) // 3 if ratio < 1 else width // 2
    reports = [analysis.composition(frame) for frame in dict.fromkeys([view, suggestion.crop])]
    critique = [
        hint_section(photo, analysis.hint(view), (room, 560), view),
        report_section(reports, room, view),
        pattern_section(result, reports[-1].patterns, room),
    ]
    return ImageOps.expand(across([cropping, along(critique, _SECTION_GAP)], _SECTION_GAP), _SECTION_GAP, PAPER)


def _verdict(analysis: Analysis, suggestion: Suggestion, result: Image.Image, width: int) -> Image.Image:
    """The cropped photo, with its score and reasons beside it."""
    room = width - result.width - 2 * GAP
    whole = "well framed as shot" if suggestion.as_shot else f"uncropped, it scores {analysis.score([WHOLE])[0]:.1f}"
    facts = "{} x {} pixels; {}".format(*suggestion.crop.pixel_size(analysis.size), whole)
    score = text(f"{suggestion.score:.1f} out of 5", room, 54, INK)
    lines = [column([heading("Crop score", room), score, text(facts, room)], 0)]
    for number, reason in enumerate(suggestion.reasons, 1):
        badge = blank(marks.BADGE, marks.BADGE)
        marks.draw_badge(badge, (0, 0), number)
        lines.append(row([badge, text(reason, room - badge.width - GAP, 24, INK)], GAP))
    lines += [text(warning, room, 22, _WARNING) for warning in suggestion.warnings]
    return row([result, column(lines, 22)], 2 * GAP)


def _views(analysis: Analysis, suggestion: Suggestion, photo: Image.Image, width: int) -> Image.Image:
    """The photo with the crop, faces and people, and the crop's heatmap."""
    stacked = analysis.size[0] / analysis.size[1] >= _PANORAMA
    room = width if stacked else (width - GAP) // 2
    framed = photo.copy()
    heatmap = overlaid(framed, heatmap_overlay(analysis, suggestion.crop))
    marks.dim_outside(framed, suggestion.crop)
    for picture in (framed, heatmap):
        marks.draw_frame(picture, suggestion.crop)
    marks.draw_boxes(framed, analysis.people, PERSON_COLOUR, radius=0)
    marks.draw_boxes(framed, analysis.faces, FACE_COLOUR, radius=8)
    marks.draw_numbers(heatmap, [reason.place for reason in suggestion.reasons], analysis.faces)
    found = (("faces in blue", analysis.faces), ("people in orange", analysis.people))
    key = " and ".join(name for name, boxes in found if boxes)
    views = [
        column([framed, text(f"The crop, with {key}" if key else "The crop", room)], 8),
        column([heatmap, text("How well each thing sits where the crop puts it", room)], 8),
    ]
    return (column if stacked else row)(views, GAP)


def _layers(analysis: Analysis, width: int) -> Image.Image:
    """The nine layers where their thirds lie in a crop, and beside them the tenth, over the legend."""
    room = (width - 4 * GAP) // 4
    long_edge = max(fit(analysis.size[0] / analysis.size[1], (room, 380)))
    tiles = [
        column([Image.fromarray(tile), text(caption, room, 18)], 6)
        for tile, caption in zip(layer_tiles(analysis, long_edge), LAYER_CAPTIONS, strict=True)
    ]
    grid = column([row(tiles[first : first + 3], GAP) for first in range(0, OUTSIDE, 3)], GAP)
    side = column([tiles[OUTSIDE], _legend(room)], GAP)
    return column([heading("Where each thing belongs in a crop", width), row([grid, side], 2 * GAP)], GAP)


def _legend(width: int) -> Image.Image:
    scale = blank(width, 72)
    scale.paste(Image.fromarray(score_colours()[np.newaxis]).resize((width, 18)))
    pen = ImageDraw.Draw(scale)
    for step, anchor in enumerate(("la", "ma", "ma", "ma", "ra")):
        pen.text((width * step / 4, 22), str(step + 1), INK, font(18), anchor=anchor)
    pen.text((0, 46), "Poor here", FAINT_INK, font(18))
    pen.text((width, 46), "Good here", FAINT_INK, font(18), anchor="ra")
    meaning = (
        "Colour marks what draws the eye; the rest is grey. A subject is bright where it should go. "
        'A distraction is brightest in "Better left out".'
    )
    return column([scale, text(meaning, width, 18)], GAP)


def _render(analysis: Analysis, crop: Crop, room: Size) -> Image.Image:
    """A crop of the photo, as large as there is room for."""
    size = fit(crop.ratio(analysis.size), room)
    pixels = render_crop(analysis.photo.source, crop, max(size))
    return Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS)
