import pytest

from engine.lightroom.develop import has_colour_edits
from engine.photo.metadata import xmp


def listed(name, *items):
    return f"<crs:{name}><rdf:Seq>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Seq></crs:{name}>"


def look(name):
    settings = '<crs:Parameters><rdf:Description crs:Clarity2012="+8" crs:ConvertToGrayscale="True"/></crs:Parameters>'
    return f'<crs:Look><rdf:Description crs:Name="{name}">{settings}</rdf:Description></crs:Look>'


@pytest.mark.parametrize(
    "settings",
    [
        {"crs_Exposure2012": "+0.35"},
        {"crs_WhiteBalance": "Custom"},
        {"crs_HueAdjustmentAqua": -4},
        {"crs_ConvertToGrayscale": True},
        {"crs_CameraProfile": "Camera Vivid"},
        {"crs_Brightness": "+80"},
        {"elements": "<crs:Vibrance>+10</crs:Vibrance>"},
        {"elements": listed("ToneCurvePV2012", "0, 12", "255, 255")},
        {"elements": listed("MaskGroupBasedCorrections", '<rdf:Description crs:What="Correction"/>')},
        {"elements": look("Adobe Monochrome")},
    ],
)
def test_edits(packet, settings):
    assert has_colour_edits(xmp.parse([packet(**settings)]))
    assert not has_colour_edits(xmp.parse([packet(**settings, crs_AlreadyApplied=True)]))


@pytest.mark.parametrize(
    "settings",
    [
        {"crop": (0.1, 0.1, 0.9, 0.9), "crs_HasSettings": True, "crs_Exposure2012": "0.00"},
        {"crs_WhiteBalance": "As Shot", "crs_Temperature": 6200, "crs_Tint": -1, "crs_Sharpness": 40},
        {"crs_Brightness": "+50", "crs_Contrast": "+25", "crs_Shadows": 5, "crs_ToneCurveName": "Medium Contrast"},
        {"crs_CameraProfile": "Camera Vivid", "crd_CameraProfile": "Camera Vivid"},
        {"crs_Shadows2012": "+10", "crd_Shadows2012": 10},
        {"elements": listed("ToneCurvePV2012", "0, 0", "255, 255") + listed("RetouchAreas")},
        {"elements": look("Adobe Color")},
    ],
)
def test_defaults_are_no_edits(packet, settings):
    assert not has_colour_edits(xmp.parse([packet(**settings)]))
