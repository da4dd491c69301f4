"""Mixing the local model's distribution with an LLM's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from straightanswer.core.decision import Floats, verdicts_from
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.fits import Fit


def raw_distribution(verdict: Verdict, taxonomy: Taxonomy) -> list[float] | None:
    """Return a verdict's distribution before calibration, if it has one."""
    if verdict.steps and "raw" in verdict.steps[-1].details:
        return list(verdict.steps[-1].details["raw"])
    shares = verdict.probabilities
    return [shares.get(label, 0.0) for label in taxonomy.labels] if shares else None


def blend(local: ArrayLike, llm: ArrayLike, local_weight: float) -> Floats:
    return np.asarray(local_weight * np.asarray(local) + (1 - local_weight) * np.asarray(llm))


def blended_verdict(
    local: Verdict | None, llms: Sequence[Verdict], taxonomy: Taxonomy, fit: Fit
) -> Verdict:
    """Decide from the mean of the LLM verdicts' distributions, mixed with the local one."""
    rows = [raw_distribution(verdict, taxonomy) for verdict in llms]
    mixed = np.mean([row for row in rows if row], axis=0)
    parts = {}
    if local and (own := raw_distribution(local, taxonomy)):
        parts = {"local": own, "llm": mixed.tolist()}
        mixed = blend(own, mixed, fit.blend)
    (verdict,) = verdicts_from(mixed, taxonomy, fit)
    # The quote must show the label that is given, so it comes from a reading that agrees.
    readings = [*llms, *filter(None, [local])]
    witness = max(readings, key=lambda v: (v.label == verdict.label, v.clarity == verdict.clarity))
    step = Step(name="blend", label=verdict.label, details={"raw": mixed.tolist(), **parts})
    steps = [step for reading in (local, *llms) if reading for step in reading.steps]
    return replace(
        verdict, evidence=witness.evidence, explanation=witness.explanation, steps=(*steps, step)
    )
