"""Building ONNX Runtime graphs, in 8-bit integers, from published weights."""
