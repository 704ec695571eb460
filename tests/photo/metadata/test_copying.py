import base64

import pytest
from PIL import Image, PngImagePlugin

from engine.geometry import WHOLE, Crop
from engine.photo import ExportOptions, export

CROP = Crop(0.25, 0.125, 0.75, 0.625)
CREDITS = {
    "IFD0:Copyright": "© Zoë 写真",
    "IFD0:Model": "Model One",
    "ExifIFD:DateTimeOriginal": "2020:01:02 03:04:05",
    "ExifIFD:ExposureTime": 0.004,
    "ExifIFD:ExposureCompensation": -0.5,
    "ExifIFD:LensModel": "50mm",
    "ExifIFD:UserComment": "Grüße",
    "XMP-dc:Title": "<b>Tom & Jerry</b>",
    "XMP-xmp:Rating": 4,
}
PRIVATE = {
    "GPS:GPSLatitude": 48.5,
    "ExifIFD:SerialNumber": "secret-body",
    "ExifIFD:LensSerialNumber": "secret-lens",
    "XMP-aux:SerialNumber": "secret-aux",
    "XMP-exif:GPSLongitude": 2.25,
    "XMP-photoshop:City": "secret-city",
    "XMP-photoshop:History": "Opened secret-folder/a.psd",
    "XMP-drone-dji:Latitude": 48.5,
}
IPTC = {"IPTC:Caption-Abstract": "A caption", "IPTC:Keywords": "harbour", "IPTC:City": "secret-town"}


def assignments(tags):
    return [f"-{name}={value}" for name, value in tags.items()]


def packet(properties):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:my="http://example.org/">'
        f"{properties}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


@pytest.mark.parametrize(
    ("source_suffix", "suffix"),
    [(".jpg", ".jpg"), (".jpg", ".tif"), (".tif", ".png"), (".png", ".jpg"), (".tif", ".webp")],
)
def test_a_master_keeps_what_describes_the_photo(save, exiftool, tmp_path, source_suffix, suffix):
    source = save("a" + source_suffix)
    exiftool(source, *assignments(CREDITS | PRIVATE | IPTC))
    tags = exiftool(export(source, CROP, tmp_path / f"b{suffix}").path)
    iptc = {"XMP-dc:Description": "A caption", "XMP-dc:Subject": ["harbour"]} if suffix == ".webp" else IPTC
    expected = CREDITS | PRIVATE | iptc
    assert {name: tags.get(name) for name in expected} == expected
    assert "ExifTool:Warning" not in tags


def test_a_web_copy_keeps_the_credit_and_not_the_place_or_the_serial_numbers(save, exiftool, tmp_path):
    source = save()
    exiftool(source, *assignments(CREDITS | PRIVATE | IPTC), "-XMP-iptcExt:LocationShown={City=secret}")
    copy = export(source, CROP, tmp_path / "b.jpg", ExportOptions(web=True))
    tags = exiftool(copy.path)
    assert {name: tags.get(name) for name in CREDITS} == CREDITS
    assert tags["IPTC:Caption-Abstract"] == "A caption"
    assert not PRIVATE.keys() & tags.keys()
    assert b"secret" not in copy.path.read_bytes()


def test_what_described_the_old_frame_is_rewritten_or_dropped(save, exiftool, tmp_path):
    source, thumbnail = save(orientation=6), save("thumbnail.jpg", Image.new("RGB", (16, 16)))
    stale = {"XMP-crs:HasCrop": "True", "XMP-crs:CropLeft": 0.2, "XMP-crs:CropAngle": 3}
    old = {"XMP-tiff:Orientation": 6, "XMP-tiff:ImageWidth": 160, "XMP-exif:ExifImageHeight": 240}
    pictures = [f"-{name}<={thumbnail}" for name in ("ThumbnailImage", "XMP-xmp:ThumbnailImage", "ObjectPreviewData")]
    exiftool(source, *assignments(stale | old), "-XMP-crs:Contrast=5", *pictures)
    source.write_bytes(source.read_bytes() + b"a video after the picture")
    copy = export(source, CROP, tmp_path / "b.jpg")
    tags, data = exiftool(copy.path), copy.path.read_bytes()
    assert [tags[name] for name in (*old, "IFD0:Orientation", "ExifIFD:ExifImageWidth")] == [
        1,
        120,
        80,
        1,
        120,
    ]
    assert [name for name in tags if name.startswith("XMP-crs")] == ["XMP-crs:Contrast"]
    assert data.count(b"\xff\xd8\xff") == 1
    assert b"/9j/" not in data
    assert data.endswith(b"\xff\xd9")


