"""Suggestions inside a crop that the photographer has already made."""

import numpy as np
import pytest

from engine import Crop, Enclosure, Steering
from engine.geometry import iou, turn

SIZE = (1500, 1000)
CROPS = [Crop(0.3, 0.2, 0.9, 0.8), Crop(0.3, 0.25, 0.8, 0.75, -10), Crop(0.4, 0.3, 0.6, 0.7, 40)]


def holds(outer, inner):
    offsets = turn(inner.corners(SIZE) - outer.centre, -outer.angle, SIZE)
    return bool((np.abs(offsets) <= np.array([outer.width, outer.height]) / 2 + 1e-6).all())


@pytest.mark.parametrize("within", CROPS)
@pytest.mark.parametrize("aspect", [1, 0.8, 16 / 9, "free"])
@pytest.mark.parametrize(
    "steering", [None, Steering(scale=0.3), Steering(keep=Crop(0, 0, 0.1, 0.1), leave_out=Crop(0.5, 0.5, 0.6, 0.6))]
)
def test_suggestions_stay_inside_and_keep_the_angle(stage, within, aspect, steering):
    analysis = stage((0, 0, 0.4, 0.5), faces=[(0.05, 0.15, 0.13, 0.3)])
    suggestions = analysis.suggest(aspect, within=within, angle=3, steering=steering)
    for suggestion in suggestions:
        assert holds(within, suggestion.crop)
        assert suggestion.crop.angle == within.angle
        assert aspect == "free" or suggestion.crop.ratio(SIZE) == pytest.approx(aspect)
    assert [each.score for each in suggestions] == pytest.approx(analysis.score(each.crop for each in suggestions))


@pytest.mark.parametrize("angle", [0, -6])
@pytest.mark.parametrize("aspect", ["4:5", "free"])
def test_at_its_own_aspect_the_crop_itself_is_offered(stage, angle, aspect):
    within = Crop(0.3, 0.2, 0.3 + 480.3 / 1500, 0.8, angle)  # 4:5 to the nearest pixel
    assert stage(within.box).suggest(aspect, within=within)[0].crop == within


def test_the_best_part_of_a_tilted_crop_is_found(stage):
    within = CROPS[1]
    favourite = Enclosure(within, SIZE).fitted(Crop(0.7, 0.3, 0.7 + 0.8 / 3, 0.7))
    assert holds(within, favourite)
    best = stage(favourite.box).suggest("1:1", within=within)[0]
    assert iou(np.array([best.crop.box]), np.array([favourite.box])) > 0.9


@pytest.mark.parametrize("within", CROPS[:2])
def test_faces_that_the_photographer_cut_off_are_not_lost_and_the_others_are_kept(stage, within):
    outside, inside = (0.05, 0.15, 0.13, 0.3), (0.68, 0.4, 0.75, 0.53)
    analysis = stage((0.3, 0.2, 0.5, 0.8), faces=[outside, inside])
    for suggestion in analysis.suggest("4:5", within=within):
        assert not suggestion.lost
        assert [face.box for face in analysis.lost(suggestion.crop)] == [pytest.approx(outside)]


def test_what_is_left_of_a_face_that_they_cut_into_is_still_kept(stage):
    analysis = stage((0.3, 0.2, 0.5, 0.8), faces=[(0.75, 0.15, 0.87, 0.4)])
    best = analysis.suggest("4:5", within=CROPS[0])[0]
    assert holds(best.crop, Crop(0.752, 0.202, 0.868, 0.398))
    assert not best.lost


def test_a_face_inside_for_which_there_is_no_room_is_lost(stage):
    faces = [(0.31, 0.3, 0.38, 0.43), (0.8, 0.3, 0.89, 0.46)]
    best = stage(faces=faces).suggest("4:5", within=CROPS[0])[0]
    assert [face.box for face in best.lost] == [pytest.approx(faces[0])]


def test_a_crop_that_overhangs_the_photo_gives_suggestions_inside_both(stage):
    within = Crop(0, 0, 1, 1, 8)
    for suggestion in stage().suggest("1:1", within=within):
        assert suggestion.crop.is_inside(SIZE) and holds(within, suggestion.crop)
    with pytest.raises(ValueError, match="outside the photo"):
        stage().suggest(within=Crop(100, 100, 900, 700))
