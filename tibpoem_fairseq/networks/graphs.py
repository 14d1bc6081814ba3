"""Deriving a network's two ONNX graphs from its torch module."""

import io
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import onnx
import torch
from onnx.helper import make_node, make_tensor_value_info
from torch import Tensor, nn
from torch.nn import functional as F

from ..decoding.graph import ADDED, NEXT, POOL, SLOTS
from ..decoding.weights import Weights
from ..vocabulary.rows import stanza_source
from ..vocabulary.symbols import ANY_STYLE_ID, EOS_ID, PAD_ID, UNK_ID
from .base import Network
from .lowering import OPSET, without_weights

_OURS = "tibpoem"  # marks a product with weights, until it is known how they are stored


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
        torch.onnx.register_custom_op_symbolic(name, symbolic, OPSET)
    try:
        # The tracing exporter, since the newer one cannot follow a packed sequence through an LSTM.
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                module.eval(), tuple(inputs.values()), file, input_names=list(inputs), output_names=list(outputs),  # type: ignore[arg-type]
                dynamic_axes=axes, opset_version=OPSET, dynamo=False, do_constant_folding=False,
                keep_initializers_as_inputs=True,  # or equal weights, such as untrained zeros, would be merged
            )  # fmt: skip
    finally:
        for name in symbolics:
            torch.onnx.unregister_custom_op_symbolic(name, OPSET)
    return onnx.load_from_string(file.getvalue())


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
        if growing:  # each part is read from the pool, where a slot has its heads after those of the part before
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
    return {name: without_weights(model, network, weights) for name, model in traced.items()}
