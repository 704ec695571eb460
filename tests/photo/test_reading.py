import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import pyvips
from PIL import Image, ImageCms, ImageFile

from engine.errors import PhotoError
from engine.geometry import WHOLE, Crop
from engine.photo import export, read_photo, render_crop
from engine.photo.profiles import adobe_rgb_profile

SUFFIXES = [".jpg", ".png", ".tif", ".webp"]
# One colour in both spaces, by their published matrices.
ADOBE, ADOBE_AS_SRGB = (100, 150, 90), (66, 151, 86)


def difference(a, b):
    return np.abs(np.asarray(a, int) - b).max()


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("orientation", [*range(10), 255, 256])
def test_every_orientation_is_applied_once_and_invalid_ones_mean_upright(save, scene, suffix, orientation):
    path = save("photo" + suffix, orientation=orientation)
    with Image.open(path) as image:
        for photo in read_photo(path), read_photo(image):
            assert photo.size == (240, 160)
            assert photo.pixels.flags.c_contiguous
            assert difference(photo.pixels, scene) <= 3


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("short_side", [1, 7, 20, 21, 50, 81, 160])
def test_the_short_side_is_at_least_what_was_asked_and_under_twice_that(save, suffix, short_side):
    photo = read_photo(save("photo" + suffix), short_side)
    assert short_side <= photo.pixels.shape[0] <= 2 * short_side
    assert photo.size == (240, 160)


def test_a_photo_can_be_read_again_from_another_folder(save, tmp_path, monkeypatch):
    save()
    monkeypatch.chdir(tmp_path)
    assert read_photo("photo.jpg").source == tmp_path / "photo.jpg"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_changed_is_read_afresh(save, scene, suffix):
    read_photo(save("photo" + suffix))
    assert difference(read_photo(save("photo" + suffix, 255 - scene)).pixels, 255 - scene) <= 3


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", ["写真 é.PNG", "صورة[shrink=2].jpg", "no suffix"])
def test_the_content_decides_and_not_the_name(save, scene, tmp_path, suffix, name):
    path = save("photo" + suffix).rename(tmp_path / name)
    assert difference(read_photo(path).pixels, scene) <= 3
    assert export(path, WHOLE, tmp_path / "写[1].png").size == (240, 160)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_wide_gamut_is_converted(save, suffix):
    path = save("photo" + suffix, Image.new("RGB", (16, 16), ADOBE), icc_profile=adobe_rgb_profile())
    with Image.open(path) as image:
        assert difference(read_photo(image).pixels, ADOBE_AS_SRGB) <= 2
    assert difference(read_photo(path).pixels, ADOBE_AS_SRGB) <= 2
    assert difference(render_crop(path, WHOLE, 8), ADOBE_AS_SRGB) <= 2


def test_a_camera_set_to_adobe_rgb_says_so_without_a_profile(save, tmp_path):
    exif = Image.Exif()
    exif[0x8769] = {0xA001: 0xFFFF, 0xA005: {1: "R03"}}
    path = save("photo.jpg", Image.new("RGB", (16, 16), ADOBE), exif=exif)
    assert difference(read_photo(path).pixels, ADOBE_AS_SRGB) <= 2
    assert difference(read_photo(export(path, WHOLE, tmp_path / "a.png").path).pixels, ADOBE_AS_SRGB) <= 2


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "profile",
    [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"junk", adobe_rgb_profile()[:140]],
    ids=["sRGB", "junk", "cut"],
)
def test_srgb_and_unusable_profiles_leave_the_pixels_alone(save, suffix, profile):
    tagged = read_photo(save("tagged" + suffix, icc_profile=profile))
    assert np.array_equal(tagged.pixels, read_photo(save("plain" + suffix)).pixels)


