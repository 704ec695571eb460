import numpy as np

from engine import Crop
from engine.cropping.score_map import build_score_map, heatmap, reachable, salient


def test_algorithm_1_on_a_case_worked_by_hand():
    # A photo of 3 × 4 cells, with a subject at (1, 1) and a distraction at (2, 3).
    mask = np.zeros((3, 4), bool)
    mask[1, 1] = mask[2, 3] = True
    left, right = (0, 0, 0.75, 1), (0.25, 0, 1, 1)
    layers, defined = build_score_map(mask, np.array([left, left, right]), np.array([5.0, 4.0, 2.0]))

    expected = np.zeros((10, 3, 4))
    expected[4, 1, 1] = 4.5  # the left crops have the subject in the centre: (5 + 4) / 2
    expected[9, 2, 3] = 4.5  # and the distraction outside
    expected[3, 1, 1] = 2.0  # the right crop has the subject on the left
    expected[8, 2, 3] = 2.0  # and the distraction at the bottom right
    np.testing.assert_array_equal(layers, expected)
    assert np.flatnonzero(defined[:, 1, 1]).tolist() == [3, 4]
    assert np.flatnonzero(defined[:, 0, 0]).tolist() == [0, 9]


def test_a_weight_counts_a_crop_that_many_times():
    layers, _ = build_score_map(np.ones((3, 3)), np.array([(0, 0, 1, 1)] * 2), np.array([5.0, 1.0]), np.array([3, 1]))
    assert layers[4, 1, 1] == 4


def test_a_corner_of_the_photo_can_only_be_in_that_corner_of_a_crop_or_outside():
    assert np.flatnonzero(reachable((64, 96))[:, 0, -1]).tolist() == [2, 9]
    assert reachable((64, 96))[:, 32, 48].min() == 1


def test_the_heatmap_takes_each_region_from_its_own_layer_in_reading_order():
    layers = np.arange(1, 11)[:, None, None] * np.ones((10, 4, 5))
    assert heatmap(layers, Crop(0.2, 0.25, 0.8, 1), (500, 400)).tolist() == [
        [10, 10, 10, 10, 10],
        [10, 1, 2, 3, 10],
        [10, 4, 5, 6, 10],
        [10, 7, 8, 9, 10],
    ]


def test_the_heatmap_turns_with_the_crop():
    layers = np.arange(1, 11)[:, None, None] * np.ones((10, 100, 100))
    turned = heatmap(layers, Crop(0.2, 0.2, 0.8, 0.8, 45), (100, 100))
    assert (turned[15, 50], turned[50, 85], turned[22, 22]) == (1, 3, 10)


def test_otsu_splits_between_the_two_levels_wherever_they_lie():
    for low, high in ((0.0, 0.3), (0.6, 0.9)):
        assert salient(np.array([[low, low + 0.02, high, high - 0.02]])).tolist() == [[False, False, True, True]]
