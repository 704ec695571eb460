"""Files as cameras and editors save them."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms

from engine.errors import PhotoError
from engine.geometry import WHOLE, Crop
from engine.photo import ExportOptions, export, find_photos, read_photo, render_crop

CROP = Crop(0.1, 0.2, 0.7, 0.9)
KEPT = ("Make", "Model", "DateTimeOriginal", "ExposureTime", "FNumber", "ISO", "Copyright", "Artist",
        "Rating", "Subject", "Keywords", "Description", "GPSLatitude", "ProfileDescription")  # fmt: skip
STANDARD = ("IFD0", "ExifIFD", "GPS", "IPTC", "XMP-dc", "XMP-xmp", "ICC_Profile")
GONE = re.compile("Thumbnail|Preview|MPF|MPImage|GDepth|GImage|GCamera|Container|hdrgm|crs:Crop")


@pytest.mark.parametrize(
    "folder", ["icc", "jpeg-camera", "jpeg-coding", "jpeg-gainmap", "motion", "png", "tiff", "webp"]
)
def test_copies_look_like_their_originals_and_keep_the_right_metadata(data, exiftool, tmp_path, folder):
    sources = find_photos([data / "formats" / folder])
    assert sources
    for source in sources:
        name = source.name.replace(".mpo", ".jpg")
        master = export(source, CROP, tmp_path / name, ExportOptions(200, quality=100))
        web = export(source, CROP, tmp_path / f"{name}.jpg", ExportOptions(200, quality=100, web=True))
        seen = render_crop(source, CROP, 200).astype(int)
        for copy in master, web:
            assert np.abs(read_photo(copy.path).pixels - seen).mean() < 8, name
            assert np.abs((read_photo(copy.path).pixels - seen).mean(axis=(0, 1))).max() < 2, name

        before, after = exiftool(source), exiftool(master.path)
        kept = {f"{group}:{tag}" for group in STANDARD for tag in KEPT} & before.keys()
        for tag in kept:
            assert after.get(tag) == pytest.approx(before[tag]), (name, tag)
        assert not [tag for tag in exiftool(web.path) if "GPS" in tag or "Serial" in tag], name


def test_the_eight_orientations_show_one_scene(data):
    first, *others = (render_crop(path, WHOLE, 90) for path in find_photos([data / "formats" / "orientation"]))
    assert len(others) == 7
    assert all(np.abs(other.astype(int) - first).mean() < 2 for other in others)


@pytest.mark.parametrize(
    "name",
    ["icc/P3-sRGB-color-bars.jpg", "icc/example.tif", "jpeg-coding/Channel_digital_image_CMYK_color.jpg"],
)
def test_colours_are_those_of_the_embedded_profile(data, name):
    with Image.open(data / "formats" / name) as image:
        profiles = BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
        flags = ImageCms.Flags.BLACKPOINTCOMPENSATION
        expected = ImageCms.profileToProfile(image, *profiles, 1, "RGB", flags=flags)
    assert np.abs(read_photo(data / "formats" / name, None).pixels - np.asarray(expected, int)).mean() < 0.5


@pytest.mark.parametrize(
    ("pattern", "note"),
    [("jpeg-gainmap/*", "gain map"), ("motion/*.jpg", "video"), ("jpeg-camera/Android*", "depth map")],
)
def test_what_was_left_out_is_noted(data, tmp_path, pattern, note):
    copies = [export(path, CROP, tmp_path / path.name, ExportOptions(64)) for path in data.glob(f"formats/{pattern}")]
    assert {note in " ".join(copy.notes) for copy in copies} == {True}


@pytest.mark.parametrize(
    ("pattern", "cause"), [("raw*/*", "RAW"), ("heic/*", "HEIC"), ("avif/*", "AVIF"), ("jxl/*", "JPEG XL")]
)
def test_other_formats_are_named_even_under_a_wrong_suffix(data, tmp_path, pattern, cause):
    paths = list(data.glob(f"formats/{pattern}"))
    assert paths
    for path in paths:
        disguised = tmp_path / f"{path.stem}.tif"
        disguised.symlink_to(path)
        with pytest.raises(PhotoError, match=f"{cause} files are not supported"):
            read_photo(disguised)