@pytest.mark.parametrize(
    ("mode", "colour", "name", "expected"),
    [
        ("L", 90, "a.jpg", (90, 90, 90)),
        ("1", 1, "a.tif", (255, 255, 255)),
        ("I;16", 0x8080, "a.png", (128, 128, 128)),
        ("I;16B", 0x8080, "a.tif", (128, 128, 128)),
        ("LA", (0, 128), "a.png", (127, 127, 127)),
        ("RGBA", (255, 0, 0, 0), "a.webp", (255, 255, 255)),
        ("RGBA", (255, 0, 0, 128), "a.tif", (255, 127, 127)),
        ("RGBX", (255, 0, 0, 0), "a.tif", (255, 0, 0)),
        ("P", (10, 20, 30), "a.png", (10, 20, 30)),
        ("P", (10, 20, 30), "a.tif", (10, 20, 30)),
        ("CMYK", (255, 0, 0, 55), "a.jpg", (0, 200, 200)),
        ("CMYK", (255, 0, 0, 55), "a.tif", (0, 200, 200)),
        ("LAB", (128, 128, 128), "a.tif", (119, 119, 119)),
    ],
)
def test_every_kind_of_pixel_is_read_and_exported_alike(save, tmp_path, mode, colour, name, expected):
    image = Image.new(mode, (16, 16), colour)
    for index, source in enumerate([save(name, image), image]):
        assert difference(read_photo(source).pixels, expected) <= 2
        for suffix in SUFFIXES:
            copy = export(source, Crop(0.2, 0.2, 0.8, 0.8, 3), tmp_path / f"{index}{suffix}")
            assert difference(read_photo(copy.path).pixels, expected) <= 3, suffix


@pytest.mark.parametrize("options", [{"bigtiff": True}, {"tile": True, "pyramid": True}, {"compression": "lzw"}])
def test_tiff_layouts(tmp_path, scene, options):
    pyvips.Image.new_from_array(scene).tiffsave(str(tmp_path / "a.tif"), **options)
    assert np.array_equal(read_photo(tmp_path / "a.tif").pixels, scene)


def test_arrays(scene):
    opaque = np.dstack([scene, np.full((160, 240), 255, np.uint8)])
    for array in scene, scene / 255, scene.astype(np.uint16) * 257, opaque, np.asfortranarray(scene):
        assert np.array_equal(read_photo(array).pixels, scene)
    assert np.array_equal(read_photo(scene[..., 0]).pixels[..., 2], scene[..., 0])


@pytest.mark.parametrize(
    "array",
    [np.zeros(5), np.zeros((0, 4, 3)), np.zeros((3, 9, 9)), np.full((4, 4, 3), 9.0), np.full((4, 4), np.nan)],
)
def test_arrays_that_are_not_pictures(array):
    with pytest.raises(PhotoError, match="the array"):
        read_photo(array)


def test_a_pil_image_is_left_as_it_was(save):
    with Image.open(save(orientation=6)) as image:
        read_photo(image, 10)
        assert (image.size, image.getexif()[274]) == ((160, 240), 6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("exif", [b"junk", b"II*\0\xff\xff\0\0", b"II*\0\x08\0\0\0\x09\0\x12\x01"])
def test_broken_exif_does_not_spoil_the_picture(save, tmp_path, exif):
    assert export(save(exif=b"Exif\0\0" + exif), WHOLE, tmp_path / "copy.jpg").size == (240, 160)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"Dear diary", "not a picture"),
        (b"\xff\xd8\xff\xe1\x10", "cut short"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "cut short"),
        (b"\xff\x0a\0\0", "cut short"),
        (b"II*\0\x10\0\0\0CR\2\0", "sensor data is missing"),
        (b"GIF89a", "GIF files are not supported"),
    ],
)
def test_errors_name_the_file_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad.jpg"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(PhotoError) as error:
        read_photo(path)
    assert error.value.path == str(path)
    assert cause in error.value.cause


