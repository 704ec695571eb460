import numpy as np
import pytest

from engine import WHOLE, Crop, Hint, turn
from engine.critique.hints import DIRECTIONS
from engine.explain import hint_arrows

SIZE = (600, 400)
TILTED = Crop(0.4, 0.2, 0.7, 0.8, 20)


def shafts(hint, crop=WHOLE):
    """Each arrow's tail and tip, in pixels from the crop's centre."""
    return [(np.array(line)[[0, -1]] - crop.centre) * SIZE for line in hint_arrows(hint, crop, SIZE).lines[::2]]


@pytest.mark.parametrize(
    ("direction", "way"), [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))]
)
def test_a_shift_is_one_arrow_that_way(hint_of, direction, way):
    ((tail, tip),) = shafts(hint_of(direction))
    assert np.sign((tip - tail).round()).tolist() == list(way)


@pytest.mark.parametrize(("direction", "outwards"), [("zoom-in", False), ("zoom-out", True)])
def test_a_zoom_is_an_arrow_in_each_corner(hint_of, direction, outwards):
    arrows = shafts(hint_of(direction))
    assert len({tuple(np.sign(tip)) for _, tip in arrows}) == 4
    assert all(((abs(tip) > abs(tail)) == outwards).all() for tail, tip in arrows)


@pytest.mark.parametrize(("direction", "rightwards"), [("clockwise", True), ("counter-clockwise", False)])
def test_a_turn_goes_over_the_top_as_a_clock_s_hand_does(hint_of, direction, rightwards):
    ((tail, tip),) = shafts(hint_of(direction))
    assert tail[1] < 0 and tip[1] < 0
    assert (tip[0] > tail[0]) == rightwards


@pytest.mark.parametrize("direction", DIRECTIONS[:4])
def test_on_a_tilted_crop_the_arrow_points_at_the_ghost(hint_of, direction):
    hint = hint_of(direction, TILTED, SIZE)
    ((tail, tip),) = shafts(hint, TILTED)
    move = np.subtract(hint.frame.centre, TILTED.centre) * SIZE
    assert (tip - tail) / np.hypot(*(tip - tail)) == pytest.approx(move / np.hypot(*move))


@pytest.mark.parametrize("crop", [WHOLE, TILTED, Crop(0, 0.5, 1, 0.55), Crop(0.5, 0, 0.52, 1)])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_all_lies_in_the_crop_and_each_head_is_at_its_tip(hint_of, direction, crop):
    arrows = hint_arrows(hint_of(direction, crop, SIZE, share=0.45), crop, SIZE)
    points = turn(np.vstack([*arrows.lines, arrows.label]) - crop.centre, -crop.angle, SIZE)
    assert (abs(points) < (crop.width / 2, crop.height / 2)).all()
    for shaft, (barb, tip, _) in zip(arrows.lines[::2], arrows.lines[1::2], strict=True):
        assert tip == shaft[-1]
        assert (np.subtract(barb, tip) * SIZE) @ (np.subtract(shaft[-2], tip) * SIZE) > 0


def test_no_move_has_no_arrow():
    assert hint_arrows(Hint(None, 0.0, 0.1, WHOLE, True), WHOLE, SIZE) is None
