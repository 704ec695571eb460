"""ICC profiles for the colour spaces that a file names without embedding one."""

import struct
from functools import cache

import numpy as np

Chromaticities = tuple[float, ...]  # x and y of white, red, green and blue
Curve = tuple[float, ...]  # a gamma, or ICC's (g, a, b, c, d): (ax + b)^g from d upwards, and cx below

SRGB: Chromaticities = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
DISPLAY_P3: Chromaticities = (0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
REC_2020: Chromaticities = (0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046)
_ADOBE_RGB: Chromaticities = (0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)
SRGB_CURVE: Curve = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)

_D50 = (0.9642, 1.0, 0.82491)
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def srgb_encoded(light: np.ndarray) -> np.ndarray:
    """Linear light from 0 to 1, as sRGB's values from 0 to 1."""
    g, a, b, c, d = SRGB_CURVE
    return np.where(light < c * d, light / c, (light ** (1 / g) - b) / a)


@cache
def srgb_profile() -> bytes:
    return rgb_profile("sRGB", SRGB, SRGB_CURVE)


@cache
def adobe_rgb_profile() -> bytes:
    return rgb_profile("Compatible with Adobe RGB (1998)", _ADOBE_RGB, (563 / 256,))


def rgb_profile(name: str, chromaticities: Chromaticities, curve: Curve) -> bytes:
    x, y = np.reshape(chromaticities, (4, 2)).T
    points = np.array([x, y, 1 - x - y])
    white, primaries = points[:, 0] / chromaticities[1], points[:, 1:]
    adaptation = np.linalg.inv(_BRADFORD) @ np.diag(_BRADFORD @ _D50 / (_BRADFORD @ white)) @ _BRADFORD
    red, green, blue = (adaptation @ primaries * np.linalg.solve(primaries, white)).T
    tags = {b"wtpt": _xyz(*white), b"rXYZ": _xyz(*red), b"gXYZ": _xyz(*green), b"bXYZ": _xyz(*blue)}
    return _profile(name, b"RGB ", tags | dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), _curve(curve)))


def grey_profile(name: str, curve: Curve) -> bytes:
    return _profile(name, b"GRAY", {b"wtpt": _xyz(*_D50), b"kTRC": _curve(curve)})


def _xyz(*values: float) -> bytes:
    return struct.pack(">4s4x3i", b"XYZ ", *(round(value * 65536) for value in values))


def _curve(curve: Curve) -> bytes:
    if len(curve) == 1:
        return struct.pack(">4s4xIH2x", b"curv", 1, round(curve[0] * 256))
    g, a, b, c, d = curve
    x = np.linspace(0, 1, 1024)
    table = (np.where(x < d, c * x, (a * x + b) ** g) * 65535).round().astype(">u2")
    return struct.pack(">4s4xI", b"curv", len(table)) + table.tobytes()


def _profile(name: str, space: bytes, tags: dict[bytes, bytes]) -> bytes:
    """A version 2 display profile."""
    text = name.encode() + b"\0"
    description = struct.pack(">4s4xI", b"desc", len(text)) + text + bytes(78 + -(len(text) + 78) % 4)
    tags = {b"desc": description, b"cprt": b"text\0\0\0\0No copyright\0\0\0\0", **tags}
    table, offset = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for signature, body in tags.items():
        table += struct.pack(">4sII", signature, offset, len(body))
        offset += len(body)
    head = struct.pack(">I4xI12s3H6x4s28x", offset, 0x02100000, b"mntr" + space + b"XYZ ", 2000, 1, 1, b"acsp")
    return (head + _xyz(*_D50)[8:]).ljust(128, b"\0") + table + b"".join(tags.values())