def test_faces_and_the_subject_move_with_the_crop(save, exiftool, tmp_path):
    # Stored on its side: the upright point (0.375, 0.25) is at (0.25, 0.625).
    source = save(orientation=6)
    faces = "{Name=In,Area={X=0.25,Y=0.625,W=0.1,H=0.05}},{Name=Out,Area={X=0.9,Y=0.1,W=0.1,H=0.1}}"
    exiftool(
        source,
        f"-RegionInfo={{AppliedToDimensions={{W=160,H=240,Unit=pixel}},RegionList=[{faces}]}}",
        "-RegionInfoMP={Regions=[{PersonDisplayName=In,Rectangle=0.2|, 0.6|, 0.1|, 0.05}]}",
        "-PersonInImage=In",
        "-PersonInImage=Out",
        "-SubjectArea=40 150 16 12",
    )
    tags = exiftool(export(source, CROP, tmp_path / "b.jpg", ExportOptions(long_edge=60)).path)
    assert tags["XMP-mwg-rs:RegionInfo"] == {
        "AppliedToDimensions": {"W": 60, "H": 40, "Unit": "pixel"},
        "RegionList": [{"Name": "In", "Area": {"X": 0.25, "Y": 0.25, "W": 0.1, "H": 0.2}}],
    }
    assert tags["XMP-MP:RegionInfoMP"]["Regions"][0]["Rectangle"] == "0.200000, 0.150000, 0.100000, 0.200000"
    assert tags["XMP-iptcExt:PersonInImage"] == ["In"]
    assert tags["ExifIFD:SubjectArea"] == "15 10 6 8"
    assert "ExifIFD:SubjectArea" not in exiftool(export(source, Crop(0.6, 0, 1, 1), tmp_path / "c.jpg").path)


def test_the_subject_is_found_again_in_a_turned_crop(save, samples, tmp_path):
    exif = Image.Exif()
    exif[0x8769] = {0x9214: (150, 50)}
    copy = export(save("a.png", exif=exif), Crop(*CROP.box, 12), tmp_path / "b.png")
    with Image.open(copy.path) as image:
        x, y = image.getexif().get_ifd(0x8769)[0x9214]
    assert samples(copy.path)[y, x, :2] == pytest.approx((150, 50), abs=1)


def test_a_pngs_own_texts_reach_a_jpeg(save, exiftool, tmp_path):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Copyright", "© Zoë")
    texts.add_text("Comment", "写真", zip=True)
    tags = exiftool(export(save("a.png", pnginfo=texts), WHOLE, tmp_path / "b.jpg").path)
    assert (tags["XMP-dc:Rights"], tags["File:Comment"]) == ("© Zoë", "写真")


def test_metadata_too_long_for_a_jpeg_loses_only_its_longest_fields(save, exiftool, tmp_path):
    exif = Image.Exif()
    exif.update({270: "x" * 70_000, 315: "Zoe"})
    xmp = packet(f"<xmp:Rating>3</xmp:Rating><my:History>{'x' * 70_000}</my:History>")
    copy = export(save("a.webp", exif=exif, xmp=xmp), WHOLE, tmp_path / "b.jpg")
    tags = exiftool(copy.path)
    assert (tags["XMP-xmp:Rating"], tags["IFD0:Artist"]) == (3, "Zoe")
    assert "did not fit" in copy.notes[0]


def test_extended_xmp_is_kept_where_it_fits(save, exiftool, tmp_path):
    source = save()
    exiftool(source, "-XMP-dc:Description=" + "word " * 20_000 + "end")
    assert exiftool(export(source, WHOLE, tmp_path / "b.png").path)["XMP-dc:Description"].endswith("word end")


def test_a_picture_under_an_unknown_name_is_dropped(save, tmp_path):
    hidden = base64.b64encode(save("hidden.jpg").read_bytes()[:900]).decode()
    source = save(xmp=packet(f"<my:Original>{hidden}</my:Original><my:Note>kept</my:Note>"))
    data = export(source, CROP, tmp_path / "b.jpg").path.read_bytes()
    assert b"kept" in data
    assert b"Original" not in data


@pytest.mark.parametrize(
    "xmp",
    [b"junk", b"\xff\xfe<", packet("<xmp:Label>a & b &c;</xmp:Label><no:Such/><?pi?>"), packet("")[:150]],
)
def test_broken_xmp_does_not_stop_an_export(save, tmp_path, xmp):
    assert export(save(xmp=xmp), CROP, tmp_path / "b.jpg").size == (120, 80)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_a_pil_image_brings_its_metadata(save, exiftool, tmp_path, suffix):
    source = save("a" + suffix, orientation=6)
    exiftool(source, *assignments(CREDITS))
    with Image.open(source) as image:
        copy = export(image, CROP, tmp_path / "b.jpg")
    tags = exiftool(copy.path)
    assert copy.size == (120, 80)
    assert {name: tags.get(name) for name in CREDITS} == CREDITS
