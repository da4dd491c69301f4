"""Picking a library of worked examples from labelled data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from straightanswer.api import predictions as joining
from straightanswer.api.arguments import as_inputs
from straightanswer.api.learning_jobs import (
    calling,
    origin_of,
    settling,
    verdicts_for,
    writer_of,
)
from straightanswer.api.result_rows import (
    HAS_PREDICTIONS,
    check_not_input,
    keyed,
    labelled_items,
    model_verdict,
    place_of,
)
from straightanswer.core.decision import Calibration, verdicts_from
from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.core.exchange import Item
from straightanswer.core.gold import Gold
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.learning.cases import Case, Note, cases_from
from straightanswer.learning.encoder.dataset import examples_from
from straightanswer.learning.mining.choice import Candidates, Judged, Pair, choose
from straightanswer.learning.mining.writing import explained
from straightanswer.llm.chat import CallFailed
from straightanswer.methods.cascade import CascadeSettings
from straightanswer.methods.prompting.library import Library, notes_path
from straightanswer.reading.inputs import expand, read_items
from straightanswer.reading.sources import Source, ignore
from straightanswer.reading.tables.cells import as_number, as_text
from straightanswer.reading.tables.rows import format_of, having
from straightanswer.report.rows import check_output
from straightanswer.runs.plan import plan_from_flags

_HAS_DOUBT = having("probabilities", "confidence")


@dataclass(frozen=True)
class Mined:
    library: Library
    # The items that have both a gold label and a prediction.
    items: int
    # Errors by gold and predicted label, the most frequent first.
    confusions: dict[Pair, int]


def mine(
    data: Any,
    out: str | Path,
    *,
    predictions: str | Path | None = None,
    method: str | None = None,
    model: str | Path | None = None,
    base_url: str | None = None,
    settings: Mapping[str, Any] | None = None,
    taxonomy: Any = None,
    anchors: int = 6,
    boundaries: int = 14,
    store: str | Path | bool | None = None,
    on_note: Note = ignore,
    **call_options: Any,
) -> Mined:
    """Write a library of anchors and boundaries, for the `library` setting of a method.

    Without `predictions`, the method labels `data` first. An LLM also writes reasons and guides.
    `anchors` and `boundaries` size the pools of the labels outside the taxonomy's gate.
    """
    path, inputs = Path(out).expanduser(), origin_of(data)
    check_output(path, (".jsonl",))
    check_not_input(path, *inputs, predictions)
    zero_shot = {"shots": "zero"} if method == "single" else {}
    plan = plan_from_flags(
        method, model, base_url, zero_shot | dict(settings or {}), taxonomy=taxonomy
    )
    if method is None and isinstance(plan.strategy, CascadeSettings):
        # The examples are for the LLM, so it is the LLM's own mistakes that count.
        plan = plan.model_copy(update={"strategy": plan.strategy.llm})
    writer = writer_of(plan)
    labels = Taxonomy.named(plan.taxonomy) if predictions else plan.labels
    items = list(read_items(as_inputs(data), on_note=on_note))
    cases = cases_from(items, labels, on_note)
    if absent := [x for x in labels.labels if not any(x in c.gold.labels for c in cases)]:
        on_note(f"The data has no example of: {', '.join(absent)}.")
    given = _joined(predictions, items, cases, labels) if predictions else None

    with calling(store, call_options, on_note) as job:
        chat = writer and job.llm.model(writer)
        verdicts = given or verdicts_for(job, plan, cases, inputs)
        judged = [
            Judged.of(case, verdict)
            for case, verdict in zip(cases, verdicts, strict=True)
            if verdict and verdict.label in labels.labels
        ]
        candidates = Candidates(judged)
        dry_run = job.calls.dry_run
        chosen = choose(candidates, labels, anchors, boundaries, ignore if dry_run else on_note)
        if not chosen:
            raise InputError(
                f"{predictions or inputs[0]}: no item has both a gold label and a clear prediction "
                f"of one of: {', '.join(labels.labels)}."
            )
        library = Library(tuple(each.as_example() for each in chosen))
        failures: list[CallFailed] = []
        if chat:
            described = {"model": chat.settings.model_dump(by_alias=True, exclude_none=True)}
            with job.run("mine", labels, inputs, described), settling(job):
                library, failures = job.wait(explained(chosen, candidates, chat, labels))
    if not dry_run:
        library.save(path)
        if not library.guides and notes_path(path).exists():
            on_note(f"{notes_path(path)} was there before, and still applies to this library.")
    if failures:
        raise StraightAnswerError(
            f"{path} is written, but lacks {len(failures)} reason(s) or guide(s): {failures[0]}. "
            "Repeat the command to ask for those again."
        )
    return Mined(library, len(judged), dict(candidates.confusions.most_common()))


def _joined(
    path: str | Path, items: Sequence[Item], cases: Sequence[Case], taxonomy: Taxonomy
) -> list[Verdict | None]:
    """Return each case's prediction. Rows without gold count when the join is by order."""
    predicted = [row for source in expand(path) for row in _predictions(source, taxonomy)]
    rows = [joining.entry(item, None, Gold()) for item in items]
    verdicts = {}
    for item, row, match in zip(items, rows, joining.join(predicted, rows)[0], strict=True):
        if match and match.answer_hash not in (None, row.answer_hash):
            raise InputError(
                f"{path}: its answer differs from that of {place_of(item)}. "
                "Are these the predictions for this data?"
            )
        verdicts[id(item)] = match and match.verdict
    return [verdicts[id(case.item)] for case in cases]


def _predictions(source: Source, taxonomy: Taxonomy) -> Iterator[joining.Entry]:
    """Read what `score` reads, with each row's doubt, or rows that hold probabilities alone."""

    def is_header(names: Sequence[str]) -> bool:
        return HAS_PREDICTIONS(names) or _HAS_DOUBT(names)

    items = list(labelled_items(source, is_header)) if format_of(source, _HAS_DOUBT) else []
    if not any(_HAS_DOUBT(list(item.columns)) for item in items):
        yield from joining.read_predictions(source, taxonomy, with_gold=False)
        return
    for item in items:
        verdict = replace(
            model_verdict(item, taxonomy), confidence=as_number(keyed(item).get("confidence"))
        )
        if as_text(cell := keyed(item).get("probabilities")):
            # The training reader checks a distribution, and passes over a row without an answer.
            alone = Item(replace(item.exchange, answer="-"), {"probabilities": cell})
            (example,) = examples_from([alone], taxonomy, ignore)
            (decided,) = verdicts_from(example.target, taxonomy, Calibration())
            own = replace(verdict, probabilities=decided.probabilities)
            verdict = own if verdict.label else decided
        yield joining.entry(item, None, Gold())._replace(verdict=verdict)
