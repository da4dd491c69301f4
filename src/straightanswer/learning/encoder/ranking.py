"""Fitting the sentence ranker on recorded evidence."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from straightanswer.learning.encoder.augment import Augmenter
from straightanswer.learning.encoder.example import Example
from straightanswer.local.ranker import (
    PHRASE_BUCKETS,
    SENTENCE_FEATURES,
    Asked,
    Lexicon,
    Ranker,
    phrases,
    sentence_features,
)
from straightanswer.local.text import Floats, Ints, Splitter

STEM_LETTERS = 5
BAG_SIZE, HIDDEN_SIZE = 4, 48
BATCH, PASSES, FEWEST_STEPS = 64, 3, 100
PHRASE_DECAY, PHRASE_EPSILON = 10, 1e-2

Row = tuple[Floats, Ints, Ints, NDArray[np.bool_]]


def build_lexicon(examples: Sequence[Example], split: Splitter) -> Lexicon:
    vocabulary = split.tokenizer.get_vocab()
    stems = np.arange(max(vocabulary.values()) + 1)
    first_with: dict[str, int] = {}
    for piece, index in sorted(vocabulary.items()):
        stem = piece.removesuffix("s") if len(piece) > 3 else piece
        stems[index] = first_with.setdefault(stem[:STEM_LETTERS], index)
    texts = list(dict.fromkeys(t for e in examples[:5000] for t in (e.question, e.answer)))
    counts = np.ones(len(stems))
    for text in texts:
        counts[np.unique(stems[split(text).tokens])] += 1
    # Every word in under 2% of texts counts the same, so one name weighs as much as another.
    rarity = ((np.log((len(texts) + 1) / counts[stems]) - 1) / 3).clip(0, 1)
    rarity[[split.start, split.separator, split.unknown]] = 0
    return Lexicon(stems, rarity.astype(np.float32))


def fit_ranker(
    examples: Sequence[Example], split: Splitter, augmenter: Augmenter, seed: int
) -> Ranker:
    random = Random(seed)
    examples = random.sample(examples, len(examples))
    lexicon = build_lexicon(examples, split)
    rows = []
    for example in examples:
        if example.evidence is None:
            continue
        # The ranker matters only for long answers, of which a corpus may have few.
        example = augmenter.bury(example, random) if random.random() < 0.15 else example
        answer = split(example.answer)
        wanted = np.array([example.is_evidence(span) for span in answer.spans])
        if len(wanted) > 2 and wanted.any():
            asked = Asked.locate(split(example.sub_question), split(example.question), lexicon)
            features = sentence_features(asked, answer, lexicon)
            rows.append((features, phrases(answer), answer.lengths, wanted))

    return _fit(rows, lexicon, random)


def _fit(rows: Sequence[Row], lexicon: Lexicon, random: Random) -> Ranker:
    torch.manual_seed(random.getrandbits(32))
    bag = nn.EmbeddingBag(PHRASE_BUCKETS, BAG_SIZE, mode="sum")
    nn.init.zeros_(bag.weight)
    hidden = nn.Linear(SENTENCE_FEATURES + BAG_SIZE, HIDDEN_SIZE)
    output = nn.Linear(HIDDEN_SIZE, 1, bias=False)
    groups: list[dict[str, Any]] = [
        # Without these the phrases memorise their examples, and the encoder overrates the ranker.
        {"params": bag.parameters(), "eps": PHRASE_EPSILON, "weight_decay": PHRASE_DECAY},
        {"params": [*hidden.parameters(), *output.parameters()]},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = max(FEWEST_STEPS, PASSES * len(rows) // BATCH) if rows else 0
    for step in range(steps):
        for group in optimiser.param_groups:
            group["lr"] = 1e-2 * (1 - step / steps)
        batch = random.choices(rows, k=BATCH)
        described, hashed, lengths, is_evidence = (
            torch.from_numpy(np.concatenate(column)) for column in zip(*batch, strict=True)
        )
        bags = bag(hashed.flatten(), 2 * (lengths.cumsum(0) - lengths)) / lengths.sqrt()[:, None]
        scores = output(hidden(torch.cat([described, bags], dim=1)).relu())[:, 0]
        sizes = [len(row[0]) for row in batch]
        every, right = (
            nn.utils.rnn.pad_sequence(values.split(sizes), True, -1e4).logsumexp(dim=1)
            for values in (scores, scores.masked_fill(~is_evidence, -1e4))
        )
        optimiser.zero_grad()
        (every - right).mean().backward()
        optimiser.step()
    weights = (bag.weight, hidden.weight, hidden.bias, output.weight[0])
    return Ranker(lexicon, *(tensor.detach().numpy() for tensor in weights))
