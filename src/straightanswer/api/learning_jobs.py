"""What `mine`, `repair` and `distil` do alike around their calls."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from straightanswer.api.arguments import as_inputs
from straightanswer.core.errors import BatchPending, InputError, StraightAnswerError
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.learning.cases import Case, Note, cases_from
from straightanswer.llm.chat import CallFailed, CallPending
from straightanswer.llm.settings import CallOptions, ModelSettings
from straightanswer.methods.prompting.settings import PromptedSettings
from straightanswer.reading.inputs import read_items
from straightanswer.report.spending import describe_estimate, describe_spending
from straightanswer.runs.job import Job
from straightanswer.runs.plan import Plan


def read_cases(data: Any, taxonomy: Taxonomy, note: Note) -> list[Case]:
    return cases_from(read_items(as_inputs(data), on_note=note), taxonomy, note)


def origin_of(data: Any) -> list[str]:
    given = data if isinstance(data, list | tuple) else [data]
    return [str(each) for each in given if isinstance(each, str | Path)] or ["the rows given"]


@contextmanager
def calling(store: str | Path | bool | None, calls: Mapping[str, Any], note: Note) -> Iterator[Job]:
    """Open a job, and when it ends say what it spent, or in a dry run what it would."""
    job = Job(store, CallOptions.from_options(calls), note)
    try:
        with job:
            yield job
    except BatchPending:
        # The budget may have let no request into the batch.
        if job.llm.waiting or not job.llm.stopped:
            raise
        raise StraightAnswerError(job.llm.stopped) from None
    finally:
        if spent := describe_spending(job.llm.spent):
            note(spent)
    if job.calls.dry_run:
        note(describe_estimate(job.llm.estimate))


@contextmanager
def settling(job: Job) -> Iterator[None]:
    """Inside a run: end the command when a call waits for a batch, fails or is not sent."""
    try:
        yield
    except CallPending:
        raise BatchPending("Waiting for batch results.") from None
    except CallFailed as failure:
        raise StraightAnswerError(job.llm.stopped or str(failure)) from failure
    if job.llm.stopped:
        raise StraightAnswerError(job.llm.stopped)


def verdicts_for(job: Job, plan: Plan, cases: Sequence[Case], inputs: list[str]) -> list[Verdict]:
    """Label every case as a stored run, or end the command."""
    with settling(job):
        verdicts = [r.verdict for r in job.label(plan, [case.item for case in cases], inputs)]
        if any(verdict.status == "pending" for verdict in verdicts):
            raise CallPending
    if failed := [verdict for verdict in verdicts if verdict.status == "failed"]:
        message = f"{len(failed):,} of {len(cases):,} items got no label: {failed[0].error}"
        if len(failed) == len(cases):
            raise StraightAnswerError(message)
        job.note(message)
    return verdicts


def writer_of(plan: Plan) -> ModelSettings | None:
    """Return the LLM that the plan's method asks, or None for a model on this machine."""
    if isinstance(plan.strategy, PromptedSettings):
        return plan.strategy.model.plain
    if plan.strategy.model_keys:
        raise InputError(
            f"The method '{plan.strategy.type}' does not serve here. "
            "Choose from: packed, single, cot, staged."
        )
    return None
