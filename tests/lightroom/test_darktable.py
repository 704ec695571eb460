"""darktable, given a RAW and our sidecar, renders the crop that we export."""

import os
import shutil
import subprocess
from itertools import product

import cv2
import numpy as np
import pytest

from engine import Crop, read_facts
from engine.lightroom import write_crop, xmp_destination
from engine.photo import ExportOptions, export

ROUNDING = 4  # pixels; darktable 4.2 is up to 3 off the exact place along each axis, at any size of photo

pytestmark = pytest.mark.skipif(
    not shutil.which("darktable-cli"), reason="needs darktable-cli, whose reader of Lightroom's crop is not ours"
)


def render_both(crops, folder):
    """For each photo, darktable's grey rendering and ours. darktable reads a sidecar when it first meets a photo."""
    for photo, crop in crops.items():
        write_crop(photo, crop, xmp_destination(photo, folder))
        export(photo, crop, folder / f"{photo.stem}-ours.png", ExportOptions())
    inputs = [part for photo in crops for part in ("--import", photo)]
    core = ["--configdir", folder / "config", "--cachedir", folder / "cache", "--tmpdir", folder, "--disable-opencl"]
    command = ["darktable-cli", *inputs, folder / "$(FILE_NAME)-theirs.png", "--core", *core]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "OMP_NUM_THREADS": "1"}
    subprocess.run(command, env=environment, capture_output=True, check=True, timeout=300)
    return {
        photo: [cv2.imread(folder / f"{photo.stem}-{whose}.png", cv2.IMREAD_GRAYSCALE) for whose in ("theirs", "ours")]
        for photo in crops
    }


def displacement(theirs, ours):
    """In pixels, the most by which a corner of one must move to lie on the other, whatever their tones."""
    height, width = ours.shape
    images = [cv2.GaussianBlur(cv2.equalizeHist(image), (0, 0), 2).astype(np.float32) for image in (ours, theirs)]
    likeness, warp = cv2.findTransformECC(*images, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE)
    assert likeness > 0.97
    corners = np.array(list(product((0, 1), (0, 1))))
    moved = (corners * (width, height)) @ warp[:, :2].T + warp[:, 2]
    return np.abs(moved - corners * theirs.shape[::-1]).max()


def test_every_orientation_with_and_without_tilt(raw, out):
    texture = cv2.resize(np.random.default_rng(0).uniform(0.05, 0.4, (40, 60)), (480, 320))
    crops = {
        raw(f"{orientation}_{angle}.NEF", orientation, grey=texture): Crop(0.15, 0.3, 0.6, 0.85, angle)
        for orientation, angle in product(range(1, 9), (0, 7))
    }
    errors = {photo.stem: displacement(*pair) for photo, pair in render_both(crops, out).items()}
    assert max(errors.values()) < ROUNDING, errors


def test_a_raw_that_was_turned_in_lightroom(raw, packet, out):
    texture = cv2.resize(np.random.default_rng(0).uniform(0.05, 0.4, (40, 60)), (480, 320))
    crops = {
        raw(f"{shot}.NEF", shot, grey=texture, sidecar=packet(tiff_Orientation=shown)): Crop(0.15, 0.3, 0.6, 0.85, 7)
        for shot, shown in [(1, 6), (6, 1), (8, 3)]
    }
    assert max(displacement(*pair) for pair in render_both(crops, out).values()) < ROUNDING


def test_a_real_raw(data, tmp_path, out):
    photo = shutil.copyfile(data / "formats/raw/RAW_NIKON_D1.NEF", tmp_path / "d1.NEF")
    (pair,) = render_both({photo: Crop(0.15, 0.3, 0.6, 0.85, -5)}, out).values()
    # darktable trims this sensor to 2000×1312, so its fractions are of a slightly smaller frame.
    trimmed = max(np.subtract(read_facts(photo).size, (2000, 1312)))
    assert displacement(*pair) < ROUNDING + trimmed
