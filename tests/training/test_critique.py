import json

import numpy as np
import pytest
import torch
from PIL import Image

from engine import WHOLE, Crop
from engine.critique.hints import DIRECTIONS
from engine.evaluation.hints import Answer, Trial, hint_figures
from engine.models.adjuster import Adjustment
from engine.models.critic import Trunk
from engine.models.samp import pattern_parts
from engine.training.cadb import read_cadb
from engine.training.critique.adjusting import adjustment_losses
from engine.training.critique.frozen import Looks
from engine.training.critique.moves import Move, away, draw_move, move_to, step
from engine.training.critique.ratings import content_weights, label_of, weighted_emd
from engine.training.critique.scoring import SIMULATED, Ranked, ScorerRecipe, pseudo_labels, train_scorer
from engine.training.critique.shots import Shot
from engine.training.datasets import OWN_LABELS, read_index, read_rows
from engine.training.freezing import fold_norms, prepare_for_fine_tuning
from engine.training.loop import Schedule

GOAL = Crop(0.3, 0.3, 0.7, 0.7)


@pytest.fixture
def photo(tmp_path):
    Image.new("RGB", (300, 200), "white").save(tmp_path / "white.png")
    return tmp_path / "white.png"


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_the_label_of_a_moved_view_leads_back_to_its_goal(direction):
    view = away(GOAL, direction, 0.3, (300, 200))
    back = step(view, direction, 0.3, (300, 200))
    assert view != GOAL
    assert (*back.box, back.angle) == pytest.approx((*GOAL.box, 0))


def test_labelled_views_stay_inside_the_photo(photo):
    rng = np.random.default_rng(0)
    moves = [draw_move([Shot(photo, GOAL), Shot(photo, WHOLE)], rng) for _ in range(200)]
    assert {move.direction for move in moves} == {None, *DIRECTIONS}
    assert all(move.shot.frame.is_inside((300, 200)) for move in moves)


def test_unseen_pixels_are_black_and_a_good_view_can_borrow_such_a_border(photo):
    left = step(WHOLE, "left", 0.25, (300, 200))
    for view in (Shot(photo, left).render(), Shot(photo, WHOLE, border=left).render()):
        assert (view[:, :54].max(), view[:, 58:].min()) == (0, 255)


def test_a_mirrored_sample_swaps_left_and_right(photo):
    says_right = Adjustment(torch.ones(1), 9 * torch.eye(8)[[DIRECTIONS.index("right")]], torch.zeros(1, 8))
    moves = [Move(Shot(photo, GOAL), "left", 0.2)]
    plain, mirrored = (adjustment_losses(says_right, moves, [flip])["direction"] for flip in (False, True))
    assert mirrored < 0.01 < 8 < plain


def test_the_scorer_learns_the_order_within_groups(tmp_path):
    torch.manual_seed(0)
    merits = torch.tensor([[1, 0, 0]] * 8)
    looks = Looks(torch.randn(24, 224, 7, 7) + merits.view(-1, 1, 1, 1), torch.zeros(24, 97))
    scorer = train_scorer({"bc": Ranked(looks, merits)}, ScorerRecipe(Schedule(12, 3e-3), groups=2), tmp_path / "s.pt")
    assert scorer(looks).view(8, 3).argmax(1).tolist() == [0] * 8


def test_a_pseudo_label_is_the_best_of_72_views_if_it_gains_enough(photo):
    class Trunk:
        look = staticmethod(lambda shots: shots)

    def likes_up(by):
        goal = step(WHOLE, "up", 0.45, (300, 200))
        return lambda shots: torch.tensor([[by * (shot.frame == goal)] for shot in shots])

    ((keen,), (mild,)) = pseudo_labels([Shot(photo, WHOLE)], Trunk, [likes_up(2.0), likes_up(0.5)], gain=0.2)
    assert len(SIMULATED) == 72
    assert (keen.direction, keen.magnitude, mild.direction) == ("up", 0.45, None)


