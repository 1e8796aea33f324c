"""Trained models on ONNX Runtime. Nothing here needs PyTorch."""
