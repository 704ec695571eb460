"""What the shipped critic says of pixels. The floors lie a little under the figures measured on validation."""

from importlib.resources import files

import pytest

from engine import ATTRIBUTES, PATTERNS, read_photo
from engine.evaluation.critique import in_place, on_composition, on_hints

SAMPLE = read_photo(str(files("recomposer_app.resources") / "sample.jpg"), 600).pixels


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
    assert figures["Mean F1"] > 0.4
    assert figures["IoU, following the hint"] > figures["IoU, doing nothing"] + 0.015
    assert figures["Mirrored photo gets the mirrored hint"] > 0.95
    assert figures["First suggestion gets no hint"] > 0.8


def test_ratings_follow_the_labels_and_peoples_votes(recomposer, data):
    figures = on_composition(in_place(recomposer), data, "validation")
    assert figures["Composition SRCC"] > 0.74
    assert figures["Clearly decided pairs"] > 0.77
