"""A close look at one stored run, or at one of its items."""

from collections import Counter
from dataclasses import dataclass

from straightanswer.core.errors import InputError
from straightanswer.core.gold import Gold
from straightanswer.core.result import Result
from straightanswer.core.verdict import Step
from straightanswer.methods.routes import Breakdown
from straightanswer.runs.comparison import GoldReader, scores_of
from straightanswer.scoring.scores import Scores
from straightanswer.store.calls import RunUsage, StoredCall, find_call, run_usage
from straightanswer.store.database import Store
from straightanswer.store.results import stored_verdicts
from straightanswer.store.runs import Run

_ROW_DIGITS = 12


@dataclass(frozen=True, slots=True)
class Inspection:
    run: Run
    labels: Counter[str]
    errors: Counter[str]
    scores: Scores
    breakdown: Breakdown
    usage: RunUsage
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Trace:
    run: Run
    row: int
    # As the model gave it, with no correction applied.
    result: Result
    gold: Gold
    # Each step, with its prompt and every reply if it made a call.
    steps: list[tuple[Step, StoredCall | None]]


def inspection_of(store: Store, run: Run) -> Inspection:
    labels: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    breakdown, gold = Breakdown(), GoldReader(run.taxonomy)
    for _, item, verdict in stored_verdicts(store, run.id):
        breakdown.add(verdict, gold(dict(item.columns)))
        labels[verdict.label or verdict.status] += 1
        if verdict.status == "failed":
            errors[verdict.error or ""] += 1
    notes: list[str] = []
    scores = scores_of(store, run, notes.append)
    return Inspection(run, labels, errors, scores, breakdown, run_usage(store, run.id), notes)


def trace_of(store: Store, run: Run, wanted: str) -> Trace:
    if wanted.isdecimal() and len(wanted) < _ROW_DIGITS:
        rows = stored_verdicts(store, run.id, int(wanted) - 1)
        found = next(rows, None)
        found = found if found and found[0] == int(wanted) - 1 else None
    else:
        found = next(stored_verdicts(store, run.id, exchange_id=wanted), None)
    if found is None:
        raise InputError(
            f"Run {run.id} has no item '{wanted}'. Give an id, or a row from 1 to {run.items:,}."
        )
    position, item, verdict = found
    return Trace(
        run,
        position + 1,
        Result.build(item, verdict, run.method, run.taxonomy),
        GoldReader(run.taxonomy)(dict(item.columns)),
        [(step, find_call(store, step.call) if step.call else None) for step in verdict.steps],
    )
