import numpy as np
import pytest

from engine import WHOLE, Crop, Steering
from engine.geometry import iou, shares_kept

LEFT_FACE, RIGHT_FACE = (0.05, 0.15, 0.13, 0.3), (0.85, 0.15, 0.95, 0.33)


def kept(suggestion, *boxes):
    return shares_kept(np.array([suggestion.crop.box]), np.array(boxes))[0]


def turned_crop_holds(crop, box, size):
    corners = crop.corners(size)
    edges = np.roll(corners, -1, axis=0) - corners
    offsets = Crop(*box).corners(size)[:, None] - corners
    return (edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]).min() > -2e-3


@pytest.mark.parametrize("aspect", ["original", "free"])
def test_refinement_finds_a_crop_between_the_sliding_windows(stage, aspect):
    favourite = (0.137, 0.211, 0.867, 0.941)
    best = stage(favourite).suggest(aspect)[0]
    assert iou(np.array([best.crop.box]), np.array([favourite])) > 0.93


def test_a_slight_gain_leaves_the_photo_alone_and_a_real_one_does_not(stage):
    assert stage((0.1, 0.1, 0.9, 0.9), slope=0.05).suggest()[0].crop == WHOLE
    assert not stage((0.1, 0.1, 0.9, 0.9), slope=2).suggest()[0].as_shot


@pytest.mark.parametrize("aspect", ["1:1", "4:5", "9:16", "16:9", "3:1", "free"])
def test_every_suggestion_keeps_a_face_that_the_ranker_would_drop(stage, aspect):
    suggestions = stage((0.5, 0.5, 1, 1), faces=[LEFT_FACE]).suggest(aspect)
    assert all(kept(each, LEFT_FACE) >= 0.98 and not each.lost for each in suggestions)
    assert suggestions[0].crop.top < LEFT_FACE[1] - 0.04  # headroom


def test_faces_that_only_just_fit_are_kept(stage):
    faces = [(0.212, 0.2, 0.3, 0.35), (0.79, 0.2, 0.877, 0.35)]  # .665 wide, of .667
    assert kept(stage(faces=faces).suggest("1:1")[0], *faces).min() >= 0.98


def test_of_two_people_at_opposite_edges_one_is_wholly_in_and_the_other_is_named(stage):
    best = stage(faces=[LEFT_FACE, RIGHT_FACE]).suggest("4:5")[0]
    assert kept(best, LEFT_FACE, RIGHT_FACE).tolist() == pytest.approx([0, 1])
    assert [face.box for face in best.lost] == [pytest.approx(LEFT_FACE)]
    assert best.reasons[0] == "Leaves out the person on the left."


def test_in_a_row_too_long_for_the_aspect_no_face_is_cut(stage):
    faces = [(x, 0.2, x + 0.07, 0.33) for x in np.arange(0.02, 0.93, 0.1)]
    for suggestion in stage(faces=faces).suggest("1:1"):
        assert all(share >= 0.98 or share <= 0.02 for share in kept(suggestion, *faces))


def test_a_standing_group_at_3_to_1_keeps_faces_not_knees(stage):
    faces = [(x, 0.08, x + 0.05, 0.18) for x in (0.2, 0.45, 0.7)]
    persons = [(left - 0.04, 0.05, right + 0.04, 0.95) for left, _, right, _ in faces]
    assert kept(stage((0, 0.5, 1, 1), faces, persons).suggest("3:1")[0], *faces).min() == pytest.approx(1)


@pytest.mark.parametrize("aspect", ["3:1", "1:3"])
def test_a_face_too_large_for_the_aspect_fills_the_crop_rather_than_leaves_it(stage, aspect):
    face = (0.1, 0.05, 0.45, 0.7)
    best = stage((0.5, 0.7, 1, 1), faces=[face]).suggest(aspect)[0]
    assert kept(best, face) > 0.6
    assert len(best.lost) == 1


def test_a_crop_never_loses_everyone_to_avoid_cutting_someone(stage):
    faces = [(0.2, 0.02, 0.4, 0.42), (0.55, 0.2, 0.75, 0.6)]
    assert kept(stage((0, 0.6, 1, 1), faces).suggest("3:1")[0], *faces).max() >= 0.98


def test_a_small_passer_by_may_be_left_out(stage):
    passer_by = (0.95, 0.4, 0.98, 0.45)
    best = stage((0, 0, 0.67, 1), faces=[(0.2, 0.2, 0.35, 0.45), passer_by]).suggest("1:1")[0]
    assert kept(best, passer_by) == 0
    assert not best.lost


