from dataclasses import astuple

import numpy as np
import pytest

from engine import Crop, Facts
from engine.lightroom.crop_tags import CropTags
from engine.photo.orientation import Orientation

# Where the stored point (x, y) is in the upright photo, by the EXIF standard.
UPRIGHT = {
    1: lambda x, y: (x, y),
    2: lambda x, y: (1 - x, y),
    3: lambda x, y: (1 - x, 1 - y),
    4: lambda x, y: (x, 1 - y),
    5: lambda x, y: (y, x),
    6: lambda x, y: (1 - y, x),
    7: lambda x, y: (1 - y, 1 - x),
    8: lambda x, y: (y, 1 - x),
}


def facts(number=1, stored=(4288, 2848)):
    orientation = Orientation.from_exif(number)
    return Facts(orientation.size(stored), stored, orientation, "RAW", None, "", (), None)


def test_a_known_crop_of_lightrooms_is_written_digit_for_digit():
    values = CropTags.from_crop(Crop(0.4, 0.3, 0.9, 0.8, -10), facts()).values()
    written = {name.partition("}")[2]: text for name, text in values.items() if text}
    assert written == {
        "CropLeft": "0.374965",
        "CropTop": "0.36916",
        "CropRight": "0.925035",
        "CropBottom": "0.73084",
        "CropAngle": "-10",
        "HasCrop": "True",
    }


@pytest.mark.parametrize("angle", [0, 7, -12])
@pytest.mark.parametrize("orientation", UPRIGHT)
def test_the_two_corners_are_opposite_corners_of_the_crop(orientation, angle):
    crop, photo = Crop(0.15, 0.3, 0.6, 0.85, angle), facts(orientation)
    tags = CropTags.from_crop(crop, photo)
    for corner in (tags.left, tags.top), (tags.right, tags.bottom):
        assert np.abs(crop.corners(photo.size) - UPRIGHT[orientation](*corner)).max(axis=1).min() < 1e-9
    assert tags.angle == (-angle if orientation in (2, 4, 5, 7) else angle)
    assert astuple(tags.crop(photo)) == pytest.approx(astuple(crop))


def test_a_narrow_crop_can_tilt_until_its_left_is_past_its_right():
    crop = Crop(0.45, 0.2, 0.55, 0.8, 40)
    tags = CropTags.from_crop(crop, facts())
    assert tags.left > tags.right
    assert astuple(tags.crop(facts())) == pytest.approx(astuple(crop))


def test_a_crop_that_reaches_past_the_photo_is_brought_inside():
    crop = CropTags(0, 0, 1, 1, 3).crop(facts())
    assert crop.is_inside(facts().size) and crop.angle == 3 and crop.area > 0.8
