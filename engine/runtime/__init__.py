"""Loads the weights and runs them, on ONNX Runtime or on torch."""

import os

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
