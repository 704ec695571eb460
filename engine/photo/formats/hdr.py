"""Brings HDR pictures, in the PQ or HLG curve of ITU-R BT.2100, down to standard range."""

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from engine.photo.formats.declared_colour import declared_profile
from engine.photo.header import Header
from engine.photo.profiles import srgb_encoded

if TYPE_CHECKING:
    import pyvips

_PQ, _HLG, _SRGB = 16, 18, 13  # in the codes of ITU-T H.273
_WHITE, _PEAK = 203, 1000  # in cd/m²: paper white by ITU-R BT.2408, and the screen that HLG is defined for
_KNEE = 0.4  # of paper white. Faces and all that is darker keep their brightness.


def declared(header: Header, codes: bytes = b"") -> Header:
    """If H.273's codes, or those in the ICC profile, say HDR: the header of the tone-mapped picture."""
    in_profile = header.icc.partition(b"cicp\0\0\0\0")[2][:4]
    for primaries, curve in (found[:2] for found in (codes, in_profile) if len(found) == 4):
        if curve in (_PQ, _HLG):
            return replace(header, hdr_curve=curve, icc=declared_profile(codes=bytes([primaries, _SRGB, 0, 1])))
    return header


def tone_mapped(colours: "pyvips.Image", curve: int) -> "pyvips.Image":
    """8-bit or 16-bit colours, at the same depth and with the same primaries, in sRGB's curve.

    The brightest channel is compressed above a knee and the others follow it, so that hues stay.
    """
    import pyvips

    peak = 65535 if colours.format == "ushort" else 255
    signal = np.linspace(0, 1, peak + 1, dtype=np.float32)
    light = colours.maplut(pyvips.Image.new_from_array((_pq if curve == _PQ else _hlg)(signal)[None]))
    brightest = reduce(lambda a, b: a.maxpair(b), light.bandsplit())
    if curve == _HLG:  # the screen's own gamma of 1.2
        gain = light.bandmean() ** 0.2
        light, brightest = light * gain, brightest * gain
    # Reinhard's curve, from the knee with a slope of one, to white at the peak.
    over, most = (brightest - _KNEE) / (1 - _KNEE), (_PEAK / _WHITE - _KNEE) / (1 - _KNEE)
    shown = (over * (over / most**2 + 1) / (over + 1)) * (1 - _KNEE) + _KNEE
    light = (brightest > _KNEE).ifthenelse(light * (shown > 1).ifthenelse(1, shown) / brightest, light)
    encoding = (srgb_encoded(np.linspace(0, 1, 65536) ** 2) * peak).round().astype(np.min_scalar_type(peak))
    return (light**0.5 * 65535).rint().cast("ushort").maplut(pyvips.Image.new_from_array(encoding[None]))


def tone_mapped_array(pixels: np.ndarray, curve: int) -> np.ndarray:
    import pyvips

    return tone_mapped(pyvips.Image.new_from_array(pixels), curve).numpy()


def _pq(signal: np.ndarray) -> np.ndarray:
    power = signal ** (1 / 78.84375)
    return (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125) * 1e4 / _WHITE


def _hlg(signal: np.ndarray) -> np.ndarray:
    """The light of the scene, scaled so that the screen's gamma takes it to multiples of paper white."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return scene * (_PEAK / _WHITE) ** (1 / 1.2)
