"""Which colour and pattern, as a class in the style sheet, stands for each plain word."""

from itertools import cycle

from straightanswer.core.outcome import FAILED, INTERRUPTED, NOT_A_QUESTION, UNSURE, outcomes
from straightanswer.core.taxonomy import Taxonomy

_APART = {UNSURE: "unsure", INTERRUPTED: "cut", FAILED: "none", NOT_A_QUESTION: "none"}
_SCALE = ("full", "most", "part")
_PLAIN = ("a", "b", "c", "d", "e", "f")


def tones(taxonomy: Taxonomy) -> dict[str, str]:
    """Words that run from answered to not answered get a scale; any others, colours of no rank."""
    chosen = dict(_APART)
    *ranked, last = taxonomy.words
    if last == taxonomy.unanswered and len(ranked) <= len(_SCALE):
        scale = _SCALE[::2] if len(ranked) < len(_SCALE) else _SCALE
        chosen |= dict(zip(ranked, scale, strict=False)) | {last: "no"}
    spare = cycle(_PLAIN)
    return {word: chosen.get(word) or next(spare) for word in outcomes(taxonomy)}
