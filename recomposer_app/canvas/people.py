"""The faces and people that were found."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine import Analysis
from engine.explain import FACE_COLOUR, PERSON_COLOUR
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.marks import paint_chip, paint_outline, polygon


def paint_people(painter: QPainter, camera: Camera, analysis: Analysis) -> None:
    for person in analysis.people:
        paint_outline(painter, polygon(camera, person), PERSON_COLOUR, dashed=True)
    for face in analysis.faces:
        if face in analysis.main_faces:
            paint_outline(painter, polygon(camera, face), FACE_COLOUR, width=2.5)
        else:
            paint_outline(painter, polygon(camera, face), theme.TEXT, dashed=True)


def paint_people_legend(painter: QPainter, area: QRectF, analysis: Analysis) -> None:
    main = len(analysis.main_faces)
    counts = (
        (main, "main face (solid)", "main faces (solid)", FACE_COLOUR),
        (len(analysis.faces) - main, "other face", "other faces", theme.TEXT),
        (len(analysis.people), "person", "people", PERSON_COLOUR),
    )
    entries = [(f"{count} {one if count == 1 else many}", colour) for count, one, many, colour in counts if count]
    entries = entries or [("No faces or people found", theme.TEXT)]
    widths = [painter.fontMetrics().horizontalAdvance(text) + 20 for text, _ in entries]
    left = area.center().x() - sum(widths) / 2
    for (text, colour), width in zip(entries, widths, strict=True):
        paint_chip(painter, QPointF(left, area.top() + 4), text, colour)
        left += width
