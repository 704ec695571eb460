import numpy as np
import pytest

from engine.explain import saliency_colours, score_colours

# Roughly the luminance of linear RGB to normal, red-blind and green-blind eyes.
EYES = [(0.21, 0.72, 0.07), (0.10, 0.83, 0.07), (0.27, 0.66, 0.07)]


@pytest.mark.parametrize("scale", [score_colours, saliency_colours])
@pytest.mark.parametrize("eye", EYES)
def test_a_scale_grows_lighter_to_any_eye(scale, eye):
    colours = scale()
    assert (colours.shape, colours.dtype) == ((256, 3), np.uint8)
    assert (np.diff((colours[::51] / 255) ** 2.2 @ eye) > 0).all()
