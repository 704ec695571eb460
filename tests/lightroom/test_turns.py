"""A RAW that was turned or flipped in Lightroom, which says so in its sidecar alone."""

from dataclasses import astuple

import numpy as np
import pytest

from engine import Crop, read_facts, read_photo
from engine.lightroom import read_settings, write_crop, xmp_destination
from engine.photo import export

CROP = Crop(0.1, 0.2, 0.6, 0.9, 3)
SLOPE = np.add.outer(np.linspace(0, 0.1, 160), np.linspace(0.02, 0.3, 240))


@pytest.mark.parametrize("shown", range(1, 9))
def test_it_is_as_if_the_camera_had_recorded_that_orientation(raw, packet, out, shown):
    sidecar = packet(crop=(0.1, 0.2, 0.5, 0.7), crs_CropAngle=2, tiff_Orientation=shown)
    turned = raw("turned.NEF", 6, grey=SLOPE, sidecar=sidecar)
    shot_so = raw("so.NEF", shown, grey=SLOPE, sidecar=sidecar)
    assert read_facts(turned).size == ((160, 240) if shown > 4 else (240, 160))
    assert np.array_equal(read_photo(turned).pixels, read_photo(shot_so).pixels)
    assert read_settings(turned) == read_settings(shot_so)
    one, other = (read_photo(export(photo, CROP, out / f"{photo.stem}.png").path) for photo in (turned, shot_so))
    assert np.array_equal(one.pixels, other.pixels)
    for photo in turned, shot_so:
        write_crop(photo, CROP, xmp_destination(photo, out), replace=True)
    assert turned.with_suffix(".xmp").read_bytes() == shot_so.with_suffix(".xmp").read_bytes()


def test_a_dngs_copy_holds_the_turn_of_its_sidecar(raw, packet, out, tags_in):
    photo = raw("a.dng", grey=SLOPE, sidecar=packet(tiff_Orientation=8))
    copy = write_crop(photo, CROP, xmp_destination(photo, out)).path
    (tags,) = tags_in(copy)
    assert (tags["IFD0:Orientation"], tags["XMP-tiff:Orientation"]) == (8, 8)
    assert np.array_equal(read_photo(copy).pixels, read_photo(photo).pixels)
    assert astuple(read_settings(copy).crop) == pytest.approx(astuple(CROP), abs=2e-6)


@pytest.mark.parametrize("value", ["0", "256", "", "Horizontal"])
def test_a_sidecar_that_names_no_orientation_leaves_the_cameras(raw, packet, value):
    assert read_facts(raw(orientation=6, sidecar=packet(tiff_Orientation=value))).size == (160, 240)


def test_so_does_a_damaged_one(raw):
    assert read_photo(raw(orientation=6, sidecar=b"<x")).size == (160, 240)


def test_writing_a_crop_never_turns_a_photo(raw, packet, out):
    photo = raw(orientation=6, xmp=packet(tiff_Orientation=1))
    write_crop(photo, CROP, xmp_destination(photo, out))
    assert read_facts(photo).size == (160, 240)
