import os
from io import BytesIO

import numpy as np
import pytest
import pyvips
from PIL import Image, ImageCms, JpegImagePlugin

from engine.errors import PhotoError
from engine.geometry import WHOLE, Crop, largest_crop
from engine.photo import ExportOptions, export, read_photo, render_crop
from engine.photo.framing import Framing
from engine.photo.negative import Negative
from engine.photo.orientation import Orientation
from engine.photo.profiles import adobe_rgb_profile

SIZE = (240, 160)
CROP = Crop(0.25, 0.125, 0.75, 0.625)


def expected_places(crop, size):
    """(h, w, 2) the scene's red and green at each pixel of a copy."""
    origin, right, _, below = crop.corners(SIZE) * SIZE
    y, x = np.mgrid[: size[1], : size[0]][..., None] + 0.5
    return origin + (right - origin) * x / size[0] + (below - origin) * y / size[1] - 0.5


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_plain_crop_is_the_very_pixels(save, scene, samples, tmp_path, orientation):
    source = save("a.png", orientation=orientation)
    copy = export(source, CROP, tmp_path / "b.png")
    assert (copy.size, copy.notes) == ((120, 80), ())
    assert np.array_equal(samples(copy.path), scene[20:100, 60:180])
    assert np.array_equal(read_photo(copy.path).pixels, scene[20:100, 60:180])
    assert np.array_equal(render_crop(source, CROP, 500), scene[20:100, 60:180])


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("angle", [0, 7, -12])
def test_every_pixel_comes_from_its_place_at_any_size(save, samples, tmp_path, orientation, angle):
    source, crop = save("a.png", orientation=orientation), Crop(*CROP.box, angle)
    for size in (120, 80), (45, 30), (21, 14), (300, 200):
        copy = export(source, crop, tmp_path / "b.png", ExportOptions(size=size, overwrite=True))
        pictures = [samples(copy.path)] + [render_crop(source, crop, size[0])] * (size[0] <= 120)
        rounding = 0.6 if size[0] < 30 else 0.2  # there, pairs of pixels are averaged first, and halves round up
        for pixels, bias in zip(pictures, (rounding, 0.6), strict=False):
            error = pixels[..., :2] - expected_places(crop, size)
            assert np.abs(error).max() < 2
            assert np.abs(error.mean(axis=(0, 1))).max() < bias


@pytest.mark.parametrize("angle", [0.1, -3, 20, 45])
@pytest.mark.parametrize("options", [{}, {"long_edge": 50}, {"size": (600, 400)}])
def test_a_turned_crop_that_touches_the_edges_has_no_dark_corners(samples, tmp_path, angle, options):
    white, crop = np.full((160, 240, 3), 255, np.uint8), largest_crop(1.5, SIZE, angle)
    assert samples(export(white, crop, tmp_path / "b.png", ExportOptions(**options)).path).min() == 255
    assert render_crop(white, crop, options.get("long_edge", 999)).min() == 255


@pytest.mark.parametrize("angle", [0, 5])
def test_detail_too_fine_for_the_copy_does_not_alias(samples, tmp_path, angle):
    stripes = np.tile(np.array([0, 255], np.uint8), (160, 120))
    copy = export(stripes, Crop(*CROP.box, angle), tmp_path / "b.png", ExportOptions(long_edge=37))
    assert np.ptp(samples(copy.path)[2:-2, 2:-2]) < 12


@pytest.mark.parametrize(("shape", "long_edge"), [((3, 9000), 10), ((9000, 3), 1), ((1, 1), 5), ((700, 900), 2)])
def test_extreme_shapes_and_reductions(samples, tmp_path, shape, long_edge):
    grey = np.full((*shape, 3), 90, np.uint8)
    copy = export(grey, WHOLE, tmp_path / "b.png", ExportOptions(long_edge))
    with Image.open(copy.path) as image:
        assert image.size == copy.size == render_crop(grey, WHOLE, long_edge).shape[1::-1]
    assert (samples(copy.path) == 90).all()


@pytest.mark.parametrize("source_suffix", [".png", ".tif"])
@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_master_keeps_16_bits_and_alpha(samples, tmp_path, source_suffix, suffix, channels):
    deep = np.random.default_rng(0).integers(0, 65536, (160, 240, channels), np.uint16)
    source = tmp_path / f"a{source_suffix}"
    pyvips.Image.new_from_array(deep, interpretation="rgb16" if channels > 2 else "grey16").write_to_file(source)
    copy = export(source, CROP, tmp_path / f"b{suffix}")
    assert np.array_equal(samples(copy.path), deep[20:100, 60:180].squeeze())
    reduced = export(copy.path, WHOLE, tmp_path / f"c{suffix}", ExportOptions(long_edge=30))
    assert np.atleast_3d(samples(reduced.path)).shape == (20, 30, channels)
    assert (samples(reduced.path) % 257).any()


def test_what_a_jpeg_cannot_hold_is_noted(tmp_path):
    notes = export(np.zeros((8, 8, 4), np.uint16), WHOLE, tmp_path / "b.jpg").notes
    assert len(notes) == 2
    assert "transparency" in notes[0]
    assert "8 bits" in notes[1]


def test_the_colour_of_transparent_pixels_does_not_bleed(samples, tmp_path):
    picture = np.full((160, 240, 4), (0, 255, 0, 0), np.uint8)
    picture[:, :117] = (200, 0, 0, 255)
    pixels = samples(export(picture, Crop(*CROP.box, 4), tmp_path / "b.png", ExportOptions(40)).path)
    assert (pixels[pixels[..., 3] > 0][:, :3] == (200, 0, 0)).all()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_a_master_keeps_its_profile_and_its_numbers(save, scene, tmp_path, suffix):
    copy = export(save(icc_profile=adobe_rgb_profile()), WHOLE, tmp_path / f"b{suffix}")
    with Image.open(copy.path) as image:
        assert image.info["icc_profile"] == adobe_rgb_profile()
        assert np.abs(np.asarray(image, int) - scene).mean() < 1.5


