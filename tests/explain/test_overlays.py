import numpy as np

from engine import WHOLE, Crop
from engine.explain import (
    LAYER_CAPTIONS,
    heatmap_overlay,
    layer_overlay,
    layer_tiles,
    saliency_colours,
    saliency_overlay,
    score_colours,
)


def test_the_ten_layers_share_the_legends_scale(analysis):
    colours = [layer_overlay(analysis, layer)[0, 0, :3] for layer in range(10)]
    assert np.array_equal(colours, score_colours()[np.linspace(0, 255, 10).round().astype(int)])


def test_only_salient_things_are_coloured(analysis):
    for overlay in (saliency_overlay(analysis), layer_overlay(analysis, 3), heatmap_overlay(analysis, WHOLE)):
        assert (overlay.shape, overlay.dtype, overlay.flags.c_contiguous) == ((8, 12, 4), np.uint8, True)
        assert overlay[:, :6, 3].min() > 150
        assert overlay[:, 6:, 3].max() == 0


def test_saliency_has_its_own_scale(analysis):
    assert np.array_equal(saliency_overlay(analysis)[0, 0, :3], saliency_colours()[-1])


def test_the_heatmap_follows_the_crop(analysis):
    assert np.array_equal(heatmap_overlay(analysis, WHOLE), layer_overlay(analysis, 0))
    assert np.array_equal(heatmap_overlay(analysis, Crop(0.5, 0, 1, 1)), layer_overlay(analysis, 9))


def test_tiles_take_no_colour_from_the_photo(analysis):
    tiles = layer_tiles(analysis, 60)
    assert [tile.shape for tile in tiles] == [(40, 60, 3)] * 10
    assert np.ptp(tiles[0][20, 55]) == 0
    assert tiles[0][20, 5].argmax() == 2  # blue
    assert tiles[9][20, 5].argmin() == 2  # yellow


def test_captions_are_in_the_order_of_the_layers():
    assert len(LAYER_CAPTIONS) == 10
    assert LAYER_CAPTIONS[2] == "Best placed top right"
    assert LAYER_CAPTIONS[9] == "Better left out"
