"""Fitting the decision rule's numbers to a labelled sample, and measuring calibration.

Every fit is pulled towards doing nothing, by an amount that matters for a hundred items and
fades over a few thousand.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from straightanswer.core.decision import Calibration, Floats, calibrated, decide
from straightanswer.core.errors import InputError
from straightanswer.core.gold import Gold
from straightanswer.core.settings import Settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.scoring import metrics

FEWEST_ITEMS = 20
_SMOOTHINGS = (0.0, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4)
_POWERS = np.linspace(0, 1, 11)
_THRESHOLDS = np.linspace(0.4, 0.99, 60).round(2)
# Precisions of the Gaussian priors on the inverse temperature and on each label's bias.
_TEMPERATURE_PULL, _BIAS_PULL = 4.0, 6.0
# An observed precision is blended with the stated confidence as if that were this many items.
_STATED_WEIGHT = 30


class SureTargets(Settings):
    """The share of sure verdicts with which an annotator must agree."""

    clarity: float = Field(0.9, ge=0, le=1)
    word: float = Field(0.7, ge=0, le=1)
    unanswered: float = Field(0.9, ge=0, le=1)


def fit_calibration(
    probabilities: ArrayLike,
    gold: Sequence[Gold],
    taxonomy: Taxonomy,
    targets: SureTargets | None = None,
) -> Calibration:
    """Fit on uncalibrated rows in the order of the labels. Items without gold are skipped."""
    rows = calibrated(probabilities, taxonomy, Calibration())[[bool(each.labels) for each in gold]]
    gold = [each for each in gold if each.labels]
    if len(gold) < FEWEST_ITEMS:
        raise InputError(
            f"Calibration needs at least {FEWEST_ITEMS} labelled items, and has {len(gold)}."
        )
    calibration = _fit_probabilities(rows, gold, taxonomy)
    calibration = _fit_powers(rows, gold, taxonomy, calibration)
    return _fit_thresholds(rows, gold, taxonomy, calibration, targets or SureTargets())


def calibration_error(confidence: ArrayLike, right: ArrayLike, bins: int = 10) -> float:
    """Return the expected calibration error over bins of equal width.

    >>> calibration_error([0.75, 0.75], [True, False])
    0.25
    """
    stated = np.asarray(confidence, dtype=np.float64)
    place = np.minimum((stated * bins).astype(int), bins - 1)
    gaps = np.bincount(place, weights=stated - np.asarray(right, dtype=np.float64))
    return float(np.abs(gaps).sum() / max(len(stated), 1))


def _fit_probabilities(rows: Floats, gold: Sequence[Gold], taxonomy: Taxonomy) -> Calibration:
    """Maximise the likelihood of the annotators' votes."""
    fine = metrics.votes([each.evasion for each in gold], taxonomy.labels)
    coarse = metrics.votes([each.clarity for each in gold], taxonomy.clarity_labels)
    parent = metrics.encode(taxonomy.parents.values(), taxonomy.clarity_labels)
    siblings = (parent[:, None] == parent).astype(np.float64)
    has_fine = fine.any(axis=1, keepdims=True)
    fine_shares = fine / fine.sum(axis=1, keepdims=True).clip(1)
    coarse_shares = (coarse / coarse.sum(axis=1, keepdims=True).clip(1))[:, parent]

    width = rows.shape[1]
    pull = np.array([_TEMPERATURE_PULL] + [_BIAS_PULL] * width)
    start = np.array([1.0] + [0.0] * width)
    fits = []
    for smoothing in _SMOOTHINGS[0 if rows.min() > 0 else 1 :]:
        logs = np.log((1 - smoothing) * rows + smoothing / width)
        indicators = np.broadcast_to(np.eye(width), (len(rows), width, width))
        design = np.concatenate([logs[..., None], indicators], axis=2)
        numbers = start
        for _ in range(40):
            fitted = np.exp(design @ numbers)
            fitted /= fitted.sum(axis=1, keepdims=True)
            # A clarity-only vote is spread over the labels beneath it as the model would.
            under = fitted @ siblings
            wanted = np.where(has_fine, fine_shares, coarse_shares * fitted / under)
            centred = design - np.einsum("nl,nlk->nk", fitted, design)[:, None]
            flat = centred.reshape(-1, width + 1)
            slope = (fitted - wanted).ravel() @ flat + pull * (numbers - start)
            curvature = flat.T @ (flat * fitted.reshape(-1, 1)) + np.diag(pull)
            move = np.linalg.solve(curvature, slope)
            if (size := np.abs(move).max()) < 1e-4:
                break
            numbers = numbers - move * min(1, 0.25 / size)
            numbers[0] = max(numbers[0], 0.05)
        likelihood = np.where(has_fine, fitted, under)
        loss = pull @ (numbers - start) ** 2 / 2 - (wanted * np.log(likelihood)).sum()
        fits.append((loss, smoothing, numbers, wanted))

    _, smoothing, numbers, wanted = min(fits, key=lambda fit: fit[0])
    priors = (wanted.sum(axis=0) + 1) / (len(rows) + width)
    return Calibration(
        temperature=round(1 / float(numbers[0]), 4),
        bias=dict(zip(taxonomy.labels, numbers[1:].round(4).tolist(), strict=True)),
        smoothing=smoothing,
        priors=dict(zip(taxonomy.labels, priors.round(5).tolist(), strict=True)),
    )


