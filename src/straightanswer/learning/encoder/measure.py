"""Calibrating and scoring the exported model, so that the figures are those of what ships."""

from collections.abc import Sequence
from statistics import fmean

from straightanswer.core.decision import Calibration, verdicts_from
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.learning.encoder.example import Example
from straightanswer.local.layout import Measured
from straightanswer.scoring.calibration import calibration_error
from straightanswer.scoring.scores import score_verdicts


def raw_rows(verdicts: Sequence[Verdict]) -> list[list[float]]:
    return [verdict.steps[-1].details["raw"] for verdict in verdicts]


def measure(
    name: str,
    examples: Sequence[Example],
    readings: Sequence[Verdict],
    taxonomy: Taxonomy,
    calibration: Calibration,
) -> Measured:
    """Score the model's readings of the examples, as this calibration would decide them."""
    verdicts = verdicts_from(raw_rows(readings), taxonomy, calibration)
    golds = [example.reference(taxonomy) for example in examples]
    scores = score_verdicts(verdicts, golds, [each.interview for each in examples], taxonomy)
    assert scores.clarity is not None
    right = [each.clarity in gold.clarity for each, gold in zip(verdicts, golds, strict=True)]
    sure = [hit for hit, verdict in zip(right, verdicts, strict=True) if not verdict.unsure]
    found = [
        reading.evidence is not None and example.is_evidence(reading.evidence)
        for example, reading in zip(examples, readings, strict=True)
        if example.evidence
    ]
    by_people = all(example.gold.labels for example in examples)
    return Measured(
        data=f"{name}, {'labelled by people' if by_people else 'model-labelled'}",
        items=len(examples),
        clarity_f1=scores.clarity.macro_f1,
        clarity_interval=scores.clarity.interval,
        clarity_accuracy=scores.clarity.accuracy,
        evasion_f1=scores.evasion.macro_f1 if scores.evasion else None,
        evasion_interval=scores.evasion.interval if scores.evasion else None,
        calibration_error=calibration_error([each.confidence or 0 for each in verdicts], right),
        sure_share=len(sure) / len(examples),
        sure_accuracy=fmean(sure) if sure else None,
        evidence_found=fmean(found) if found else None,
    )
