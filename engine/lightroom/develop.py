"""Tells a photographer's develop settings from the defaults that Lightroom writes for every photo."""

import re
from collections.abc import Mapping

from engine.lightroom.crop_tags import is_applied
from engine.photo.metadata import xmp
from engine.photo.metadata.xmp import CRS, RDF, Element

_CAMERA_DEFAULTS = "{http://ns.adobe.com/camera-raw-defaults/1.0/}"

# Sharpening, noise reduction and lens profiles are left out: their defaults depend on the camera.
_RESTS_AT_ZERO = re.compile(
    r"""
      (Exposure|Contrast|Highlights|Shadows|Whites|Blacks|Clarity)(2012)? | Brightness | FillLight | HighlightRecovery
    | Texture | Dehaze | Vibrance | Saturation | Incremental(Temperature|Tint) | HDREditMode
    | Parametric(Shadows|Darks|Lights|Highlights) | (Hue|Saturation|Luminance)Adjustment\w+
    | SplitToning\w+Saturation | ColorGrade\w+(Sat|Lum) | ShadowTint | (Red|Green|Blue)(Hue|Saturation)
    | (PostCrop)?VignetteAmount | GrainAmount | Perspective(Upright|Vertical|Horizontal|Rotate|Aspect|X|Y)
    """,
    re.VERBOSE,
)
_DEFAULTS_BEFORE_2012 = {"Brightness": 50, "Contrast": 25, "Shadows": 5}
_STRAIGHT_CURVE = r"(0,\s*0\s+255,\s*255)?"
_UNTOUCHED = {
    "WhiteBalance": "As Shot",
    "ConvertToGrayscale": "False",
    "AutoTone": "False",
    "CameraProfile": r"Adobe Standard.*|Camera Standard.*|Embedded|ACR .*|Default.*|Apple ProRAW",
    "ToneCurveName": "Linear|Medium Contrast",
    "PointColors": r"(-1[.0]*[,\s]*)*",
    **{f"ToneCurvePV2012{channel}": _STRAIGHT_CURVE for channel in ("", "Red", "Green", "Blue")},
}
_LOCAL_EDITS = re.compile(r"\w+BasedCorrections|Retouch(Areas|Info)|RemoveAreas|RedEyeInfo")
_DEFAULT_LOOK = "Adobe Color"


def has_colour_edits(rdf: Element) -> bool:
    """Whether Lightroom shows the photo, apart from its crop, otherwise than it did on import."""
    values = xmp.values(rdf)
    if is_applied(values):
        return False
    settings = {name.removeprefix(CRS): text for name, text in values.items() if name.startswith(CRS)}
    return (
        any(_is_changed(name, text, values) for name, text in settings.items())
        or any(rdf.find(f"*/{CRS}{name}/*/{RDF}li") is not None for name in filter(_LOCAL_EDITS.fullmatch, settings))
        or any(
            xmp.get(look, CRS + "Name") not in (None, "", _DEFAULT_LOOK, values.get(_CAMERA_DEFAULTS + "LookName"))
            for look in rdf.iterfind(f"*/{CRS}Look")
        )
    )


def _is_changed(name: str, text: str, values: Mapping[str, str]) -> bool:
    cameras = values.get(_CAMERA_DEFAULTS + name, "")
    if _RESTS_AT_ZERO.fullmatch(name):
        return _number(text) not in (0, _DEFAULTS_BEFORE_2012.get(name), _number(cameras))
    return name in _UNTOUCHED and text not in ("", cameras) and not re.fullmatch(_UNTOUCHED[name], text)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return 0
