import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.geometry import WHOLE, largest_crop
from engine.photo import ExportOptions

sizes = st.tuples(st.integers(1, 9000), st.integers(1, 9000))


@pytest.mark.parametrize("photo", [(6000, 4000), (4031, 3023), (2001, 2999)])
def test_sizes_are_rounded_once_from_the_aspect(photo):
    assert ExportOptions(1920).output_size(largest_crop(16 / 9, photo), photo) == (1920, 1080)
    assert ExportOptions().output_size(largest_crop(1, photo), photo) == (min(photo),) * 2


def test_a_long_edge_never_enlarges():
    assert ExportOptions(5000).output_size(WHOLE, (300, 200)) == (300, 200)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(sizes, sizes)
def test_a_crop_of_the_same_shape_gets_exactly_the_size(photo, size):
    assert ExportOptions(size=size).output_size(largest_crop(size[0] / size[1], photo), photo) == size


@settings(derandomize=True, deadline=None, max_examples=60)
@given(sizes, sizes)
def test_any_other_is_fitted_inside_it_undistorted(photo, size):
    width, height = ExportOptions(size=size).output_size(WHOLE, photo)
    ratio = photo[0] / photo[1]
    assert width <= size[0] and height <= size[1]
    assert min(abs(width / ratio - height), abs(height * ratio - width)) <= max(1, width / 200, height / 200)


@pytest.mark.parametrize(
    "options",
    [
        {"long_edge": 0},
        {"long_edge": 1.5},
        {"size": (10, -1)},
        {"size": (10,)},
        {"size": (50_000, 50_000)},
        {"size": (10, 10), "long_edge": 10},
        {"quality": 0},
        {"quality": 101},
        {"ppi": 0},
        {"ppi": float("nan")},
    ],
)
def test_nonsense_is_refused(options):
    with pytest.raises(ValueError):
        ExportOptions(**options)
