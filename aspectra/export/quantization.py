"""Rewrites an ONNX model to int8.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so one review's score would depend on the
others. Here each token has its own.
"""

import json
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from aspectra.export.fusion import RUNTIME_DOMAIN
from aspectra.modeling.int8 import SMALLEST_MATRIX, quantize


class _Rewriter:
    """Builds the new list of nodes. Asked twice for the same node or constant, it makes it once."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.nodes: list[onnx.NodeProto] = []
        self._made: dict[object, str] = {}
        self._names = (f"q{number}" for number in count())

    def constant(self, array: np.ndarray | np.generic) -> str:
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._made:
            self._made[key] = next(self._names)
            self.graph.initializer.append(numpy_helper.from_array(np.asarray(array), self._made[key]))
        return self._made[key]

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        key = (operator, inputs, output, repr(attributes))
        if key not in self._made:
            self._made[key] = output or next(self._names)
            self.nodes.append(helper.make_node(operator, inputs, [self._made[key]], **attributes))
        return self._made[key]

    def matrix(self, array: np.ndarray) -> tuple[str, str]:
        values, scales = quantize(torch.tensor(array))
        return self.constant(values.numpy()), self.constant(scales.numpy())

    def product(self, rows: str, weight: np.ndarray, output: str = "") -> str:
        """`rows @ weight.T`, with each row rounded to uint8 in steps of 1/127 of its own largest value."""
        values, scales = self.matrix(weight)
        last_axis = self.constant(np.array([-1]))
        one, zero = self.constant(np.float32(1)), self.constant(np.uint8(128))
        lowest, highest = self.node("ReduceMin", rows, last_axis), self.node("ReduceMax", rows, last_axis)
        peaks = self.node("Clip", self.node("Max", highest, self.node("Neg", lowest)), self.constant(np.float32(1e-12)))
        steps = self.node("Mul", peaks, self.constant(np.float32(1 / 127)))
        zeros = self.node("Expand", zero, self.node("Shape", steps))
        rounded = self.node("QuantizeLinear", rows, steps, zeros, axis=-1, block_size=weight.shape[1])
        transposed = self.node("Transpose", values)
        product = self.node("MatMulIntegerToFloat", rounded, transposed, one, scales, zero, domain=RUNTIME_DOMAIN)
        return self.node("Mul", product, steps, output=output)

    def lookup(self, table: np.ndarray, indices: str, output: str) -> None:
        values, scales = self.matrix(table)
        rows = self.node("Cast", self.node("Gather", values, indices), to=TensorProto.FLOAT)
        row_scales = self.node("Unsqueeze", self.node("Gather", scales, indices), self.constant(np.array([-1])))
        self.node("Mul", rows, row_scales, output=output)


def quantize_model(model: onnx.ModelProto) -> None:
    """Make each product with a large constant matrix, and each look-up in one, int8."""
    graph = model.graph
    large = {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in graph.initializer
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2 and np.prod(tensor.dims) >= SMALLEST_MATRIX
    }
    rewriter = _Rewriter(graph)
    for node in graph.node:
        attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        inputs, output = node.input, node.output[0]
        if node.op_type == "Transpose" and inputs[0] in large:
            large[output] = large[inputs[0]].T
        if node.op_type == "MatMul" and inputs[1] in large:
            rewriter.product(inputs[0], large[inputs[1]].T, output)
        elif node.op_type == "Gemm" and inputs[1] in large and _is_linear_layer(attributes):
            product = rewriter.product(inputs[0], large[inputs[1]])
            rewriter.node("Sum", product, *filter(None, inputs[2:]), output=output)
        elif node.op_type == "Gather" and inputs[0] in large and not attributes.get("axis"):
            rewriter.lookup(large[inputs[0]], inputs[1], output)
        else:
            rewriter.nodes.append(helper.make_node(node.op_type, inputs, node.output, domain=node.domain))
            rewriter.nodes[-1].attribute.extend(node.attribute)
    _keep_needed(graph, rewriter.nodes)
    if all(opset.domain != RUNTIME_DOMAIN for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid(RUNTIME_DOMAIN, 1))


def _is_linear_layer(attributes: dict[str, float]) -> bool:
    settings = {"alpha": 1, "beta": 1, "transA": 0, **attributes}
    return settings == {"alpha": 1, "beta": 1, "transA": 0, "transB": 1}


def _keep_needed(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    """Keep what the outputs need. The exporter's notes go too: they hold paths on the exporting machine."""
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    initializers = [tensor for tensor in graph.initializer if tensor.name in needed]
    for value in (*graph.input, *graph.output, *initializers):
        value.ClearField("metadata_props")
    graph.CopyFrom(helper.make_graph(kept[::-1], "aspectra", graph.input, graph.output, initializers))


def point_into(model: onnx.ModelProto, weights_file: Path) -> None:
    """Replace each constant that the safetensors file also holds by its place there, so that it is stored once."""
    content = weights_file.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:start])
    ranges = (entry["data_offsets"] for name, entry in header.items() if name != "__metadata__")
    offsets = {content[start + first : start + last]: start + first for first, last in ranges if last - first >= 256}
    for tensor in model.graph.initializer:
        if (offset := offsets.get(tensor.raw_data)) is not None:
            for key, value in ("location", weights_file.name), ("offset", offset), ("length", len(tensor.raw_data)):
                tensor.external_data.add(key=key, value=str(value))
            tensor.data_location = TensorProto.EXTERNAL
            tensor.ClearField("raw_data")
