"""The training loop: batches, steps, a running average of the weights, and checkpoints."""

import copy
import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from straightanswer.core.files import replacing
from straightanswer.learning.encoder.augment import Augmenter
from straightanswer.learning.encoder.example import Example
from straightanswer.learning.encoder.network import Batch, Network
from straightanswer.learning.encoder.recipe import Recipe
from straightanswer.local.window import Reader, Window

# A step takes two groups, each of similar lengths: little padding, yet long and short together.
GROUP, GROUPS_PER_STEP = 8, 2
STEP_SIZE = GROUP * GROUPS_PER_STEP
STEPS_PER_BLOCK = 32
MADE_SHARE = 0.04
HEAD_RATE = 8

Group = list[tuple[Example, Window]]


class Trainer:
    def __init__(
        self,
        network: Network,
        examples: Sequence[Example],
        reader: Reader,
        augmenter: Augmenter,
        recipe: Recipe,
    ) -> None:
        self.examples, self.reader, self.augmenter = examples, reader, augmenter
        self.recipe = recipe
        self.step = 0
        self.steps = math.ceil(recipe.epochs * len(examples) / STEP_SIZE)
        self.device = torch.accelerator.current_accelerator(True) or torch.device("cpu")
        self.network = network.to(self.device)
        self.average = copy.deepcopy(network)
        # Passes run on a bf16 copy where that is fast. Updates accumulate in the fp32 original.
        self.working = copy.deepcopy(network)
        if _has_bf16(self.device):
            self.working.encoder.to(torch.bfloat16)
        self.weights = _trained(network)
        encoder = [w for name, w in self.weights.items() if name.startswith("encoder.")]
        head = [w for name, w in self.weights.items() if not name.startswith("encoder.")]
        self.optimiser = torch.optim.AdamW(
            [{"params": encoder, "scale": 1}, {"params": head, "scale": HEAD_RATE}],
            betas=(0.9, 0.99),
            weight_decay=0.01,
            fused=True,
        )

    def run(self) -> Iterator[float]:
        """Take the remaining steps, yielding the loss after each."""
        working, average = _trained(self.working), _trained(self.average)
        for groups in islice(self._schedule(), max(0, self.steps - self.step)):
            with torch.no_grad():
                for name, weight in self.weights.items():
                    working[name].copy_(weight)
            total = 0.0
            for group in groups:
                loss = self._loss(group) / len(groups)
                loss.backward()
                total += loss.item()
            for name, weight in self.weights.items():
                gradient, working[name].grad = working[name].grad, None
                weight.grad = None if gradient is None else gradient.float()
            torch.nn.utils.clip_grad_norm_(self.weights.values(), 2.0)
            for settings in self.optimiser.param_groups:
                settings["lr"] = self._rate() * settings["scale"]
            self.optimiser.step()
            self.step += 1
            with torch.no_grad():
                for name, weight in self.weights.items():
                    average[name].lerp_(weight, min(1.0, 10 / self.step))
            yield total

    def save(self, path: Path) -> None:
        tensors = {"step": torch.tensor(self.step)}
        average = _trained(self.average)
        for name, weight in self.weights.items():
            state = {"weight": weight, "average": average[name], **self.optimiser.state[weight]}
            tensors |= {f"{kind}/{name}": value.detach() for kind, value in state.items()}
        with replacing(path) as partial:
            save_file(tensors, partial)

    def restore(self, path: Path) -> None:
        tensors = load_file(path)
        self.step = int(tensors.pop("step"))
        average = _trained(self.average)
        for key, value in tensors.items():
            kind, name = key.split("/")
            if kind in ("weight", "average"):
                (self.weights if kind == "weight" else average)[name].data.copy_(value)
            else:
                self.optimiser.state[self.weights[name]][kind] = value.to(self.device).clone()

    def _rate(self) -> float:
        """Warm up, hold for the first half, then fall to zero."""
        warm_up = (self.step + 1) / min(100, 1 + self.steps // 10)
        return self.recipe.learning_rate * min(1, warm_up, 2 * (1 - self.step / self.steps))

    def _loss(self, group: Group) -> Tensor:
        labels, slots = self.working(Batch.of([window for _, window in group], self.device))
        targets = torch.tensor([example.target for example, _ in group], device=self.device)
        wanted = torch.zeros(slots.shape, dtype=torch.bool)
        for row, (example, window) in enumerate(group):
            marks = [example.nothing_bears, *map(example.is_evidence, window.spans)]
            # With no evidence recorded, or none in the window, any slot is as good as another.
            wanted[row, : len(marks)] = torch.tensor(marks) if any(marks) else True
        right = slots.masked_fill(~wanted.to(self.device), -1e4)
        evidence = (slots.logsumexp(dim=1) - right.logsumexp(dim=1)).mean()
        loss = torch.nn.functional.cross_entropy(labels, targets)
        return torch.add(loss, evidence, alpha=self.recipe.evidence_weight)

    def _schedule(self) -> Iterator[list[Group]]:
        """Yield each step's groups. They depend only on the seed and the step, so a run resumes."""
        size = STEP_SIZE * STEPS_PER_BLOCK
        first, skip = divmod(self.step, STEPS_PER_BLOCK)
        stream = islice(self._stream(), first * size, None)
        for block in count(first):
            random = Random(f"{self.recipe.seed}/block/{block}")
            rows = [
                (example, self.reader.read(example.sub_question, example.question, example.answer))
                for example in (self._varied(example, random) for example in islice(stream, size))
            ]
            rows.sort(key=lambda row: len(row[1].tokens))
            groups = [rows[start : start + GROUP] for start in range(0, size, GROUP)]
            random.shuffle(groups)
            for start in range(skip * GROUPS_PER_STEP, len(groups), GROUPS_PER_STEP):
                yield groups[start : start + GROUPS_PER_STEP]
            skip = 0

    def _stream(self) -> Iterator[Example]:
        for epoch in count():
            random = Random(f"{self.recipe.seed}/epoch/{epoch}")
            yield from random.sample(self.examples, len(self.examples))

    def _varied(self, example: Example, random: Random) -> Example:
        if not self.recipe.augment:
            return example
        if random.random() < MADE_SHARE:
            example = self.augmenter.unrelated(example, random) or example
        return self.augmenter.vary(example, random)


def _trained(network: Network) -> dict[str, Tensor]:
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
