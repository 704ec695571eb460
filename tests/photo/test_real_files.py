"""Files as cameras and editors save them."""

import re
from io import BytesIO

import numpy as np
import pytest
import rawpy
from PIL import Image, ImageCms, ImageOps

from engine.errors import PhotoError
from engine.geometry import WHOLE, Crop
from engine.photo import ExportOptions, export, find_photos, read_facts, read_photo, render_crop
from engine.photo.formats import BY_SUFFIX

CROP = Crop(0.1, 0.2, 0.7, 0.9)
KEPT = ("Make", "Model", "DateTimeOriginal", "ExposureTime", "FNumber", "ISO", "Copyright", "Artist",
        "Rating", "Subject", "Keywords", "Description", "GPSLatitude", "ProfileDescription")  # fmt: skip
STANDARD = ("IFD0", "ExifIFD", "GPS", "IPTC", "XMP-dc", "XMP-xmp", "ICC_Profile")
GONE = re.compile("Thumbnail|Video|Preview|MPF|MPImage|GDepth|GImage|GCamera|Container|hdrgm|crs:Crop")


@pytest.mark.parametrize(
    "folder",
    "avif heic icc jpeg-camera jpeg-coding jpeg-gainmap jxl motion orientation png raw tiff webp".split(),  # noqa: SIM905
)
def test_copies_look_like_their_originals_and_keep_the_right_metadata(data, exiftool, tmp_path, folder):
    sources = find_photos([data / "formats" / folder])
    assert len(sources) == len(list((data / "formats" / folder).iterdir()))
    for source in sources:
        name = source.name + ("" if source.suffix in BY_SUFFIX else ".tif")
        master = export(source, CROP, tmp_path / name, ExportOptions(200, quality=100))
        web = export(source, CROP, tmp_path / f"{name}.jpg", ExportOptions(200, quality=100, web=True))
        seen = render_crop(source, CROP, 200).astype(int)
        for copy in master, web:
            assert np.abs(read_photo(copy.path).pixels - seen).mean() < 8, name
            assert np.abs((read_photo(copy.path).pixels - seen).mean(axis=(0, 1))).max() < 2, name

        before, after, public = map(exiftool, (source, master.path, web.path))
        kept = {f"{group}:{tag}" for group in STANDARD for tag in KEPT} & before.keys()
        for tag in kept:
            assert after.get(tag) == pytest.approx(before[tag]), (name, tag)
        for tag in kept & {"ExifIFD:DateTimeOriginal", "IFD0:Copyright"}:
            assert public[tag] == before[tag], (name, tag)
        assert not [tag for tag in public if "GPS" in tag or "Serial" in tag], name
        for copy, tags in (master, after), (web, public):
            assert tags["Composite:ImageSize"] == "{} {}".format(*seen.shape[1::-1]), name
            assert tags["IFD0:Orientation"] == 1, name
            assert not list(filter(GONE.search, tags)), name
            assert not re.search(rb"(?s).\xff\xd8\xff[\xdb\xe0\xe1]|ftyp(mp4|isom|qt)", copy.path.read_bytes()), name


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
    [
        ("jpeg-gainmap/*", "gain map"),
        ("heic/iphone*", "gain map"),
        ("motion/*", "video"),
        ("jpeg-camera/Android*", "depth map"),
    ],
)
def test_what_was_left_out_is_noted(data, tmp_path, pattern, note):
    copies = [
        export(path, CROP, tmp_path / f"{path.stem}.jpg", ExportOptions(64)) for path in data.glob(f"formats/{pattern}")
    ]
    assert {note in " ".join(copy.notes) for copy in copies} == {True}


@pytest.mark.parametrize("folder", ["raw", "heic", "avif", "jxl"])
def test_the_content_decides_under_a_wrong_suffix(data, tmp_path, folder):
    paths = find_photos([data / "formats" / folder])
    assert paths
    for path in paths:
        disguised = tmp_path / f"{path.stem}.tif"
        disguised.symlink_to(path)
        assert read_facts(disguised) == read_facts(path)


@pytest.mark.parametrize("name", ["CanonRaw.cr2", "FujiFilm.raf"])
def test_a_raw_without_its_sensor_data_says_so(data, capfd, name):
    with pytest.raises(PhotoError, match=f"{name}: .*sensor data is missing"):
        read_photo(data / "formats" / "raw-stub" / name)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("heic/iphone_15_pro.heic", (3024, 4032)),
        ("avif/abc_color_irot_alpha_irot.avif", (256, 512)),
        ("jxl/bench_oriented_brg.jxl", (606, 500)),
        ("jxl/orientation6.jxl", (480, 160)),
        ("raw/RAW_NIKON_D1.NEF", (2012, 1324)),
    ],
)
def test_the_upright_size(data, name, size):
    assert read_facts(data / "formats" / name).size == size


def test_an_hdr_photo_looks_like_its_standard_range_twin(data):
    names = "avif/seine_hdr_rec2020.avif", "jpeg-gainmap/seine_sdr_gainmap_srgb.jpg"
    mapped, twin = (render_crop(data / "formats" / name, WHOLE, 50).astype(int) for name in names)
    assert np.abs(mapped - twin).mean() < 10


@pytest.mark.parametrize("name", ["RAW_NIKON_D1.NEF", "canon_eos_6d.dng"])
def test_a_raw_is_as_bright_as_its_own_preview_at_every_size(data, name):
    path = data / "formats" / "raw" / name
    with rawpy.imread(str(path)) as raw:
        embedded = raw.extract_thumb().data
    preview = Image.open(BytesIO(embedded)) if isinstance(embedded, bytes) else Image.fromarray(embedded)
    expected = np.mean(ImageOps.fit(preview, (150, 100)).convert("L"))
    for side in 100, None:
        assert abs(np.mean(Image.fromarray(read_photo(path, side).pixels).convert("L")) - expected) < 5


def test_a_stale_orientation_tag_is_followed_as_lightroom_follows_it(data):
    assert read_photo(data / "formats/jpeg-camera/Canon_PowerShot_A85.jpg").size == (2272, 1704)
