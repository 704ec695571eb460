"""What the shipped critic says of pixels. The floors lie a little under the figures measured on validation."""

from importlib.resources import files

import cv2
import numpy as np
import pytest

from engine import ATTRIBUTES, PATTERNS, WHOLE, Crop, read_photo
from engine.critique.view import frame_pixels
from engine.evaluation.critique import in_place, on_composition, on_hints
from engine.explain import hint_arrows

SAMPLE = read_photo(str(files("recomposer_app.resources") / "sample.jpg"), 600).pixels


def ball_on_grass(x, y, radius):
    grass = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 60, (400, 600)), (0, 0), 4)[..., None] + (90, 130, 80)
    pixels, centre = grass.clip(0, 255).astype(np.uint8), (round(600 * x), round(400 * y))
    for share, colour in ((1, (220, 50, 40)), (1 / 3, (250, 210, 60))):
        cv2.circle(pixels, centre, round(400 * radius * share), colour, -1, cv2.LINE_AA)
    return pixels


def shaft_of(recomposer, pixels, direction):
    """The first arrow's points from tail to tip, from the middle of the photo."""
    analysis = recomposer.analyze(pixels)
    assert analysis.hint().direction == direction
    return np.array(hint_arrows(analysis.hint(), WHOLE, analysis.size).lines[0]) - 0.5


@pytest.mark.parametrize(
    ("direction", "way"), [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))]
)
def test_the_arrow_points_at_the_edge_that_cuts_the_subject(recomposer, direction, way):
    shaft = shaft_of(recomposer, ball_on_grass(*0.5 + 0.4 * np.array(way), 0.3), direction)
    assert tuple(np.sign((shaft[-1] - shaft[0]).round(6))) == way


@pytest.mark.parametrize(("direction", "radius", "outwards"), [("zoom-in", 0.03, False), ("zoom-out", 0.55, True)])
def test_the_arrows_close_on_a_speck_and_open_on_a_subject_that_overflows(recomposer, direction, radius, outwards):
    tail, tip = np.linalg.norm(shaft_of(recomposer, ball_on_grass(0.5, 0.5, radius), direction), axis=1)
    assert (tip > tail) == outwards


@pytest.mark.parametrize(("direction", "sign"), [("clockwise", 1), ("counter-clockwise", -1)])
def test_the_arrow_curves_back_against_a_turned_frame(recomposer, direction, sign):
    pixels = frame_pixels(SAMPLE[:, ::sign].copy(), Crop(0.15, 0.15, 0.85, 0.85, -12 * sign))
    shaft = shaft_of(recomposer, pixels, direction)
    assert shaft[:, 1].max() < 0  # above the middle, where clockwise is to the right
    assert np.sign(shaft[-1, 0] - shaft[0, 0]) == sign


def test_a_mirrored_photo_gets_the_mirrored_report(recomposer):
    plain, mirrored = (recomposer.analyze(pixels).composition() for pixels in (SAMPLE, SAMPLE[:, ::-1]))
    assert list(plain.attributes) == list(ATTRIBUTES)
    assert list(plain.patterns) == list(PATTERNS)
    assert (sum(plain.patterns.values()), sum(plain.distribution)) == pytest.approx((1, 1))
    assert mirrored.score == pytest.approx(plain.score, abs=0.02)
    assert mirrored.patterns["rising diagonal"] == pytest.approx(plain.patterns["falling diagonal"], abs=0.005)


def test_hints_find_the_way_back_to_peoples_crops(recomposer, data):
    figures = on_hints(recomposer, data, "validation")
    assert figures["Hint AUC"] > 0.68
    assert figures["Mean F1"] > 0.38
    assert figures["IoU, following the hint"] > figures["IoU, doing nothing"] + 0.015
    assert figures["Mirrored photo gets the mirrored hint"] > 0.95
    assert figures["First suggestion gets no hint"] > 0.8


def test_ratings_follow_the_labels_and_peoples_votes(recomposer, data):
    figures = on_composition(in_place(recomposer), data, "validation")
    assert figures["Composition SRCC"] > 0.74
    assert figures["Clearly decided pairs"] > 0.77