def test_right_hints_get_full_marks_and_opposite_ones_none(photo):
    goal, rng = Shot(photo, GOAL), np.random.default_rng(0)
    trials = [Trial(goal, move) for move in [Move(goal), *(move_to(goal, each, rng) for each in DIRECTIONS)]]
    right = [Answer(float(bool(move.direction)), move.direction, move.magnitude) for _, move in trials]
    wrong = [Answer(1 - p, way and DIRECTIONS[DIRECTIONS.index(way) ^ 1], size) for p, way, size in right]
    good, bad = hint_figures(trials, right), hint_figures(trials, wrong)
    names = ("Hint AUC", "TPR at FPR .3", "Mean F1")
    assert ([good[name] for name in names], [bad[name] for name in names]) == ([1, 1, 1], [0, 0, 0])
    assert bad["IoU, following the hint"] < bad["IoU, doing nothing"] < 0.999 < good["IoU, following the hint"]


def test_each_pattern_divides_the_frame_as_its_name_says():
    parts = [each.view(-1, 7, 7) > 0 for each in pattern_parts()]
    assert [len(each) for each in parts] == [2, 2, 2, 2, 2, 4, 4, 9]
    assert all(each.any(0).all() for each in parts)

    def together(pattern, a, b):
        return bool((parts[pattern][:, *a] & parts[pattern][:, *b]).any())

    assert [together(pattern, (1, 0), (1, 6)) for pattern in (0, 1)] == [True, False]
    assert [together(pattern, (0, 3), (3, 6)) for pattern in (2, 3)] == [True, False]
    assert [together(4, (0, 0), other) for other in ((6, 3), (3, 3))] == [True, False]


def test_a_category_that_gives_its_rating_away_weighs_less_where_it_is_expected():
    birds, chairs = [4] * 18 + [2] * 2, [1, 2, 3, 4] * 5
    weights = content_weights([{"bird"}] * 20 + [{"chair"}] * 20 + [set()], [*birds, *chairs, 3])
    assert (weights[0], weights[19], *weights[20:]) == pytest.approx((20 / 4 / 18, 20 / 4 / 2, *[1] * 21))


def test_the_earth_movers_distance_grows_with_the_distance_between_ratings():
    ratings = torch.eye(5)
    near, far = (weighted_emd(ratings[[0]], ratings[[other]], torch.ones(1)) for other in (1, 4))
    assert (near, far) == pytest.approx((0.2**0.5, 0.8**0.5), abs=1e-4)


def test_folding_the_norms_leaves_the_trunk_as_it_was():
    torch.manual_seed(0)
    trunk, views = Trunk().eval(), torch.randint(256, (1, 64, 64, 3), dtype=torch.uint8)
    for name, value in trunk.state_dict().items():
        if "bn" in name and value.is_floating_point():
            value.add_(0.1 * torch.rand_like(value))
    before = trunk(views)
    prepare_for_fine_tuning(trunk.backbone, 3)
    fold_norms(trunk.backbone)
    torch.testing.assert_close(trunk(views), before, atol=1e-4, rtol=1e-3)


def test_cadb_is_read_in_its_published_layout(tmp_path):
    names = [f"{number}.jpg" for number in range(13)]
    aadb = {"RuleOfThirds": -1, "BalacingElements": 0, "Object": 1, "Symmetry": 0.2, "Repetition": 0, "DoF": 1}
    files = {
        "split": {"train": names[:11], "test": names[11:]},
        "composition_scores": {name: {"scores": [2.0, 3.0, 2.0, 2.0, 5.0], "mean": 2.8} for name in names[:-1]},
        "composition_attributes": dict.fromkeys(names, aadb),
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    train, validation = read_cadb(tmp_path, "train"), read_cadb(tmp_path, "validation")
    assert sorted(row["path"] for row in train + validation) == sorted(tmp_path / "images" / n for n in names[:11])
    assert len(validation) == 2
    label = label_of(train[0])
    assert label.distribution.tolist() == pytest.approx([0, 0.6, 0.2, 0, 0.2])
    assert label.attributes.tolist() == pytest.approx([0, 0.5, 1, 0.2, 0])
    assert not label.patterns.any()
    with pytest.raises(ValueError, match=r"12\.jpg .* no scores"):
        read_cadb(tmp_path, "test")


def test_our_own_ratings_are_of_training_photos_only(data):
    training = {row["path"] for name in ("fcdb", "stock") for row in read_index(data, name, "train")}
    assert {data / row["file"] for row in read_rows(OWN_LABELS / "composition.jsonl")} <= training
