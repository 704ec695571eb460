from types import SimpleNamespace

import pytest

from engine import Crop, ExportOptions
from engine.batch.doubts import close_rivals, doubts_about


@pytest.mark.parametrize(("left", "score", "doubted"), [(0.5, 3.995, True), (0.5, 3.5, False), (0.1, 3.995, False)])
def test_a_rival_is_both_close_in_score_and_unlike(left, score, doubted):
    best = SimpleNamespace(crop=Crop(0, 0, 0.5, 1), score=4.0)
    other = SimpleNamespace(crop=Crop(left, 0, left + 0.5, 1), score=score)
    assert bool(close_rivals([best, other])) == doubted


def test_the_gravest_doubt_comes_first():
    best = SimpleNamespace(crop=Crop(0, 0, 0.5, 1), score=4.0, warnings=("No room.", "No space."), unmet=("No space.",))
    rival = SimpleNamespace(crop=Crop(0.5, 0, 1, 1), score=4.0)
    doubts = doubts_about(best.crop, [best, rival], (200, 100), ExportOptions(2048), in_burst=False)
    assert [(gravity, words[:7]) for gravity, words in doubts] == [
        (4, "No room"),
        (3, "No spac"),
        (2, "A quite"),
        (1, "Too few"),
    ]
    assert len(doubts_about(best.crop, [best, rival], (200, 100), None, in_burst=True)) == 2
