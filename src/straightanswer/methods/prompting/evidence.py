"""Finding a model's quotation in the answer."""

import re

from straightanswer.core.exchange import Span

_WORD = re.compile(r"\w+")
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_ELLIPSIS = re.compile(r"\.{3}|…")


def find_quote(quote: str, answer: str) -> Span | None:
    """Return where the answer has these words in this order, whatever the case and punctuation.

    >>> find_quote('"we won’t"', "No. We won't.")
    (4, 12)
    """
    words = _WORD.findall(quote)
    if not words or len(quote) > 2 * len(answer) + 2:
        return None
    exact = re.search(rf"(?<!\w){re.escape(quote.strip())}(?!\w)", answer)
    loose = r"\b" + r"\W+".join(map(re.escape, words)) + r"\b"
    if not (match := exact or re.search(loose, answer, re.IGNORECASE)):
        return None
    # "We can" must not be cut out of "We can't".
    return None if re.match(r"['’]t\b", answer[match.end() :]) else match.span()


def evidence_for(quote: str | None, explanation: str | None, answer: str) -> Span | None:
    """Find the quotation, or its longest piece if it has gaps.

    A reply without a place for one may still quote a phrase in its explanation.
    """
    if quote is None:
        phrases = _QUOTED.findall(explanation or "")
    elif whole := find_quote(quote, answer):
        return whole
    else:
        phrases = sorted(_ELLIPSIS.split(quote), key=len, reverse=True)
    spans = (find_quote(phrase, answer) for phrase in phrases if len(phrase.split()) >= 3)
    return next(filter(None, spans), None)
