import numpy as np
import pytest

from engine import Crop
from engine.taste.style import in_words, traits

DEFAULT = Crop(0.1, 0.1, 0.9, 0.9)


@pytest.mark.parametrize(
    ("theirs", "said", "unsaid"),
    [
        (Crop(0, 0, 1, 1), "looser", "tighter"),
        (Crop(0.1, 0, 0.9, 0.8), "more headroom", "subject higher"),
        (Crop(0.1, 0.2, 0.9, 1), "subject higher", "more headroom"),
        (Crop(0.2, 0.1, 1, 0.9), "subject further left", "tighter"),
    ],
)
def test_the_words_follow_the_measures(recomposer, shoot, theirs, said, unsaid):
    words = in_words(traits(recomposer.analyze(shoot.add(0)).measures([theirs, DEFAULT])) @ np.array([1, -1]))
    assert said in words and unsaid not in words
