"""Fitting a method's probabilities and decision rule to a labelled sample."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from straightanswer.api.arguments import as_inputs
from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.core.files import replacing
from straightanswer.core.gold import gold_of
from straightanswer.learning.calibrating import Sample, fit_sample, held_out_verdicts
from straightanswer.llm.settings import CallOptions
from straightanswer.methods.cascade import CascadeSettings
from straightanswer.methods.fits import Fit, Fitted, saved_fit_path
from straightanswer.reading.inputs import read_items
from straightanswer.reading.sources import ignore
from straightanswer.runs.job import Job
from straightanswer.runs.plan import plan_from_flags
from straightanswer.scoring.calibration import FEWEST_ITEMS
from straightanswer.scoring.scores import Scores, score_verdicts


@dataclass(frozen=True)
class Calibrated:
    fit: Fit
    path: Path
    items: int
    before: Scores
    # Each item decided by a fit to other interviews; None when the sample is too small for that.
    after: Scores | None


def calibrate(
    data: Any,
    *,
    out: str | Path | None = None,
    method: str | None = None,
    model: str | Path | Sequence[str | Path] | None = None,
    base_url: str | None = None,
    settings: Mapping[str, Any] | None = None,
    taxonomy: Any = None,
    store: str | Path | bool | None = None,
    on_note: Callable[[str], None] = ignore,
    **call_options: Any,
) -> Calibrated:
    """Label `data`, fit to its gold labels, and save the fit.

    Without `out` it is saved where later runs of this method and model find it by themselves.
    """
    plan = plan_from_flags(method, model, base_url, settings, taxonomy=taxonomy)
    if isinstance(plan.strategy, CascadeSettings):
        everything = plan.strategy.model_copy(update={"share": 1.0, "threshold": None})
        plan = plan.model_copy(update={"strategy": everything})
    labels, name = plan.labels, plan.strategy.type
    inputs = as_inputs(data)
    origin = str(data) if isinstance(data, str | Path) else "the rows given"
    items = [item for item in read_items(inputs, on_note=on_note) if gold_of(item, labels).labels]
    if len(items) < FEWEST_ITEMS:
        raise InputError(
            f"{origin}: calibration needs {FEWEST_ITEMS} rows with a gold label (evasion_label, "
            f"clarity_label or annotator1), and this has {len(items)}. Two hundred work well."
        )
    with Job(store, CallOptions.from_options(call_options), on_note) as job:
        built = plan.strategy.build(job.context(labels))
        if not isinstance(built, Fitted):
            raise InputError(f"The method '{name}' gives no probabilities to calibrate.")
        results = list(job.label(plan, items, [origin]))
    if job.llm.stopped:
        raise StraightAnswerError(job.llm.stopped)

    # An item that kept its local verdict, or was asked by itself, was not decided by this rule.
    decided_by = "blend" if name in ("cascade", "best") else name
    results = [r for r in results if r.probabilities and r.verdict.steps[-1].name == decided_by]
    if len(results) < FEWEST_ITEMS:
        raise StraightAnswerError(f"Only {len(results)} items got probabilities: too few to fit.")
    verdicts = [result.verdict for result in results]
    golds = [gold_of(result.item, labels) for result in results]
    interviews = [result.interview for result in results]
    sample = Sample.of(verdicts, golds, labels)
    fit = fit_sample(sample, labels)
    held_out = held_out_verdicts(sample, interviews, labels)

    path = Path(out) if out else saved_fit_path(name, built.fit_key, labels)
    with replacing(path) as partial:
        text = yaml.safe_dump(fit.model_dump(by_alias=True), sort_keys=False, allow_unicode=True)
        partial.write_text(text, encoding="utf-8")
    before = score_verdicts(verdicts, golds, interviews, labels)
    after = score_verdicts(held_out, golds, interviews, labels) if held_out else None
    return Calibrated(fit, path, len(results), before, after)
