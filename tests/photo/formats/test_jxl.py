import numpy as np
import pytest
from PIL import Image

from engine.errors import PhotoError
from engine.geometry import WHOLE
from engine.photo import export, read_facts, read_photo
from engine.photo.profiles import adobe_rgb_profile

pyjpegxl = pytest.importorskip("pyjpegxl")


@pytest.fixture
def jxl(tmp_path):
    def jxl(pixels, **options):
        (tmp_path / "a.jxl").write_bytes(pyjpegxl.encode_from_numpy(pixels.copy(), **{"lossless": True, **options}))
        return tmp_path / "a.jxl"

    return jxl


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bits_reach_a_master(jxl, samples, tmp_path, channels):
    pixels = np.random.default_rng(0).integers(0, 65536, (16, 24, channels), np.uint16)
    assert np.array_equal(np.atleast_3d(samples(export(jxl(pixels), WHOLE, tmp_path / "a.png").path)), pixels)


@pytest.mark.parametrize("lossless", [True, False])
def test_a_wide_gamut_is_converted(jxl, lossless):
    path = jxl(np.full((32, 32, 3), (100, 150, 90), np.uint8), icc=adobe_rgb_profile(), lossless=lossless)
    assert np.abs(read_photo(path).pixels[16, 16].astype(int) - (66, 151, 86)).max() <= 3


def test_exif_is_kept_but_does_not_turn_the_picture(jxl, scene):
    exif = Image.Exif()
    exif.update({274: 6, 272: "X100"})
    path = jxl(scene, exif=exif.tobytes()[6:])
    assert read_facts(path).camera == "X100"
    assert np.array_equal(read_photo(path).pixels, scene)


def test_a_file_that_is_cut_short_is_refused(jxl, scene):
    path = jxl(scene)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(PhotoError, match="cut short"):
        read_photo(path)
