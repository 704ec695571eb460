import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine.batch import Recipe, Target, last_report, plan, run_batch

XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" '
    'xmlns:xmp="http://ns.adobe.com/xap/1.0/" {}/></rdf:RDF></x:xmpmeta>'
)


@pytest.fixture(autouse=True)
def user_data(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("user")
    for name in "XDG_DATA_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
        monkeypatch.setenv(name, str(folder))


class Shoot:
    """A folder of made-up photos, and one for their copies."""

    def __init__(self, root, recomposer):
        self.folder, self.out, self.recomposer = root / "shoot", root / "out", recomposer
        self.folder.mkdir()
        self.originals = {}

    def add(self, name, seed=None, size=(180, 120), captured=None, camera="One", orientation=1, xmp="", shift=0):
        """A smooth picture of its own for each seed."""
        rng = np.random.default_rng(len(self.originals) if seed is None else seed)
        image = Image.fromarray(rng.integers(0, 256, (4, 6, 3), np.uint8)).resize(size, Image.Resampling.BICUBIC)
        exif = Image.Exif()
        exif[272], exif[274] = camera, orientation
        if captured:
            exif.get_ifd(0x8769)[36867] = f"2024:06:30 {captured}"
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        extras = {"xmp": XMP.format(xmp).encode()} if xmp else {}
        Image.fromarray(np.roll(image, shift, axis=1)).save(path, exif=exif, **extras)
        self.originals[path] = path.read_bytes()
        return path

    def add_raw(self, name, sidecar=""):
        """A grey Bayer mosaic in a DNG's layout."""
        tags = {254: 0, 262: 32803, 271: "Test", 272: "Camera", 33421: (2, 2), 33422: b"\0\1\1\2", 50706: b"\1\4\0\0"}
        path = self.folder / name
        mosaic = np.random.default_rng(len(self.originals)).integers(9000, 30000, (120, 180), np.uint16)
        Image.fromarray(mosaic).save(path, "TIFF", tiffinfo=tags | {277: 1})
        if sidecar:
            path.with_suffix(".xmp").write_text(XMP.format(sidecar))
        self.originals[path] = path.read_bytes()
        return path

    def plan(self, *aspects, sources=None, **settings):
        targets = tuple(each if isinstance(each, Target) else Target(each) for each in aspects or ["1:1"])
        return plan(sources or [self.folder], self.out, Recipe(targets, **settings))

    def run(self, *aspects, decisions=None, **settings):
        """The results, of one photo after another."""
        outcomes = run_batch(self.recomposer, self.plan(*aspects, **settings), decisions)
        return [result for outcome in outcomes for result in outcome.results]

    def statuses(self, *aspects, **settings):
        return [result.status for result in self.run(*aspects, **settings)]

    def copies(self):
        paths = (path.relative_to(self.out) for path in self.out.rglob("*") if path.is_file())
        return sorted(path.as_posix() for path in paths if path.parent not in (Path(), Path(".recomposer")))

    def report(self):
        with last_report(self.out).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def shoot(tmp_path, recomposer):
    """After every test, each photo must be byte for byte what it was."""
    shoot = Shoot(tmp_path, recomposer)
    yield shoot
    assert {path: path.read_bytes() for path in shoot.originals} == shoot.originals
