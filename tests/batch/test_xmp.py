"""The batch's side of the round trip with Lightroom."""

import re

import pytest

from engine import Crop, Enclosure
from engine.batch import BatchError, Origin, can_undo_xmp, undo_xmp
from engine.edits import Uncropped
from engine.lightroom import read_settings

CROPPED = 'crs:HasCrop="True" crs:CropLeft="0.2" crs:CropTop="0.2" crs:CropRight="0.8" crs:CropBottom="0.8" '
EDITED = 'crs:ProcessVersion="11.0" crs:Exposure2012="+1.00" '


def test_a_raw_gets_a_sidecar_and_a_jpeg_a_copy_and_both_can_be_undone(shoot):
    shoot.add("a.jpg")
    sidecar = shoot.add_raw("b.nef", sidecar=EDITED).with_suffix(".xmp")
    shoot.add("c.png")
    before = sidecar.read_bytes()
    jpeg, raw, png = shoot.run(xmp=True)
    assert (jpeg.output, raw.output, png.status) == (shoot.out / "1x1/a.jpg", sidecar, "failed")
    assert read_settings(jpeg.output).crop.box == pytest.approx(jpeg.crop.box, abs=1e-4)
    assert read_settings(shoot.folder / "b.nef").crop.box == pytest.approx(raw.crop.box, abs=1e-4)
    assert shoot.statuses(xmp=True) == ["unchanged", "unchanged", "failed"]

    assert set(undo_xmp(shoot.out).restored) == {jpeg.output, sidecar}
    assert (sidecar.read_bytes(), shoot.copies(), can_undo_xmp(shoot.out)) == (before, [], False)
    with pytest.raises(BatchError, match="no XMP run"):
        undo_xmp(shoot.out)


def test_runs_are_undone_one_by_one(shoot):
    raw = shoot.add_raw("a.nef")
    shoot.run("1:1", xmp=True)
    shoot.run("16:9", xmp=True)
    assert read_settings(raw).crop.ratio((180, 120)) == pytest.approx(16 / 9, abs=0.01)
    undo_xmp(shoot.out)
    assert read_settings(raw).crop.ratio((180, 120)) == pytest.approx(1, abs=0.01)
    undo_xmp(shoot.out)
    assert list(shoot.folder.iterdir()) == [raw]


def test_undo_leaves_a_copy_that_lightroom_has_changed(shoot):
    shoot.add("a.jpg")
    copy = shoot.run(xmp=True)[0].output
    copy.write_bytes(copy.read_bytes() + b"changed")
    assert undo_xmp(shoot.out).left == (copy,)
    assert copy.exists()


def test_the_photographers_crop_is_kept_unless_they_ask(shoot):
    raw = shoot.add_raw("a.nef", sidecar=CROPPED)
    own = read_settings(raw).crop
    for _ in range(2):
        (result,) = shoot.run(xmp=True)
        assert (result.status, result.crop, read_settings(raw).crop) == ("kept", own, own)
    assert shoot.statuses(xmp=True, replace_crops=True) == ["written"]
    assert read_settings(raw).crop != own


def test_a_crop_from_review_gives_way_to_the_users_next_but_to_no_suggestion(shoot):
    raw = shoot.add_raw("a.nef")
    for left in 0.1, 0.4:
        crop = Crop(left, 0.25, left + 1 / 3, 0.75)
        assert shoot.statuses(xmp=True, decisions={(raw, "1x1"): crop}) == ["written"]
    assert shoot.statuses(xmp=True) == ["kept"]
    assert read_settings(raw).crop.box == pytest.approx(crop.box, abs=1e-4)


def test_copies_stay_inside_the_photographers_crop_and_keep_its_angle(shoot):
    own = read_settings(shoot.add("a.jpg", xmp=CROPPED + 'crs:CropAngle="4"')).crop
    square, free = shoot.run("1:1", "free")
    assert Enclosure(own, (180, 120)).fitted(square.crop).box == pytest.approx(square.crop.box)
    assert (square.crop.angle, free.crop, free.origin) == (4, own, Origin.LIGHTROOM)
    assert shoot.run(replace_crops=True)[0].crop.angle == 0


