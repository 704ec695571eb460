"""Pictures of what the network saw."""

from engine.explain.arrows import Arrows, hint_arrows
from engine.explain.colours import FACE_COLOUR, PERSON_COLOUR, saliency_colours, score_colours
from engine.explain.overlays import (
    LAYER_CAPTIONS,
    heatmap_overlay,
    layer_overlay,
    layer_tiles,
    saliency_overlay,
)
from engine.explain.sheet import write_explanation

__all__ = [
    "FACE_COLOUR",
    "LAYER_CAPTIONS",
    "PERSON_COLOUR",
    "Arrows",
    "heatmap_overlay",
    "hint_arrows",
    "layer_overlay",
    "layer_tiles",
    "saliency_colours",
    "saliency_overlay",
    "score_colours",
    "write_explanation",
]
