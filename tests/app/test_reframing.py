import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import WHOLE, Crop
from recomposer_app import reframing
from recomposer_app.reframing import Handle

SIZE = (3000, 2000)
SQUARE = Crop(0.3, 0.2, 0.7, 0.8)
distance = st.floats(-5000, 5000)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from([SQUARE, WHOLE]),
    st.floats(-60, 60),
    st.sampled_from(Handle),
    distance,
    distance,
    st.booleans(),
)
def test_no_drag_leaves_the_photo_or_breaks_the_lock(crop, angle, handle, x, y, locked):
    start = reframing.turned(crop, angle, SIZE)
    resized = reframing.resized(start, handle, (x, y), SIZE, locked=locked)
    moved = reframing.moved(resized, (y, x), SIZE)
    assert start.is_inside(SIZE) and resized.is_inside(SIZE) and moved.is_inside(SIZE)
    assert moved.area == pytest.approx(resized.area)
    assert min(resized.pixel_size(SIZE)) >= 59
    if locked:
        assert resized.ratio(SIZE) == pytest.approx(crop.ratio(SIZE))


@pytest.mark.parametrize("angle", [0, 12])
@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("by", [(100, 60), (-4000, -4000)])
def test_the_opposite_corner_stays_put(angle, locked, by):
    start = reframing.turned(SQUARE, angle, SIZE)
    resized = reframing.resized(start, Handle.TOP_LEFT, by, SIZE, locked=locked)
    assert not reframing.same(resized, start)
    assert resized.corners(SIZE)[2] == pytest.approx(start.corners(SIZE)[2])


def test_a_free_corner_slides_along_the_edge_of_the_photo():
    resized = reframing.resized(SQUARE, Handle.TOP_RIGHT, (300, -9000), SIZE, locked=False)
    assert resized.box == pytest.approx((0.3, 0, 0.8, 0.8))


def test_a_locked_edge_goes_on_growing_when_its_neighbour_meets_the_edge_of_the_photo():
    resized = reframing.resized(Crop(0.1, 0, 0.5, 0.6), Handle.RIGHT, (9000, 0), SIZE, locked=True)
    assert resized.box == pytest.approx((0.1, 0, 0.1 + 2 / 3, 1))


def test_a_crop_on_its_side_has_the_inverse_ratio():
    assert reframing.on_its_side(WHOLE, SIZE).ratio(SIZE) == pytest.approx(2 / 3)
