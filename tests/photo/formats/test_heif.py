import numpy as np
import pillow_heif
import pytest
import pyvips
from PIL import Image

from engine.errors import PhotoError
from engine.geometry import WHOLE, Crop
from engine.photo import export, read_facts, read_photo
from engine.photo.sources import opened

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def heic(tmp_path):
    def heic(pixels, **options):
        mode = "RGB" + "A" * (pixels.shape[2] == 4) + ";16" * (pixels.dtype == np.uint16)
        options = {"quality": 95, "chroma": 444, "enc_params": {"preset": "ultrafast"}, **options}
        pillow_heif.from_bytes(mode, pixels.shape[1::-1], pixels.tobytes()).save(tmp_path / "a.heic", **options)
        return tmp_path / "a.heic"

    return heic


def exif_of(orientation, **capture):
    exif = Image.Exif()
    exif[274] = orientation
    if capture:
        exif[0x8769] = {0xA002: capture["width"], 0xA003: capture["height"]}
    return exif.tobytes()


def set_exif_orientation(path, old, new):
    """In the file's EXIF alone, as a metadata editor does."""
    entries = [bytes([1, 18, 0, 3, 0, 0, 0, 1, 0, value]) for value in (old, new)]
    assert entries[0] in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(*entries))


def assert_shows(path, scene):
    copy = export(path, Crop(0, 0, 0.5, 0.5), path.with_suffix(".png"))
    assert read_facts(path).size == read_photo(path).size == (240, 160)
    assert np.abs(read_photo(path).pixels.astype(int) - scene).mean() < 2
    assert np.abs(read_photo(copy.path).pixels.astype(int) - scene[:80, :120]).mean() < 2


@pytest.mark.parametrize("by", ["container", "EXIF", "both"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_heic_is_turned_once(heic, stored, scene, orientation, by):
    written = 1 if by == "EXIF" else orientation  # the encoder copies EXIF's turn into the container
    path = heic(stored(scene, orientation), exif=exif_of(written))
    set_exif_orientation(path, written, 1 if by == "container" else orientation)
    assert (b"irot" in path.read_bytes() or b"imir" in path.read_bytes()) == (by != "EXIF")
    assert_shows(path, scene)


def test_exif_that_a_converter_left_behind_does_not_turn_it_again(heic, scene):
    path = heic(scene, exif=exif_of(1, width=160, height=240))
    set_exif_orientation(path, 1, 6)
    assert_shows(path, scene)


@pytest.mark.parametrize("orientation", [1, 2, 6, 7])
def test_an_avif_is_turned_once(save, scene, orientation):
    assert_shows(save("a.avif", orientation=orientation, quality=95, subsampling="4:4:4", speed=10), scene)


def test_ten_bits_and_transparency_reach_a_master(heic, samples, tmp_path):
    ramp = np.broadcast_to(np.linspace(20000, 30000, 128).astype(np.uint16)[:, None], (64, 128, 4))
    master = samples(export(heic(ramp, quality=-1), WHOLE, tmp_path / "a.tif").path)
    assert np.abs(master - ramp.astype(int)).max() < 128


def test_nclx_colours_are_converted_and_kept(heic, tmp_path):
    path = heic(np.full((64, 64, 3), (100, 150, 90), np.uint8), color_primaries=12, transfer_characteristics=13)
    for source in path, export(path, WHOLE, tmp_path / "a.png").path:
        assert np.abs(read_photo(source).pixels.astype(int) - (84, 152, 83)).max() <= 2  # Display P3


# ITU-R BT.2408's signals for a grey card and for paper white, then for 1000 cd/m².
@pytest.mark.parametrize(("curve", "signals"), [(16, (0.38, 0.58, 0.752)), (18, (0.38, 0.75, 1))], ids=["PQ", "HLG"])
def test_hdr_keeps_its_middle_tones_and_its_highlights(heic, tmp_path, curve, signals):
    steps = np.broadcast_to(np.repeat(np.multiply(signals, 65535), 32).astype(np.uint16)[:, None], (64, 96, 3))
    path = heic(steps, color_primaries=9, transfer_characteristics=curve, matrix_coefficients=9)
    copy = export(path, WHOLE, tmp_path / "a.tif")
    assert "tone-mapped" in copy.notes[0]
    for source in path, copy.path:
        grey, paper, peak = read_photo(source).pixels[32, 16::32, 1]
        assert abs(grey - 100) <= 3  # 26 of 203 cd/m², in sRGB
        assert 210 < paper < 235
        assert peak >= 253


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_thumbnail_is_used_if_it_is_large_enough(heic, stored, scene, orientation):
    path = heic(stored(scene, orientation), exif=exif_of(orientation), thumbnails=[120])
    with opened(path) as original:
        assert original.preview(0.6) is None
        assert original.preview(0.4).size == original.header.exif.orientation.size((120, 80))
    assert np.abs(read_photo(path, 64).pixels.astype(int) - scene[::2, ::2]).mean() < 3


@pytest.mark.parametrize("share", [0.05, 0.97])
def test_a_file_that_is_cut_short_is_refused(heic, save, scene, share):
    for path in heic(scene), save("a.avif", speed=10):
        path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
        with pytest.raises(PhotoError, match="cut short"):
            read_facts(path)


def test_a_grey_avif(tmp_path):
    pyvips.Image.new_from_array(np.full((64, 64), 90, np.uint8)).heifsave(str(tmp_path / "a.avif"), effort=0)
    assert np.abs(read_photo(tmp_path / "a.avif").pixels.astype(int) - 90).max() <= 1
