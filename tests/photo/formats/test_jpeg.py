import numpy as np
import pytest

from engine.errors import PhotoError
from engine.geometry import WHOLE
from engine.photo import export, read_photo


def test_zeros_in_place_of_the_end_are_refused(save):
    path = save()
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(200_000))
    with pytest.raises(PhotoError, match="cut short"):
        read_photo(path)


@pytest.mark.parametrize("padding", [1, 65534, 65535, 65536, 200_000])
def test_zeros_after_the_end_are_harmless(save, padding):
    path = save()
    path.write_bytes(path.read_bytes() + bytes(padding))
    assert read_photo(path).size == (240, 160)


def test_missing_rows_are_noted_and_a_grey_photo_is_not(save, tmp_path):
    path = save()
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + data[-2:])
    assert "last rows are missing" in export(path, WHOLE, tmp_path / "a.jpg").notes[0]
    grey = save("grey.jpg", np.full((16, 16, 3), 128, np.uint8))
    assert export(grey, WHOLE, tmp_path / "b.jpg").notes == ()