def _fit_powers(
    rows: Floats, gold: Sequence[Gold], taxonomy: Taxonomy, calibration: Calibration
) -> Calibration:
    """Choose the prior powers for macro-F1. Clarity's moves both levels, so both judge it."""
    coarse = metrics.accept([each.clarity for each in gold], taxonomy.clarity_labels)
    fine = metrics.accept([each.evasion for each in gold], taxonomy.labels)
    has_fine = fine.any(axis=1)
    scores = np.empty((len(_POWERS), len(_POWERS)))
    for place in np.ndindex(scores.shape):
        decisions = decide(rows, taxonomy, _with_powers(calibration, place))
        scores[place] = metrics.macro_f1(decisions.clarity, coarse)
        if has_fine.any():
            scores[place] += metrics.macro_f1(decisions.label[has_fine], fine[has_fine])
    # F1 jumps as single items flip. Averaging neighbours finds a plateau instead of a lucky spike.
    kernel = np.exp(-(((_POWERS[:, None] - _POWERS) / 0.15) ** 2))
    kernel /= kernel.sum(axis=1, keepdims=True)
    penalty = 0.3 * (_POWERS[:, None] ** 2 + _POWERS**2) / np.sqrt(len(rows))
    best = np.unravel_index((kernel @ scores @ kernel.T - penalty).argmax(), scores.shape)
    return _with_powers(calibration, best)


def _with_powers(calibration: Calibration, place: tuple[Any, ...]) -> Calibration:
    clarity, evasion = _POWERS[list(place)].round(2).tolist()
    return calibration.model_copy(update={"clarity_power": clarity, "evasion_power": evasion})


def _fit_thresholds(
    rows: Floats,
    gold: Sequence[Gold],
    taxonomy: Taxonomy,
    calibration: Calibration,
    targets: SureTargets,
) -> Calibration:
    """Find the lowest thresholds at which the verdicts that pass all of them meet the targets."""
    decisions = decide(rows, taxonomy, calibration)
    coarse = metrics.accept([each.clarity for each in gold], taxonomy.clarity_labels)
    right = metrics.hits(decisions.clarity, coarse)

    word = metrics.encode(taxonomy.plain.values(), taxonomy.words)[decisions.label]
    plain = [[taxonomy.plain[label] for label in each.evasion] for each in gold]
    accepted = metrics.accept(plain, taxonomy.words)
    # Without evasion gold, the stated confidence is all there is to go on.
    stated = decisions.word_confidence
    agreed = np.where(accepted.any(axis=1), metrics.hits(word, accepted), stated)
    accuses = word == metrics.encode([taxonomy.unanswered], taxonomy.words)[0]

    for sure_clarity in (*_THRESHOLDS.tolist(), 1.0):
        clear = decisions.confidence >= sure_clarity
        others, accusations = clear & ~accuses, clear & accuses
        sure_word = _lowest_threshold(stated[others], agreed[others], targets.word)
        sure_unanswered = max(
            sure_word,
            _lowest_threshold(stated[accusations], agreed[accusations], targets.unanswered),
        )
        sure = clear & (stated >= np.where(accuses, sure_unanswered, sure_word))
        if _precision(decisions.confidence[sure], right[sure], sure_clarity) >= targets.clarity:
            break
    return calibration.model_copy(
        update={
            "sure_clarity": sure_clarity,
            "sure_word": sure_word,
            "sure_unanswered": sure_unanswered,
        }
    )


def _lowest_threshold(confidence: Floats, right: NDArray[Any], target: float) -> float:
    """Return the lowest confidence from which verdicts are right as often as the target."""
    for threshold in _THRESHOLDS.tolist():
        kept = confidence >= threshold
        if _precision(confidence[kept], right[kept], threshold) >= target:
            return float(threshold)
    return 1.0


def _precision(confidence: Floats, right: NDArray[Any], threshold: float) -> float:
    stated = confidence.mean() if len(confidence) else threshold
    return float((right.sum() + _STATED_WEIGHT * stated) / (len(right) + _STATED_WEIGHT))
