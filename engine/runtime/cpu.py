"""The CPU back end: the exported graphs, on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime

from engine.runtime.backend import NETWORK, SCORER, Device, Maps

_CHUNK = 96  # crops a run: what is pooled for more than this no longer fits a core's cache


class OnnxBackend:
    device: Device = "cpu"

    def __init__(self, weights: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # idle threads would slow a decode
        self._network, self._scorer = (
            onnxruntime.InferenceSession((weights / name).read_bytes(), options, ["CPUExecutionProvider"])
            for name in (NETWORK, SCORER)
        )

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        outputs = self._network.run(None, {"pixels": pixels[None], "finer_pixels": finer_pixels[None]})
        return Maps(*(output[0] for output in outputs))

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        photo = {"evidence": evidence[None], "ratios": np.array([ratio], np.float32)}
        chunks = np.array_split(boxes.astype(np.float32), -(-len(boxes) // _CHUNK))
        return np.concatenate([self._scorer.run(None, photo | {"boxes": chunk[None]})[0][0] for chunk in chunks])
