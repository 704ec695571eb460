"""Batching and the fall-back, with torch on the CPU standing in for a GPU."""

from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from time import sleep

import numpy as np
import pytest
import torch

from engine import DeviceError, Recomposer, read_photo
from engine.runtime import backend, cuda
from engine.runtime.backend import shipped_weights
from engine.runtime.cuda import TorchBackend
from engine.runtime.inputs import network_inputs

SAMPLE = str(files("recomposer_app.resources") / "sample.jpg")


def out_of_memory(*_):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB.\nSee the documentation.")


@pytest.fixture(scope="module")
def stand_in():
    return TorchBackend(shipped_weights(), "cpu")


@pytest.fixture
def with_a_driver(monkeypatch):
    monkeypatch.setattr(backend, "has_cuda", lambda: True)
    monkeypatch.setattr("engine.recomposer.has_cuda", lambda: True)


def test_photos_that_wait_together_share_a_pass_and_each_gets_its_own_answer(stand_in):
    pixels, batches = read_photo(SAMPLE).pixels, []
    photos = [network_inputs(each, 1.5) for each in (pixels, 255 - pixels, pixels // 2)] + [network_inputs(pixels, 1)]
    alone = [stand_in.look(*photo) for photo in photos]
    with (
        stand_in._network.register_forward_pre_hook(lambda _, inputs: batches.append(len(inputs[0]))),
        ThreadPoolExecutor(4) as pool,
        stand_in._running,
    ):
        answers = [pool.submit(stand_in.look, *photo) for photo in photos]
        while sum(map(len, stand_in._waiting.values())) < 4:
            sleep(0.001)
    assert sorted(batches) == [1, 3]
    for answer, expected in zip(answers, alone, strict=True):
        np.testing.assert_allclose(answer.result().evidence, expected.evidence, atol=1e-3)


def test_out_of_gpu_memory_the_work_continues_on_the_cpu(monkeypatch, with_a_driver, stand_in, recomposer):
    monkeypatch.setattr(cuda, "TorchBackend", lambda *_: stand_in)
    on_gpu = Recomposer("cuda")
    earlier = on_gpu.analyze(SAMPLE)
    assert on_gpu.device_trouble is None
    monkeypatch.setattr(stand_in, "_run", out_of_memory)
    expected = recomposer.analyze(SAMPLE).suggest("4:5")[0].crop.box
    for analysis in (on_gpu.analyze(SAMPLE), earlier):
        assert analysis.suggest("4:5")[0].crop.box == pytest.approx(expected, abs=0.02)
    assert on_gpu.device_trouble == "The GPU failed (CUDA out of memory). The work continues on the CPU."


def test_a_gpu_that_cannot_start_is_refused_if_asked_for_and_passed_over_if_not(monkeypatch, with_a_driver):
    monkeypatch.setattr(cuda, "TorchBackend", out_of_memory)
    with pytest.raises(DeviceError, match="out of memory"):
        Recomposer("cuda")
    automatic = Recomposer()
    automatic.warm_up()
    assert automatic.device == "cpu"
    assert "out of memory" in automatic.device_trouble
