"""A comparison means something only if both sides do the same work, and the verdict follows the figures."""

import numpy as np
import torch
from PIL import Image

from benchmarks import eager, peers
from benchmarks.dng import write_dng
from benchmarks.tables import alone, cost, speed
from engine import read_photo
from engine.models.pooling import pool


def test_roi_align_pools_the_same_bins_as_the_model():
    y, x = torch.meshgrid(torch.linspace(0, 1, 16), torch.linspace(0, 1, 24), indexing="ij")
    maps = torch.stack([x, y, x * y], dim=-1)[None]
    boxes = torch.tensor([[[0.1, 0.2, 0.7, 0.9], [0, 0, 1, 1], [0.03, 0.4, 0.5, 0.98]]])
    assert (eager.pool(maps, boxes) - pool(maps, boxes)).abs().max() < 0.01


def test_a_peer_is_given_a_reduced_decode(tmp_path, monkeypatch):
    Image.new("RGB", (1200, 800)).save(path := tmp_path / "a.jpg")
    monkeypatch.setattr(Image.Image, "resize", None)
    assert peers.pillow_reduced(path, 100).size == (150, 100)


def test_the_made_raw_develops_to_its_picture(tmp_path):
    colours = np.random.default_rng(0).integers(40, 200, (4, 6, 3), np.uint8)
    image = Image.fromarray(colours).resize((240, 160), Image.Resampling.BICUBIC)
    write_dng(image, image.reduce(2), tmp_path / "a.dng")
    assert np.abs(read_photo(tmp_path / "a.dng", None).pixels - np.asarray(image, int)).mean() < 8


def test_verdicts_follow_the_direction_of_each_ratio():
    assert [cost("", ours, 10, ("≤", 2))[-1] for ours in (20, 21)] == ["met", "**missed**"]
    assert [speed("", ours, 10, ("≥", 2))[-1] for ours in (5, 6)] == ["met", "**missed**"]
    assert [alone("", ours, ("≥", 0.95))[-1] for ours in (0.95, 0.94)] == ["met", "**missed**"]
