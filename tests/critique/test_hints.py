import numpy as np
import pytest

from engine import WHOLE, Analysis, Crop, read_photo
from engine.critique.hints import DIRECTIONS, MIRRORED, TURNS, moved
from engine.critique.view import MIRRORED_OUTLINE, SLOPES, frame_pixels, outline, spectral_residual, squeezed
from engine.geometry import iou
from engine.runtime.backend import Maps, Opinion

SIZE = (1500, 1000)
MIDDLE = Crop(0.25, 0.25, 0.75, 0.75)
NOISE = np.random.default_rng(0).integers(256, size=(250, 375, 3), dtype=np.uint8)


class Sure:
    """A back end whose critic wants one move, and whose ranker likes crops by their overlap with a favourite."""

    def __init__(self, direction, favourite, probability=0.99):
        self.favourite, self.passes = np.array([favourite.box]), 0
        directions = np.array([float(each == direction) for each in DIRECTIONS])
        distribution = np.array([0.05, 0.2, 0.5, 0.2, 0.05])
        self.opinion = Opinion(probability, directions, np.full(8, 0.2), distribution, np.zeros(5), np.full(8, 0.125))

    def look(self, pixels, finer_pixels):
        nobody = np.full((5, 16, 24), -9.0)
        return Maps(np.zeros((64, 96), np.float32), np.full((10, 16, 24), 3.0), nobody, nobody, nobody, np.zeros(1))

    def score(self, evidence, boxes, ratio):
        return 1.5 + 3 * iou(boxes, self.favourite)[:, 0]

    def criticise(self, view, saliency, outline):
        self.passes += 1
        return self.opinion


def analysed(backend, pixels=NOISE):
    return Analysis(read_photo(pixels), backend)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [
        ("left", Crop(0.15, 0.25, 0.65, 0.75)),
        ("right", Crop(0.35, 0.25, 0.85, 0.75)),
        ("up", Crop(0.25, 0.15, 0.75, 0.65)),
        ("down", Crop(0.25, 0.35, 0.75, 0.85)),
        ("zoom-in", Crop(0.3, 0.3, 0.7, 0.7)),
        ("zoom-out", Crop(0.2, 0.2, 0.8, 0.8)),
        ("clockwise", Crop(*MIDDLE.box, 20)),
        ("counter-clockwise", Crop(*MIDDLE.box, -20)),
    ],
)
def test_a_hint_says_where_the_frame_goes(direction, expected):
    hint = analysed(Sure(direction, Crop(0.01, 0.01, 0.5, 0.5) if direction in TURNS else expected)).hint(MIDDLE)
    assert (hint.direction, hint.magnitude, hint.inside) == (direction, 20 if direction in TURNS else 0.2, True)
    assert (*hint.frame.box, hint.frame.angle) == pytest.approx((*expected.box, expected.angle))


def test_a_turned_frame_moves_along_its_own_axes():
    frame = moved(Crop(*MIDDLE.box, 30), "right", 0.2, SIZE)
    across, down = np.subtract(frame.centre, 0.5) * SIZE
    assert (np.hypot(across, down), np.degrees(np.arctan2(down, across))) == pytest.approx((150, 30))


def test_a_move_past_the_photo_is_advice_for_the_next_shot():
    hint = analysed(Sure("left", WHOLE)).hint()
    assert (hint.inside, hint.advice) == (False, "Next shot: move left 20 %.")


def test_an_unsure_critic_gives_no_direction():
    hint = analysed(Sure("left", WHOLE, probability=0.4)).hint()
    assert (hint.direction, hint.magnitude, hint.probability, hint.frame) == (None, 0, 0.4, WHOLE)


def test_no_hint_leads_to_a_crop_that_scores_worse():
    assert analysed(Sure("left", Crop(0.5, 0.25, 1, 0.75))).hint(MIDDLE).direction is None


def test_no_hint_says_zoom_out_where_the_ranker_would_crop_tighter():
    assert [analysed(Sure("zoom-out", best)).hint().direction for best in (MIDDLE, WHOLE)] == [None, "zoom-out"]


def test_no_hint_argues_with_the_first_suggestion():
    analysis = analysed(Sure("left", Crop(0, 0.2, 0.6, 0.8)))
    assert analysis.hint(analysis.suggest()[0].crop).direction is None
    assert analysis.hint(Crop(0, 0.4, 0.6, 1)).direction == "left"


