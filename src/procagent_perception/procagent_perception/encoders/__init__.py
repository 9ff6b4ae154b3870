"""Image and video encoders, in torch or in 8 bits on ONNX Runtime."""
