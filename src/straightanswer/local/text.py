"""Text as the encoder sees it: word pieces, grouped into sentences of bounded length."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from straightanswer.core.exchange import Span
from straightanswer.core.sentences import sentence_spans

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

# Speech-to-text output can run on without a full stop, so longer sentences are cut evenly.
LONGEST_SENTENCE = 60
# Commas, dashes and quotes are the transcriber's choice, and would fill a tenth of the window.
_SPOKEN_MARKS = ".?%"
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_WORD = re.compile(r"[\W_]+")

# Stock phrases are hints that the network weighs. They never decide a label.
_CUES = tuple(
    re.compile(pattern)
    for pattern in (
        r" (?:not (?:going|gonna|prepared|able|at liberty|in a position)|won t|can t|cannot"
        r"|don t want|wouldn t|will not|rather not)(?: \w+){0,3} (?:comment|discuss|speculate"
        r"|get into|go into|get ahead|talk about|tell you|say|answer|preview|speak|share|predict)"
        r"| no comment | refer you | (?:nothing|anything)(?: \w+)? to (?:announce|add|preview)",
        r" (?:(?:don t|do not|didn t)(?: \w+)? (?:know|recall|remember)|no idea|not (?:aware|sure"
        r"|familiar)|(?:haven t|have not|ve not) (?:seen|heard|read|spoken|talked|looked)"
        r"|have to check|get back to you) ",
        r"^ (?:(?:well|oh|look|and) )*(?:yes|yeah|no|nope|absolutely|of course|sure|certainly"
        r"|correct|not at all|that s (?:right|correct)|i (?:do|did|am|will|have) $)\b",
        r" (?:why|how|what|which|when|where|who) ",
    )
)
CUE_COUNT = len(_CUES) + 1


@dataclass(frozen=True, slots=True)
class Text:
    """Sentence `i` is `tokens[bounds[i]:bounds[i + 1]]`, and is quoted as `spans[i]`."""

    tokens: Ints
    bounds: Ints
    spans: list[Span]
    cues: Floats

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def sum_by_sentence(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.bounds[:-1])


class Splitter:
    """Turns a string into a `Text` that has at least one token."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # A literal "[SEP]" in a transcript is text like any other.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        self.start, self.separator, self.unknown = (
            vocabulary[name] for name in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._spoken = np.ones(max(vocabulary.values()) + 1, dtype=bool)
        self._spoken[[index for piece, index in vocabulary.items() if _is_silent(piece)]] = False

    def __call__(self, text: str) -> Text:
        text = _SURROGATE.sub(" ", text)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        tokens = np.array(encoding.ids, dtype=np.int64)
        spoken = self._spoken[tokens]
        if not spoken.any():
            cues = np.zeros((1, CUE_COUNT), dtype=np.float32)
            return Text(np.array([self.unknown]), np.array([0, 1]), [(0, len(text))], cues)
        tokens = tokens[spoken]
        starts = np.array([start for start, _ in encoding.offsets])[spoken]
        sentences = sentence_spans(text)
        edges = [0, *np.searchsorted(starts, [end for _, end in sentences[:-1]]), len(tokens)]
        bounds, spans, cues_found = [0], [], []
        for sentence, (first, last) in zip(sentences, pairwise(edges), strict=True):
            parts = -(-(last - first) // LONGEST_SENTENCE)
            begin = sentence[0]
            for part in range(1, parts + 1):
                bound = first + (last - first) * part // parts
                end = sentence[1] if part == parts else _word_start(text, begin, starts[bound])
                piece = text[begin:end].rstrip()
                bounds.append(bound)
                # A sentence of ordinary length is quoted whole, even when it is read in halves.
                spans.append(sentence if parts <= 2 else (begin, begin + len(piece)))
                cues_found.append(_cues(piece))
                begin = end
        return Text(tokens, np.array(bounds), spans, np.array(cues_found, dtype=np.float32))


def _is_silent(piece: str) -> bool:
    return len(piece) == 1 and unicodedata.category(piece)[0] == "P" and piece not in _SPOKEN_MARKS


def _word_start(text: str, floor: int, position: int) -> int:
    space = text.rfind(" ", floor + 1, position)
    return space + 1 if space >= 0 else int(position)


def _cues(sentence: str) -> list[bool]:
    words = _NOT_WORD.sub(" ", f" {sentence.lower()} ")
    return [*(cue.search(words) is not None for cue in _CUES), "?" in sentence[-3:]]
