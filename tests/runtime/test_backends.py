import os
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
import torch

from engine import DeviceError, Recomposer, read_photo
from engine.critique.view import outline, spectral_residual, squeezed
from engine.cropping.candidates import free_windows
from engine.models.network import Network
from engine.models.ranker import Scorer
from engine.runtime.backend import shipped_weights
from engine.runtime.cpu import OnnxBackend
from engine.runtime.cuda import TorchBackend
from engine.runtime.inputs import input_size, network_inputs
from engine.training.export import export_graphs

WEIGHTS = shipped_weights()
SAMPLE = str(files("recomposer_app.resources") / "sample.jpg")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("ratio", [1.5, 0.75, 7.0])
def test_onnx_runtime_and_torch_give_the_same_answers(device, ratio):
    inputs = network_inputs(read_photo(SAMPLE).pixels, ratio)
    ours, theirs = OnnxBackend(WEIGHTS), TorchBackend(WEIGHTS, device)
    maps, their_maps = ours.look(*inputs), theirs.look(*inputs)
    for one, other in zip(maps, their_maps, strict=True):
        np.testing.assert_allclose(one, other, atol=5e-3)
    boxes = free_windows()
    np.testing.assert_allclose(
        ours.score(maps.evidence, boxes, ratio), theirs.score(their_maps.evidence, boxes, ratio), atol=2e-3
    )
    view = squeezed(inputs[0])
    opinions = (each.criticise(view, spectral_residual(view), outline(view, ratio)) for each in (ours, theirs))
    for one, other in zip(*opinions, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-3)


def test_an_export_computes_what_the_modules_do_and_holds_no_paths(tmp_path):
    torch.manual_seed(0)
    network, scorer = Network().eval(), Scorer().eval()
    export_graphs(network, scorer, tmp_path)
    inputs = network_inputs(read_photo(SAMPLE).pixels, 0.75)
    backend, boxes = OnnxBackend(tmp_path), free_windows().astype(np.float32)
    evidence = network(*(torch.tensor(pixels)[None] for pixels in inputs))[-1]
    expected = scorer(evidence, torch.tensor(boxes)[None], torch.tensor([0.75]))[0].detach()
    np.testing.assert_allclose(backend.score(backend.look(*inputs).evidence, boxes, 0.75), expected, atol=1e-3)
    assert not any(b"site-packages" in graph.read_bytes() for graph in tmp_path.iterdir())


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_without_a_gpu_cuda_is_refused_and_auto_takes_the_cpu():
    with pytest.raises(DeviceError, match="NVIDIA GPU"):
        Recomposer(device="cuda")
    recomposer = Recomposer()
    recomposer.warm_up()
    assert recomposer.device == "cpu"


def test_analysing_leaves_no_telemetry_identifier_or_queue(tmp_path):
    program = f"import engine; engine.Recomposer().analyze({SAMPLE!r}).suggest()"
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    subprocess.run([sys.executable, "-c", program], check=True, env=bare | {"HOME": str(tmp_path)})
    assert not list(tmp_path.rglob("*onnxruntime*"))


def test_cropping_imports_neither_torch_nor_qt():
    program = f"import sys, engine; engine.Recomposer().analyze({SAMPLE!r}).suggest(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "PySide6"} & set(modules)


@pytest.mark.parametrize(
    ("ratio", "size"), [(1.5, (384, 256)), (0.75, (256, 352)), (1, (256, 256)), (100, (1440, 192))]
)
def test_the_ranker_sees_a_short_side_of_256_and_a_panorama_at_bounded_cost(ratio, size):
    assert input_size(ratio, 256) == size
