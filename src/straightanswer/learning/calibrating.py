"""Fitting a method's blend and decision rule to labelled results, and checking that it helps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from straightanswer.core.decision import Floats, calibrated, verdicts_from
from straightanswer.core.exchange import text_hash
from straightanswer.core.gold import Gold
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.methods.blending import blend, raw_distribution
from straightanswer.methods.fits import Fit
from straightanswer.scoring import metrics
from straightanswer.scoring.calibration import FEWEST_ITEMS, SureTargets, fit_calibration

BLENDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
FOLDS = 5


@dataclass(frozen=True)
class Sample:
    """Uncalibrated distributions with their gold. `local` is set where two are blended."""

    rows: Floats
    local: Floats | None
    golds: Sequence[Gold]

    @classmethod
    def of(cls, verdicts: Sequence[Verdict], golds: Sequence[Gold], taxonomy: Taxonomy) -> "Sample":
        details = [verdict.steps[-1].details for verdict in verdicts]
        if not all("local" in each for each in details):
            return cls(np.array([raw_distribution(v, taxonomy) for v in verdicts]), None, golds)
        llm, local = (np.array([each[part] for each in details]) for part in ("llm", "local"))
        return cls(llm, local, golds)

    def only(self, chosen: Sequence[int]) -> "Sample":
        local = None if self.local is None else self.local[chosen]
        return Sample(self.rows[chosen], local, [self.golds[index] for index in chosen])

    def blended(self, weight: float) -> Floats:
        return self.rows if self.local is None else blend(self.local, self.rows, weight)


def fit_sample(sample: Sample, taxonomy: Taxonomy, sure: SureTargets | None = None) -> Fit:
    """Fit the decision rule at each blend, and keep the one that makes the gold likeliest."""
    fits = []
    for weight in BLENDS[:1] if sample.local is None else BLENDS:
        calibration = fit_calibration(sample.blended(weight), sample.golds, taxonomy, sure)
        fits.append(Fit(**dict(calibration), blend=weight))
    return max(fits, key=lambda fit: _log_likelihood(sample, taxonomy, fit))


def held_out_verdicts(
    sample: Sample, interviews: Sequence[str | None], taxonomy: Taxonomy
) -> list[Verdict] | None:
    """Decide each item by a fit to other interviews. None if there are too few for that."""
    names = sorted({name or "" for name in interviews}, key=text_hash)
    fold_of = {name: index % FOLDS for index, name in enumerate(names)}
    folds = np.array([fold_of[name or ""] for name in interviews])
    verdicts: dict[int, Verdict] = {}
    for fold in set(fold_of.values()):
        held, rest = np.flatnonzero(folds == fold).tolist(), np.flatnonzero(folds != fold).tolist()
        if len(rest) < FEWEST_ITEMS:
            return None
        fit = fit_sample(sample.only(rest), taxonomy)
        rows = sample.only(held).blended(fit.blend)
        verdicts |= zip(held, verdicts_from(rows, taxonomy, fit), strict=True)
    return [verdicts[index] for index in range(len(folds))]


def _log_likelihood(sample: Sample, taxonomy: Taxonomy, fit: Fit) -> float:
    accepted = [
        gold.evasion or [label for label, up in taxonomy.parents.items() if up in gold.clarity]
        for gold in sample.golds
    ]
    rows = calibrated(sample.blended(fit.blend), taxonomy, fit)
    return float(np.log((rows * metrics.accept(accepted, taxonomy.labels)).sum(axis=1)).sum())
