import pytest
from PySide6.QtCore import QPointF, QRectF

from engine import Crop
from recomposer_app.canvas.camera import Camera

SIZE, ROOM = (6000, 4000), QRectF(10, 10, 900, 600)


def test_a_turned_crop_is_seen_upright():
    crop, camera = Crop(0.2, 0.3, 0.6, 0.7, 8), Camera(SIZE, ROOM, angle=8)
    top_left, _, bottom_right, _ = (camera.transform.map(QPointF(*corner)) for corner in crop.corners(SIZE))
    assert QRectF(top_left, bottom_right).getRect() == pytest.approx(camera.frame(crop).getRect())


def test_zooming_holds_the_point_under_the_pointer():
    camera, pointer = Camera(SIZE, ROOM), QPointF(300, 200)
    assert camera.zoomed(1, pointer).to_photo(pointer).toTuple() == pytest.approx(camera.to_photo(pointer).toTuple())


def test_actual_pixels_are_those_of_the_device():
    region, long_edge = Camera(SIZE, ROOM, pixel_ratio=2, zoom=1).covering(ROOM)
    assert long_edge == region.pixel_size(SIZE)[0] == pytest.approx(1800, abs=2)


def test_panning_stops_at_the_edge_of_the_photo():
    camera = Camera(SIZE, ROOM, zoom=1).holding(QPointF(0, 0), QPointF(5000, 5000))
    assert camera.to_photo(ROOM.topLeft()).toTuple() == pytest.approx((0, 0))
