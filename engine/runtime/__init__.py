"""Loads the weights and runs them, on ONNX Runtime or on torch."""
