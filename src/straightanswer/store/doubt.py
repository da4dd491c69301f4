"""How sure a method was of a verdict, on one scale, for ranking and weighting."""

from straightanswer.core.verdict import Verdict

_LEVELS = {"High": 0.9, "Medium": 0.6, "Low": 0.3}


def certainty(verdict: Verdict) -> float | None:
    """Return the verdict's confidence, or else the number or level that its last step stated."""
    if verdict.confidence is not None or not verdict.steps:
        return verdict.confidence
    stated = verdict.steps[-1].details.get("confidence")
    return stated if isinstance(stated, int | float) else _LEVELS.get(str(stated))
