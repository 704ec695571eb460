"""The public API, with the shipped weights."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine import WHOLE, Crop, PhotoError, Steering
from engine.geometry import iou, shares_kept

SAMPLE = str(files("recomposer_app.resources") / "sample.jpg")


@pytest.fixture(scope="module")
def analysis(recomposer):
    return recomposer.analyze(SAMPLE)


@pytest.mark.parametrize("aspect", ["4:5", "16:9", "1:10", "10:1", "original", "free"])
def test_suggestions_are_ranked_distinct_and_scored_as_any_crop_is(analysis, aspect):
    suggestions = analysis.suggest(aspect, count=5)
    scores, crops = [each.score for each in suggestions], [each.crop for each in suggestions]
    assert len(suggestions) == 5
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx(analysis.score(crops), abs=1e-4)
    boxes = np.array([crop.box for crop in crops])
    assert np.triu(iou(boxes, boxes), 1).max() < 0.8
    assert analysis.suggest(aspect, count=1) == suggestions[:1]
    assert all(1 <= len(each.reasons) <= 3 for each in suggestions)


def test_original_is_only_a_name_for_the_photos_own_ratio(analysis):
    width, height = analysis.size
    assert analysis.suggest() == analysis.suggest(width / height) == analysis.suggest(f"{width}:{height}")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.sampled_from([(1, 1), (2, 700), (3000, 9), (33, 47), (640, 480)]),
    st.sampled_from([0, 128, 255, None]),
    st.floats(0.1, 10),
    st.sampled_from([0, 0, -4.0, 45.0]),
    st.sampled_from([None, Steering(scale=0.2, text_space="top"), Steering(leave_out=WHOLE, min_megapixels=1)]),
)
def test_any_aspect_gets_an_answer_on_any_photo(recomposer, size, grey, ratio, angle, steering):
    noise = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), np.uint8)
    analysis = recomposer.analyze(noise if grey is None else np.full_like(noise, grey))
    suggestions = analysis.suggest(ratio, steering=steering, angle=angle)
    assert suggestions
    for suggestion in suggestions:
        assert suggestion.crop.is_inside(size)
        assert suggestion.crop.ratio(size) == pytest.approx(ratio)
        assert 1 <= suggestion.score <= 5
        assert suggestion.reasons


@pytest.mark.parametrize(("aspect", "scale"), [("1:1", 0.2), ("16:9", 0.35)])
def test_a_tight_crop_of_a_crowd_stays_in_the_region_that_was_analysed_again(
    recomposer, data, monkeypatch, aspect, scale
):
    analysis = recomposer.analyze(data / "people" / "images" / "12_Group_Large_Group_12_Group_Large_Group_12_213.webp")
    regions, look_closer = [], analysis._look_closer
    monkeypatch.setattr(analysis, "_look_closer", lambda region: regions.append(region.box) or look_closer(region))
    best = analysis.suggest(aspect, steering=Steering(scale=scale))[0]
    assert not best.unmet
    assert shares_kept(np.array(regions), np.array([best.crop.box])) > 0.9


def test_no_crops_get_no_scores(analysis):
    assert analysis._scene.score(np.empty((0, 4))).shape == (0,)


def test_the_maps_cover_the_photo_and_the_heatmap_reads_the_score_map(analysis):
    height, width = analysis.saliency.shape
    assert width / height == pytest.approx(analysis.size[0] / analysis.size[1], rel=0.07)
    assert 0 <= analysis.saliency.min() < 0.1 and 0.9 < analysis.saliency.max() <= 1
    assert analysis.score_map.shape == (10, height, width)
    heatmap = analysis.heatmap(Crop(0.25, 0, 1, 1))
    np.testing.assert_array_equal(heatmap[:, : width // 4], analysis.score_map[9, :, : width // 4])
    np.testing.assert_array_equal(heatmap[-9:, -9:], analysis.score_map[8, -9:, -9:])


def test_the_subject_matters_to_the_score(analysis):
    x = np.average(np.linspace(0, 1, analysis.saliency.shape[1]), weights=analysis.saliency.sum(axis=0))
    halves = analysis.score([Crop(0, 0, 0.5, 1), Crop(0.5, 0, 1, 1)])
    assert halves[int(x > 0.5)] > halves[int(x <= 0.5)] + 0.5


def test_a_path_an_image_and_an_array_give_the_same_crop(recomposer, analysis):
    with Image.open(SAMPLE) as image:
        others = [recomposer.analyze(source) for source in (image, np.asarray(image))]
    boxes = np.array([each.suggest("1:1")[0].crop.box for each in (analysis, *others)])
    assert iou(boxes, boxes).min() > 0.95


def test_threads_can_share_one_recomposer(recomposer, analysis):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: recomposer.analyze(SAMPLE).suggest("4:5"), range(8)))
    assert answers == [analysis.suggest("4:5")] * 8


def test_a_suggestion_exports_at_its_aspect(recomposer, analysis, tmp_path):
    recomposer.export(SAMPLE, analysis.suggest("4:5")[0].crop, tmp_path / "out.jpg", long_edge=300)
    with Image.open(tmp_path / "out.jpg") as exported:
        assert exported.size == (240, 300)


def test_bad_questions_are_refused(recomposer, analysis, tmp_path):
    with pytest.raises(PhotoError, match=r"gone\.jpg") as error:
        recomposer.analyze(tmp_path / "gone.jpg")
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)
    with pytest.raises(ValueError, match="1 or more"):
        analysis.suggest(count=0)
    with pytest.raises(ValueError, match="fractions"):
        analysis.score([Crop(0, 0, 800, 600)])
    assert analysis.score([]) == []
