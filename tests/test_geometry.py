import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.geometry import Crop, aspect_ratio, in_crop_axes, iou, largest_crop, shares_kept, size_at

seeded = settings(derandomize=True, deadline=None, max_examples=200)
sizes = st.tuples(st.integers(1, 9000), st.integers(1, 9000))


@pytest.mark.parametrize(
    ("aspect", "ratio"),
    [
        ("4:5", 0.8),
        (" 16 x 9 ", 16 / 9),
        ("1,91:1", 1.91),
        (1.5, 1.5),
        (np.float32(0.5), 0.5),
        ("Original", 1.25),
        ("free", None),
    ],
)
def test_an_aspect_is_width_to_height_as_written(aspect, ratio):
    assert aspect_ratio(aspect, (500, 400)) == ratio


@pytest.mark.parametrize(
    "aspect", ["", "wide", "0:5", "4:0", "-1", "4:5:6", 0, float("nan"), float("inf"), "1000:1", None]
)
def test_a_nonsense_aspect_is_refused_by_name(aspect):
    with pytest.raises(ValueError, match=repr(aspect)):
        aspect_ratio(aspect, (500, 400))


@pytest.mark.parametrize("edges", [(0.5, 0, 0.5, 1), (0, 0.9, 1, 0.1), (0, 0, float("nan"), 1), (0, 0, 1, 1, 46)])
def test_an_impossible_crop_is_refused(edges):
    with pytest.raises(ValueError, match="a crop"):
        Crop(*edges)


def test_a_positive_angle_turns_clockwise():
    top_left, top_right, *_ = Crop(0.25, 0.25, 0.75, 0.75, 10).corners((300, 200))
    across, down = (top_right - top_left) * (300, 200)
    assert np.degrees(np.arctan2(down, across)) == pytest.approx(10)


def test_sizes_are_rounded_once_from_the_aspect():
    crop = largest_crop(16 / 9, (6011, 4022))
    assert size_at(crop.ratio((6011, 4022)), 1920) == (1920, 1080)
    assert largest_crop(1.5, (299, 269)).pixel_size((299, 269)) == (299, 199)


@seeded
@given(sizes, st.floats(0.1, 10))
def test_a_pixel_box_lies_in_the_photo_and_has_the_aspect_to_the_nearest_pixel(size, ratio):
    left, top, right, bottom = largest_crop(ratio, size).pixel_box(size)
    assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1]
    short, long = sorted((right - left, bottom - top))
    assert short == 1 or abs(short - long / max(ratio, 1 / ratio)) <= 0.5 + 1e-6


@seeded
@given(sizes, st.floats(0.1, 10), st.floats(-45, 45))
def test_the_largest_turned_crop_keeps_its_aspect_and_touches_the_border(size, ratio, angle):
    crop = largest_crop(ratio, size, angle)
    assert crop.is_inside(size)
    assert crop.ratio(size) == pytest.approx(ratio)
    assert max(crop.corners(size).max(), *crop.box) == pytest.approx(1)


def test_iou_of_a_half_overlap():
    assert iou(np.array([[0, 0, 0.5, 1]]), np.array([[0.25, 0, 0.75, 1]])) == pytest.approx(1 / 3)


def test_a_turned_crop_loses_the_corners_of_its_box():
    crop, things = (
        np.array([[0.2, 0.2, 0.8, 0.8]]),
        np.array([[0.21, 0.21, 0.25, 0.25], [0.45, 0.45, 0.55, 0.55]]),
    )
    assert shares_kept(*in_crop_axes(crop, things, 0, (100, 100)))[0] == pytest.approx([1, 1])
    assert shares_kept(*in_crop_axes(crop, things, 40, (100, 100)))[0] == pytest.approx([0, 1])
