"""Everything over the photo, in the order in which it is painted."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine import Analysis, Crop, Steering
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.explanation import Overlay, paint_legend, paint_overlay
from recomposer_app.canvas.frame import knob_position, paint_frame, paint_shade
from recomposer_app.canvas.guides import guide_lines, levelling_lines, paint_guides, paint_pattern
from recomposer_app.canvas.marks import paint_chip, paint_outline, polygon
from recomposer_app.canvas.people import paint_people, paint_people_legend
from recomposer_app.canvas.regions import CAPTIONS, paint_region, paint_spotlight
from recomposer_app.display import Explain, Look

SHADE = 0.68
LIGHT_SHADE = 0.3  # when what lies outside the crop is being looked at too


def paint_scene(
    painter: QPainter,
    area: QRectF,
    camera: Camera,
    *,
    analysis: Analysis,
    crop: Crop,
    steering: Steering,
    look: Look,
    overlay: Overlay | None,
    turning: bool,
    enclosure: Crop | None,
    turns: bool,
) -> None:
    frame = camera.frame(crop)
    if not look.spotlight:
        paint_shade(painter, area, frame, LIGHT_SHADE if look.drawing or look.explain is not Explain.NONE else SHADE)
    if overlay:  # over the shade, which would shift its colours off the legend's
        paint_overlay(painter, camera, overlay)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if look.spotlight:
        paint_spotlight(painter, camera, area, look.spotlight)
    if look.pattern and not turning:
        paint_pattern(painter, look.pattern, frame)
    else:
        paint_guides(painter, levelling_lines(frame) if turning else guide_lines(look.guide, frame))
    if enclosure and enclosure != crop:
        paint_outline(painter, polygon(camera, enclosure), theme.MUTED, dashed=True, width=1)
    if look.explain in (Explain.PEOPLE, Explain.SALIENCY):
        paint_people(painter, camera, analysis)
    for region in CAPTIONS:
        if box := getattr(steering, region):
            paint_region(painter, camera, region, box)
    paint_frame(painter, frame, turns=turns)
    if crop.angle or turning:
        paint_chip(painter, knob_position(frame) + QPointF(42 if turns else 0, 0), f"{crop.angle:+.1f}°", centred=True)

    if look.drawing:
        hint = f"Drag a box around what to {CAPTIONS[look.drawing].lower()}. Esc cancels."
        paint_chip(painter, QPointF(area.center().x(), area.top() + 14), hint, centred=True)
    elif overlay:
        paint_legend(painter, area, overlay.title, overlay.scale)
    elif look.explain is Explain.PEOPLE:
        paint_people_legend(painter, area, analysis)
    elif look.pattern:
        paint_chip(painter, QPointF(area.center().x(), area.top() + 14), f"Pattern: {look.pattern}", centred=True)
