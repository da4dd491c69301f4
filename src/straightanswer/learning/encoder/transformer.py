"""The encoder in PyTorch: BERT's layers, with DeBERTa's relative positions where it has them."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from straightanswer.local.text import Ints

# Distances up to this are told apart exactly. Beyond it they share ever wider buckets.
EXACT_DISTANCE = 12
BUCKETS_PER_SIDE = 31
BUCKETS = 2 * BUCKETS_PER_SIDE + 1
_BUCKET_GROWTH = 1.16


@dataclass(frozen=True, slots=True)
class Shape:
    vocabulary: int
    size: int
    inner_size: int
    layers: int
    heads: int
    longest: int
    epsilon: float
    # Positions enter each layer's attention as distances, instead of the embeddings as places.
    relative: bool

    @property
    def frozen_layers(self) -> int:
        """Leaving the lowest third as pretrained, with the embeddings, is faster and no worse."""
        return self.layers // 3

    @property
    def attention_scale(self) -> float:
        """Relative attention is a sum of three products, where the plain kind has one."""
        return 1 / math.sqrt(self.size // self.heads * (3 if self.relative else 1))


def distance_buckets(longest: int) -> Ints:
    """Return the bucket of each distance from `-longest` to `longest`."""
    distances = np.arange(-longest, longest + 1)
    sizes = np.abs(distances)
    beyond = np.ceil(np.log(sizes.clip(EXACT_DISTANCE) / EXACT_DISTANCE) / np.log(_BUCKET_GROWTH))
    steps = np.minimum(sizes.clip(max=EXACT_DISTANCE) + beyond, BUCKETS_PER_SIDE)
    return np.asarray(np.sign(distances) * steps + BUCKETS_PER_SIDE, dtype=np.int64)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.query, self.key, self.value, self.attended = (
            nn.Linear(shape.size, shape.size) for _ in range(4)
        )
        self.widen = nn.Linear(shape.size, shape.inner_size)
        self.narrow = nn.Linear(shape.inner_size, shape.size)
        self.attended_norm = nn.LayerNorm(shape.size, shape.epsilon)
        self.output_norm = nn.LayerNorm(shape.size, shape.epsilon)
        if shape.relative:
            # Scaled already, and left as pretraining made them.
            self.distance_keys, self.distance_queries = (
                nn.Parameter(torch.zeros(shape.heads, shape.size // shape.heads, BUCKETS), False)
                for _ in range(2)
            )

    def forward(self, states: Tensor, padding: Tensor, buckets: Tensor) -> Tensor:
        rows, length, _ = states.shape
        query, key, value = (
            project(states).view(rows, length, self.shape.heads, -1).transpose(1, 2).contiguous()
            for project in (self.query, self.key, self.value)
        )
        scores = query * self.shape.attention_scale @ key.mT + padding
        if self.shape.relative:
            scores += (query @ self.distance_keys).gather(3, buckets)
            scores += (self.distance_queries.mT @ key.mT).gather(2, buckets)
        mixed = (scores.softmax(dim=3) @ value).transpose(1, 2).flatten(2)
        states = self.attended_norm(states + self.attended(mixed))
        changed = self.narrow(nn.functional.gelu(self.widen(states)))
        return torch.as_tensor(self.output_norm(states + changed))


class Transformer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Parameter(torch.zeros(shape.vocabulary, shape.size))
        if not shape.relative:
            self.segments = nn.Parameter(torch.zeros(2, shape.size))
            self.places = nn.Parameter(torch.zeros(shape.longest, shape.size))
        self.norm = nn.LayerNorm(shape.size, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        for name, weight in self.named_parameters():
            weight.requires_grad &= name.startswith("layers.")
        self.layers[: shape.frozen_layers].requires_grad_(False)

    def forward(self, tokens: Tensor, slots: Tensor, added: Tensor) -> Tensor:
        """Return each token's state. `added` joins above the frozen layers. Slot -1 is padding."""
        length, longest = tokens.shape[1], self.shape.longest
        states = self.words[tokens]
        if not self.shape.relative:
            states = states + self.segments[(slots > 0).long()] + self.places[:length]
        states = self.norm(states)
        padding = (slots < 0)[:, None, None].to(states.dtype) * -1e4
        distances = np.subtract.outer(np.arange(length), np.arange(length))
        buckets = torch.from_numpy(distance_buckets(longest)[distances + longest]).to(tokens.device)
        # Or every `gather` would make this copy for itself.
        buckets = buckets.expand(len(tokens), self.shape.heads, -1, -1).contiguous()
        for depth, layer in enumerate(self.layers):
            if depth == self.shape.frozen_layers:
                states = states + added.to(states.dtype)
            states = layer(states, padding, buckets)
        return torch.as_tensor(states)
