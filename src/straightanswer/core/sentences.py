"""Sentence boundaries, as spans into the text that was given."""

import re
from itertools import pairwise

from sentencex import segment

from straightanswer.core.exchange import Span

# Web copies often lose the break between paragraphs: "...the rules.And so".
_LOST_BREAK = re.compile(r"[a-z0-9)\]]{2}[.?!][\"”']?(?=[A-Z](?:[a-z]|[ '’]))")


def sentence_spans(text: str) -> list[Span]:
    """Return each sentence's span, without the space around it.

    >>> sentence_spans("Not yet.We may, Mr. Lee. ")
    [(0, 8), (8, 24)]
    """
    cuts = {0, len(text), *(match.end() for match in _LOST_BREAK.finditer(text))}
    position = 0
    for sentence in segment("en", text):
        if (found := text.find(sentence, position)) >= 0:
            position = found + len(sentence)
            cuts.add(position)
    spans = []
    for start, end in pairwise(sorted(cuts)):
        piece = text[start:end]
        if stripped := piece.strip():
            first = end - len(piece.lstrip())
            spans.append((first, first + len(stripped)))
    return spans