def test_the_photographers_crop_is_the_copy_where_it_has_the_shape(shoot):
    shoot.add("a.jpg", xmp=CROPPED)
    assert shoot.run("3:2")[0].crop.box == pytest.approx((0.2, 0.2, 0.8, 0.8))


def test_a_raw_with_colour_edits_is_rendered_only_when_asked(shoot):
    shoot.add_raw("a.nef", sidecar=EDITED)
    shoot.add_raw("b.nef")
    edited, plain = shoot.run()
    assert (edited.status, plain.status) == ("failed", "written")
    assert "colour edits" in edited.reason
    assert shoot.statuses(render_edited_raws=True) == ["written", "unchanged"]


def test_a_raws_copy_is_made_again_when_its_stars_change(shoot):
    shoot.add_raw("a.nef", sidecar='xmp:Rating="1"')
    shoot.run()
    shoot.add_raw("b.nef", sidecar='xmp:Rating="4"').with_suffix(".xmp").replace(shoot.folder / "a.xmp")
    assert read_settings(shoot.run()[0].output).rating == 4


def test_raws_alone_can_go_to_xmp(shoot):
    shoot.add("a.jpg")
    assert len(shoot.plan("1:1", "4:5", raws_as_xmp=True).items) == 1
    shoot.add_raw("b.nef")
    jpeg, raw = shoot.run(raws_as_xmp=True)
    assert (read_settings(jpeg.output).crop, raw.output.name) == (None, "b.xmp")
    with pytest.raises(ValueError, match="one aspect"):
        shoot.plan("1:1", "4:5", raws_as_xmp=True)


def test_what_xmp_cannot_hold_fails(shoot):
    first = shoot.add_raw("a.nef")
    shoot.add_raw("a.pef")
    borders, namesake = shoot.run(xmp=True, decisions={(first, "1x1"): Uncropped.BORDERS})
    assert (borders.status, namesake.status) == ("failed", "failed")
    assert ("borders" in borders.reason, "same name" in namesake.reason) == (True, True)


def test_a_broken_sidecar_is_named(shoot):
    shoot.add_raw("a.nef").with_suffix(".xmp").write_text("<x:xmpmeta")
    assert "a.xmp" in shoot.run(xmp=True)[0].reason


def test_a_copy_has_the_stars_that_its_photo_was_chosen_by(shoot):
    shoot.add_raw("b.nef", sidecar=EDITED + 'xmp:Rating="4"').with_suffix(".xmp").replace(shoot.folder / "a.xmp")
    shoot.add("a.webp")
    (result,) = shoot.run(min_stars=4)
    settings = read_settings(result.output)
    assert (settings.rating, settings.has_colour_edits) == (4, False)


def test_a_raw_that_was_turned_in_lightroom_gets_the_aspect_as_lightroom_shows_it(shoot):
    raw = shoot.add_raw("a.nef", sidecar='xmlns:tiff="http://ns.adobe.com/tiff/1.0/" tiff:Orientation="6"')
    shoot.run("4:5", xmp=True)
    tags = dict(re.findall(r'crs:Crop(\w+)="(.*?)"', raw.with_suffix(".xmp").read_text()))
    width, height = float(tags["Right"]) - float(tags["Left"]), float(tags["Bottom"]) - float(tags["Top"])
    assert width * 180 / (height * 120) == pytest.approx(5 / 4, abs=0.001)  # of the pixels as stored


@pytest.mark.parametrize("xmp", [False, True])
def test_a_cropped_copy_and_one_for_lightroom_never_replace_each_other(shoot, xmp):
    shoot.add("a.jpg")
    first = shoot.run(xmp=xmp)[0].output
    content = first.read_bytes()
    assert shoot.run(xmp=not xmp)[0].output.name == "a-2.jpg"
    assert (first.read_bytes(), shoot.statuses(xmp=xmp)) == (content, ["unchanged"])
