"""Deriving a network's two ONNX graphs from its torch module."""

import io
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx.helper import make_node, make_opsetid, make_tensor_value_info, np_dtype_to_tensor_dtype
from torch import Tensor, nn
from torch.nn import functional as F

from ..decoding.graph import ADDED, NEXT, POOL, SLOTS
from ..decoding.weights import SCALE, Weights, in_form
from ..vocabulary.rows import stanza_source
from ..vocabulary.symbols import ANY_STYLE_ID, EOS_ID, PAD_ID, UNK_ID
from .base import Network

_OPSET = 20
_OURS = "tibpoem"  # marks a product with weights, until it is known how they are stored
_PREFIX = "network."
# Inputs get 7 bits: on processors without VNNI, the sum of two products of 8 bits would overflow.
_CONSTANTS = {"last_axis": np.array([-1]), "byte_step": np.array(1 / 63, np.float32), "zero": np.array(64, np.uint8)}


class _Method(nn.Module):
    """The exporter traces only a module's `forward`."""

    def __init__(self, network: Network, method: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.network, self.method = network, method

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.method(*inputs)


def _typed_like(result: Any, x: Any) -> Any:
    rank = x.type().dim()
    return result.setType(x.type() if rank is None else x.type().with_sizes([None] * rank))


def _linear(graph: Any, x: Any, weight: Any, bias: Any) -> Any:
    product = _typed_like(graph.op(f"{_OURS}::Linear", x, weight), x)
    return product if bias.node().mustBeNone() else graph.op("Add", product, bias)


def _rms_norm(graph: Any, x: Any, shape: Any, weight: Any, epsilon: Any) -> Any:
    width = graph.op("Shape", x, start_i=-1)
    ones = graph.op("ConstantOfShape", width, value_t=torch.ones(1))
    epsilon = torch.onnx.symbolic_helper._parse_arg(epsilon, "f")
    return _typed_like(graph.op(f"{_OURS}::SimplifiedLayerNormalization", x, ones, epsilon_f=epsilon), x)


def _chunks(graph: Any, x: Any, count: Any, axis: Any, _outputs: int) -> Any:
    """A recurrent cell's gates. The exporter's own would need to know their width."""
    axis = torch.onnx.symbolic_helper._parse_arg(axis, "i")
    return graph.op("Split", x, axis_i=axis, num_outputs_i=_outputs, outputs=_outputs)


def _attention(graph: Any, query: Any, keys: Any, values: Any, bias: Any, *options: Any) -> Any:
    """Of one new place. Its key and value are used apart from the earlier ones, since joining them would copy those."""
    scale = torch.onnx.symbolic_helper._parse_arg(options[2], "f")
    scale, zero, last, end = (
        graph.op("Constant", value_t=torch.tensor(value)) for value in (scale, [0], [-1], [sys.maxsize])
    )
    query = graph.op("Mul", query, scale)
    (earlier_keys, key), (earlier_values, value) = keys.node().inputs(), values.node().inputs()
    scores = (
        graph.op("MatMul", query, graph.op("Transpose", earlier_keys, perm_i=[0, 1, 3, 2])),
        graph.op("ReduceSum", graph.op("Mul", query, key), last),
    )
    weights = graph.op("Softmax", graph.op("Add", graph.op("Concat", *scores, axis_i=-1), bias), axis_i=-1)
    return graph.op(
        "Add",
        graph.op("MatMul", graph.op("Slice", weights, zero, last, last), earlier_values),
        graph.op("Mul", graph.op("Slice", weights, last, end, last), value),
    )


def _trace(module: _Method, inputs: dict[str, Tensor], outputs: Sequence[str]) -> onnx.ModelProto:
    """Every axis may vary but the width of vectors, and the heads of the pool."""
    axes = {
        name: {axis: f"{name}.{axis}" for axis in range(value.dim() - value.is_floating_point() - (name == POOL))}
        for name, value in inputs.items()
    }
    file = io.BytesIO()
    symbolics: dict[str, Callable[..., Any]] = {
        "aten::linear": _linear,
        "aten::unsafe_chunk": _chunks,
        "aten::rms_norm": _rms_norm,
        "aten::scaled_dot_product_attention": _attention,
    }
    for name, symbolic in symbolics.items():
        torch.onnx.register_custom_op_symbolic(name, symbolic, _OPSET)
    try:
        # The tracing exporter, since the newer one cannot follow a packed sequence through an LSTM.
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                module.eval(), tuple(inputs.values()), file, input_names=list(inputs), output_names=list(outputs),  # type: ignore[arg-type]
                dynamic_axes=axes, opset_version=_OPSET, dynamo=False, do_constant_folding=False,
                keep_initializers_as_inputs=True,  # or equal weights, such as untrained zeros, would be merged
            )  # fmt: skip
    finally:
        for name in symbolics:
            torch.onnx.unregister_custom_op_symbolic(name, _OPSET)
    return onnx.load_from_string(file.getvalue())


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


