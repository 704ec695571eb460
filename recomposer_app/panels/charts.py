"""The small drawings of the composition report."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine import ATTRIBUTES, Composition
from recomposer_app import theme
from recomposer_app.canvas.guides import pattern_lines
from recomposer_app.panels.cards import Tile

CENTRE, MIDDLE = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignVCenter
LINE = 19
CROP_COLOUR, AS_SHOT_COLOUR = theme.ACCENT, theme.MUTED


class Rating(QWidget):
    """A composition rating beside the chance of each rating from 1 to 5."""

    def __init__(self, caption: str, colour: str) -> None:
        super().__init__()
        self.setAccessibleName(f"Composition rating, {caption.lower()}")
        self.setFixedHeight(54)
        self._caption, self._colour = caption, QColor(colour)
        self.composition: Composition | None = None

    def present(self, composition: Composition | None) -> None:
        self.composition, text = composition, ""
        if composition:
            chances = ", ".join(f"{n}: {100 * p:.0f} %" for n, p in enumerate(composition.distribution, 1))
            text = f"{composition.score:.1f} out of 5. The chance of each rating is {chances}."
        self.setToolTip(text)
        self.setAccessibleDescription(text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step, floor = 14, self.height() - 16
        left = self.width() - 5 * step - 10
        with QPainter(self) as painter:
            painter.setPen(self._colour)
            painter.drawText(QRectF(0, floor, left, 16), MIDDLE, self._caption)
            painter.setPen(QColor(theme.MUTED))
            for index, chance in enumerate(self.composition.distribution if self.composition else (0.0,) * 5):
                x, height = left + index * step, max(1.0, chance * (floor - 1))
                painter.fillRect(QRectF(x + 1, 0, step - 2, floor - 1), QColor(theme.CONTROL))
                painter.fillRect(QRectF(x + 1, floor - 1 - height, step - 2, height), self._colour)
                painter.drawText(QRectF(x, floor, step, 16), CENTRE, str(index + 1))
            font = painter.font()
            font.setPixelSize(22)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(
                QRectF(0, 6, left, floor - 6), MIDDLE, f"{self.composition.score:.1f}" if self.composition else "–"
            )


class Attributes(QWidget):
    """For each attribute, a bar for the crop over a thinner one for the photo as shot."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Attributes")
        self.setFixedHeight(LINE * len(ATTRIBUTES))
        self._shown: tuple[Composition, Composition] | None = None

    def present(self, shown: tuple[Composition, Composition] | None) -> None:
        """The crop's, then the photo's as shot."""
        self._shown = shown
        lines = [
            f"{caption}: {100 * shown[0].attributes[name]:.0f} %, as shot {100 * shown[1].attributes[name]:.0f} %"
            for name, caption in ATTRIBUTES.items()
            if shown
        ]
        self.setToolTip("\n".join(lines))
        self.setAccessibleDescription(". ".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        measure = self.fontMetrics().horizontalAdvance
        left = max(map(measure, ATTRIBUTES.values())) + 10
        width = self.width() - left - measure("100 %") - 6
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.TEXT))
            for index, (name, caption) in enumerate(ATTRIBUTES.items()):
                line = QRectF(0, index * LINE, self.width(), LINE)
                painter.drawText(line, MIDDLE, caption)
                painter.fillRect(QRectF(left, line.top() + 5, width, 9), QColor(theme.CONTROL))
                if self._shown:
                    cropped, as_shot = (composition.attributes[name] for composition in self._shown)
                    painter.fillRect(QRectF(left, line.top() + 5, width * cropped, 6), QColor(CROP_COLOUR))
                    painter.fillRect(QRectF(left, line.top() + 12, width * as_shot, 2), QColor(AS_SHOT_COLOUR))
                    painter.drawText(line, MIDDLE | Qt.AlignmentFlag.AlignRight, f"{100 * cropped:.0f} %")


class Pattern(Tile):
    """A pattern's diagram with its weight. The heavier the pattern, the stronger its tint."""

    def __init__(self, name: str) -> None:
        super().__init__(name.capitalize(), 60)
        self.name, self._strength = name, 0.0
        self.setToolTip(f"{name.capitalize()}: click to lay it over the photo")

    def present(self, composition: Composition | None, *, current: bool) -> None:
        self.current = current
        self._strength = composition.patterns[self.name] / max(composition.patterns.values()) if composition else 0.0
        self.setText(f"{100 * composition.patterns[self.name]:.0f} %" if composition else "–")
        self.setAccessibleDescription(f"Weight {self.text()}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = self.paint_ground(painter)
            diagram = QRectF(area.topLeft(), QSizeF(48, 32))
            diagram.translate(int(area.width() - 48) // 2 + 0.5, 6.5)
            painter.setPen(QColor(theme.TEXT))
            painter.setBrush(theme.faded(CROP_COLOUR, 0.6 * self._strength))
            painter.drawRect(diagram)
            painter.drawLines(pattern_lines(self.name, diagram))
            painter.drawText(area.adjusted(0, 39, 0, 0), CENTRE, self.text())
