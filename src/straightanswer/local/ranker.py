"""A tiny network that ranks an answer's sentences, so that the encoder reads the likeliest."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from straightanswer.local.text import CUE_COUNT, Floats, Ints, Text

PHRASE_BUCKETS = 1 << 15
SENTENCE_FEATURES = 21 + CUE_COUNT


@dataclass(frozen=True, slots=True)
class Lexicon:
    """For each word piece: the piece that stands for its stem, and that stem's rarity, 0 to 1."""

    stems: Ints
    rarity: Floats

    def shared(self, tokens: Ints, others: Ints) -> Floats:
        """Return each token's rarity if its stem is among the others, else zero."""
        present = np.zeros(len(self.stems), dtype=bool)
        present[self.stems[others]] = True
        return np.asarray(self.rarity[tokens] * present[self.stems[tokens]])

    def coverage(self, tokens: Ints, others: Ints) -> float:
        """Return how much of the tokens' content is among the others, 0 to 1."""
        return float(self.shared(tokens, others).sum() / (self.rarity[tokens].sum() + 0.1))


@dataclass(frozen=True, slots=True)
class Asked:
    """A sub-question, placed in its turn."""

    tokens: Ints
    before: Ints
    after: Ints
    questions_before: int
    questions_after: int

    @classmethod
    def locate(cls, sub_question: Text, turn: Text, lexicon: Lexicon) -> "Asked":
        """Find the sentence of the turn that is closest, since it may have been reworded."""
        tokens = sub_question.tokens
        present = np.isin(lexicon.stems[turn.tokens], lexicon.stems[tokens])
        weights = lexicon.rarity[turn.tokens] + np.float32(0.05)
        shared = turn.sum_by_sentence(weights * present)
        total = turn.sum_by_sentence(weights) + (lexicon.rarity[tokens] + 0.05).sum()
        asks = turn.cues[:, -1]
        place = int(np.argmax(shared / total + 0.05 * asks))
        last = place
        if len(tokens) == len(turn.tokens) and present.all():
            place, last = 0, len(asks) - 1
        return cls(
            tokens,
            turn.tokens[: turn.bounds[place]],
            turn.tokens[turn.bounds[last + 1] :],
            int(asks[:place].sum()),
            int(asks[last + 1 :].sum()),
        )

    @property
    def place(self) -> float:
        """From 0 for the turn's first question towards 1 for the last of many."""
        return self.questions_before / (self.questions_before + self.questions_after + 1)


def sentence_features(asked: Asked, answer: Text, lexicon: Lexicon) -> Floats:
    """Describe each sentence: its place, its length and the words it shares with the turn."""
    count = len(answer.spans)
    order = np.arange(count)
    depth = answer.bounds[:-1]
    stems = lexicon.stems[answer.tokens]
    first_use = np.zeros(len(stems), dtype=bool)
    first_use[np.unique(stems, return_index=True)[1]] = True
    matches = lexicon.shared(answer.tokens, asked.tokens)
    overlap = np.log1p(answer.sum_by_sentence(matches))
    columns = (
        order == 0,
        order == 1,
        order == count - 1,
        np.log1p(depth).clip(max=6) / 4,
        depth / len(stems),
        np.log(answer.lengths) / 3,
        overlap,
        overlap / (overlap.max() + 0.1),
        np.append(0, overlap[:-1]),
        np.append(overlap[1:], 0),
        np.append(0, np.maximum.accumulate(overlap)[:-1]),
        np.log1p(answer.sum_by_sentence(matches * first_use)),
        np.maximum.reduceat(matches, depth),
        np.log1p(answer.sum_by_sentence(_pairs_shared(stems, asked, lexicon, matches))),
        np.log1p(answer.sum_by_sentence(lexicon.shared(answer.tokens, asked.before[-40:]))),
        np.log1p(answer.sum_by_sentence(lexicon.shared(answer.tokens, asked.after[:60]))),
        np.log1p(answer.sum_by_sentence(lexicon.rarity[answer.tokens])) / 2,
        asked.place,
        asked.questions_after > 0,
        overlap.max(),
        np.log1p(lexicon.rarity[asked.tokens].sum()) / 2,
    )
    features = np.empty((count, SENTENCE_FEATURES), dtype=np.float32)
    for index, column in enumerate(columns):
        features[:, index] = column
    features[:, len(columns) :] = answer.cues
    return features


def phrases(answer: Text) -> Ints:
    """Hash each token, and each token with the one before it, into two columns of buckets."""
    previous = np.append(0, answer.tokens[:-1])
    previous[answer.bounds[:-1]] = 0
    pairs = (previous * 1_000_003 + answer.tokens * 7919 + 1) % 999_983
    return np.stack([answer.tokens, pairs], axis=1) % PHRASE_BUCKETS


def _pairs_shared(stems: Ints, asked: Asked, lexicon: Lexicon, matches: Floats) -> Floats:
    size, wanted = len(lexicon.stems), lexicon.stems[asked.tokens]
    pairs = np.isin(stems[:-1] * size + stems[1:], wanted[:-1] * size + wanted[1:], kind="sort")
    return np.append(0, pairs * (0.2 + matches[1:] + matches[:-1])).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Ranker:
    """One hidden layer over a sentence's features and a bag of its words and word pairs."""

    lexicon: Lexicon
    phrase_vectors: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats

    def chances(self, features: Floats, answer: Text) -> Floats:
        """Return each sentence's probability of being the one that decides the label."""
        bags = answer.sum_by_sentence(self.phrase_vectors[phrases(answer)].sum(axis=1))
        inputs = np.hstack([features, bags / np.sqrt(answer.lengths, dtype=np.float32)[:, None]])
        # einsum keeps clear of the BLAS thread pool, which would fight the encoder's threads.
        hidden = np.einsum("sf,hf->sh", inputs, self.hidden_weights) + self.hidden_bias
        scores = (np.maximum(hidden, 0) * self.output_weights).sum(axis=1)
        weights = np.exp(scores - scores.max())
        return np.asarray(weights / weights.sum())

    def save(self, path: Path) -> None:
        arrays = {entry.name: getattr(self, entry.name) for entry in fields(self)[1:]}
        np.savez(path, stems=self.lexicon.stems, rarity=self.lexicon.rarity, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        with np.load(path, allow_pickle=False) as arrays:
            lexicon = Lexicon(arrays["stems"], arrays["rarity"])
            return cls(lexicon, *(arrays[entry.name] for entry in fields(cls)[1:]))
