"""The decision rule: from probabilities to labels that agree across both levels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from straightanswer.core.settings import Settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Calibration(Settings):
    """The decision rule's fitted numbers. The defaults leave probabilities as they are."""

    temperature: float = Field(1.0, gt=0)
    # Added to each label's log probability: corrects for label shares that differ from training.
    bias: dict[str, float] = Field(default_factory=dict)
    # Mixed in evenly, for methods that give a label exactly zero.
    smoothing: float = Field(0.0, ge=0, lt=1)
    priors: dict[str, float] = Field(default_factory=dict)
    clarity_power: float = 0.0
    evasion_power: float = 0.0
    # A verdict is unsure when the probability of its clarity label or plain word is below these.
    sure_clarity: float = 0.6
    sure_word: float = 0.5
    sure_unanswered: float = 0.6


@dataclass(frozen=True, slots=True)
class Decisions:
    """One entry per row. Labels are positions in the taxonomy's `clarity_labels` and `labels`."""

    probabilities: Floats
    clarity: Indices
    label: Indices
    runner_up: Indices
    confidence: Floats
    word_confidence: Floats
    unsure: NDArray[np.bool_]


def calibrated(probabilities: ArrayLike, taxonomy: Taxonomy, calibration: Calibration) -> Floats:
    """Apply smoothing, temperature and bias to rows of weights in the order of the labels."""
    rows = np.asarray(probabilities, dtype=np.float64).reshape(-1, len(taxonomy.labels))
    rows = rows / rows.sum(axis=1, keepdims=True)
    rows = (1 - calibration.smoothing) * rows + calibration.smoothing / rows.shape[1]
    bias = [calibration.bias.get(label, 0.0) for label in taxonomy.labels]
    rows = rows ** (1 / calibration.temperature) * np.exp(bias)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def decide(probabilities: ArrayLike, taxonomy: Taxonomy, calibration: Calibration) -> Decisions:
    """Pick the clarity label with most probability under it, then the best label beneath that."""
    rows = calibrated(probabilities, taxonomy, calibration)
    each = np.arange(len(rows))
    parent = np.array([taxonomy.clarity_labels.index(p) for p in taxonomy.parents.values()])
    word = np.array([taxonomy.words.index(w) for w in taxonomy.plain.values()])
    even = 1 / len(taxonomy.labels)
    priors = np.array([max(calibration.priors.get(name, even), 1e-6) for name in taxonomy.labels])

    under_parent = _sum_by(rows, parent, len(taxonomy.clarity_labels))
    parent_priors = _sum_by(priors[None], parent, len(taxonomy.clarity_labels)).clip(1e-6)
    clarity = (under_parent / parent_priors**calibration.clarity_power).argmax(axis=1)
    corrected = rows / priors**calibration.evasion_power
    label = np.where(parent == clarity[:, None], corrected, -1).argmax(axis=1)
    others = np.where(np.arange(rows.shape[1]) == label[:, None], -1, rows)

    confidence = under_parent[each, clarity]
    word_confidence = _sum_by(rows, word, len(taxonomy.words))[each, word[label]]
    word_thresholds = np.array(
        [
            calibration.sure_unanswered if plain == taxonomy.unanswered else calibration.sure_word
            for plain in taxonomy.plain.values()
        ]
    )
    unsure = (confidence < calibration.sure_clarity) | (word_confidence < word_thresholds[label])
    return Decisions(
        rows, clarity, label, others.argmax(axis=1), confidence, word_confidence, unsure
    )


def verdicts_from(
    probabilities: ArrayLike, taxonomy: Taxonomy, calibration: Calibration
) -> list[Verdict]:
    """Return a verdict for each row, to which the method adds its evidence and steps."""
    decisions = decide(probabilities, taxonomy, calibration)
    verdicts = []
    for row, label, runner_up, confidence, unsure in zip(
        decisions.probabilities.round(6).tolist(),
        decisions.label.tolist(),
        decisions.runner_up.tolist(),
        decisions.confidence.round(6).tolist(),
        decisions.unsure.tolist(),
        strict=True,
    ):
        clarity, evasion = taxonomy.levels(taxonomy.labels[label])
        verdicts.append(
            Verdict(
                clarity=clarity,
                evasion=evasion,
                probabilities=dict(zip(taxonomy.labels, row, strict=True)),
                runner_up=taxonomy.labels[runner_up] if row[runner_up] else None,
                confidence=confidence,
                unsure=unsure,
            )
        )
    return verdicts


def _sum_by(rows: Floats, group: Indices, groups: int) -> Floats:
    return np.stack([rows[:, group == index].sum(axis=1) for index in range(groups)], axis=1)
