import numpy as np
import pytest
from PIL import Image, ImageOps

from engine.errors import PhotoError
from engine.geometry import WHOLE
from engine.photo import export, read_photo, render_crop, write_new


def test_a_photo_outlives_changes_to_its_array(scene):
    frame = scene.copy()
    photo = read_photo(frame, 20)
    frame[:] = 0
    assert np.array_equal(render_crop(photo.source, WHOLE, 240), scene)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
def test_a_photo_outlives_its_image_and_still_guards_the_file(save, scene, name):
    path = save(name, orientation=6)
    image = Image.open(path)
    photo = read_photo(image, 20)
    image.close()
    assert np.array_equal(render_crop(photo.source, WHOLE, 240), scene)
    with pytest.raises(PhotoError, match="original photo"):
        write_new(path, b"new", overwrite=True, source=photo.source)


def test_a_closed_image_is_not_called_damaged(save):
    with Image.open(save()) as unread:
        pass
    closed = Image.new("RGB", (4, 4))
    closed.close()
    for image in unread, closed:
        with pytest.raises(PhotoError, match="was closed"):
            read_photo(image)


def test_an_image_turned_upright_keeps_its_metadata_and_is_not_turned_again(save, exiftool, scene, tmp_path):
    path = save(orientation=6)
    exiftool(path, "-IPTC:Keywords=harbour", "-Model=One", "-Comment=Hello")
    with Image.open(path) as image:
        copy = export(ImageOps.exif_transpose(image), WHOLE, tmp_path / "b.jpg")
    tags = exiftool(copy.path)
    assert (tags["IPTC:Keywords"], tags["IFD0:Model"], tags["File:Comment"]) == ("harbour", "One", "Hello")
    assert np.abs(read_photo(copy.path).pixels.astype(int) - scene).mean() < 2


def test_an_image_and_its_file_agree_on_an_orientation_that_is_only_in_xmp(save):
    path = save(xmp=b'<rdf:Description tiff:Orientation="6"/>')
    with Image.open(path) as image:
        assert read_photo(image).size == read_photo(path).size == (240, 160)


@pytest.mark.parametrize(("kind", "white"), [("i4", 255), ("i4", 65535), ("f4", 1), ("f4", 255)])
def test_modes_without_a_fixed_white(scene, tmp_path, kind, white):
    image = Image.fromarray((scene[..., 0].astype(int) * white / 255).astype(kind))
    for source in image, export(image, WHOLE, tmp_path / "a.png").path:
        assert np.array_equal(read_photo(source).pixels[..., 1], scene[..., 0])


def test_a_big_endian_array(scene):
    assert np.array_equal(read_photo((scene.astype(int) << 8).astype(">u2")).pixels, scene)
