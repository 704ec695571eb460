"""The network's maps over the photo, and their legend."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine import Analysis, Crop
from engine.explain import (
    LAYER_CAPTIONS,
    heatmap_overlay,
    layer_overlay,
    saliency_colours,
    saliency_overlay,
    score_colours,
)
from recomposer_app import theme
from recomposer_app.canvas.camera import UNIT, Camera
from recomposer_app.canvas.marks import paint_plate
from recomposer_app.display import Explain, Look
from recomposer_app.images import to_image

BAR_WIDTH = 140


@dataclass(frozen=True)
class Scale:
    colours: np.ndarray
    low: str
    high: str


SCORES = Scale(score_colours(), "1 poor", "5 good")
ANSWERS = Scale(score_colours(), "1 no", "5 yes")
SALIENCY = Scale(saliency_colours(), "a little", "strongly")


@dataclass(frozen=True)
class Overlay:
    pixels: np.ndarray
    title: str
    scale: Scale


def overlay_for(look: Look, analysis: Analysis, crop: Crop) -> Overlay | None:
    match look.explain:
        case Explain.SALIENCY:
            return Overlay(saliency_overlay(analysis), "Draws the eye", SALIENCY)
        case Explain.HEATMAP:
            return Overlay(heatmap_overlay(analysis, crop), "How well each thing sits in this crop", SCORES)
        case Explain.LAYER:
            return Overlay(layer_overlay(analysis, look.layer), f"{LAYER_CAPTIONS[look.layer]}?", ANSWERS)
    return None


def paint_overlay(painter: QPainter, camera: Camera, overlay: Overlay) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setTransform(camera.transform, combine=True)
    painter.drawImage(UNIT, to_image(overlay.pixels))
    painter.restore()


def paint_legend(painter: QPainter, area: QRectF, title: str, scale: Scale) -> None:
    """One line, centred at the top of an area."""
    gap = 8
    title_width, low_width, high_width = (
        painter.fontMetrics().horizontalAdvance(text) + gap for text in (title, scale.low, scale.high)
    )
    width = 4 * gap + title_width + low_width + BAR_WIDTH + high_width
    plate = QRectF(area.center().x() - width / 2, area.top() + 3, width, 22)
    paint_plate(painter, plate)
    inner, middle = plate.adjusted(gap, 0, -gap, 0), Qt.AlignmentFlag.AlignVCenter
    bar = QRectF(inner.right() - high_width - BAR_WIDTH, plate.center().y() - 4, BAR_WIDTH, 8)
    painter.drawImage(bar, to_image(scale.colours[None]))
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(inner, middle, title)
    painter.setPen(QColor(theme.MUTED))
    painter.drawText(inner.adjusted(title_width + 2 * gap, 0, 0, 0), middle, scale.low)
    painter.drawText(inner, middle | Qt.AlignmentFlag.AlignRight, scale.high)
