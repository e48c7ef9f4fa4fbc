"""Reading published ONNX files, and building graphs that run on one thread."""

import os
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

# ONNX Runtime reports to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()

PIXELS = "pixels"


def attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def unpack(content: bytes) -> tuple[list[onnx.NodeProto], dict[str, NDArray]]:
    """A model's layers and float weights. The files store weights in blocks that ONNX Runtime refuses."""
    graph = onnx.load_from_string(content).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    layers = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            levels, scale, zero = (weights.pop(name) for name in node.input)
            blocks = levels.reshape(*scale.shape, -1).astype(np.float32)
            blocks -= zero[..., None]
            blocks *= scale[..., None]
            weights[node.output[0]] = blocks.reshape(levels.shape)
        elif node.op_type == "Reshape" and node.input[0] in weights:
            weights[node.output[0]] = weights.pop(node.input[0]).reshape(weights[node.input[1]])
        else:
            layers.append(node)
    return layers, weights


class Graph:
    """A network under construction. Most take PIXELS: pictures of RGB bytes, shaped (n, h, w, 3)."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, NDArray] = {}
        self._inputs = [helper.make_tensor_value_info(PIXELS, onnx.TensorProto.UINT8, [None, None, None, 3])]

    def input(self, name: str, *shape: int | None) -> str:
        """One more, of floats."""
        self._inputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
        return name

    def add(self, operator: str, *inputs: str | ArrayLike, **options: Any) -> str:
        """Apply an operator to named results and to constants, and return the name of its result."""
        output = f"result{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **options))
        return output

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants[name] = np.asarray(value)
        return name

    def compile(self, outputs: Sequence[str]) -> onnxruntime.InferenceSession:
        """This uses the graph up: each weight is let go once it is encoded, to spare memory."""
        used = {name for node in self.nodes for name in node.input}
        graph = helper.make_graph(
            self.nodes,
            "network",
            [each for each in self._inputs if each.name in used],
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
        )
        operators = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        encoded = BytesIO()
        encoded.write(helper.make_model(graph, opset_imports=operators, ir_version=10).SerializeToString())
        while self.constants:  # protocol buffers that follow each other are read as one, merged
            name, value = self.constants.popitem()
            if name in used:
                weight = onnx.GraphProto(initializer=[numpy_helper.from_array(value, name)])
                encoded.write(onnx.ModelProto(graph=weight).SerializeToString())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every size of picture
        return onnxruntime.InferenceSession(encoded.getvalue(), options, ["CPUExecutionProvider"])
