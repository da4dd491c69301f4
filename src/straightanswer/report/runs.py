"""Stored runs for people: their list, one run, and one item's trace."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from straightanswer.report.scores import score_tables
from straightanswer.report.spending import describe_usage
from straightanswer.report.table import Table
from straightanswer.report.text import counted, one_line, printable
from straightanswer.runs.inspection import Inspection, Trace
from straightanswer.store.calls import StoredCall, total
from straightanswer.store.records import to_json
from straightanswer.store.runs import Run

MOST_ERRORS_SHOWN = 5


def runs_table(runs: Sequence[Run]) -> Table:
    rows = [
        [
            run.id,
            run.started[:10],
            _title(run),
            run.method,
            run.model,
            run.status,
            run.items,
            run.failed,
        ]
        for run in runs
    ]
    return Table(["run", "started", "name", "method", "model", "status", "items", "failed"], rows)


def run_heading(found: Inspection) -> str:
    run, usage = found.run, found.usage
    paid, alone = total(usage.paid.values()), total(usage.uncached.values())
    errors = found.errors.most_common(MOST_ERRORS_SHOWN)
    lines = [
        f"Run {run.id}: {_title(run)}",
        f"Method: {run.method}" + (f", with {run.model}" if run.model else ""),
        f"Input: {'; '.join(run.inputs) or 'given in Python'}",
        f"Started {run.started}; {run.status}" + (f": {run.note}" if run.note else ""),
        f"{counted(found.breakdown.items, 'item')}, {found.errors.total():,} failed",
        *(f"{counted(count, 'row')} failed: {error}" for error, count in errors),
        *([f"Paid: {describe_usage(paid)}"] if alone.calls else []),
        *(
            [f"With calls that other runs paid for: {describe_usage(alone)}"]
            if alone != paid
            else []
        ),
        *found.notes,
    ]
    return "\n".join(map(one_line, lines))


def run_tables(found: Inspection) -> list[Table]:
    items = found.breakdown.items
    labels = [[label, count, count / items] for label, count in found.labels.most_common()]
    tables = [
        Table(["label", "items", "share"], labels, "Labels given"),
        *(score_tables(found.scores) if found.scores.levels else []),
        _of_dicts(found.breakdown.route_rows(), "Routes"),
        _of_dicts(found.breakdown.stage_rows(), "Calls and tokens by stage"),
    ]
    return [table for table in tables if table.rows]


def trace_text(trace: Trace) -> str:
    result = trace.result
    facts = {
        "Source": ", ".join(filter(None, (result.source, result.location))),
        "Question": result.question,
        "Sub-question": result.sub_question,
        "Answer": result.answer,
        "Label": " / ".join(dict.fromkeys(filter(None, (result.clarity, result.evasion)))),
        result.status.capitalize(): result.error,
        "Evidence": result.evidence,
        "Explanation": result.explanation,
        "Gold": ", ".join(trace.gold.labels),
    }
    lines = [f"Run {trace.run.id}, row {trace.row}, id {result.id}"]
    lines += [f"{name}: {value}" for name, value in facts.items() if value]
    for number, (step, call) in enumerate(trace.steps, 1):
        about = ", ".join(filter(None, (step.name, step.model, step.label)))
        lines += ["", f"=== Step {number}: {about}"]
        lines += [f"{name}: {_shown(value)}" for name, value in step.details.items()]
        lines += _call_lines(call) if call else []
    return printable("\n".join(lines))


def _call_lines(call: StoredCall) -> Iterator[str]:
    yield from ("--- System prompt", call.prompt.system, "--- User prompt", call.prompt.user)
    for reply in call.replies:
        time = "" if reply.seconds is None else f", {reply.seconds:.1f} s"
        unused = f"; not used: {reply.problem}" if reply.problem else ""
        yield from (f"--- Reply ({describe_usage(reply.usage)}{time}){unused}", reply.text)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def _title(run: Run) -> str:
    named = ":".join(filter(None, (run.name, run.version)))
    return named or one_line(", ".join(PurePath(name).name for name in run.inputs), 40)


def _of_dicts(rows: Sequence[Mapping[str, Any]], title: str) -> Table:
    columns = [name.replace("_", " ") for name in rows[0]] if rows else []
    return Table(columns, [list(row.values()) for row in rows], title)