def test_a_crop_that_hangs_off_the_photo_gets_an_answer():
    backend = Sure("zoom-out", WHOLE)
    backend.opinion.magnitudes[:] = 0.45
    assert not analysed(backend).hint(Crop(0.95, 0.2, 1.45, 0.8)).inside


def test_no_hint_turns_a_crop_past_its_limit():
    analysis = analysed(Sure("clockwise", Crop(0, 0, 0.4, 0.4)))
    assert [analysis.hint(Crop(0.4, 0.4, 0.6, 0.6, angle)).direction for angle in (20, 40)] == ["clockwise", None]


def test_a_small_frame_of_a_large_photo_is_seen_in_detail(monkeypatch):
    backend, views = Sure("left", WHOLE), []
    monkeypatch.setattr(backend, "criticise", lambda view, *_: views.append(view) or backend.opinion)
    stripes = np.tile(np.uint8([0, 0, 0, 255, 255, 255])[:, None, None], (400, 3600, 3))
    Analysis(read_photo(stripes, 400), backend).composition(Crop(0, 0.5, 1, 0.55))
    assert views[0].std() > 80


def test_hint_and_report_share_one_pass_and_only_when_asked():
    backend = Sure("left", WHOLE)
    analysis = analysed(backend)
    analysis.suggest()
    assert backend.passes == 0
    analysis.hint(), analysis.composition(), analysis.hint()
    assert backend.passes == 1


def test_a_crop_that_loses_much_of_the_photo_is_rated_lower_and_the_whole_is_left_as_it_is():
    analysis = analysed(Sure("left", WHOLE))
    whole, part = analysis.composition(), analysis.composition(MIDDLE)
    assert whole.distribution == pytest.approx((0.05, 0.2, 0.5, 0.2, 0.05))
    assert part.score < whole.score
    assert part.score == pytest.approx(np.dot(part.distribution, range(1, 6)))


@pytest.mark.parametrize("pixels", [NOISE * 0, NOISE * 0 + np.uint8([200, 30, 90]), NOISE[:9, :12], NOISE[:1, :1]])
def test_a_flat_black_or_tiny_picture_gets_a_finite_answer_and_no_arrow(recomposer, pixels):
    assert analysed(Sure("left", WHOLE), pixels).hint().direction is None
    analysis = recomposer.analyze(pixels)
    hint, report = analysis.hint(), analysis.composition()
    assert (hint.direction, hint.probability) == (None, 0)
    assert 1 <= report.score <= 5
    assert np.isfinite([*report.distribution, *report.attributes.values(), *report.patterns.values()]).all()


@pytest.mark.parametrize("ask", [Analysis.hint, Analysis.composition])
def test_a_crop_in_pixels_is_refused(ask):
    with pytest.raises(ValueError, match="fractions"):
        ask(analysed(Sure("left", WHOLE)), Crop(0, 0, 3000, 2000))


def test_a_view_of_whole_pixels_is_not_resampled():
    assert np.array_equal(frame_pixels(NOISE, Crop(0.2, 0.2, 0.6, 1)), NOISE[50:, 75:225])


def test_the_outline_sees_a_horizon_turn_and_mirrors_with_the_view():
    horizon = np.repeat(np.uint8([40, 200]), 200)[:, None, None].repeat(600, 1).repeat(3, 2)
    level, turned = (squeezed(frame_pixels(horizon, Crop(*MIDDLE.box, angle))) for angle in (0, 15))
    steps = [outline(view, 1.5)[1 : 1 + SLOPES].argmax() for view in (level, turned)]
    assert abs(steps[0] - steps[1]) * 180 / SLOPES == 15
    assert outline(turned[:, ::-1].copy(), 1.5) == pytest.approx(outline(turned, 1.5)[MIRRORED_OUTLINE], abs=0.01)
    assert [DIRECTIONS[index] for index in MIRRORED[:2]] == ["right", "left"]


def test_spectral_residual_finds_the_odd_thing_out():
    view = np.full((224, 224, 3), 120, np.uint8)
    view[40:60, 150:170] = 250
    saliency = spectral_residual(view)
    assert saliency[8:17, 35:45].mean() > 0.8 > 0.2 > saliency[30:, :25].mean()
