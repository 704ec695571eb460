import struct

import pytest
from PIL import Image

from engine.geometry import WHOLE
from engine.photo import ExportOptions, export


@pytest.mark.parametrize(
    ("name", "tag", "expected"),
    [
        ("Nikon_D40.jpg", "ExifIFD:LensInfo", "18 55 3.5 5.6"),
        ("Olympus_PEN_E-P3.jpg", "ExifIFD:LensModel", "OLYMPUS M.17mm F1.8"),
    ],
)
def test_a_lens_named_only_in_the_maker_note_is_kept(data, exiftool, tmp_path, name, tag, expected):
    copy = export(data / "formats" / "jpeg-camera" / name, WHOLE, tmp_path / name, ExportOptions(64))
    assert exiftool(copy.path)[tag] == expected


@pytest.mark.parametrize(("make", "start", "number"), [("Canon", b"", 0x95), ("Panasonic", b"Panasonic\0\0\0", 0x51)])
@pytest.mark.parametrize(("moved", "expected"), [(0, "EF50mm"), (-12, None), (5000, None)])
def test_notes_whose_offsets_break_when_an_editor_moves_them(
    save, exiftool, tmp_path, make, start, number, moved, expected
):
    def block(offset):
        exif = Image.Exif()
        exif[271] = make
        exif[0x8769] = {0x927C: start + struct.pack(">HHHII4x", 1, number, 2, 7, offset) + b"EF50mm\0"}
        return exif.tobytes()

    path = save(exif=block(block(0).index(b"EF50mm") - 6 + moved))
    assert exiftool(export(path, WHOLE, tmp_path / "b.jpg").path).get("ExifIFD:LensModel") == expected