def test_a_web_copy_is_tagged_srgb_at_quality_92_without_subsampling(save, tmp_path):
    source = save("a.png", icc_profile=adobe_rgb_profile())
    copy = export(source, WHOLE, tmp_path / "b.JPG", ExportOptions(web=True))
    with Image.open(copy.path) as image, Image.open(save("q.jpg", quality=92)) as reference:
        assert "sRGB" in ImageCms.getProfileDescription(BytesIO(image.info["icc_profile"]))
        assert np.abs(np.asarray(image, int) - read_photo(source).pixels).mean() < 1
        assert JpegImagePlugin.get_sampling(image) == 0
        assert image.quantization == reference.quantization


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
@pytest.mark.parametrize(("ppi", "expected"), [(None, 240), (300, 300)])
def test_the_resolution_is_kept_or_written(save, tmp_path, suffix, ppi, expected):
    source = save(f"a{suffix}", dpi=(240, 240))
    with Image.open(export(source, CROP, tmp_path / f"b{suffix}", ExportOptions(ppi=ppi)).path) as image:
        assert image.info["dpi"] == pytest.approx((expected, expected), abs=0.02)


def test_a_size_of_another_shape_does_not_distort(scene, tmp_path):
    copy = export(scene, WHOLE, tmp_path / "b.jpg", ExportOptions(size=(300, 300)))
    assert copy.size == (300, 200)
    assert "300×200" in copy.notes[0]


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize(
    ("options", "size", "inside"),
    [
        ({"borders": 1}, (240, 240), (240, 160)),
        ({"borders": 0.8, "long_edge": 150}, (120, 150), (120, 80)),
        ({"borders": 16 / 9, "size": (640, 360)}, (640, 360), (540, 360)),
        ({"borders": 1.5}, (240, 160), (240, 160)),
    ],
)
def test_borders_put_the_whole_crop_in_the_middle_of_a_white_ground(
    save, samples, tmp_path, orientation, options, size, inside
):
    copy = export(save("a.png", orientation=orientation), WHOLE, tmp_path / "b.png", ExportOptions(**options))
    pixels = samples(copy.path)
    rows, columns = np.nonzero(pixels[..., 2] < 255)
    assert copy.size == pixels.shape[1::-1] == size
    assert (np.ptp(columns) + 1, np.ptp(rows) + 1) == inside
    assert (columns.min(), rows.min()) == tuple(np.subtract(size, inside) // 2)


@pytest.mark.parametrize(("mode", "white"), [("L", 255), ("CMYK", (0, 0, 0, 0)), ("RGBA", (255,) * 4)])
def test_borders_are_white_in_any_mode(tmp_path, mode, white):
    copy = export(Image.new(mode, (30, 20)), WHOLE, tmp_path / "b.tif", ExportOptions(borders=1))
    with Image.open(copy.path) as image:
        assert image.getpixel((0, 0)) == white


def test_a_marked_place_moves_in_with_the_borders():
    framing = Framing(WHOLE, SIZE, Orientation(), (240, 240), filled=(1, 2 / 3))
    assert framing.remap((0, 0, 0.5, 0.5)) == pytest.approx((0, 1 / 6, 0.5, 0.5))


def test_the_files_date_is_kept_when_asked(save, tmp_path):
    source = save()
    os.utime(source, (1e9, 1e9))
    assert export(source, CROP, tmp_path / "b.jpg").path.stat().st_mtime > 1e9
    assert export(source, CROP, tmp_path / "c.jpg", ExportOptions(keep_date=True)).path.stat().st_mtime == 1e9


@pytest.mark.parametrize("long_edge", [125, 60, 41, 39, 20, 6])
def test_no_reduction_changes_a_flat_tone(samples, tmp_path, long_edge):
    flat = np.full((160, 240, 3), (255, 200, 90), np.uint8)
    assert (samples(export(flat, WHOLE, tmp_path / "b.png", ExportOptions(long_edge)).path) == flat[0, 0]).all()


def test_a_shared_decode_is_made_finer_for_the_copy_that_needs_it(save, samples, tmp_path):
    source = save()
    negative = Negative(source)
    small = export(negative, CROP, tmp_path / "small.png", ExportOptions(15))
    assert np.abs(samples(small.path)[1:-1, 1:-1, :2] - expected_places(CROP, small.size)[1:-1, 1:-1]).max() < 4
    large = export(negative, CROP, tmp_path / "large.png")
    assert np.array_equal(samples(large.path), samples(source)[20:100, 60:180])


@pytest.mark.parametrize(
    ("crop", "name", "options", "cause"),
    [
        (Crop(0.5, 0, 1.1, 1), "b.jpg", {}, "outside the photo"),
        (Crop(0, 0, 1, 1, 2), "b.jpg", {}, "outside the photo"),
        (WHOLE, "b.gif", {}, "must end in one of .jpg"),
        (WHOLE, "b.png", {"web": True}, "is a JPEG"),
        (WHOLE, "b.webp", {"size": (18000, 12000)}, "at most 16383"),
        (WHOLE, "photo.jpg", {"overwrite": True}, "original"),
    ],
)
def test_a_refused_export_leaves_nothing(save, tmp_path, crop, name, options, cause):
    source = save()
    with pytest.raises(PhotoError, match=cause):
        export(source, crop, tmp_path / name, ExportOptions(**options))
    assert list(tmp_path.iterdir()) == [source]
