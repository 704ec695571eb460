"""A copy differs from its photo in nothing but the XMP."""

import re
import struct
from io import BytesIO

import numpy as np
import pytest
import pyvips
from PIL import Image

from engine import Crop, read_facts
from engine.lightroom import read_settings, write_crop

CROP = Crop(0.25, 0.125, 0.75, 0.875)
# The crop, what is written with it, and places in the file.
MAY_DIFFER = re.compile(
    r"XMP-crs:|XMP-x:|.*:(HasExtendedXMP|MPImageStart|ThumbnailOffset|PreviewImageStart)$|MPImage1:MPImageLength"
)
MAY_BE_ADDED = re.compile(r"XMP-crs:|XMP-tiff:|XMP-xmpNote:")
XMP_SEGMENT = b"http://ns.adobe.com/xap/1.0/\0"


def copy_of(photo, out):
    write_crop(photo, CROP, out / photo.name, replace=True)
    assert read_settings(out / photo.name).crop == CROP
    return out / photo.name


def segment(payload, marker=0xE1):
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def frames(path):
    with Image.open(path) as image:
        return [image.seek(number) or image.tobytes() for number in range(getattr(image, "n_frames", 1))]


def test_real_files_keep_every_tag_and_embedded_picture(data, out, tags_in):
    folders = ["jpeg-*", "icc", "motion", "raw", "tiff"]
    photos = [
        path
        for name in folders
        for path in data.glob(f"formats/{name}/*")
        if re.match(r"\.(jpg|mpo|tif|dng)", path.suffix)
    ]
    copies = [copy_of(photo, out) for photo in photos]
    assert len(photos) > 20
    for photo, before, after in zip(photos, tags_in(*photos), tags_in(*copies), strict=True):
        changed = {name for name in before if before[name] != after.get(name) and not MAY_DIFFER.match(name)}
        added = {name for name in after.keys() - before.keys() if not MAY_BE_ADDED.match(name)}
        assert (photo.name, changed, added) == (photo.name, set(), set())
        assert after["XMP-crs:HasCrop"] is True and after["XMP-crs:AlreadyApplied"] is False


def test_a_jpegs_other_bytes_are_the_same(jpeg, out):
    photo = jpeg(progressive=True, icc_profile=b"profile")
    photo.write_bytes(photo.read_bytes().replace(b"\xff\xdb", b"\0\xff\xff\xdb", 1) + b"a video")
    copy = copy_of(photo, out)
    (packet,) = read_facts(copy).xmp
    assert copy.read_bytes().replace(segment(XMP_SEGMENT + packet), b"") == photo.read_bytes()
    assert copy.read_bytes().index(b"Exif") < copy.read_bytes().index(XMP_SEGMENT)


@pytest.mark.parametrize("xmp_after_index", [False, True])
def test_mpf_still_leads_to_the_previews(jpeg, picture, packet, out, xmp_after_index):
    options = {"format": "MPO", "save_all": True, "append_images": [picture.reduce(2), picture.reduce(4)]}
    extra = segment(XMP_SEGMENT + packet(xmp_Rating=3))
    photo = jpeg(**options, comment=bytes(len(extra) - 4)) if xmp_after_index else jpeg(**options)
    photo.write_bytes(photo.read_bytes().replace(segment(bytes(len(extra) - 4), 0xFE), extra, 1))
    assert (photo.read_bytes().find(XMP_SEGMENT) > photo.read_bytes().find(b"MPF")) == xmp_after_index
    copy = copy_of(photo, out)
    assert len(frames(copy)) == 3 and frames(copy) == frames(photo)
    with Image.open(copy) as image:
        first, second, _ = image.mpinfo[0xB002]
        assert first["Size"] == copy.read_bytes().index(b"MPF\0") + 4 + second["DataOffset"]


