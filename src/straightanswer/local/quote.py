"""From the network's weight on each sentence to the words that are quoted."""

from straightanswer.core.exchange import Span
from straightanswer.local.text import Floats

NOTHING_BEARS = 0.9
# The next sentence is quoted too if it has this share of the best one's weight: "No. It stays."
# Never the one before: a result keeps only the first speaker's part of a quote.
NEXT_SHARE = 0.25
LONGEST_PAIR = 300


def quote(answer: str, spans: list[Span], weights: Floats) -> Span | None:
    """Return the evidence. The first weight is for "no sentence bears on the question"."""
    if weights[0] > NOTHING_BEARS:
        return None
    weights = weights[1:]
    best = int(weights.argmax())
    start, end = spans[best]
    if best + 1 < len(spans) and weights[best + 1] > NEXT_SHARE * weights[best]:
        next_start, next_end = spans[best + 1]
        if answer[end:next_start] in ("", " ") and next_end - start <= LONGEST_PAIR:
            return start, next_end
    return start, end
