"""The encoder's input: the sub-question, and the sentences of the answer that best bear on it."""

from dataclasses import dataclass

import numpy as np

from straightanswer.core.exchange import Span
from straightanswer.local.ranker import SENTENCE_FEATURES, Asked, Ranker, sentence_features
from straightanswer.local.text import CUE_COUNT, LONGEST_SENTENCE, Floats, Ints, Splitter, Text

LONGEST_QUESTION = 56
# A short sub-question ("Why not?") is filled up to this with the words that came before it.
QUESTION_WITH_CONTEXT = 36
SMALLEST_WINDOW = LONGEST_QUESTION + LONGEST_SENTENCE + 3

TOKEN_FEATURES = 6 + SENTENCE_FEATURES
SUMMARY_FEATURES = 12 + 4 * CUE_COUNT


@dataclass(frozen=True, slots=True)
class Window:
    """`slots` is 0 for the question's tokens, and `i + 1` for those quoted by `spans[i]`."""

    tokens: Ints
    slots: Ints
    features: Floats
    summary: Floats
    spans: list[Span]


@dataclass(frozen=True, slots=True)
class Reader:
    """Builds windows of at most `size` tokens, the same way in training and in use."""

    split: Splitter
    ranker: Ranker
    size: int

    def read(self, sub_question: str, question: str, answer: str) -> Window:
        return self.window(self.split(sub_question), self.split(question), self.split(answer))

    def window(self, sub_question: Text, turn: Text, answer: Text) -> Window:
        lexicon = self.ranker.lexicon
        asked = Asked.locate(sub_question, turn, lexicon)
        described = sentence_features(asked, answer, lexicon)
        chances = self.ranker.chances(described, answer)

        # A long question puts its point at the end.
        point = asked.tokens[-LONGEST_QUESTION:]
        room = max(0, QUESTION_WITH_CONTEXT - len(point))
        context = asked.before[max(0, len(asked.before) - room) :]
        question = np.concatenate([[self.split.start], context, point, [self.split.separator]])
        chosen = _choose(chances, answer.lengths, self.size - len(question) - 1)
        pieces = [answer.tokens[answer.bounds[i] : answer.bounds[i + 1]] for i in chosen]
        reply = np.concatenate([*pieces, [self.split.separator]])
        slots = np.append(
            np.repeat(np.arange(len(chosen)), answer.lengths[chosen]), len(chosen) - 1
        )

        edge = len(question)
        features = np.zeros((edge + len(reply), TOKEN_FEATURES), dtype=np.float32)
        features[:edge, 0] = lexicon.shared(question, answer.tokens)
        features[1 : 1 + len(context), 1] = 1
        features[edge:, 2] = lexicon.shared(reply, point)
        features[edge:, 3] = lexicon.shared(reply, asked.before)
        features[edge:, 4] = (np.diff(chosen, prepend=-1) > 1)[slots]
        features[edge:, 5] = np.sqrt(chances[chosen])[slots]
        features[edge:, 6:] = described[chosen][slots]

        best = int(chances.argmax())
        summary = [
            min(np.log(len(answer.tokens)), 6.5) / 3 - 1,
            min(np.log(len(asked.tokens)), 5) / 2 - 1,
            np.log1p(min(asked.questions_before, 5)),
            np.log1p(min(asked.questions_after, 5)),
            asked.questions_before == 0,
            asked.questions_after == 0,
            lexicon.coverage(point, answer.tokens),
            lexicon.coverage(point, answer.tokens[answer.bounds[best] : answer.bounds[best + 1]]),
            lexicon.coverage(asked.before, answer.tokens),
            lexicon.coverage(asked.after, answer.tokens),
            chances[best],
            chances[0],
            *sub_question.cues.max(axis=0),
            *answer.cues[0],
            *answer.cues[best],
            *answer.cues[chosen].max(axis=0),
        ]
        return Window(
            np.concatenate([question, reply]),
            np.concatenate([np.zeros(edge, dtype=np.int64), slots + 1]),
            features,
            np.array(summary, dtype=np.float32),
            [answer.spans[i] for i in chosen],
        )


def _choose(chances: Floats, lengths: Ints, room: int) -> Ints:
    """Fill the room with the sentences that give most chance per token, in their own order."""
    worth = chances / (lengths + 8)
    worth[chances.argmax()] = np.inf
    chosen = []
    # Looking further would only fill the last few tokens with stray one-word sentences.
    misses = 3
    for index in np.argsort(-worth, kind="stable"):
        if lengths[index] <= room:
            chosen.append(index)
            room -= lengths[index]
        elif (misses := misses - 1) == 0:
            break
    return np.sort(chosen)
