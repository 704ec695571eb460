from types import SimpleNamespace

import pytest

from engine import Crop
from engine.batch.doubts import close_rivals


@pytest.mark.parametrize(("left", "score", "doubted"), [(0.5, 3.995, True), (0.5, 3.5, False), (0.1, 3.995, False)])
def test_a_rival_is_both_close_in_score_and_unlike(left, score, doubted):
    best = SimpleNamespace(crop=Crop(0, 0, 0.5, 1), score=4.0)
    other = SimpleNamespace(crop=Crop(left, 0, left + 0.5, 1), score=score)
    assert bool(close_rivals([best, other])) == doubted
