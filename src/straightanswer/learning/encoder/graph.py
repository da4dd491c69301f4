"""The network as a fused int8 ONNX graph that reads one unpadded window.

It is written node by node, since a traced graph only fuses when its patterns happen to match.
"""

import json
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from straightanswer.learning.encoder.network import FEATURE_SCALE, Network
from straightanswer.local.window import SUMMARY_FEATURES, TOKEN_FEATURES

_RUNTIME = "com.microsoft"
# Seven bits: on x86 processors without VNNI, products of full eight-bit weights can overflow.
_WEIGHT_RANGE = 63
_WORDS = "encoder.embeddings.word_embeddings.weight"
_SCALES = ":scales"


class _Graph:
    def __init__(self, network: Network) -> None:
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

    def quantised(self, weight: Tensor, largest: int) -> tuple[str, str]:
        """Add a matrix as whole numbers, and a scale for each of its rows."""
        name, weight = self._weight_names[weight], weight.detach().cpu()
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
        inputs = (source, *self.quantised(layer.weight, _WEIGHT_RANGE), "", layer.bias)
        return self.op("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def add_and_normalise(self, source: str, skip: str, norm: nn.LayerNorm) -> str:
        total = self.op("Add", source, skip)
        return self.op("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def floats(self, source: str) -> str:
        return self.op("Cast", source, to=TensorProto.FLOAT)


def to_onnx(network: Network) -> onnx.ModelProto:
    graph = _Graph(network)
    states = _embeddings(graph, network)
    for layer in network.encoder.encoder.layer:
        states = _layer(graph, states, layer, network.encoder.config.num_attention_heads)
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
        doc_string=network.encoder.config.to_json_string(),
    )


def from_onnx(path: Path) -> Network:
    """Rebuild the network that a graph was written from, to within the rounding of its weights."""
    model = onnx.load(path, load_external_data=False)
    stored = {
        each.name: torch.tensor(numpy_helper.to_array(each)) for each in model.graph.initializer
    }
    config = BertConfig(**json.loads(model.doc_string) | {"attn_implementation": "eager"})
    network = Network(BertModel(config, add_pooling_layer=False), len(stored["output.bias"]))
    for name, weight in network.named_parameters():
        value = stored[name]
        if (scales := stored.get(name + _SCALES)) is not None:
            value = (value if name == _WORDS else value.T) * scales[:, None]
        weight.data.copy_(value)
    return network


def _embeddings(graph: _Graph, network: Network) -> str:
    embeddings = network.encoder.embeddings
    table, scales = graph.quantised(embeddings.word_embeddings.weight, 127)
    words = graph.floats(graph.op("Gather", table, "tokens"))
    words = graph.op("Mul", words, graph.op("Unsqueeze", graph.op("Gather", scales, "tokens"), [1]))
    added = graph.op(
        "Gemm", "features", network.token_features.weight, alpha=FEATURE_SCALE, transB=1
    )
    positions = embeddings.position_embeddings.weight
    positions = graph.op("Slice", positions, [0], graph.op("Shape", "tokens"))
    segment = graph.op("Min", "slots", 1)
    segments = graph.op("Gather", embeddings.token_type_embeddings.weight, segment)
    content, place = (
        graph.op("Unsqueeze", graph.op("Add", *pair), [0])
        for pair in ((words, added), (positions, segments))
    )
    return graph.add_and_normalise(content, place, embeddings.LayerNorm)


def _layer(graph: _Graph, states: str, layer: Any, heads: int) -> str:
    attention = layer.attention
    projections = (attention.self.query, attention.self.key, attention.self.value)
    inputs = [graph.int8_linear(states, projection) for projection in projections]
    attended = graph.op("MultiHeadAttention", *inputs, num_heads=heads, domain=_RUNTIME)
    attended = graph.int8_linear(attended, attention.output.dense)
    states = graph.add_and_normalise(attended, states, attention.output.LayerNorm)
    wide = graph.op("Gelu", graph.int8_linear(states, layer.intermediate.dense))
    narrow = graph.int8_linear(wide, layer.output.dense)
    return graph.add_and_normalise(narrow, states, layer.output.LayerNorm)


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
