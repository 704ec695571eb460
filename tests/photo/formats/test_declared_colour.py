import struct

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from engine.geometry import WHOLE
from engine.photo import ExportOptions, export, read_photo

COLOUR = (100, 150, 90)
LINEAR, USUAL = {"gAMA": struct.pack(">I", 100000)}, {"gAMA": struct.pack(">I", 45455)}
SRGB = {"cHRM": struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)}
ADOBE = {"cHRM": struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)}


@pytest.mark.parametrize(
    ("colour", "chunks", "expected"),
    [
        (COLOUR, USUAL | SRGB, COLOUR),
        (COLOUR, LINEAR, (168, 202, 160)),
        (100, LINEAR, (168, 168, 168)),
        (COLOUR, LINEAR | {"sRGB": b"\0"}, COLOUR),
        (COLOUR, USUAL | ADOBE, (66, 151, 86)),
        (COLOUR, {"cICP": bytes([12, 13, 0, 1])}, (84, 152, 83)),  # Display P3
        (COLOUR, {"gAMA": bytes(4), "cHRM": bytes(32)}, COLOUR),
    ],
)
def test_colour_chunks_count_in_reading_and_in_every_copy(save, tmp_path, colour, chunks, expected):
    info = PngImagePlugin.PngInfo()
    for kind, body in chunks.items():
        info.add(kind.encode(), body)
    path = save("a.png", Image.new("L" if colour == 100 else "RGB", (16, 16), colour), pnginfo=info)
    master = export(path, WHOLE, tmp_path / "b.tif").path
    web = export(path, WHOLE, tmp_path / "b.jpg", ExportOptions(web=True)).path
    with Image.open(path) as image:
        for source in path, master, web, *([] if "cICP" in chunks else [image]):  # Pillow does not read cICP
            assert np.abs(read_photo(source).pixels.astype(int) - expected).max() <= 2
    with Image.open(master) as image:
        assert image.getpixel((0, 0)) == colour