def test_a_folder_and_a_pipe_are_refused(tmp_path):
    with pytest.raises(PhotoError, match="is a folder"):
        read_photo(tmp_path)
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(PhotoError, match="not an ordinary file"):
        read_photo(tmp_path / "pipe.jpg")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("share", [0.02, 0.6, 0.97])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.jpg", {}),
        ("a.jpg", {"progressive": True, "quality": 50}),
        ("a.png", {}),
        ("a.tif", {}),
        ("a.tif", {"orientation": 9}),
        ("a.tif", {"compression": "tiff_lzw"}),
        ("a.webp", {}),
    ],
)
def test_a_file_that_is_cut_short_is_refused_however_little_is_wanted(
    save, tmp_path, monkeypatch, capfd, name, options, share
):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    path = save(name, np.random.default_rng(0).integers(0, 256, (160, 240, 3), np.uint8), **options)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(PhotoError, match="cut short"):
        read_photo(path, 7)
    with pytest.raises(PhotoError, match="cut short"):
        export(path, Crop(0, 0, 0.1, 0.1), tmp_path / "copy.jpg")
    assert list(tmp_path.iterdir()) == [path]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_over_500_megapixels_is_refused_from_the_header(save, suffix):
    path = save("a" + suffix, icc_profile=b"makes the WebP an extended one")
    data = path.read_bytes()
    old, new = {
        ".jpg": (struct.pack(">HH", 160, 240), struct.pack(">HH", 20000, 30000)),
        ".png": (struct.pack(">II", 240, 160), struct.pack(">II", 30000, 20000)),
        ".tif": (struct.pack("<HHII", 256, 4, 1, 240), struct.pack("<HHII", 256, 4, 1, 4_000_000)),
        ".webp": (b"\xef\0\0\x9f\0\0", b"\xff\x7f\0\xff\x7f\0"),
    }[suffix]
    path.write_bytes(data.replace(old, new, 1))
    with pytest.raises(PhotoError, match="over 500 megapixels"):
        read_photo(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_pillows_own_limit_on_size_is_neither_heeded_nor_changed(save, tmp_path, monkeypatch, suffix):
    path = save("a" + suffix)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert read_photo(path).size == export(path, WHOLE, tmp_path / f"b{suffix}").size == (240, 160)
    assert render_crop(path, Crop(0.25, 0.25, 0.75, 0.75, 5), 500).shape == (80, 120, 3)
    assert Image.MAX_IMAGE_PIXELS == 100


def test_png_exif_counts_even_after_the_pixels(save):
    exif = Image.Exif()
    exif[274] = 6
    body = b"eXIf" + exif.tobytes()[6:]
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    path = save("a.png")
    path.write_bytes(path.read_bytes()[:-12] + chunk + path.read_bytes()[-12:])
    assert read_photo(path).size == (160, 240)


def test_looking_at_a_jpeg_imports_no_heavy_library(save):
    script = (
        "import sys; from engine.photo import *; from engine.geometry import WHOLE;"
        "render_crop(read_photo(sys.argv[1]), WHOLE, 9); render_crop(sys.argv[1], WHOLE, 9);"
        "print(*{'pyvips', 'lxml', 'rawpy', 'pillow_heif', 'pyjpegxl'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", script, save()]) == b""


def test_a_panorama(save, tmp_path):
    path = save(pixels=Image.linear_gradient("L").resize((60, 30000)).transpose(Image.Transpose.TRANSPOSE))
    assert read_photo(path, 15).pixels.shape == (15, 7500, 3)
    copy = export(path, Crop(0.499, 0, 0.501, 1), tmp_path / "a.png")
    assert copy.size == (60, 60)
    assert difference(read_photo(copy.path).pixels, 128) <= 2


def test_a_200_megapixel_photo_is_read_and_reduced_without_being_held_whole(tmp_path):
    (pyvips.Image.black(16320, 12240, bands=3) + 90).jpegsave(str(tmp_path / "a.jpg"))
    script = (
        "import re, sys; from engine.photo import *; from engine.geometry import WHOLE;"
        "read_photo('a.jpg'); export('a.jpg', WHOLE, 'b.jpg', ExportOptions(1000));"
        r"print(re.search(r'VmHWM:\s*(\d+)', open('/proc/self/status').read())[1])"
    )
    if not os.path.exists("/proc/self/status"):  # noqa: PTH110
        pytest.skip("measures memory as Linux reports it")
    assert int(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)) < 300_000  # kB; whole, 600,000


def test_a_thumbnail_needs_no_file_and_is_never_enlarged(save):
    path = save()
    photo = read_photo(path, 80)
    path.unlink()
    assert render_crop(photo, Crop(0, 0, 2 / 3, 1), 40).shape == (40, 40, 3)
    assert render_crop(photo, WHOLE, 1000).shape == (80, 120, 3)
