"""Training on `Trainer`, and export to ONNX. Both need an extra."""
