"""What is drawn over a photo: the crop, lines, boxes round faces and people, and the numbers of the reasons."""

from collections.abc import Collection, Iterable

import numpy as np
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


def draw_lines(picture: Image.Image, lines: Collection[np.ndarray], colour: str, width: int) -> None:
    """(n, 2) polylines in pixels, with round ends and a dark rim."""
    for ink, thickness in ((PAPER, (width + 2) * _FINE), (colour, width * _FINE)):
        mask = Image.new("L", (picture.width * _FINE, picture.height * _FINE))
        pen = ImageDraw.Draw(mask)
        for line in lines:
            pen.line((line * _FINE).ravel().tolist(), fill=255, width=thickness)
            for point in line * _FINE:
                pen.circle(point.tolist(), thickness / 2 - 0.5, fill=255)
        picture.paste(ink, mask=mask.reduce(_FINE))


def draw_boxes(picture: Image.Image, boxes: Iterable[Crop], colour: str, radius: int) -> None:
    """Outlines with a dark rim, which shows on any photo."""
    pen = ImageDraw.Draw(picture)
    for box in boxes:
        left, top, right, bottom = box.pixel_box(picture.size)
        pen.rounded_rectangle((left - 1, top - 1, right + 1, bottom + 1), radius, outline=PAPER, width=4)
        pen.rounded_rectangle((left, top, right, bottom), radius, outline=colour, width=2)


def draw_numbers(picture: Image.Image, places: Iterable[Crop], faces: Iterable[Crop]) -> None:
    """Number the places from 1, each as near its middle as it can be without hiding a face or a number."""
    x, y = np.mgrid[: max(1, picture.width - BADGE) : 2, : max(1, picture.height - BADGE) : 2].reshape(2, -1)

    def covers(left: int, top: int, right: int, bottom: int) -> np.ndarray:
        return (x < right) & (x + BADGE > left) & (y < bottom) & (y + BADGE > top)

    taken = np.zeros(len(x), bool)
    for face in faces:
        taken |= covers(*face.pixel_box(picture.size))
    for number, place in enumerate(places, 1):
        middle_x, middle_y = np.multiply(place.centre, picture.size) - BADGE / 2
        best = np.argmin(np.hypot(x - middle_x, y - middle_y) + taken * sum(picture.size))
        left, top = int(x[best]), int(y[best])
        taken |= covers(left, top, left + BADGE, top + BADGE)
        draw_badge(picture, (left, top), number)


def draw_badge(picture: Image.Image, corner: tuple[int, int], number: int) -> None:
    side = BADGE * _FINE
    badge = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(badge)
    pen.ellipse((0, 0, side - 1, side - 1), INK, outline=PAPER, width=2 * _FINE)
    pen.text((side / 2, side / 2), str(number), PAPER, font(18 * _FINE), anchor="mm", stroke_width=1)
    badge = badge.reduce(_FINE)
    picture.paste(badge, corner, badge)
