"""The critique's part of the explanation: the hint for a view of the photo, and the composition report."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from engine.critique.composition import ATTRIBUTES, PATTERNS, Composition
from engine.critique.hints import Hint
from engine.explain import marks
from engine.explain.hinting import hinted
from engine.explain.layout import FAINT_INK, GAP, INK, blank, column, fit, font, heading, row, text
from engine.geometry import WHOLE, Crop, Size

_TRACK = "#34363a"
_CROP = "#5fe0c8"  # not on the scale of the scores
_INKS = (FAINT_INK, _CROP)
_ACROSS = 4
_BAR, _CHART = 12, 90  # heights


def hint_section(photo: Image.Image, hint: Hint, room: Size, view: Crop) -> Image.Image:
    key = ["This is the photo as shot." if view == WHOLE else "The bright part is the photo as it is cropped now."]
    if hint.direction:
        key.append("The white frame is where the move leads.")
        if not hint.inside:
            key.append("The hatched part is not in the photo.")
    blocks = [heading("How to move the camera", room[0]), hinted(photo, hint, room, view)]
    return column([*blocks, text(hint.advice, room[0], 24, INK), text(" ".join(key), room[0], 18)], GAP // 2)


def report_section(reports: Sequence[Composition], width: int, view: Crop) -> Image.Image:
    """`reports` holds that of `view`, and then that of the crop, if it is another frame."""
    half = (width - 2 * GAP) // 2
    tallest = max(max(report.distribution) for report in reports)
    frames = zip(("As shot" if view == WHOLE else "As it is", "The crop"), _INKS, strict=True)
    ratings = [_rating(report, tallest, *frame, half) for report, frame in zip(reports, frames, strict=False)]
    attributes = [
        _attribute(caption, [report.attributes[name] for report in reports], width)
        for name, caption in ATTRIBUTES.items()
    ]
    meaning = (
        "The composition rating places a frame among all photos; the crop score only ranks the crops of this one. "
        "The rating is learned from model-labelled ratings. The columns are the chances of each rating."
    )
    blocks = [heading("Composition rating", width), row(ratings, 2 * GAP), column(attributes, 6)]
    return column([*blocks, text(meaning, width, 18)], GAP)


def pattern_section(frame: Image.Image, weights: Mapping[str, float], width: int) -> Image.Image:
    """Each pattern over the frame, with its weight. The heaviest is in colour."""
    room = (width + GAP) // _ACROSS - GAP
    ground = frame.resize(fit(frame.width / frame.height, (room, room)), Image.Resampling.LANCZOS)
    tiles = []
    for name, lines in PATTERNS.items():
        ink = _CROP if weights[name] == max(weights.values()) else INK
        diagram = ground.copy()
        marks.draw_lines(diagram, np.reshape(lines, (-1, 2, 2)) * diagram.size, ink, width=2)
        captions = [text(f"{100 * weights[name]:.0f} %", room, 20, ink), text(name.capitalize(), room, 16)]
        tiles.append(column([diagram, *captions], 4))
    rows = [row(tiles[first : first + _ACROSS], GAP) for first in range(0, len(tiles), _ACROSS)]
    return column([heading("The patterns that the crop's rating rests on", width), *rows], GAP)


def _rating(report: Composition, tallest: float, name: str, ink: str, width: int) -> Image.Image:
    chart = blank(width, _CHART + 26)
    pen, step = ImageDraw.Draw(chart), width / len(report.distribution)
    for index, chance in enumerate(report.distribution):
        pen.rectangle((index * step + 2, _CHART * (1 - chance / tallest), (index + 1) * step - 3, _CHART), ink)
        pen.text(((index + 0.5) * step, _CHART + 4), str(index + 1), FAINT_INK, font(18), anchor="ma")
    return column([text(f"{name}: {report.score:.1f} out of 5", width, 24, ink), chart], 8)


def _attribute(caption: str, strengths: Sequence[float], width: int) -> Image.Image:
    label = text(caption, 170, 18, INK)
    bars = []
    for strength, ink in zip(strengths, _INKS, strict=False):
        bars.append(bar := Image.new("RGB", (width - label.width, _BAR), _TRACK))
        bar.paste(ink, (0, 0, round(strength * bar.width), _BAR))
    return row([label, column(bars, 2)], 0)
