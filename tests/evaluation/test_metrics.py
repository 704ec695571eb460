import numpy as np
import pytest
from PIL import Image

from engine.evaluation import croppers, metrics, protocols
from engine.evaluation.croppers import Opinion
from engine.photo import read_photo
from engine.training.gaicd import read_gaicd


def test_correlations():
    assert metrics.srcc([1, 2, 30], [1, 2, 3]) == pytest.approx(1)
    assert metrics.srcc([1, 2, 3, 4], [1, 3, 2, 4]) == pytest.approx(0.8)
    assert metrics.pcc([0, 0, 3], [1, 2, 3]) == pytest.approx(3**0.5 / 2)
    assert metrics.srcc([2, 2, 2], [1, 2, 3]) == 0


def test_maximum_f_and_mae():
    # The best threshold takes the first cell alone: precision 1, recall 1/2.
    best_f, error = metrics.saliency_figures([(np.array([[1, 0.6, 0.2, 0]]), np.array([[True, False, True, False]]))])
    assert best_f == pytest.approx(1.3 * 0.5 / (0.3 + 0.5))
    assert error == pytest.approx(1.4 / 4)


def test_main_faces_are_large_for_the_photo_and_beside_the_largest():
    faces = np.array([[0, 0, 0.1, height] for height in (0.2, 0.11, 0.09)])
    assert len(metrics.main_faces(faces, (1500, 1000))) == 2
    assert len(metrics.main_faces(faces / 5, (1500, 1000))) == 0


@pytest.fixture
def gaicd(tmp_path):
    """Two photos of 200 × 100, whose twelve crops are rated higher the wider they are."""
    (tmp_path / "images" / "test").mkdir(parents=True)
    (tmp_path / "annotations").mkdir()
    for name in ("1", "2"):
        Image.new("RGB", (200, 100)).save(tmp_path / "images" / "test" / f"{name}.jpg")
        lines = [f"10 20 90 {80 + 10 * step} {1 + step / 3:.2f}" for step in range(12)]
        (tmp_path / "annotations" / f"{name}.txt").write_text("\n".join([*lines, "0 0 50 50 -2"]))
    return tmp_path


def test_gaicd_is_read_top_first_and_without_its_unrated_crops(gaicd):
    first, _ = read_gaicd(gaicd, "test")
    assert first["crops"][0] == pytest.approx([0.1, 0.1, 0.4, 0.9])
    assert len(first["crops"]) == len(first["scores"]) == 12
    with pytest.raises(FileNotFoundError, match="train"):
        read_gaicd(gaicd, "train")


def test_the_papers_metrics_on_gaicd(gaicd):
    rows = read_gaicd(gaicd, "test")
    larger = protocols.on_rated(croppers.centre, rows, "GAICD")
    assert larger == pytest.approx(
        dict.fromkeys(["GAICD SRCC", "GAICD PCC", "GAICD Acc1/5", "GAICD Acc1/10"], 1), abs=1e-3
    )

    def sixth_best(photo):
        return Opinion(None, lambda crops: np.eye(12)[6])

    figures = protocols.on_rated(sixth_best, rows, "GAICD")
    assert (figures["GAICD Acc1/5"], figures["GAICD Acc1/10"]) == (0, 1)


@pytest.mark.parametrize("peer", [croppers.vips_attention, croppers.smartcrop])
def test_a_peers_crop_is_read_back_in_our_convention(peer):
    pixels = np.full((200, 600, 3), 90, np.uint8)
    pixels[60:140, 470:550] = np.random.default_rng(0).integers(0, 256, (80, 80, 3))
    crop = peer(read_photo(pixels, None)).first("1:1")
    assert crop.left < 0.85 < crop.right
    assert crop.ratio((600, 200)) == pytest.approx(1, abs=0.03)
