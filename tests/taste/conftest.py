"""A made-up shoot: discs on mottled ground, with the crops in the photos' own XMP."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from engine import Crop

PACKET = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:HasCrop="True" {}
 crs:CropLeft="{}" crs:CropTop="{}" crs:CropRight="{}" crs:CropBottom="{}"/></rdf:RDF></x:xmpmeta>"""


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.edits.saved.user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data"


class Shoot:
    def __init__(self, folder):
        self.folder, self.count = folder, 0
        folder.mkdir()

    @staticmethod
    def tight(seed):
        x, y = np.random.default_rng(seed).uniform(0.25, 0.75, 2)
        return Crop(x - 0.2, y - 0.2, x + 0.2, y + 0.2)

    def add(self, seed, crop=None, tags="", captured=None):
        """The picture, and the place of its disc, follow from the seed."""
        ground = np.random.default_rng(seed).integers(60, 130, (6, 9, 3), np.uint8)
        picture = Image.fromarray(ground).resize((360, 240), Image.Resampling.BICUBIC)
        ImageDraw.Draw(picture).circle(tuple(np.multiply(self.tight(seed).centre, picture.size)), 30, "#ff3010")
        exif = Image.Exif()
        if captured:
            exif.get_ifd(0x8769)[0x9003] = captured
        self.count += 1
        path = self.folder / f"{self.count}.jpg"
        picture.save(path, exif=exif, xmp=PACKET.format(tags, *crop.box).encode() if crop else b"")
        return path

    def add_tight(self, count):
        return [self.add(seed, self.tight(seed)) for seed in range(count)]


@pytest.fixture
def shoot(tmp_path):
    return Shoot(tmp_path / "shoot")
