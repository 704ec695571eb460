import json
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, TiffImagePlugin, TiffTags

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "crd": "http://ns.adobe.com/camera-raw-defaults/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
}


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("user") / "Recomposer"
    monkeypatch.setattr("engine.edits.data_folder", lambda: folder)
    return folder


@pytest.fixture(scope="session")
def packet():
    """XMP with these elements and attributes; `crs_HasCrop` stands for crs:HasCrop. `crop` sets the four edges."""

    def make(elements="", crop=None, **attributes):
        if crop:
            edges = zip(("crs_CropLeft", "crs_CropTop", "crs_CropRight", "crs_CropBottom"), crop, strict=True)
            attributes = {"crs_HasCrop": True, **dict(edges), **attributes}
        declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
        values = " ".join(f'{name.replace("_", ":")}="{value}"' for name, value in attributes.items())
        return (
            f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {declarations}>\n'
            f'<rdf:Description rdf:about="" {values}>{elements}</rdf:Description>\n</rdf:RDF></x:xmpmeta>'
        ).encode()

    return make


@pytest.fixture
def raw(tmp_path):
    """Saves a grey Bayer mosaic as a DNG, by default under a camera's own extension, so that it takes a sidecar."""

    def save(name="IMG.NEF", orientation=1, xmp=b"", sidecar=b"", grey=None, captured="2024:05:06 07:08:09"):
        tags = TiffImagePlugin.ImageFileDirectory_v2()
        for number, type, value in [
            (254, TiffTags.LONG, 0),
            (262, TiffTags.SHORT, 32803),
            (271, TiffTags.ASCII, "Test"),
            (272, TiffTags.ASCII, "Camera"),
            (274, TiffTags.SHORT, orientation),
            (277, TiffTags.SHORT, 1),
            (700, TiffTags.BYTE, xmp or None),
            (33421, TiffTags.SHORT, (2, 2)),
            (33422, TiffTags.BYTE, b"\0\1\1\2"),
            (36867, TiffTags.ASCII, captured),
            (50706, TiffTags.BYTE, b"\1\4\0\0"),
            (50708, TiffTags.ASCII, "Test Camera"),
            (50717, TiffTags.LONG, 65535),
            (50721, TiffTags.SIGNED_RATIONAL, (3.24, -1.54, -0.5, -0.97, 1.88, 0.04, 0.06, -0.2, 1.06)),
            (50728, TiffTags.RATIONAL, (1, 1, 1)),
            (50778, TiffTags.SHORT, 21),
        ]:
            if value is not None:
                tags.tagtype[number], tags[number] = type, value
        grey = np.full((160, 240), 0.2) if grey is None else grey
        path = tmp_path / name
        Image.fromarray((grey * 65535).astype(np.uint16)).save(path, "TIFF", tiffinfo=tags)
        if sidecar:
            path.with_suffix(".xmp").write_bytes(sidecar)
        return path

    return save


@pytest.fixture(scope="session")
def picture():
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (160, 240, 3), np.uint8))


@pytest.fixture
def jpeg(tmp_path, picture):
    def save(name="IMG.JPG", orientation=1, **options):
        exif = Image.Exif()
        exif[274] = orientation
        picture.save(tmp_path / name, **{"format": "JPEG", "exif": exif, **options})
        return tmp_path / name

    return save


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture(scope="session")
def tags_in():
    """All that exiftool reads in some files, embedded pictures included: for each, {"Group:Name": value}."""
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool, as a reader of metadata that is independent of ours")

    def read(*paths):
        options = ["-j", "-G1", "-a", "-n", "-b", "-struct", "--System:all"]
        done = subprocess.run(["exiftool", *options, *paths], capture_output=True, check=True)
        return [{name: value for name, value in tags.items() if ":" in name} for tags in json.loads(done.stdout)]

    return read
