import json
import shutil
import subprocess

import numpy as np
import pytest
import pyvips
from PIL import Image

# What a camera does to the upright scene in order to store it with each orientation.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.fixture(scope="session")
def scene():
    """240×160. Red is x and green is y, so every pixel tells where it came from."""
    y, x = np.mgrid[:160, :240]
    pixels = np.dstack([x, y, np.full_like(x, 200)]).astype(np.uint8)
    pixels.flags.writeable = False
    return pixels


@pytest.fixture(scope="session")
def stored():
    return lambda upright, orientation: STORED[orientation](upright)


@pytest.fixture
def save(tmp_path, scene):
    """Saves pixels, by default the scene, so that they are upright under the given orientation."""

    def save(name="photo.jpg", pixels=scene, orientation=None, **options):
        if orientation is not None:
            pixels = STORED.get(orientation, STORED[1])(pixels)
            options["exif"] = Image.Exif()
            options["exif"][274] = orientation
        image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
        if name.endswith((".jpg", ".webp")):
            options = {"quality": 98, "subsampling": 0, "lossless": True, **options}
        image.save(tmp_path / name, **options)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def samples():
    """The samples of a file as they are stored, at their own depth."""
    return lambda path: pyvips.Image.new_from_buffer(path.read_bytes(), "").numpy()


@pytest.fixture(scope="session")
def exiftool():
    """With a path, returns its tags as {"Group:Name": value}. With assignments too, writes them."""
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool, as a reader of metadata that is independent of ours")

    def run(path, *assignments):
        options = ["-overwrite_original", *assignments] if assignments else ["-j", "-G1", "-a", "-struct"]
        done = subprocess.run(["exiftool", "-n", "-q", *options, path], capture_output=True, check=True)
        return None if assignments else json.loads(done.stdout)[0]

    return run
