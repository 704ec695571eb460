import pytest
import torch
from torchvision.ops import roi_align

from engine.models.pooling import BAND, THIRDS, pool
from engine.models.ranker import FEATURES, Scorer

BOXES = torch.tensor([[0, 0, 1, 1], [0.13, 0.21, 0.77, 0.9], [0.5, 0.0, 1.0, 0.37], [0.4, 0.4, 0.45, 0.47]])


@pytest.fixture
def maps():
    return torch.randn(1, 16, 24, 5, generator=torch.Generator().manual_seed(0))


def reference(maps, boxes, bins):
    pixels = [boxes * torch.tensor([24, 16, 24, 16])]
    return roi_align(maps.permute(0, 3, 1, 2), pixels, bins, sampling_ratio=300, aligned=True).permute(0, 2, 3, 1)


def test_the_thirds_are_torchvisions_roi_align(maps):
    torch.testing.assert_close(
        pool(maps, BOXES[None])[0, :, THIRDS, THIRDS], reference(maps, BOXES, 3), atol=2e-3, rtol=0
    )


def test_the_region_of_discard_sums_what_lies_outside(maps):
    pooled = pool(maps, BOXES[None])[0, 1]
    left_of_it, band_above = reference(maps, torch.tensor([[0, 0.21, 0.13, 0.9], [0.13, 0.21 - BAND, 0.77, 0.21]]), 1)[
        :, 0, 0
    ]
    torch.testing.assert_close(pooled[THIRDS, 0].mean(0), left_of_it * 0.13 / 0.25, atol=2e-3, rtol=0)
    torch.testing.assert_close(pooled[1, THIRDS].mean(0), band_above, atol=2e-3, rtol=0)


def test_the_whole_photo_discards_nothing(maps):
    pooled = pool(maps, BOXES[None])[0, 0]
    assert pooled[[0, 1, -2, -1]].abs().max() < 1e-5
    assert pooled[:, [0, 1, -2, -1]].abs().max() < 1e-5


@pytest.mark.parametrize(("layer", "matters"), [(4, True), (0, False), (9, False)])
def test_a_point_feeds_the_score_through_the_layer_of_its_region_alone(layer, matters):
    torch.manual_seed(0)
    scorer, evidence = Scorer().eval(), torch.zeros(1, 16, 24, FEATURES + 11)
    before = scorer(evidence, BOXES[None, :1], torch.ones(1))
    evidence[0, 8, 12, FEATURES + layer] = 5000  # in the centre of the crop
    assert (scorer(evidence, BOXES[None, :1], torch.ones(1)) - before).abs().gt(1e-4).item() == matters
