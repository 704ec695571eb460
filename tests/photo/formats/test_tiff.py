import struct

import numpy as np
import pytest
from PIL import Image

from engine.errors import PhotoError
from engine.geometry import WHOLE
from engine.photo import export, read_photo
from engine.photo.metadata.iptc import as_resource
from engine.photo.profiles import adobe_rgb_profile


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(("mode", "compression"), [("YCbCr", "raw"), ("LAB", "tiff_lzw"), ("RGB", "zstd")])
def test_kinds_that_libvips_cannot_read(save, tmp_path, mode, compression, orientation):
    plain = save("plain.png", orientation=orientation)
    with Image.open(plain) as image:
        image.convert(mode).save(tmp_path / "a.tif", compression=compression, tiffinfo={274: orientation})
    for path in tmp_path / "a.tif", export(tmp_path / "a.tif", WHOLE, tmp_path / "b.png").path:
        assert np.abs(read_photo(path).pixels.astype(int) - read_photo(plain).pixels).mean() < 3


def test_an_odd_depth_is_named_and_not_called_damage(save):
    path = save("a.tif")
    path.write_bytes(path.read_bytes().replace(struct.pack("<3H", 8, 8, 8), struct.pack("<3H", 12, 12, 12), 1))
    with pytest.raises(PhotoError, match="12-bit TIFF"):
        read_photo(path)


def test_a_caption_among_photoshops_resources_is_kept(save, exiftool, tmp_path):
    path = save("a.tif", tiffinfo={34377: as_resource(b"\x1c\x02\x78\0\7Harbour")})
    assert exiftool(export(path, WHOLE, tmp_path / "b.jpg").path)["IPTC:Caption-Abstract"] == "Harbour"


def test_a_file_that_lacks_only_the_end_of_its_profile_is_refused(save):
    path = save("a.tif", compression="tiff_lzw", icc_profile=adobe_rgb_profile())
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(PhotoError, match="cut short"):
        read_photo(path)
