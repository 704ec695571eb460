"""The faces and people that were found."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine import Analysis
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.marks import paint_chip, paint_outline, polygon


def paint_people(painter: QPainter, camera: Camera, analysis: Analysis) -> None:
    for person in analysis.people:
        paint_outline(painter, polygon(camera, person), theme.ACCENT, dashed=True)
    for face in analysis.faces:
        is_main = face in analysis.main_faces
        paint_outline(painter, polygon(camera, face), theme.WARNING if is_main else theme.TEXT, dashed=not is_main)


def paint_people_legend(painter: QPainter, area: QRectF, analysis: Analysis) -> None:
    main = len(analysis.main_faces)
    counts = (
        (main, "main face (solid)", "main faces (solid)", theme.WARNING),
        (len(analysis.faces) - main, "other face", "other faces", theme.TEXT),
        (len(analysis.people), "person", "people", theme.ACCENT),
    )
    entries = [(f"{count} {one if count == 1 else many}", colour) for count, one, many, colour in counts if count]
    entries = entries or [("No faces or people found", theme.TEXT)]
    widths = [painter.fontMetrics().horizontalAdvance(text) + 20 for text, _ in entries]
    left = area.center().x() - sum(widths) / 2
    for (text, colour), width in zip(entries, widths, strict=True):
        paint_chip(painter, QPointF(left, area.top() + 4), text, colour)
        left += width
