"""A preview stands in for its JPEG only when it shows the same picture."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from engine.geometry import WHOLE
from engine.photo import export, read_photo, render_crop
from engine.photo.sources import opened

SIZE, SMALL = (1920, 1280), (480, 320)


@pytest.fixture(scope="module")
def photo():
    colours = np.random.default_rng(0).integers(30, 226, (20, 30, 3), np.uint8)
    return Image.fromarray(colours).resize(SIZE, Image.Resampling.BICUBIC)


@pytest.fixture
def shoot(tmp_path, photo):
    def shoot(main=photo, preview=None, **options):
        appended = [preview or photo.resize(SMALL)]
        main.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=appended, **{"quality": 90, **options})
        return tmp_path / "a.jpg"

    return shoot


def has_preview(path):
    with opened(path) as original:
        return original.preview(1 / 8) is not None


def retouched(image):
    image = image.copy()
    ImageDraw.Draw(image).rectangle((900, 700, 1100, 880), "white")
    return image


@pytest.mark.parametrize(
    "options",
    [{}, {"subsampling": 0, "quality": 98}, {"subsampling": 1, "restart_marker_rows": 1}, {"restart_marker_blocks": 7}],
)
def test_a_cameras_preview_is_used_and_gives_the_photos_own_miniature(shoot, save, photo, options):
    path = shoot(**options)
    assert has_preview(path)
    quick, plain = read_photo(path, 120), read_photo(save("plain.jpg", photo), 120)
    assert (quick.size, quick.pixels.shape) == (SIZE, plain.pixels.shape)
    assert np.abs(render_crop(quick, WHOLE, 16).astype(int) - render_crop(plain, WHOLE, 16)).max() <= 3


@pytest.mark.parametrize(
    "edit",
    [
        ImageOps.mirror,
        ImageOps.flip,
        retouched,
        lambda image: image.convert("L").convert("RGB"),
        lambda image: image.point(lambda level: level + 15),
        lambda image: image.resize(SIZE, box=(48, 32, 1872, 1248)),
    ],
)
def test_a_preview_from_before_an_edit_is_not_used(shoot, photo, edit):
    path = shoot(edit(photo))
    assert not has_preview(path)
    assert np.abs(read_photo(path, 160).pixels - np.asarray(edit(photo).reduce(8), int)).mean() < 3


@pytest.mark.parametrize(
    "other",
    [
        lambda image: ImageOps.pad(image, (480, 360)),
        lambda image: ImageOps.pad(image.resize((480, 270)), SMALL),
        lambda image: ImageOps.fit(image, (480, 270)),
        lambda image: image.rotate(0, translate=(40, 0)),
        lambda image: image.resize(SMALL).convert("L"),
        lambda image: image.resize(SMALL).convert("L").convert("RGB"),
        lambda image: image.resize((120, 80)),
    ],
    ids=["letterbox", "letterbox of the same shape", "16:9", "stereo", "gain map", "RGB gain map", "too small"],
)
def test_another_picture_is_not_taken_for_a_preview(shoot, photo, other):
    assert not has_preview(shoot(preview=other(photo)))


def test_an_editors_name_is_enough_to_doubt_a_preview(shoot):
    exif = Image.Exif()
    exif[305] = "Adobe Photoshop 26.0"
    assert not has_preview(shoot(exif=exif))


@pytest.mark.parametrize("kept", [0, 200, -2000])
def test_a_photo_opens_when_its_preview_is_lost(shoot, kept):
    path = shoot()
    data = path.read_bytes()
    start = data.rindex(b"\xff\xd8\xff")
    path.write_bytes(data[:start] + data[start:][:kept])
    assert not has_preview(path)
    assert read_photo(path, 120).size == SIZE


def test_the_full_size_and_exports_never_come_from_the_preview(shoot, photo, tmp_path):
    path = shoot()
    with Image.open(BytesIO(path.read_bytes())) as image:
        assert np.array_equal(read_photo(path, None).pixels, image)
        with Image.open(export(path, WHOLE, tmp_path / "b.png").path) as copy:
            assert np.abs(np.asarray(copy, int) - np.asarray(image)).mean() < 0.5
