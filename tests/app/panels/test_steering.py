import pytest
from PySide6.QtCore import QPoint, QPointF

from engine import Steering


def draw(user, key, box):
    user.press(key)
    start, end = (user.canvas.camera.transform.map(QPointF(*corner)) for corner in (box[:2], box[2:]))
    user.drag(start, (end - start).toTuple())


def test_drawn_regions_are_kept_and_left_out(user, picture):
    user.open(picture())
    user.press("Alt+3")
    draw(user, "K", (0.85, 0.4, 0.95, 0.6))
    assert user.session.steering.keep.box == pytest.approx((0.85, 0.4, 0.95, 0.6), abs=0.005)
    assert user.session.crop.right >= 0.945
    draw(user, "Shift+K", (0.4, 0.9, -0.01, 0.1))
    assert user.session.steering.leave_out.left == 0 and user.session.crop.left >= 0.395
    steering = user.session.steering
    user.restart()
    assert user.session.steering == steering
    user.press("Ctrl+K")
    assert user.session.steering == Steering()


def test_a_wish_that_cannot_be_met_is_named(user, picture):
    user.open(picture())
    user.press("M")
    user.type("20")
    user.press("Return")
    assert user.session.steering.min_megapixels == 20 and not user.session.framing.is_users
    unmet = user.editor.suggestion.unmet
    assert unmet and set(unmet) <= set(user.remarks)


def test_the_slider_tightens_the_crop_and_space_for_text_is_passed_on(user, picture):
    user.open(picture())
    slider = user.panel.steering.tightness
    user.click(slider, slider.rect().topRight() + QPoint(-2, 3))
    assert user.session.steering.scale
    slider.setValue(60)
    user.wait()
    assert user.session.crop.width == pytest.approx(0.4, abs=0.08)
    user.window.menus.actions["Right"].trigger()
    user.wait()
    assert user.editor.ranking.request.steering == Steering(scale=0.4, text_space="right")
    assert user.panel.steering.text_space.currentText() == "Right"


def test_steering_leaves_the_user_s_own_crop_and_says_so(editing):
    crop = editing.session.crop
    editing.press(".")
    assert editing.session.crop == crop and any("own crop is kept" in text for text in editing.remarks)
