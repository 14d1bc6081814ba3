"""Taking the weights out of a traced graph, so that it reads them as they are stored: in floats or in 8 bits."""

import numpy as np
import onnx
from onnx.helper import make_node, make_opsetid, np_dtype_to_tensor_dtype

from ..decoding.weights import SCALE, Weights, in_form
from .base import Network

OPSET = 20
_PREFIX = "network."
# Inputs get 7 bits: on processors without VNNI, the sum of two products of 8 bits would overflow.
_CONSTANTS = {"last_axis": np.array([-1]), "byte_step": np.array(1 / 63, np.float32), "zero": np.array(64, np.uint8)}


def _product_in_8_bits(x: str, matrix: str, result: str) -> list[onnx.NodeProto]:
    """Each row of `x` is rounded by a scale of its own, so that its batch-mates cannot change its result."""
    columns, size, largest, scaled, rounded, product = (
        f"{result}.{part}" for part in "columns size largest scaled rounded product".split()
    )
    return [
        make_node("Transpose", [f"{matrix}:stored"], [columns]),  # done once, on loading
        make_node("Abs", [x], [size]),
        make_node("ReduceMax", [size, "last_axis"], [largest]),
        make_node(
            "Div", [x, largest], [scaled]
        ),  # a row of zeros gives NaN, which rounds to a byte and is then times 0
        make_node("QuantizeLinear", [scaled, "byte_step", "zero"], [rounded]),
        make_node(
            "MatMulIntegerToFloat",
            [rounded, columns, "byte_step", f"{matrix}:column_scales", "zero"],
            [product],
            domain="com.microsoft",
        ),
        make_node("Mul", [product, largest], [result]),
    ]


def _lowered(node: onnx.NodeProto, stored: dict[str, str], weights: Weights) -> list[onnx.NodeProto]:
    """The nodes that do `node`'s work on weights in the form that they are stored in."""
    inputs = [f"{stored[name]}:floats" if name in stored else name for name in node.input]
    result, matrix = node.output[0] if node.output else "", next(filter(None, map(stored.get, node.input)), "")
    is_8_bit = matrix + SCALE in weights
    if node.op_type == "Linear" and is_8_bit:
        return _product_in_8_bits(inputs[0], matrix, result)
    if node.op_type == "Linear":
        return [
            make_node("Transpose", inputs[1:], [f"{result}.turned"]),
            make_node("MatMul", [inputs[0], f"{result}.turned"], [result]),
        ]
    if node.op_type == "Gather" and is_8_bit:
        nodes = []
        for name, part in ((matrix, f"{result}.values"), (matrix + SCALE, f"{result}.scales")):
            nodes.append(make_node("Gather", [f"{name}:stored", inputs[1]], [f"{part}.stored"]))
            nodes.append(make_node("Cast", [f"{part}.stored"], [part], to=onnx.TensorProto.FLOAT))
        return [*nodes, make_node("Mul", [f"{result}.values", f"{result}.scales"], [result])]
    node.input[:], node.domain = inputs, ""
    return [node]


def without_weights(model: onnx.ModelProto, network: Network, weights: Weights) -> tuple[bytes, list[str]]:
    graph = model.graph
    first_names = {parameter: name for name, parameter in network.named_parameters()}  # a tied weight has two
    stored = {
        given.name: first_names[network.get_parameter(given.name.removeprefix(_PREFIX))] for given in graph.initializer
    }
    nodes = [lowered for node in graph.node for lowered in _lowered(node, stored, weights)]
    inputs = [given for given in graph.input if given.name not in stored]
    wanted = sorted({name for node in nodes for name in node.input if name.rpartition(":")[0] in weights})
    for node in nodes:
        node.name = node.doc_string = ""  # which would hold the paths of the code
    for part in (graph.node, graph.input, graph.initializer, graph.value_info, model.opset_import):
        del part[:]
    graph.node.extend(nodes)
    graph.input.extend(inputs)
    model.opset_import.extend([make_opsetid("", OPSET), make_opsetid("com.microsoft", 1)])
    graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in _CONSTANTS.items())
    for name in wanted:
        values = in_form(weights, name)
        tensor = graph.initializer.add(name=name, dims=values.shape, data_type=np_dtype_to_tensor_dtype(values.dtype))
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="given-when-loaded")
    for result in graph.output:
        result.type.tensor_type.ClearField("shape")
    return model.SerializeToString(), wanted
