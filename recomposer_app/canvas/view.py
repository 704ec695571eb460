"""The canvas: shows the photo and its crop, and turns the pointer into gestures."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QLineF, QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QCursor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from engine import Crop
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.explanation import overlay_for
from recomposer_app.canvas.frame import handle_at, is_on_knob
from recomposer_app.canvas.gestures import DrawRegion, Gesture, Pan, Reframe, Turn
from recomposer_app.canvas.hint import Arrow
from recomposer_app.canvas.marks import paint_chip
from recomposer_app.canvas.photo import Backdrop
from recomposer_app.canvas.scene import paint_scene
from recomposer_app.critique import Critique
from recomposer_app.display import Display
from recomposer_app.editor import Editor
from recomposer_app.pictures import Pictures
from recomposer_app.reframing import same

MARGINS = QMarginsF(20, 30, 20, 36)  # a legend above, the rotation handle below
ZOOM_STEP = 1.25
Cursor = Qt.CursorShape


class Canvas(QWidget):
    zoomed = Signal()

    def __init__(self, editor: Editor, pictures: Pictures, display: Display, critique: Critique) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Photo and crop")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._editor, self._session, self._pictures, self._display = editor, editor.session, pictures, display
        self._view = Camera((1, 1), QRectF())  # only its zoom and centre are kept from one frame to the next
        self._critique = critique
        self._ghosts: set[Crop] = set()  # those past the photo's edges; kept, so that the view does not pump
        self._backdrop = Backdrop()
        self._gesture: Gesture | None = None
        self._space_held = False
        for signal in (editor.rescored, pictures.changed, display.changed):
            signal.connect(self.update)
        critique.changed.connect(self._make_room)
        self._session.moved.connect(self._start_afresh)

    @property
    def room(self) -> QRectF:
        return QRectF(self.rect()) - MARGINS

    @property
    def camera(self) -> Camera:
        size, angle = self._session.size, self._session.crop.angle
        camera = replace(self._view, size=size, room=self.room, pixel_ratio=self.devicePixelRatioF(), angle=angle)
        return camera.making_room(self._ghosts)

    @property
    def arrow(self) -> Arrow | None:
        """The hint as it is drawn. A drag hides it."""
        advice = self._critique.advice
        if self._session.draft or self._display.look.drawing or not (advice and advice.arrow):
            return None
        return Arrow.of(advice.arrow, self._session.crop, self.camera, self.font(), can_apply=advice.can_apply)

    @property
    def frame(self) -> QRectF:
        return self.camera.frame(self._session.crop)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        camera = self.camera
        self._look_through(camera.zoomed(camera.magnification * factor, about or self.room.center()))

    def toggle_actual_pixels(self) -> None:
        camera, pointer = self.camera, QPointF(self.mapFromGlobal(QCursor.pos()))
        about = pointer if self.underMouse() else self.frame.center()
        self._look_through(camera.fitted() if camera.zoom == 1 else camera.zoomed(1.0, about))

    def zoom_to_fit(self) -> None:
        self._look_through(self._view.fitted())

    def cancel_gesture(self) -> None:
        self._gesture = None
        self._session.drag(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        study, look, area = self._editor.study, self._display.look, QRectF(self.rect())
        with QPainter(self) as painter:
            if not study:
                painter.fillRect(area, theme.SURROUND)
                return
            camera, crop, steering = self.camera, self._session.crop, self._session.steering
            if isinstance(self._gesture, DrawRegion):
                steering = self._gesture.applied_to(steering)
            # Half a screen more is fetched, so that a short pan finds it sharp already.
            ahead = area + QMarginsF(area.width(), area.height(), area.width(), area.height()) / 4
            self._pictures.sharpen(*(camera.covering(ahead) if camera.zoom else (None,)))
            overlay = overlay_for(look, study.analysis, crop)
            backdrop = self._backdrop.image(self.size(), camera, self._pictures.patches, grey=overlay is not None)
            painter.drawImage(0, 0, backdrop)
            turning = isinstance(self._gesture, Turn)
            paint_scene(
                painter, area, camera, analysis=study.analysis, crop=crop, steering=steering,
                look=look, overlay=overlay, turning=turning,
                enclosure=self._session.enclosure, turns=not self._session.limit,
            )  # fmt: skip
            self._paint_hint(painter, area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture or not self._editor.study or event.button() == Qt.MouseButton.RightButton:
            return
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_apply(event.position()):
            self._critique.apply()
            return
        self._gesture = self._gesture_at(event.position(), pan=event.button() != Qt.MouseButton.LeftButton)
        if isinstance(self._gesture, Reframe | Turn):
            self._session.drag(self._session.crop)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._editor.study:
            return
        point, camera = event.position(), self.camera
        match self._gesture:
            case None if self._is_on_apply(point):
                self.setCursor(Cursor.PointingHandCursor)
            case None:
                self.setCursor(cursor_for(self._gesture_at(point), camera))
            case Pan(place):
                self._look_through(camera.holding(place, point))
            case DrawRegion() as drawing:
                self._gesture = drawing.to(camera, point)
                self.update()
            case _ if not self._session.draft:
                pass  # a key has changed the crop since the drag began
            case Turn() as turn:
                self._session.drag(turn.crop_at(camera, point))
            case Reframe() as reframe:
                locked = self._session.locked or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
                self._session.drag(reframe.crop_at(camera, point, locked=locked))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            return
        gesture, self._gesture = self._gesture, None
        if not self._editor.study:
            return
        if isinstance(gesture, Reframe | Turn) and (draft := self._session.draft):
            if same(draft, gesture.crop):  # only a click: a suggestion that came meanwhile stands
                self._session.drag(None)
            else:
                self._session.adjust(draft, gesture.name)
        elif isinstance(gesture, DrawRegion) and gesture.box:
            self._display.set(drawing=None)
            self._session.steer(gesture.applied_to(self._session.steering))
        self._make_room()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._editor.study:
            return
        is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            camera, point = self.camera, event.position()
            self._look_through(camera.holding(camera.to_photo(point), point + QPointF(event.pixelDelta())))
        else:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and self._editor.study:
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), event.position())
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = event.type() != QEvent.Type.KeyRelease
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        if self._gesture:  # a dialog or another view has come up, and the release will not arrive here
            self.cancel_gesture()

    def _gesture_at(self, point: QPointF, *, pan: bool = False) -> Gesture:
        place, frame, crop = self.camera.to_photo(point), self.frame, self._session.crop
        if pan or self._space_held:
            return Pan(place)
        if region := self._display.look.drawing:
            return DrawRegion(region, place)
        if is_on_knob(frame, point) and not self._session.limit:
            return Turn(crop, QLineF(frame.center(), point))
        handle = handle_at(frame, point)
        # Zoomed so far in that no edge of the crop is in sight, a drag must not move it unseen.
        if handle or (frame.contains(point) and not frame.contains(QRectF(self.rect()))):
            return Reframe(crop, place, handle, self._session.limit)
        return Pan(place)

    def _is_on_apply(self, point: QPointF) -> bool:
        arrow = self.arrow
        return bool(arrow and arrow.can_apply and arrow.plate.contains(point) and not self._space_held)

    def _paint_hint(self, painter: QPainter, area: QRectF) -> None:
        advice = self._critique.advice
        if arrow := self.arrow:
            arrow.paint(painter)
        elif advice and not (advice.arrow or self._session.draft or self._display.look.critiquing):
            paint_chip(painter, area.bottomLeft() + QPointF(8, -26), advice.text, theme.MUTED)

    def _make_room(self) -> None:
        advice = self._critique.advice
        if not self._gesture:  # the photo must hold still under the pointer
            if not self._display.look.hints:
                self._ghosts.clear()
            elif advice and advice.arrow and not advice.arrow.inside:
                self._ghosts.add(advice.arrow.frame)
        self.update()

    def _look_through(self, camera: Camera) -> None:
        self._view = camera
        self.update()
        self.zoomed.emit()

    def _start_afresh(self) -> None:
        self._gesture = None
        self._ghosts.clear()
        self.zoom_to_fit()


def cursor_for(gesture: Gesture, camera: Camera) -> Cursor:
    match gesture:
        case DrawRegion():
            return Cursor.CrossCursor
        case Turn():
            return Cursor.PointingHandCursor
        case Reframe(handle=handle) if handle:
            x, y = handle.value
            if x and y:
                return Cursor.SizeFDiagCursor if x == y else Cursor.SizeBDiagCursor
            return Cursor.SizeHorCursor if x else Cursor.SizeVerCursor
        case Reframe():
            return Cursor.SizeAllCursor
    return Cursor.OpenHandCursor if camera.zoom else Cursor.ArrowCursor
