"""The hint and the report, with made-up answers in place of the model's."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainterPath, QPainterPathStroker, QPen

from engine import ATTRIBUTES, PATTERNS, WHOLE, Analysis, Composition, Crop, Hint
from engine.critique.hints import moved
from engine.edits import State
from engine.taste import Taste
from recomposer_app import theme
from recomposer_app.panels.critique import CritiquePanel


@pytest.fixture
def critic(monkeypatch):
    critic = SimpleNamespace(direction="left", magnitude=0.2, asked=[], threads=set(), gate=threading.Event())
    critic.gate.set()

    def hint(analysis, crop=WHOLE):
        direction, magnitude = critic.direction, critic.magnitude
        critic.asked.append(crop)
        critic.threads.add(threading.current_thread())
        critic.gate.wait(60)
        frame = moved(crop, direction, magnitude, analysis.size) if direction else crop
        return Hint(direction, magnitude if direction else 0.0, 0.8, frame, frame.is_inside(analysis.size))

    def composition(analysis, crop=WHOLE):
        chances = (0.1, 0.6, 0.3, 0, 0) if crop == WHOLE else (0, 0, 0.3, 0.6, 0.1)
        weights = dict(zip(PATTERNS, np.arange(1, 9) / 36, strict=True))
        return Composition(np.dot(chances, range(1, 6)), chances, dict.fromkeys(ATTRIBUTES, crop.width), weights)

    monkeypatch.setattr(Analysis, "hint", hint)
    monkeypatch.setattr(Analysis, "composition", composition)
    return critic


def panel(user):
    return user.panel.findChild(CritiquePanel)


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def arrow_pixels(user):
    """(n, 2) x and y, from the crop's centre, of the thick strokes in the hint's colour."""
    is_hint = (pixels(user.canvas) == QColor(theme.HINT).getRgb()[:3]).all(axis=2)
    y, x = np.nonzero(sliding_window_view(is_hint, (2, 2)).all(axis=(2, 3)))
    plate = user.canvas.arrow.plate.adjusted(-2, -2, 2, 2) if user.canvas.arrow else QRectF()
    points = [point for point in zip(x + 1, y + 1, strict=True) if not plate.contains(QPointF(*point))]
    if arrow := user.canvas.arrow:  # the ghost's dashes have the same colour
        ghost = QPainterPath()
        ghost.addPolygon(arrow.ghost)
        ghost.closeSubpath()
        rim = QPainterPathStroker(QPen(QColor(), 5)).createStroke(ghost)
        points = [point for point in points if not rim.contains(QPointF(*point))]
    return np.reshape(points, (-1, 2)) - user.canvas.frame.center().toTuple()


def head_side(along):
    """The head is the heavy end of an arrow: +1 if it lies at the high end of these coordinates."""
    return np.sign(along.mean() - (along.min() + along.max()) / 2)


@pytest.mark.parametrize("angle", [0, 8])
def test_each_direction_is_drawn_with_its_sign(editing, critic, angle):
    editing.press("C")
    for step, (direction, axis, sign) in enumerate(
        [("left", 0, -1), ("right", 0, 1), ("up", 1, -1), ("down", 1, 1),
         ("zoom-in", 2, -1), ("zoom-out", 2, 1), ("clockwise", 0, 1), ("counter-clockwise", 0, -1)]
    ):  # fmt: skip
        is_turn = direction.endswith("clockwise")
        critic.direction, critic.magnitude = direction, 6 if is_turn else 0.15
        editing.session.set_crop(Crop(0.31 + step / 1000, 0.2, 0.71 + step / 1000, 0.8, angle), "Move")
        editing.wait()
        points, ghost, frame = arrow_pixels(editing), editing.canvas.arrow.ghost, editing.canvas.frame
        assert head_side(np.abs(points).sum(axis=1) if axis == 2 else points[:, axis]) == sign, direction
        if is_turn:  # the arc is at the top, where clockwise is to the right, and the ghost's top edge dips that way
            assert points[:, 1].max() < 0 and np.sign(ghost[1].y() - ghost[0].y()) == sign
        elif axis == 2:
            assert ghost.boundingRect().width() == pytest.approx(frame.width() * (1 + sign * 0.15))
        else:
            shift = (ghost.boundingRect().center() - frame.center()).toTuple()
            assert shift == pytest.approx(np.eye(2)[axis] * sign * 0.15 * frame.width(), abs=0.01)


def test_it_is_worked_out_only_while_shown_and_when_a_drag_ends(editing, critic):
    editing.press("Alt+Right")
    assert not critic.asked
    editing.press("N")
    assert critic.asked == [editing.session.crop] and editing.canvas.arrow
    editing.drag(editing.canvas.frame.center() + QPointF(40, 60), (30, 0), release=False)
    editing.wait()
    assert len(critic.asked) == 1 and not len(arrow_pixels(editing))
    editing.press("Esc")
    editing.drag(editing.canvas.frame.center() + QPointF(40, 60), (30, 0))
    assert critic.asked[1:] == [editing.session.crop] and len(arrow_pixels(editing))
    editing.press("N", "Alt+Right")
    assert len(critic.asked) == 2 and not editing.canvas.arrow and threading.main_thread() not in critic.threads


def test_a_late_hint_is_never_drawn_on_another_crop(editing, critic):
    critic.gate.clear()
    editing.press("C", wait=False)
    editing.until(lambda: critic.asked)
    critic.direction, drawn = "up", set()
    editing.window.critique.changed.connect(
        lambda: drawn.add((advice := editing.window.critique.advice) and advice.text)
    )
    editing.press("Alt+Right", wait=False)
    critic.gate.set()
    editing.wait()
    assert drawn == {None, "Move up 20 %."}


def test_one_click_applies_it_and_the_arrow_does_not_send_the_user_back(editing, critic):
    before = editing.session.framing
    editing.press("C")
    critic.direction = "right"
    editing.click(editing.canvas, editing.canvas.arrow.plate.center().toPoint())
    assert editing.session.crop.left == pytest.approx(0.22) and editing.session.aspect == "1:1"
    assert editing.ratio == pytest.approx(1) and editing.session.framing.state is State.ACCEPTED
    assert not editing.canvas.arrow and panel(editing).advice.text() == "The hint is applied."
    critic.direction = "zoom-in"
    editing.press("Ctrl+Z")
    assert editing.session.framing == before
    editing.click(panel(editing).apply)
    assert editing.session.crop.width == pytest.approx(0.32) and editing.ratio == pytest.approx(1)


def test_the_hint_is_asked_for_again_under_another_taste(editing, critic, monkeypatch):
    editing.press("0", "C")
    asked = len(critic.asked)
    monkeypatch.setattr(editing.recomposer, "taste", Taste("mine", None, 0, 0, 0))
    editing.editor.follow_taste()
    editing.wait()
    assert critic.asked[asked:] == [WHOLE]


@pytest.mark.parametrize(("direction", "magnitude"), [("zoom-in", 0.2), ("left", 0.9)])
def test_no_arrow_argues_with_a_suggestion(editing, critic, direction, magnitude):
    critic.direction, critic.magnitude = direction, magnitude
    editing.press("C", "2")
    taken = editing.session.crop
    editing.press("Shift+N")
    assert editing.session.crop == taken and not len(arrow_pixels(editing))
    assert "one of the suggestions" in panel(editing).advice.text() and not panel(editing).apply.isVisible()


@pytest.mark.parametrize(
    ("direction", "wish", "cost"),
    [
        ("left", {"keep": Crop(0.6, 0.4, 0.69, 0.5)}, "region to keep"),
        ("left", {"leave_out": Crop(0.1, 0.4, 0.28, 0.5)}, "region to leave out"),
        ("zoom-in", {"min_megapixels": 0.05}, "0.05 megapixels"),
        ("left", {"keep": Crop(0.25, 0.4, 0.5, 0.5), "leave_out": Crop(0.6, 0.4, 0.9, 0.5), "min_megapixels": 9}, ""),
    ],
)
def test_no_hint_goes_against_the_steering(editing, critic, direction, wish, cost):
    critic.direction, before = direction, editing.session.crop
    editing.session.wish(**wish)
    editing.press("C")
    assert cost in panel(editing).detail.text() and bool(editing.canvas.arrow) != bool(cost)
    editing.press("Shift+N")
    assert (editing.session.crop == before) == bool(cost)


def test_past_the_edge_it_is_hatched_advice_for_the_next_shot(editing, critic):
    critic.direction, critic.magnitude = "up", 0.4
    editing.press("0")
    photo = editing.canvas.frame
    editing.press("C", "Shift+N")
    arrow = editing.canvas.arrow
    assert editing.session.crop == WHOLE and panel(editing).advice.text() == "Next shot: move up 40 %."
    assert QRectF(editing.canvas.rect()).contains(arrow.ghost.boundingRect())
    unseen = arrow.unseen.boundingRect()
    assert unseen.bottom() == pytest.approx(editing.canvas.frame.top())
    left, top, right, bottom = unseen.adjusted(9, 9, -9, -9).toRect().getCoords()
    assert 0.05 < (pixels(editing.canvas)[top:bottom, left:right, 0] > 50).mean() < 0.5
    editing.press("C")
    assert editing.canvas.frame == photo


def test_no_hint_is_said_and_nothing_is_drawn(editing, critic):
    critic.direction = None
    before = pixels(editing.canvas)
    editing.press("C")
    assert "No move" in panel(editing).advice.text() and (pixels(editing.canvas) == before).all()


def test_the_report_sets_the_crop_beside_the_photo_and_lays_a_pattern_over_it(editing, critic):
    editing.press("C")
    report, plain = panel(editing), pixels(editing.canvas)
    assert report.as_shot.toolTip().startswith("2.2 ") and report.cropped.toolTip().startswith("3.8 ")
    assert "Symmetry: 40 %, as shot 100 %" in report.attributes.toolTip()
    assert [pattern.text() for pattern in report.patterns][::7] == ["3 %", "22 %"]
    editing.click(report.patterns[3])  # the rising diagonal
    frame, accent = editing.canvas.frame, QColor(theme.ACCENT).getRgb()[:3]
    for y, is_on_line in ((0.25, True), (0.75, False)):
        x, y = int(frame.left() + 0.75 * frame.width()), int(frame.top() + y * frame.height())
        assert (np.abs(pixels(editing.canvas)[y - 3 : y + 3, x] - accent).max(axis=1).min() < 25) == is_on_line
    editing.click(report.patterns[3])
    assert (pixels(editing.canvas) == plain).all()
