import stat
from dataclasses import astuple
from pathlib import Path

import pytest

from engine import Crop, PhotoError, read_facts
from engine.lightroom import read_settings, write_crop, xmp_destination

CROP, THEIRS = Crop(0.2, 0.25, 0.7, 0.8, 4), (0.0, 0.0, 0.5, 0.5)
SIDECARS = ["9O0A1665", "9O0A1735", "9O0A1790", "almost-all", "canon_eos_6d", "croprotate-keystone", "ladybug"]


def write(photo, crop=CROP, folder=".", **options):
    return write_crop(photo, crop, xmp_destination(photo, folder), **options)


def holds(photo, crop):
    return astuple(read_settings(photo).crop) == pytest.approx(astuple(crop), abs=2e-6)


def test_destinations(tmp_path):
    assert xmp_destination(tmp_path / "a.b.CR3", "out") == tmp_path / "a.b.xmp"
    assert [xmp_destination(tmp_path / name, "out") for name in ("a.DNG", "a.jpeg")] == [
        Path("out/a.DNG"),
        Path("out/a.jpeg"),
    ]
    (tmp_path / "c.XMP").touch()
    assert xmp_destination(tmp_path / "c.nef", "out").samefile(tmp_path / "c.XMP")
    with pytest.raises(PhotoError, match=r"a\.webp: .* only for RAW, JPEG, TIFF and DNG files, not WEBP"):
        xmp_destination("a.webp", "out")


@pytest.mark.parametrize("angle", [0, -6])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_crop_comes_back_and_the_photo_is_unchanged(raw, jpeg, out, orientation, angle):
    crop = Crop(0.2, 0.25, 0.7, 0.8, angle)
    for photo in raw("a.NEF", orientation), raw("b.dng", orientation), jpeg("c.jpg", orientation):
        before = photo.read_bytes()
        written = write(photo, crop, out)
        assert holds(photo if photo.suffix == ".NEF" else written.path, crop)
        assert photo.read_bytes() == before and not written.kept and written.backup is None


def test_a_new_sidecar_has_the_frame_and_the_cameras_stars(raw, packet, tags_in):
    (tags,) = tags_in(write(raw(orientation=8, xmp=packet(xmp_Rating=3)), Crop(0, 0.25, 0.5, 1)).path)
    assert {name: value for name, value in tags.items() if name.startswith("XMP-")} == {
        "XMP-xmp:Rating": 3,
        "XMP-photoshop:SidecarForExtension": "NEF",
        "XMP-tiff:ImageWidth": 240,
        "XMP-tiff:ImageHeight": 160,
        "XMP-tiff:Orientation": 8,
        "XMP-crs:ProcessVersion": 11.0,
        "XMP-crs:CropLeft": 0,
        "XMP-crs:CropTop": 0,
        "XMP-crs:CropRight": 0.75,
        "XMP-crs:CropBottom": 0.5,
        "XMP-crs:CropAngle": 0,
        "XMP-crs:HasCrop": True,
    }


def test_real_sidecars_keep_every_other_value(data, raw, tags_in):
    originals = [data / f"formats/xmp/{name}.xmp" for name in SIDECARS]
    photos = [raw(f"{path.stem}.CR3", sidecar=path.read_bytes()) for path in originals]
    results = [write(photo, replace=True) for photo in photos]
    assert all(holds(photo, CROP) for photo in photos)
    assert [Path(result.backup).read_bytes() for result in results] == [path.read_bytes() for path in originals]
    for before, after in zip(tags_in(*originals), tags_in(*(result.path for result in results)), strict=True):
        changed = {name.partition(":")[2] for name in before if before[name] != after.get(name)}
        assert changed <= {"CropLeft", "CropTop", "CropRight", "CropBottom", "CropAngle", "HasCrop", "AlreadyApplied"}


def test_a_merge_keeps_comments_and_nested_values_and_drops_the_old_crops_size(raw, packet):
    nested = '<!-- Zoë --><crs:Look><rdf:Description crs:CropLeft="0.9" crs:CropWidth="7"/></crs:Look>'
    sidecar = packet(nested, THEIRS, crs_CropWidth=4, crs_CropHeight=5, crs_CropUnit=3).decode().encode("utf-16")
    photo = raw(sidecar=sidecar)
    merged = Path(write(photo, replace=True).path).read_text("utf-8")
    assert holds(photo, CROP) and nested in merged
    assert merged.count("CropWidth") == 1 and "CropUnit" not in merged


def test_a_move_of_less_than_a_pixel_is_written(raw):
    photo, moved = raw(), Crop(0.1001, 0.1, 0.6001, 0.6)
    write(photo, Crop(0.1, 0.1, 0.6, 0.6))
    write(photo, moved, replace=True)
    assert holds(photo, moved)


