"""The current photo, large, with a crop that the pointer can move and resize."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine import WHOLE, Crop, Size
from engine.edits import Uncropped
from recomposer_app import theme
from recomposer_app.batch.borders import paint_borders
from recomposer_app.batch.choice import Choice
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.frame import handle_at, paint_frame, paint_shade
from recomposer_app.canvas.gestures import Reframe
from recomposer_app.canvas.guides import guide_lines, paint_guides
from recomposer_app.canvas.marks import paint_chip
from recomposer_app.canvas.photo import Backdrop
from recomposer_app.canvas.scene import SHADE
from recomposer_app.canvas.view import cursor_for
from recomposer_app.display import Guide
from recomposer_app.pictures import Patch

MARGINS = QMarginsF(12, 12, 12, 12)


class Loupe(QWidget):
    adjusted = Signal(object, str)
    """A drag has ended: the crop, and the name of what was done."""
    resized = Signal()

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.setAccessibleName("Photo and crop")
        self.setMinimumSize(320, 200)
        self._choice: Choice | None = None
        self._image: QImage | None = None
        self._backdrop = Backdrop()
        self._gesture: Reframe | None = None
        self._draft: Crop | None = None

    @property
    def room(self) -> QRectF:
        return QRectF(self.rect()) - MARGINS

    @property
    def pixels(self) -> Size:
        size = (self.room.size() * self.devicePixelRatioF()).toSize()
        return size.width(), size.height()

    def camera(self, choice: Choice) -> Camera:
        return Camera(choice.size, self.room, self.devicePixelRatioF(), choice.crop.angle)

    def present(self, choice: Choice | None, image: QImage | None) -> None:
        if choice != self._choice:
            self._gesture = self._draft = None
        self._choice, self._image = choice, image
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        choice, area = self._choice, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(area, theme.SURROUND)
            if not (choice and self._image):
                return
            if choice.ruling.uncropped is Uncropped.BORDERS:
                paint_borders(painter, choice, self._image, self.room)
                return
            camera = self.camera(choice)
            painter.drawImage(0, 0, self._backdrop.image(self.size(), camera, [Patch(WHOLE, self._image)], grey=False))
            if choice.ruling.uncropped:
                painter.fillRect(area, theme.faded(theme.SURROUND, SHADE))
                paint_chip(painter, area.center(), "Skipped at this aspect", centred=True)
                return
            frame = camera.frame(self._draft or choice.crop)
            paint_shade(painter, area, frame, SHADE)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._draft:
                paint_guides(painter, guide_lines(Guide.THIRDS, frame))
            paint_frame(painter, frame, turns=False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = self._gesture_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (choice := self._choice):
            return
        point, camera = event.position(), self.camera(choice)
        if self._gesture:
            self._draft = self._gesture.crop_at(camera, point, locked=choice.ratio is not None)
            self.update()
        elif gesture := self._gesture_at(point):
            self.setCursor(cursor_for(gesture, camera))
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, draft, self._gesture, self._draft = self._gesture, self._draft, None, None
        if gesture and draft:
            self.adjusted.emit(draft, gesture.name)
        self.update()

    def _gesture_at(self, point: QPointF) -> Reframe | None:
        if not (choice := self._choice) or choice.ruling.uncropped:
            return None
        camera = self.camera(choice)
        frame = camera.frame(choice.crop)
        handle = handle_at(frame, point)
        if not (handle or frame.contains(point)):
            return None
        return Reframe(choice.crop, camera.to_photo(point), handle, choice.limit)
