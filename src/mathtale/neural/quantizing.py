"""A graph's large weights as int8, and back.

ONNX Runtime's own quantizer stores a tied weight twice and renames it, so no training could start from it.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

_LARGE = 4096
_LIMIT = 63  # a CPU without VNNI adds pairs of products in 16 bits
_INT8, _SCALE, _INT16 = ":int8", ":scale", ":int16"


def quantize(model: ModelProto) -> ModelProto:
    graph, first = model.graph, []
    for node in [n for n in graph.node if n.op_type == "Constant" and n.attribute[0].t.ByteSize() > _LARGE]:
        graph.initializer.append(
            numpy_helper.from_array(numpy_helper.to_array(node.attribute[0].t), node.output[0])
        )
        graph.node.remove(node)
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    small = set()
    for name, array in list(arrays.items()):
        if array.size < _LARGE:
            continue
        if array.dtype == np.int64 and np.abs(array).max() < 2**15:
            arrays[name + _INT16] = arrays.pop(name).astype(np.int16)
            first.append(helper.make_node("Cast", [name + _INT16], [name], to=TensorProto.INT64))
        elif array.dtype == np.float32 and array.ndim == 2:
            scale = np.maximum(np.abs(arrays.pop(name)).max(1), 1e-12) / _LIMIT
            arrays |= {name + _INT8: np.round(array / scale[:, None]).astype(np.int8), name + _SCALE: scale}
            first += _widened(name + _INT8, name + _SCALE, name)
            small.add(name)
    arrays["last axis"] = np.array([-1])
    nodes = _needed(first + _rewritten(list(graph.node), small, set(arrays)), {o.name for o in graph.output})
    used = {name for node in nodes for name in node.input}
    kept = [numpy_helper.from_array(array, name) for name, array in arrays.items() if name in used]
    versions = {each.domain: each.version for each in model.opset_import} | {"com.microsoft": 1}
    imports = [helper.make_opsetid(*pair) for pair in versions.items()]
    rebuilt = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    return helper.make_model(rebuilt, opset_imports=imports, ir_version=model.ir_version)


def weights_in(model: ModelProto) -> dict[str, NDArray[np.float32]]:
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    names = [name.removesuffix(_INT8) for name in arrays if name.endswith(_INT8)]
    return arrays | {name: arrays[name + _INT8] * arrays[name + _SCALE][:, None] for name in names}


def _widened(rows: str, scales: str, name: str) -> list[NodeProto]:
    return [
        helper.make_node("Cast", [rows], [f"{name}:rows"], to=TensorProto.FLOAT),
        helper.make_node("Unsqueeze", [scales, "last axis"], [f"{name}:scales"]),
        helper.make_node("Mul", [f"{name}:rows", f"{name}:scales"], [name]),
    ]


def _rewritten(nodes: list[NodeProto], small: set[str], constants: set[str]) -> list[NodeProto]:
    """Products and look-ups work on the int8 weights. Other nodes get them widened, once, at loading."""
    turned = {n.output[0]: n.input[0] for n in nodes if n.op_type == "Transpose" and n.input[0] in small}
    users = defaultdict(list)
    for node in nodes:
        for name in node.input:
            users[name].append(node)
    rewritten, done = [], set()
    for node in nodes:
        out = node.output[0]
        if node.op_type == "MatMul" and node.input[1] in turned:
            weight = turned[node.input[1]]
            bias, (after, *others) = "", users[out] or [node]
            if after.op_type == "Add" and not others and after.input[0] in constants:
                bias, out = after.input[0], after.output[0]
                done.add(out)
            inputs = [node.input[0], f"{out}:weight", weight + _SCALE, "", bias]
            rewritten.append(helper.make_node("Transpose", [weight + _INT8], [inputs[1]]))
            rewritten.append(helper.make_node("DynamicQuantizeMatMul", inputs, [out], domain="com.microsoft"))
        elif node.op_type == "Gather" and (weight := node.input[0]) in small:
            for part in (_INT8, _SCALE):
                rewritten.append(helper.make_node("Gather", [weight + part, node.input[1]], [out + part]))
            rewritten += _widened(out + _INT8, out + _SCALE, out)
        elif out not in done:
            rewritten.append(node)
    return rewritten


def _needed(nodes: list[NodeProto], wanted: set[str]) -> list[NodeProto]:
    kept = []
    for node in reversed(nodes):
        if wanted & set(node.output):
            wanted = wanted | set(node.input)
            kept.append(node)
    return kept[::-1]