def test_the_bottom_edge_avoids_the_ankles(stage):
    person, at_ankles = (0.4, 0.1, 0.55, 0.9), 0.1 + 0.8 * 0.94
    favourite = (0.1, 0, 0.9, at_ankles)
    assert stage(favourite).suggest("free")[0].crop.bottom == pytest.approx(at_ankles, abs=0.015)
    assert abs(stage(favourite, persons=[person]).suggest("free")[0].crop.bottom - at_ankles) > 0.03


def test_slicing_a_face_costs_score(stage):
    crop = [Crop(0.09, 0, 1, 1)]
    assert stage(faces=[LEFT_FACE]).score(crop)[0] < stage().score(crop)[0] - 0.2


@pytest.mark.parametrize("angle", [-7, 3])
def test_a_levelled_crop_stays_in_the_photo_and_keeps_the_face(stage, angle):
    analysis = stage((0.5, 0.5, 1, 1), faces=[(0.15, 0.2, 0.25, 0.35)])
    for suggestion in analysis.suggest("1:1", angle=angle):
        assert suggestion.crop.angle == angle
        assert suggestion.crop.is_inside(analysis.size)
        assert suggestion.crop.ratio(analysis.size) == pytest.approx(1)
        assert turned_crop_holds(suggestion.crop, (0.15, 0.2, 0.25, 0.35), analysis.size)


@pytest.mark.parametrize("aspect", ["1:1", "original", "free"])
class TestSteering:
    def test_keep(self, stage, aspect):
        region = Crop(0.02, 0.7, 0.3, 0.97)
        for suggestion in stage((0.5, 0, 1, 0.5)).suggest(aspect, steering=Steering(keep=region)):
            assert kept(suggestion, region.box) == pytest.approx(1)
            assert not suggestion.unmet

    def test_leave_out_wins_over_the_face_in_it(self, stage, aspect):
        region = Crop(0.35, 0.1, 0.7, 0.9)
        for suggestion in stage(faces=[(0.45, 0.2, 0.55, 0.35)]).suggest(aspect, steering=Steering(leave_out=region)):
            assert kept(suggestion, region.box) == pytest.approx(0, abs=1e-9)
            assert not suggestion.unmet

    def test_megapixels(self, stage, aspect):
        analysis = stage((0.25, 0.25, 0.75, 0.75))
        for suggestion in analysis.suggest(aspect, steering=Steering(min_megapixels=0.9)):
            assert np.prod(suggestion.crop.pixel_size(analysis.size)) >= 0.9e6
            assert not suggestion.unmet

    @pytest.mark.parametrize(("scale", "looks"), [(0.2, 2), (0.4, 2), (0.7, 1), (1.0, 1)])
    def test_scale(self, stage, aspect, scale, looks):
        analysis = stage((0.3, 0.3, 0.6, 0.6))
        best = analysis.suggest(aspect, steering=Steering(scale=scale))[0]
        assert np.sqrt(best.crop.area / (2 / 3 if aspect == "1:1" else 1)) == pytest.approx(scale, rel=0.07)
        assert not best.unmet
        assert analysis._backend.looks == looks

    def test_space_for_text(self, stage, aspect):
        analysis = stage((0.2, 0, 0.8, 1), subject=(0.3, 0.1, 0.55, 0.9))
        best = analysis.suggest(aspect, steering=Steering(text_space="left"))[0]
        left_third = analysis.heatmap(best.crop, THIRD_ON_THE_LEFT) > 0
        assert analysis.saliency[left_third].mean() < 0.13
        assert not best.unmet

    def test_the_wish_that_gives_way_is_named(self, stage, aspect):
        steering = Steering(keep=Crop(0.2, 0.1, 0.8, 0.9), scale=0.3, min_megapixels=50)
        best = stage().suggest(aspect, steering=steering)[0]
        assert kept(best, steering.keep.box) == pytest.approx(1)
        assert best.unmet == (
            "The crop has fewer than 50 megapixels.",
            "The crop is not as tight or as loose as asked.",
        )


THIRD_ON_THE_LEFT = np.array([1, 0, 0] * 3 + [0])[:, None, None] * np.ones((10, 64, 96))


@pytest.mark.parametrize(
    "wish", [{"scale": 0.1}, {"min_megapixels": 0}, {"text_space": "middle"}, {"keep": Crop(0, 0, 800, 600)}]
)
def test_a_nonsense_wish_is_refused(wish):
    with pytest.raises(ValueError, match="not "):
        Steering(**wish)
