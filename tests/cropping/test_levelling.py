import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from engine.cropping.levelling import find_tilt
from engine.geometry import largest_crop
from engine.photo import export

SKY, DARK = (170, 200, 230), (30, 60, 90)


def drawn(shapes, tilt=0.0, size=(480, 320), ink=DARK):
    """Polygons, in pixels from the centre, turned clockwise by `tilt` degrees."""
    fine = 3
    picture = Image.new("RGB", (size[0] * fine, size[1] * fine), SKY)
    for shape in shapes:
        points = np.array([complex(x, y) for x, y in shape]) * np.exp(1j * np.radians(tilt))
        points = (points + complex(*size) / 2) * fine
        ImageDraw.Draw(picture).polygon([(point.real, point.imag) for point in points], ink)
    return np.array(picture.reduce(fine))


def bars(starts, vanishing_point, thickness):
    return [[(x, y), (x + thickness[0], y + thickness[1]), vanishing_point] for x, y in starts]


SEA = [[(-5000, 40), (5000, 40), (5000, 5000), (-5000, 5000)]]
TOWERS = bars([(x, 400) for x in range(-150, 330, 60)], (0, -1100), (25, 0))  # most lean left
FENCE = bars([(-400, y) for y in range(-40, 300, 56)], (900, -30), (0, 20))  # nearly all rise to the right


@pytest.mark.parametrize("tilt", [-9, -3, 0.6, 1.3, 6])
def test_a_horizon_gives_its_tilt(tilt):
    assert find_tilt(drawn(SEA, tilt)) == pytest.approx(tilt, abs=0.15)


def test_a_horizon_that_shows_only_in_colour_gives_its_tilt():
    sea = drawn(SEA, 4, ink=(230, 189, 129))
    assert np.ptp(Image.fromarray(sea).convert("L")) <= 1
    assert find_tilt(sea) == pytest.approx(4, abs=0.15)


def test_a_blurred_horizon_gives_its_tilt():
    blurred = Image.fromarray(drawn(SEA, -3)).filter(ImageFilter.GaussianBlur(4))
    assert find_tilt(np.array(blurred)) == pytest.approx(-3, abs=0.3)


def test_a_level_photo_is_not_turned_at_all():
    assert find_tilt(drawn(SEA, 0.03)) == 0


@pytest.mark.parametrize("size", [(256, 384), (1300, 1000), (2600, 260), (260, 1500)])
def test_the_tilt_is_the_same_at_any_size_and_shape(size):
    assert find_tilt(drawn(SEA, 3, size)) == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize("tilt", [-4, 0, 2.5])
def test_converging_verticals_give_the_cameras_tilt_and_not_their_own(tilt):
    assert find_tilt(drawn(TOWERS, tilt)) == pytest.approx(tilt, abs=0.3)


def test_receding_horizontals_are_no_evidence():
    assert find_tilt(drawn(FENCE)) is None


def test_posts_outvote_the_receding_fence_that_they_hold():
    posts = bars([(x, 400) for x in (-180, -20, 130)], (0, -1e6), (14, 0))
    assert find_tilt(drawn(FENCE + posts, 2)) == pytest.approx(2, abs=0.3)


def test_a_mirrored_photo_has_the_opposite_tilt():
    pixels = drawn(SEA + TOWERS, 3.3, (481, 323))
    assert find_tilt(pixels[:, ::-1]) == pytest.approx(-find_tilt(pixels), abs=0.011)


def test_exporting_at_the_tilt_makes_the_horizon_level(tmp_path):
    pixels = drawn(SEA, 5)
    assert (pixels[:, 0, 0] > 100).sum() < (pixels[:, -1, 0] > 100).sum()  # it falls to the right
    Image.fromarray(pixels).save(tmp_path / "sea.png")

    export(tmp_path / "sea.png", largest_crop(1.5, (480, 320), find_tilt(pixels)), tmp_path / "level.png")

    rows_of_sky = (np.array(Image.open(tmp_path / "level.png"))[..., 0] > 100).sum(axis=0)
    assert np.ptp(rows_of_sky) <= 1


@pytest.mark.parametrize(
    "pixels",
    [
        pytest.param(np.zeros((300, 400, 3), np.uint8), id="black"),
        pytest.param(np.full((300, 400, 3), 128, np.uint8), id="flat"),
        pytest.param(np.zeros((1, 1, 3), np.uint8), id="one pixel"),
        pytest.param(drawn(SEA, 4)[190:210, 225:255], id="tiny"),
        pytest.param(np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8), id="noise"),
        pytest.param(drawn([[(60 + 90 * np.cos(a), 90 * np.sin(a)) for a in np.arange(0, 6.28, 0.02)]]), id="disc"),
        pytest.param(drawn(SEA, 13), id="a steep slope"),
        pytest.param(drawn(SEA, 30), id="a diagonal"),
    ],
)
def test_there_is_no_tilt_without_evidence(pixels):
    assert find_tilt(pixels) is None
