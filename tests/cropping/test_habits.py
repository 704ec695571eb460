"""What a taste does to the search."""

import numpy as np
import pytest

from engine import Crop, Steering
from engine.cropping.habits import MEASURES, Habits, Pull

SUBJECT = (0.55, 0.35, 0.7, 0.6)
TIGHT = Habits(0.2, 0.25, (Pull("scale", np.log(0.3), 1.5), Pull("across", 1 / 3, 0.5), Pull("down", 2 / 3, 0.5)))
HOSTILE = [
    Habits(0, 0.2, (Pull("scale", np.log(0.2), 5), Pull("headroom", -2, 5), Pull("across", 3, 5))),
    Habits(0, 0.2, (Pull("scale", np.log(0.4), 5), Pull("headroom", -0.2, 5), Pull("aside", 0.5, 5))),
    Habits(0, 0.2, tuple(Pull(measure, 100, 5) for measure in MEASURES)),
]


def with_habits(analysis, habits):
    analysis._habits = lambda: habits
    return analysis


@pytest.mark.parametrize("aspect", ["original", "4:5", "free"])
def test_a_taste_proposes_crops_far_tighter_than_the_default_tries(stage, aspect):
    analysis = with_habits(stage(subject=SUBJECT), TIGHT)
    suggestions = analysis.suggest(aspect)
    best, scores = suggestions[0].crop, [each.score for each in suggestions]
    assert max(best.width, best.height) == pytest.approx(0.3, abs=0.03)
    assert ((0.625 - best.left) / best.width, (0.475 - best.top) / best.height) == pytest.approx(
        (1 / 3, 2 / 3), abs=0.05
    )
    assert len(scores) == 5 and scores == sorted(scores, reverse=True)
    assert scores == pytest.approx(analysis.score(each.crop for each in suggestions))


@pytest.mark.parametrize("habits", HOSTILE)
@pytest.mark.parametrize("aspect", ["1:1", "16:9", "free"])
@pytest.mark.parametrize("within", [None, Crop(0.1, 0.1, 0.9, 0.9, 4)])
def test_no_taste_costs_a_face(stage, habits, aspect, within):
    faces = [(0.3, 0.25, 0.38, 0.4), (0.55, 0.3, 0.63, 0.45)]
    analysis = with_habits(stage((0.6, 0.6, 1, 1), faces, subject=SUBJECT), habits)
    assert len(analysis.main_faces) == 2
    for suggestion in analysis.suggest(aspect, within=within):
        assert not analysis.lost(suggestion.crop)
        assert 1 <= suggestion.score <= 5


@pytest.mark.parametrize("habits", [TIGHT, *HOSTILE])
@pytest.mark.parametrize("confidence", [0.18, 0.3])
def test_no_taste_gives_up_a_doubtful_face(stage, habits, confidence):
    face = (0.1, 0.2, 0.2, 0.38)
    analysis = with_habits(stage(faces=[face], subject=SUBJECT), habits)
    analysis._scene.people.confidences[:] = confidence
    best = analysis.suggest("1:1")[0].crop
    assert not analysis.main_faces
    assert best.left <= face[0] and best.top <= face[1] and best.right >= face[2] and best.bottom >= face[3]


@pytest.mark.parametrize("habits", [TIGHT, *HOSTILE])
def test_no_taste_gives_up_the_head_of_a_person_whose_face_was_not_found(stage, habits):
    best = with_habits(stage(persons=[(0.1, 0.2, 0.25, 0.9)], subject=SUBJECT), habits).suggest("1:1")[0].crop
    assert best.left <= 0.101 and best.top <= 0.201 and best.right >= 0.249 and best.bottom >= 0.4


@pytest.mark.parametrize("scale", [0.4, 0.9])
def test_steering_goes_before_taste(stage, scale):
    best = with_habits(stage(subject=SUBJECT), TIGHT).suggest(steering=Steering(scale=scale))[0]
    assert best.crop.width == pytest.approx(scale, rel=0.07)


@pytest.mark.parametrize(("favourite", "slope"), [((0, 0, 1, 1), 3), ((0, 0, 0.2, 0.2), 3), ((0.3, 0, 1, 0.7), 0.1)])
def test_a_taste_means_the_same_under_a_network_of_quite_another_mind(stage, favourite, slope):
    best = with_habits(stage(favourite, subject=SUBJECT, slope=slope), TIGHT).suggest()[0].crop
    assert best.box == pytest.approx((0.525, 0.275, 0.825, 0.575), abs=0.025)