def _without_weights(model: onnx.ModelProto, network: Network, weights: Weights) -> tuple[bytes, list[str]]:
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
    model.opset_import.extend([make_opsetid("", _OPSET), make_opsetid("com.microsoft", 1)])
    graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in _CONSTANTS.items())
    for name in wanted:
        values = in_form(weights, name)
        tensor = graph.initializer.add(name=name, dims=values.shape, data_type=np_dtype_to_tensor_dtype(values.dtype))
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="given-when-loaded")
    for result in graph.output:
        result.type.tensor_type.ClearField("shape")
    return model.SerializeToString(), wanted


def _return_only_added(graph: onnx.GraphProto, growing: Sequence[str]) -> None:
    """Each of these outputs is the places before joined to the new one. Return just the new ones, together."""
    makers = {result: node for node in graph.node for result in node.output}
    joins = [makers[NEXT + name] for name in growing]
    graph.node.append(make_node("Concat", [join.input[1] for join in joins], [ADDED], axis=1))
    for join in joins:
        graph.node.remove(join)
    del graph.output[-len(growing) :]
    graph.output.append(make_tensor_value_info(ADDED, onnx.TensorProto.FLOAT, None))


@torch.no_grad()
def derive_graphs(network: Network, weights: Weights) -> dict[str, tuple[bytes, list[str]]]:
    """For "start" and "step", the graph and the weights that it must be given."""
    source = torch.tensor([stanza_source(7, ANY_STYLE_ID, [[UNK_ID]])] * 2)
    source[1, -1] = PAD_ID  # so that the trace takes the path that copes with padding
    fixed, previous = torch.full((2, 28), PAD_ID), torch.full((2, 3), EOS_ID)
    first = network.start(source, fixed)
    state = network.advance(first, previous[:, :-1], 0)[1]
    after = network.advance(state, previous, -1)[1]
    growing = [name for name in first if after[name].shape != state[name].shape]  # (B, heads, T, width)
    names = [name for name in first if name not in growing]
    changing = [name for name in names if after[name] is not state[name]] + growing
    inputs = {"previous": previous} | {name: state[name] for name in names}
    if growing:
        rows, heads, places, width = state[growing[0]].shape
        inputs[POOL] = torch.zeros(1, len(growing) * heads, width)
        inputs[SLOTS] = torch.zeros(rows, places, dtype=torch.long)

    def start(source: Tensor, fixed: Tensor) -> tuple[Tensor, ...]:
        return tuple(map(network.start(source, fixed).__getitem__, names))

    def step(*parts: Tensor) -> tuple[Tensor, ...]:
        given = dict(zip(inputs, parts, strict=True))
        if growing:
            vectors, index = given[POOL].reshape(-1, width), given[SLOTS][:, None] * (len(growing) * heads)
            for name, own in zip(growing, torch.arange(len(growing) * heads).view(-1, heads, 1).tolist(), strict=True):
                given[name] = F.embedding(index + torch.tensor(own), vectors)
        hidden, after = network.advance(given, given["previous"], -1)
        return network.output.log_probs(hidden[:, 0]), *(after[name] for name in changing)

    traced = {
        "start": _trace(_Method(network, start), {"source": source, "fixed": fixed}, names),
        "step": _trace(_Method(network, step), inputs, ["log_probs", *(NEXT + name for name in changing)]),
    }
    if growing:
        _return_only_added(traced["step"].graph, growing)
    return {name: _without_weights(model, network, weights) for name, model in traced.items()}
