"""The colour space that a file declares without an ICC profile: in a PNG's chunks, or in the codes of H.273."""

from collections.abc import Sequence

import numpy as np

from engine.photo import profiles
from engine.photo.profiles import SRGB, SRGB_CURVE, Chromaticities, Curve

_NAME = "As declared by the original"
# The codes of ITU-T H.273. Screens show the video curves (1, 6, 14 and 15), and none (2), as sRGB's.
_PRIMARIES = {1: SRGB, 9: profiles.REC_2020, 12: profiles.DISPLAY_P3}
_CURVES: dict[int, Curve] = {4: (2.2,), 5: (2.8,), 8: (1.0,), **dict.fromkeys((1, 2, 6, 13, 14, 15), SRGB_CURVE)}


def declared_profile(
    is_grey: bool = False,
    says_srgb: bool = False,
    gamma: float | None = None,
    chromaticities: Sequence[float] | None = None,
    codes: bytes = b"",
) -> bytes:
    """A profile for the sRGB, gAMA and cHRM chunks, or the codes of cICP and nclx. Empty for sRGB, or nonsense."""
    space: Chromaticities = SRGB
    curve = SRGB_CURVE
    if len(codes) == 4 and codes[0] in _PRIMARIES and codes[1] in _CURVES:
        space, curve = _PRIMARIES[codes[0]], _CURVES[codes[1]]
    elif not says_srgb:
        # ImageMagick and many others write a gamma of 2.2 to mean sRGB.
        if gamma and 0.1 <= gamma <= 10 and abs(1 / gamma - 2.2) > 0.05:
            curve = (1 / gamma,)
        if chromaticities and _is_gamut(chromaticities) and not np.allclose(chromaticities, SRGB, atol=0.002):
            space = tuple(chromaticities)
            curve = (2.2,) if gamma and curve == SRGB_CURVE else curve
    if curve == SRGB_CURVE and (is_grey or space == SRGB):
        return b""
    return profiles.grey_profile(_NAME, curve) if is_grey else profiles.rgb_profile(_NAME, space, curve)


def _is_gamut(chromaticities: Sequence[float]) -> bool:
    """Whether white lies within a triangle of primaries."""
    if len(chromaticities) != 8 or not 0 <= min(chromaticities) <= max(chromaticities) <= 1:
        return False
    points = np.reshape(chromaticities, (4, 2))
    x, y = (points[1:] - points[0]).T
    return bool((x * np.roll(y, -1) - y * np.roll(x, -1) > 1e-3).all())
