"""On DNGs that are written here, with a Bayer mosaic, a default crop and a camera's preview."""

import os
import struct
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageOps
from PIL.ExifTags import Base

from engine.errors import PhotoError
from engine.geometry import WHOLE, Crop
from engine.photo import ExportOptions, export, read_facts, read_photo, render_crop
from engine.photo.formats.raw_containers import read_metadata
from engine.photo.formats.raw_frame import default_crop
from engine.photo.metadata.exif import Exif, Tag
from engine.photo.negative import Negative
from engine.photo.sources import opened

XYZ_TO_SRGB = (3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057)
NEUTRAL = (0.5, 1.0, 0.7)
XYZ_TO_CAMERA = np.diag(NEUTRAL) @ np.reshape(XYZ_TO_SRGB, (3, 3))
NUMBERS = {"CFAPattern": 33422}  # Pillow knows the name for EXIF's tag only
MARGINS = ((4, 12), (8, 24), (0, 0))
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/"
 xmp:Rating="4" crs:Exposure2012="+1.00" crs:HasCrop="True"/></rdf:RDF></x:xmpmeta>"""


def rendered(light, gain=2.0):
    """As a camera might show linear light."""
    return Image.fromarray(((light * gain / (1 + light * (gain - 1))) ** (1 / 2.2) * 255).astype(np.uint8))


@pytest.fixture(scope="module")
def light():
    colours = np.random.default_rng(0).integers(40, 200, (4, 6, 3), np.uint8)
    return (np.asarray(Image.fromarray(colours).resize((240, 160), Image.Resampling.BICUBIC)) / 255) ** 3


@pytest.fixture
def dng(tmp_path, light):
    def dng(preview=None, light=light, name="a.dng", **tags):
        sensor = np.pad(light, MARGINS) * NEUTRAL
        y, x = np.indices(sensor.shape[:2])
        mosaic = (sensor[y, x, y % 2 + x % 2] * 16383).astype("<u2")
        preview, jpeg = preview or rendered(light), BytesIO()
        preview.save(jpeg, "JPEG", quality=95)

        width, height = preview.size
        data = jpeg.getvalue().ljust(-(-jpeg.tell() // 2) * 2, b"\0")
        raw = directory(
            2048,
            NewSubfileType=0, ImageWidth=mosaic.shape[1], ImageLength=mosaic.shape[0], BitsPerSample=16, Compression=1,
            PhotometricInterpretation=32803, SamplesPerPixel=1, StripOffsets=4096 + len(data),
            StripByteCounts=mosaic.nbytes, CFARepeatPatternDim=(2, 2), CFAPattern=bytes([0, 1, 1, 2]), WhiteLevel=16383,
            DefaultCropOrigin=(8, 4), DefaultCropSize=light.shape[1::-1],
        )  # fmt: skip
        main = directory(
            8,
            NewSubfileType=1, ImageWidth=width, ImageLength=height, BitsPerSample=(8, 8, 8), Compression=7,
            PhotometricInterpretation=6, SamplesPerPixel=3, StripOffsets=4096, StripByteCounts=len(data), SubIFDs=2048,
            Make="Acme", Model="One", Copyright="Ann", DNGVersion=bytes([1, 4, 0, 0]), ColorMatrix1=XYZ_TO_CAMERA,
            AsShotNeutral=NEUTRAL, **tags,
        )  # fmt: skip
        head = (b"II*\0\x08\0\0\0" + main).ljust(2048, b"\0") + raw
        (tmp_path / name).write_bytes(head.ljust(4096, b"\0") + data + mosaic.tobytes())
        return tmp_path / name

    return dng


def directory(offset, /, **tags):
    """A TIFF directory, followed by its longer values."""
    entries, rest = b"", b""
    for number, value in sorted((NUMBERS.get(name) or Base[name], value) for name, value in tags.items()):
        values = np.ravel(value)
        if isinstance(value, str | bytes):
            kind, body = (2, value.encode() + b"\0") if isinstance(value, str) else (1, value)
        elif values.dtype.kind == "f":
            kind, body = 10, np.column_stack([values * 1e4, np.full(len(values), 1e4)]).astype("<i4").tobytes()
        else:
            kind, body = (
                (4, values.astype("<u4").tobytes())
                if values.max() > 255 and len(values) == 1
                else (3, values.astype("<u2").tobytes())
            )
        place = struct.pack("<I", offset + 6 + 12 * len(tags) + len(rest))
        entries += struct.pack("<HHI4s", number, kind, len(body if kind < 3 else values), place if body[4:] else body)
        rest += body.ljust(len(body) + len(body) % 2, b"\0") if body[4:] else b""
    return struct.pack("<H", len(tags)) + entries + bytes(4) + rest


def difference(a, b):
    return np.abs(np.asarray(a, int) - np.asarray(b)).mean()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_preview_sensor_and_export_show_the_default_crop_upright(dng, stored, light, tmp_path, orientation):
    path = dng(light=stored(light, orientation), Orientation=orientation)
    assert (read_facts(path).size, read_facts(path).format) == ((240, 160), "DNG")
    assert difference(read_photo(path, 160).pixels, rendered(light)) < 2
    assert difference(read_photo(path, None).pixels, rendered(light)) < 4
    copy = export(path, Crop(0.5, 0, 1, 0.5), tmp_path / "a.png")
    assert difference(read_photo(copy.path).pixels, rendered(light[:80, 120:])) < 4


@pytest.mark.parametrize("gain", [1.0, 4.0, 10.0])
def test_a_copy_is_as_bright_as_the_cameras_rendering(dng, light, tmp_path, gain):
    thumbnail = ImageOps.pad(rendered(light, gain), (80, 60))
    copy = export(dng(thumbnail), WHOLE, tmp_path / "a.jpg", ExportOptions(60))
    assert abs(read_photo(copy.path).pixels.mean() - np.mean(rendered(light, gain))) < 4


def test_a_master_has_sixteen_bits_from_the_sensor_whatever_the_preview_shows(dng, light, samples, tmp_path):
    master = samples(export(dng(Image.new("RGB", (240, 160), "red")), WHOLE, tmp_path / "a.tif").path)
    assert len(np.unique(master)) > 5000
    assert np.corrcoef(master.flat, np.asarray(rendered(light)).flat)[0, 1] > 0.98


@pytest.mark.parametrize(
    ("change", "tags"),
    [
        (lambda image: ImageOps.pad(image, (240, 180)), {}),
        (lambda image: ImageOps.pad(image.crop((40, 0, 200, 160)), (240, 160)), {}),
        (lambda image: image.resize((60, 40)), {}),
        (lambda image: image.resize((240, 160), box=(0, 0, 120, 80)), {"XMLPacket": SIDECAR.encode()}),
        (ImageOps.mirror, {"PreviewApplicationName": "Adobe Photoshop Lightroom"}),
    ],
    ids=["letterbox", "letterbox of the same shape", "too small", "cropped", "drawn by an editor"],
)
def test_a_preview_of_another_frame_is_not_used(dng, light, change, tags):
    path = dng(change(rendered(light)), **tags)
    with opened(path) as original:
        assert original.preview(0.5) is None
    for pixels in read_photo(path, 80).pixels, render_crop(path, WHOLE, 120):
        assert np.corrcoef(pixels.flat, np.asarray(rendered(light).reduce(2)).flat)[0, 1] > 0.97


def test_a_copy_takes_the_sidecars_stars_but_not_its_develop_settings(dng, exiftool, tmp_path):
    path = dng(name="a.nef")
    (tmp_path / "a.xmp").write_text(SIDECAR)
    tags = exiftool(export(path, WHOLE, tmp_path / "a.jpg").path)
    assert (tags["XMP-xmp:Rating"], tags["IFD0:Copyright"]) == (4, "Ann")
    assert not [tag for tag in tags if "crs" in tag or "DNG" in tag]
    (tmp_path / "a.xmp").write_text(SIDECAR[:150])
    assert "sidecar cannot be read" in export(path, WHOLE, tmp_path / "a.tif").notes[0]


@pytest.mark.parametrize("name", ["写真.DNG", "wrong.tif", os.fsdecode(b"caf\xe9.dng")])
def test_any_name(dng, name):
    assert read_photo(dng(name=name), None).size == (240, 160)


def test_a_whole_preview_does_not_hide_that_the_file_is_cut_short(dng, capfd):
    path = dng()
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(PhotoError, match="sensor data is missing or cut short"):
        read_photo(path, 80)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("crop", [(276, 48, 6000, 4000), (1276, 48, 4000, 4000), (276, 360, 6000, 3376)])
def test_a_cameras_aspect_setting_does_not_narrow_the_frame(crop):
    names = "crop_left_margin", "crop_top_margin", "crop_width", "crop_height"
    sizes = SimpleNamespace(
        width=6024, height=4020, left_margin=264, top_margin=36, **dict(zip(names, crop, strict=True))
    )
    assert default_crop(sizes, {}) == ((12, 6000), (12, 4000))


def test_metadata_in_containers_other_than_tiff():
    def box(kind, *parts):
        return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)

    main, capture = {Base.Model: Tag(2, b"One")}, {Base.LensModel: Tag(2, b"50mm")}
    directories = box(b"CMT1", Exif(main).to_bytes()), box(b"CMT2", Exif(capture).to_bytes())
    canon = box(b"moov", box(b"uuid", bytes.fromhex("85c0b687820f11e08111f4ce462b6a48"), *directories))
    tiff, preview = Exif(main, capture).to_bytes(), BytesIO()
    Image.new("RGB", (8, 8)).save(preview, "JPEG", exif=b"Exif\0\0" + tiff)
    fujifilm = b"FUJIFILM".ljust(84) + struct.pack(">I", 88) + preview.getvalue()
    for data in box(b"ftyp", b"crx ") + canon, b"IIRO" + tiff[4:], fujifilm:
        exif, _ = read_metadata(BytesIO(data))
        assert (exif.text(Base.Model), exif.text(Base.LensModel)) == ("One", "50mm")


def test_a_lean_development_gives_the_same_reduced_copy(dng, tmp_path):
    full, lean = (
        read_photo(export(Negative(dng(), 1, lean), WHOLE, tmp_path / f"{lean}.png", ExportOptions(120)).path).pixels
        for lean in (False, True)
    )
    assert 0 < np.abs(lean.astype(int) - full).mean() < 0.5