def test_a_maker_note_still_leads_to_a_preview_after_the_picture(jpeg, picture, packet, out, tags_in):
    picture.reduce(4).save(preview := BytesIO(), "JPEG")

    def minolta(offset):
        exif = Image.Exif()
        exif[271] = "Minolta"
        entries = struct.pack(">HHIIHHII", 0x88, 4, 1, offset, 0x89, 4, 1, preview.tell())
        exif.get_ifd(0x8769)[0x927C] = b"\0\2" + entries + bytes(4)
        return jpeg(exif=exif, xmp=packet(xmp_Rating=3))

    content = minolta(0).read_bytes()
    photo = minolta(len(content) - content.index(b"MM\0*"))
    photo.write_bytes(photo.read_bytes() + preview.getvalue())
    before, after = tags_in(photo, copy_of(photo, out))
    assert before["Minolta:PreviewImage"].startswith("base64:/9j/")
    assert after["Minolta:PreviewImage"] == before["Minolta:PreviewImage"] and after["XMP-xmp:Rating"] == 3


def test_xmp_that_outgrows_its_segment_is_extended(jpeg, packet, out, tags_in):
    caption = "é" * ((65450 - len(packet(photoshop_Headline=""))) // 2)
    photo = jpeg(xmp=packet(photoshop_Headline=caption))
    copy = copy_of(photo, out)
    again = copy_of(copy.rename(out.parent / "again.jpg"), out)
    (tags,) = tags_in(again)
    assert tags["XMP-photoshop:Headline"] == caption and "ExifTool:Warning" not in tags
    assert len(read_facts(again).xmp) == 2 and again.read_bytes().count(b"Headline") == 1


def test_two_packets_become_one(jpeg, packet, out, tags_in):
    copy = copy_of(jpeg(xmp=packet(xmp_Rating=3), extra=segment(XMP_SEGMENT + packet(photoshop_City="Oslo"))), out)
    (tags,) = tags_in(copy)
    assert (tags["XMP-xmp:Rating"], tags["XMP-photoshop:City"]) == (3, "Oslo")
    assert copy.read_bytes().count(XMP_SEGMENT) == 1


def test_a_crop_in_the_extension_is_replaced(jpeg, packet, out):
    extension = packet(crop=(0, 0, 0.5, 0.5), crs_Vibrance=9)
    head = b"http://ns.adobe.com/xmp/extension/\0" + b"A" * 32 + struct.pack(">II", len(extension), 0)
    main = packet('<n:HasExtendedXMP xmlns:n="http://ns.adobe.com/xmp/note/">' + "A" * 32 + "</n:HasExtendedXMP>")
    photo = jpeg(xmp=main, extra=segment(head + extension))
    assert read_settings(photo).crop == Crop(0, 0, 0.5, 0.5)
    content = copy_of(photo, out).read_bytes()
    assert content.count(b"CropLeft") == content.count(b"Vibrance") == 1 and b"HasExtendedXMP" not in content


@pytest.mark.parametrize("bigtiff", [False, True])
@pytest.mark.parametrize("has_xmp", [False, True])
def test_tiffs_keep_their_pages_and_their_bytes(tmp_path, picture, packet, out, tags_in, bigtiff, has_xmp):
    photo, image = tmp_path / "scan.tif", pyvips.Image.new_from_array(np.asarray(picture)).copy()
    if has_xmp:
        image.set_type(pyvips.GValue.blob_type, "xmp-data", packet(xmp_Rating=3))
    image.tiffsave(photo, bigtiff=bigtiff, compression="lzw", page_height=80)
    copy = copy_of(photo, out)
    assert len(frames(copy)) == 2 and frames(copy) == frames(photo)
    original = photo.read_bytes().replace(packet(xmp_Rating=3), bytes(len(packet(xmp_Rating=3))), 1)
    assert copy.read_bytes()[16 : len(original)] == original[16:]
    (tags,) = tags_in(copy)
    assert tags["XMP-crs:CropLeft"] == 0.25 and tags.get("XMP-xmp:Rating") == (3 if has_xmp else None)