def test_the_photographers_crop_is_kept_unless_replaced(raw, jpeg, packet, out):
    photo = raw(sidecar=packet(crop=THEIRS))
    assert write(photo).kept and photo.with_suffix(".xmp").read_bytes() == packet(crop=THEIRS)
    assert not write(photo, replace=True).kept and holds(photo, CROP)

    photo = jpeg("other.jpg", xmp=packet(crop=THEIRS))
    assert write(photo, folder=out).kept and (out / photo.name).read_bytes() == photo.read_bytes()
    assert holds(write(photo, folder=out, replace=True, overwrite=True).path, CROP)


def test_a_backup_never_replaces_an_earlier_one_and_a_repeat_makes_none(raw, packet):
    photo = raw(sidecar=packet(xmp_Rating=1))
    first = write(photo, suggested=True)
    between = Path(first.path).read_bytes()
    assert write(photo, suggested=True).backup is None
    second = write(photo, Crop(*THEIRS), suggested=True)
    assert sorted(path.name for path in photo.parent.glob("*.bak")) == ["IMG.xmp.2.bak", "IMG.xmp.bak"]
    assert (Path(first.backup).read_bytes(), Path(second.backup).read_bytes()) == (packet(xmp_Rating=1), between)


@pytest.mark.parametrize("cut", [slice(0), slice(-30), slice(5, None)])
def test_a_broken_sidecar_is_never_replaced(raw, packet, tmp_path, cut):
    photo, sidecar, broken = raw(), tmp_path / "IMG.xmp", packet(crs_Exposure2012=1)[cut]
    sidecar.write_bytes(broken)
    for attempt in lambda: read_settings(photo), lambda: write(photo, replace=True, overwrite=True):
        with pytest.raises(PhotoError, match=r"IMG\.xmp: the sidecar is damaged"):
            attempt()
    assert sidecar.read_bytes() == broken and len(list(tmp_path.iterdir())) == 2


def test_a_sidecar_keeps_its_permissions_and_a_locked_one_stays(raw, packet, tmp_path):
    photo, sidecar = raw(sidecar=packet()), tmp_path / "IMG.xmp"
    sidecar.chmod(0o444)
    with pytest.raises(PhotoError, match="read-only"):
        write(photo)
    assert len(list(tmp_path.iterdir())) == 2
    sidecar.chmod(0o666)
    write(photo)
    assert stat.S_IMODE(sidecar.stat().st_mode) == 0o666


def test_two_raws_of_one_name_do_not_share_a_sidecar(raw):
    write(raw("IMG.NEF"), suggested=True)
    with pytest.raises(PhotoError, match=r"this is the sidecar of IMG\.NEF"):
        write(raw("IMG.CR2"), replace=True)


def test_what_is_refused(raw, jpeg, out):
    photo = jpeg("a.jpg")
    write(photo, folder=out)
    for cause, attempt in {
        "already exists": lambda: write(photo, folder=out),
        "original photo": lambda: write(photo, folder=photo.parent, overwrite=True),
        "outside the photo": lambda: write(raw(), Crop(0, 0, 1, 1, 5)),
        "ends in .xmp": lambda: write_crop(raw(), CROP, raw(), overwrite=True),
        "not PNG": lambda: write(jpeg("png.jpg", format="PNG"), folder=out),
    }.items():
        with pytest.raises(PhotoError, match=cause):
            attempt()


def test_a_copy_of_an_export_is_not_developed_twice(jpeg, packet, out):
    applied = packet(crop=THEIRS, crs_AlreadyApplied=True, crs_Exposure2012="+1.00", xmp_Rating=4)
    copy = write(jpeg(xmp=applied), folder=out).path
    assert holds(copy, CROP) and read_settings(copy).rating == 4
    assert b"Exposure" not in Path(copy).read_bytes()


def test_a_copy_keeps_settings_that_are_still_to_be_applied(jpeg, packet, out):
    assert read_settings(write(jpeg(xmp=packet(crs_Exposure2012="+1.00")), folder=out).path).has_colour_edits


def test_a_copy_of_a_dng_takes_in_its_sidecar(raw, packet, out):
    embedded = packet(crs_Vibrance="+50", photoshop_City="Oslo")
    photo = raw("IMG.dng", xmp=embedded, sidecar=packet(crs_Exposure2012="+1.00", xmp_Rating=5))
    (copied,) = read_facts(write(photo, folder=out).path).xmp
    assert b'Exposure2012="+1.00"' in copied and b'Rating="5"' in copied and b"Oslo" in copied
    assert b"Vibrance" not in copied
