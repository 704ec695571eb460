from pathlib import Path

import pytest

from engine.batch import Item, Recipe
from engine.batch.memory import negative_for
from engine.photo.spares import Spares


@pytest.mark.parametrize(
    ("size", "settings", "lean"),
    [
        ((8256, 5504), {"long_edge": 2048}, True),
        ((8256, 5504), {"long_edge": 2048, "format": "tif"}, False),
        ((8256, 5504), {}, False),
        ((6000, 4000), {"long_edge": 2048}, False),
    ],
)
def test_only_a_large_raw_gives_up_depth_and_only_for_small_8_bit_copies(size, settings, lean):
    assert negative_for(Item(Path("a.nef"), size=size, format="RAW"), Recipe(**settings), Spares())._lean is lean
