"""What is drawn over a photo: the crop, boxes round faces and people, and the numbers of the reasons."""

import math
from collections.abc import Iterable

from PIL import Image, ImageDraw

from engine.explain.layout import INK, PAPER, font
from engine.geometry import Crop

BADGE = 30
_FINE = 3  # Pillow draws without anti-aliasing, so masks are drawn this much larger and reduced


def dim_outside(picture: Image.Image, crop: Crop) -> None:
    mask = Image.new("L", (picture.width * _FINE, picture.height * _FINE), 150)
    ImageDraw.Draw(mask).polygon((crop.corners(mask.size) * mask.size).ravel().tolist(), fill=0)
    picture.paste("black", mask=mask.reduce(_FINE))


def draw_frame(picture: Image.Image, crop: Crop) -> None:
    """The crop's edge and its thirds."""
    mask = Image.new("L", (picture.width * _FINE, picture.height * _FINE))
    pen = ImageDraw.Draw(mask)
    corners = crop.corners(mask.size) * mask.size
    across, down = corners[1] - corners[0], corners[3] - corners[0]
    for third in (1 / 3, 2 / 3):
        for step, length in ((across, down), (down, across)):
            start = corners[0] + third * step
            pen.line([*start, *(start + length)], fill=110, width=_FINE)
    pen.polygon(corners.ravel().tolist(), outline=255, width=2 * _FINE)
    picture.paste("white", mask=mask.reduce(_FINE))


def draw_boxes(picture: Image.Image, boxes: Iterable[Crop], colour: str, radius: int) -> None:
    """Outlines with a dark rim, which shows on any photo."""
    pen = ImageDraw.Draw(picture)
    for box in boxes:
        left, top, right, bottom = box.pixel_box(picture.size)
        pen.rounded_rectangle((left - 1, top - 1, right + 1, bottom + 1), radius, outline=PAPER, width=4)
        pen.rounded_rectangle((left, top, right, bottom), radius, outline=colour, width=2)


def draw_numbers(picture: Image.Image, places: Iterable[Crop]) -> None:
    """Number the places from 1, each at its top edge, where the number hides nothing."""
    taken: list[tuple[int, int]] = []
    for number, place in enumerate(places, 1):
        x = max(0, min(round(place.centre[0] * picture.width - BADGE / 2), picture.width - BADGE))
        y = max(0, min(round(place.top * picture.height - BADGE / 2), picture.height - BADGE))
        step = BADGE if x < picture.width / 2 else -BADGE
        while any(math.dist((x, y), other) < BADGE for other in taken):
            x += step
        taken.append((x, y))
        draw_badge(picture, (x, y), number)


def draw_badge(picture: Image.Image, corner: tuple[int, int], number: int) -> None:
    side = BADGE * _FINE
    badge = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(badge)
    pen.ellipse((0, 0, side - 1, side - 1), INK, outline=PAPER, width=2 * _FINE)
    pen.text((side / 2, side / 2), str(number), PAPER, font(18 * _FINE), anchor="mm", stroke_width=1)
    badge = badge.reduce(_FINE)
    picture.paste(badge, corner, badge)
