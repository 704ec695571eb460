"""The CPU back end: the exported graphs, on ONNX Runtime."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime

from engine.runtime.backend import CRITIC, NETWORK, SCORER, Device, Maps, Opinion

onnxruntime.disable_telemetry_events()  # for a program that imported it before Recomposer

_CHUNK = 128  # crops a run: what is pooled for more than this no longer fits a core's cache


class OnnxBackend:
    device: Device = "cpu"
    trouble = None

    def __init__(self, weights: Path, threads: int = 0) -> None:
        """`threads` work on each call; 0 is one for each core."""
        self._weights, self._threads = weights, threads
        self._network, self._scorer = self._session(NETWORK), self._session(SCORER)

    def _session(self, name: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = self._threads or options.intra_op_num_threads
        options.add_session_config_entry("session.force_spinning_stop", "1")  # idle threads would slow a decode
        return onnxruntime.InferenceSession(self._weights / name, options, ["CPUExecutionProvider"])

    @cached_property
    def _critic(self) -> onnxruntime.InferenceSession:
        return self._session(CRITIC)

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        outputs = self._network.run(None, {"pixels": pixels[None], "finer_pixels": finer_pixels[None]})
        return Maps(*(output[0] for output in outputs))

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        photo = {"evidence": evidence[None], "ratios": np.array([ratio], np.float32)}
        chunks = np.array_split(boxes.astype(np.float32), -(-len(boxes) // _CHUNK))
        return np.concatenate([self._scorer.run(None, photo | {"boxes": chunk[None]})[0][0] for chunk in chunks])

    def criticise(self, view: np.ndarray, saliency: np.ndarray, outline: np.ndarray) -> Opinion:
        inputs = {"view": view[None], "saliency": saliency[None], "outline": outline[None]}
        return Opinion(*self._critic.run(None, inputs))
