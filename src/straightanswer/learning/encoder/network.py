"""The network in PyTorch. `graph` writes the same computation as an ONNX graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from straightanswer.learning.encoder.transformer import Transformer
from straightanswer.local.window import SUMMARY_FEATURES, TOKEN_FEATURES, Window

HEAD_SIZE = 256


@dataclass(frozen=True, slots=True)
class Batch:
    """Windows padded to one length. Padding has slot -1."""

    tokens: Tensor
    slots: Tensor
    features: Tensor
    summary: Tensor

    @classmethod
    def of(cls, windows: Sequence[Window], device: torch.device) -> "Batch":
        # Few distinct shapes let the CPU kernels be reused.
        length = -(-max(len(window.tokens) for window in windows) // 8) * 8
        tokens = np.zeros((len(windows), length), dtype=np.int64)
        slots = np.full_like(tokens, -1)
        features = np.zeros((*tokens.shape, TOKEN_FEATURES), dtype=np.float32)
        for row, window in enumerate(windows):
            end = len(window.tokens)
            tokens[row, :end], slots[row, :end] = window.tokens, window.slots
            features[row, :end] = window.features
        summary = np.stack([window.summary for window in windows])
        return cls(*(torch.from_numpy(a).to(device) for a in (tokens, slots, features, summary)))


class Network(nn.Module):
    """An encoder that scores each sentence as evidence, then labels from those it favours."""

    def __init__(self, encoder: Transformer, labels: int) -> None:
        super().__init__()
        size = encoder.shape.size
        self.encoder = encoder
        self.token_features = nn.Linear(TOKEN_FEATURES, size, bias=False)
        nn.init.zeros_(self.token_features.weight)
        self.sentence = nn.Linear(size + TOKEN_FEATURES, HEAD_SIZE)
        self.evidence = nn.Linear(HEAD_SIZE, 1)
        self.hidden = nn.Linear(3 * size + SUMMARY_FEATURES, HEAD_SIZE)
        self.output = nn.Linear(HEAD_SIZE, labels)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return logits for the labels and for the slots, where slot 0 means no evidence."""
        added = self.token_features(batch.features)
        states = self.encoder(batch.tokens, batch.slots, added).float()

        slots = torch.arange(int(batch.slots.max()) + 1, device=states.device)
        members = (batch.slots[:, None, :] == slots[None, :, None]).float()
        sizes = members.sum(dim=2, keepdim=True)
        sentences = members @ states / sizes.clamp(min=1)
        described = torch.cat([sentences, members @ batch.features / sizes.clamp(min=1)], dim=2)
        scores = self.evidence(nn.functional.gelu(self.sentence(described)))[..., 0]
        scores = scores.masked_fill(sizes[..., 0] == 0, -1e4)
        favoured = (scores.softmax(dim=1)[..., None] * sentences).sum(dim=1)
        whole = (sentences * sizes).sum(dim=1) / sizes.sum(dim=1)
        pooled = torch.cat([sentences[:, 0], favoured, whole, batch.summary], dim=1)
        return self.output(nn.functional.gelu(self.hidden(pooled))), scores
