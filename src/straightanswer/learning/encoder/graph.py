"""The network as a fused int8 ONNX graph that reads one unpadded window.

It is written node by node, since a traced graph only fuses when its patterns happen to match.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from straightanswer.learning.encoder.network import Network
from straightanswer.learning.encoder.outliers import input_divisors
from straightanswer.learning.encoder.transformer import (
    Layer,
    Shape,
    Transformer,
    distance_buckets,
)
from straightanswer.local.window import SUMMARY_FEATURES, TOKEN_FEATURES, Window

_RUNTIME = "com.microsoft"
# Seven bits: on x86 processors without VNNI, products of full eight-bit weights can overflow.
_WEIGHT_RANGE = 63
_WORDS = "encoder.words"
_SCALES, _SHRINKING = ":scales", ":shrinking"


class _Graph:
    def __init__(self, network: Network, divisors: dict[nn.Module, Tensor]) -> None:
        self._divisors = divisors
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._names = (f"t{number}" for number in count())
        # Weights keep their PyTorch names, so that training can start again from the graph.
        self._weight_names: dict[Tensor, str] = {
            weight: name for name, weight in network.named_parameters()
        }

    def constant(self, value: Any, name: str | None = None) -> str:
        if isinstance(value, Tensor):
            name, value = self._weight_names[value], value.detach().cpu().numpy()
        self.constants.append(numpy_helper.from_array(np.asarray(value), name or next(self._names)))
        return self.constants[-1].name

    def quantised(
        self, weight: Tensor, largest: int, factor: Tensor | float = 1
    ) -> tuple[str, str]:
        """Add a matrix as whole numbers, and a scale for each of its rows."""
        name, weight = self._weight_names[weight], weight.detach().cpu() * factor
        scales = weight.abs().amax(dim=1).clamp(min=1e-8) / largest
        whole = (weight / scales[:, None]).round().to(torch.int8).numpy()
        stored = whole if name == _WORDS else whole.T
        return self.constant(stored, name), self.constant(scales.numpy(), name + _SCALES)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input that is not a name becomes a constant."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [next(self._names)], **attributes))
        return str(self.nodes[-1].output[0])

    def linear(self, source: str, layer: nn.Linear) -> str:
        return self.op("Gemm", source, layer.weight, layer.bias, transB=1)

    def int8_linear(self, source: str, layer: nn.Linear) -> str:
        divisor = self._divisors.get(layer, 1)
        if isinstance(divisor, Tensor):
            name = self._weight_names[layer.weight] + _SHRINKING
            source = self.op("Mul", source, self.constant((1 / divisor).numpy(), name))
        weight = self.quantised(layer.weight, _WEIGHT_RANGE, divisor)
        return self.op("DynamicQuantizeMatMul", source, *weight, "", layer.bias, domain=_RUNTIME)

    def normalise(self, source: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", source, norm.weight, norm.bias, epsilon=norm.eps)

    def floats(self, source: str) -> str:
        return self.op("Cast", source, to=TensorProto.FLOAT)


def to_onnx(network: Network, typical: Sequence[Window]) -> onnx.ModelProto:
    graph = _Graph(network, input_divisors(network, typical))
    states = _embeddings(graph, network.encoder)
    shape = network.encoder.shape
    buckets = _buckets(graph, shape) if shape.relative else None
    for depth, layer in enumerate(network.encoder.layers):
        assert isinstance(layer, Layer)
        if depth == shape.frozen_layers:
            added = graph.op("Gemm", "features", network.token_features.weight, transB=1)
            states = graph.op("Add", states, added)
        states = _layer(graph, states, layer, buckets)
    labels, evidence = _head(graph, graph.op("Squeeze", states, [0]), network)

    describe, real, whole = helper.make_tensor_value_info, TensorProto.FLOAT, TensorProto.INT64
    inputs = [
        describe("tokens", whole, ["length"]),
        describe("slots", whole, ["length"]),
        describe("features", real, ["length", TOKEN_FEATURES]),
        describe("summary", real, [SUMMARY_FEATURES]),
    ]
    outputs = [describe(labels, real, ["labels"]), describe(evidence, real, ["sentences"])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=10,
        doc_string=json.dumps(asdict(shape)),
    )


def from_onnx(path: Path) -> Network:
    """Rebuild the network that a graph was written from, to within the rounding of its weights."""
    model = onnx.load(path, load_external_data=False)
    stored = {
        each.name: torch.tensor(numpy_helper.to_array(each)) for each in model.graph.initializer
    }
    network = Network(
        Transformer(Shape(**json.loads(model.doc_string))), len(stored["output.bias"])
    )
    for name, weight in network.named_parameters():
        value = stored[name]
        if (scales := stored.get(name + _SCALES)) is not None:
            value = (value if name == _WORDS else value.T) * scales[:, None]
        weight.data.copy_(value * stored.get(name + _SHRINKING, 1))
    return network


def _embeddings(graph: _Graph, encoder: Transformer) -> str:
    table, scales = graph.quantised(encoder.words, 127)
    words = graph.floats(graph.op("Gather", table, "tokens"))
    words = graph.op("Mul", words, graph.op("Unsqueeze", graph.op("Gather", scales, "tokens"), [1]))
    if not encoder.shape.relative:
        segments = graph.op("Gather", encoder.segments, graph.op("Min", "slots", 1))
        places = graph.op("Slice", encoder.places, [0], graph.op("Shape", "tokens"))
        words = graph.op("Add", words, graph.op("Add", segments, places))
    return graph.normalise(graph.op("Unsqueeze", words, [0]), encoder.norm)


def _buckets(graph: _Graph, shape: Shape) -> str:
    """Add the bucket of the distance between every two tokens, repeated for each head."""
    length = graph.op("Squeeze", graph.op("Shape", "tokens"))
    places = graph.op("Range", 0, length, 1)
    column = graph.op("Unsqueeze", graph.op("Add", places, shape.longest), [1])
    table = distance_buckets(shape.longest).astype(np.int32)
    buckets = graph.op("Gather", table, graph.op("Sub", column, places))
    return graph.op("Expand", buckets, [1, shape.heads, 1, 1])


def _distance_scores(graph: _Graph, query: str, key: str, layer: Layer, buckets: str) -> str:
    terms = []
    for source, table in ((query, layer.distance_keys), (key, layer.distance_queries)):
        by_head = graph.op("Reshape", source, [1, 0, layer.shape.heads, -1])
        terms.append((graph.op("Transpose", by_head, perm=[0, 2, 1, 3]), graph.constant(table)))
    forward = graph.op("GatherElements", graph.op("MatMul", *terms[0]), buckets, axis=3)
    backward = graph.op("FusedMatMul", *terms[1][::-1], transA=1, transB=1, domain=_RUNTIME)
    return graph.op("Add", forward, graph.op("GatherElements", backward, buckets, axis=2))


def _layer(graph: _Graph, states: str, layer: Layer, buckets: str | None) -> str:
    query, key, value = (
        graph.int8_linear(states, project) for project in (layer.query, layer.key, layer.value)
    )
    distances = _distance_scores(graph, query, key, layer, buckets) if buckets else ""
    mixed = graph.op(
        "MultiHeadAttention",
        *(query, key, value, "", "", distances),
        num_heads=layer.shape.heads,
        scale=layer.shape.attention_scale,
        domain=_RUNTIME,
    )
    attended = graph.int8_linear(mixed, layer.attended)
    states = graph.normalise(graph.op("Add", attended, states), layer.attended_norm)
    wide = graph.op("Gelu", graph.int8_linear(states, layer.widen))
    changed = graph.int8_linear(wide, layer.narrow)
    return graph.normalise(graph.op("Add", changed, states), layer.output_norm)


def _head(graph: _Graph, states: str, network: Network) -> tuple[str, str]:
    slots = graph.op("Add", graph.op("ReduceMax", "slots", keepdims=0), 1)
    column = graph.op("Unsqueeze", graph.op("Range", 0, slots, 1), [1])
    members = graph.floats(graph.op("Equal", column, "slots"))
    shares = graph.op("Div", members, graph.op("ReduceSum", members, [1]))
    sentences = graph.op("MatMul", shares, states)
    described = graph.op("Concat", sentences, graph.op("MatMul", shares, "features"), axis=1)
    scores = graph.op("Gelu", graph.linear(described, network.sentence))
    scores = graph.op("Squeeze", graph.linear(scores, network.evidence), [1])
    evidence = graph.op("Softmax", scores)

    question = graph.op("Gather", sentences, 0)
    favoured = graph.op("MatMul", evidence, sentences)
    whole = graph.op("ReduceMean", states, [0], keepdims=0)
    pooled = graph.op("Concat", question, favoured, whole, "summary", axis=0)
    hidden = graph.op("Gelu", graph.linear(graph.op("Unsqueeze", pooled, [0]), network.hidden))
    logits = graph.op("Squeeze", graph.linear(hidden, network.output), [0])
    return graph.op("Softmax", logits), evidence
