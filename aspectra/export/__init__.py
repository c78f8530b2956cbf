"""From a trained model to int8 weights and an ONNX model."""
