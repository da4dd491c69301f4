"""A result: an item, its verdict and any correction, seen as one flat row."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from straightanswer.core.exchange import EXCHANGE_FIELDS, Exchange, Item, Span
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Status, Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """What a person decided about an exchange. A label equal to the model's confirms it."""

    reviewer: str
    label: str | None = None
    sub_question: str | None = None
    not_a_question: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Exchange):
    """The fields of an output row, with the `item` and `verdict` that they came from."""

    status: Status
    error: str | None
    clarity: str | None
    evasion: str | None
    probabilities: Mapping[str, float] | None
    runner_up: str | None
    confidence: float | None
    unsure: bool | None
    evidence: str | None
    evidence_location: str | None
    evidence_speaker: str | None
    explanation: str | None
    method: str
    model: str | None
    labelled_by: Literal["model", "person"] = "model"
    model_clarity: str | None = None
    model_evasion: str | None = None
    item: Item = field(repr=False)
    verdict: Verdict = field(repr=False)
    correction: Correction | None = field(default=None, repr=False)

    @classmethod
    def build(cls, item: Item, verdict: Verdict, method: str, taxonomy: Taxonomy) -> "Result":
        exchange = item.exchange
        facts = {name: getattr(exchange, name) for name in EXCHANGE_FIELDS}
        evidence = location = speaker = None
        if verdict.evidence:
            start, end = evidence_span(exchange, verdict.evidence)
            passage = exchange.passage_at(start)
            evidence = exchange.answer[start:end]
            location = (passage and passage.location) or exchange.location
            speaker = (passage and passage.speaker) or exchange.respondent
            # On a panel an answer is credited to whoever gave it, but a non-answer stays with
            # the person who was asked.
            accuses = taxonomy.plain.get(verdict.label or "", "") == taxonomy.unanswered
            if passage and speaker != exchange.respondent and not accuses:
                facts |= {"respondent": speaker, "respondent_id": passage.speaker_id}
        return cls(
            **facts,
            passages=exchange.passages,
            status=verdict.status,
            error=verdict.error,
            clarity=verdict.clarity,
            evasion=verdict.evasion,
            probabilities=verdict.probabilities,
            runner_up=verdict.runner_up,
            confidence=verdict.confidence,
            unsure=verdict.unsure if verdict.status == "ok" else None,
            evidence=evidence,
            evidence_location=location,
            evidence_speaker=speaker,
            explanation=verdict.explanation,
            method=method,
            model=verdict.model,
            item=item,
            verdict=verdict,
        )

    def corrected(self, correction: Correction, taxonomy: Taxonomy) -> "Result":
        """Apply a person's decision. The model's labels stay in `verdict` and `model_*`."""
        changes: dict[str, Any] = {"sub_question": correction.sub_question or self.sub_question}
        # A label from another taxonomy says nothing about this run.
        label = taxonomy.find(correction.label or "")
        if label or correction.not_a_question:
            person = taxonomy.levels(label) if label and not correction.not_a_question else None
            changes |= {
                "status": "ok",
                "error": None,
                "clarity": person and person[0],
                "evasion": person and person[1],
                "unsure": False,
                "labelled_by": "person",
                "model_clarity": self.verdict.clarity,
                "model_evasion": self.verdict.evasion,
            }
            if label != self.verdict.label:
                changes |= {"confidence": None, "runner_up": None, "explanation": None}
            if label and taxonomy.plain[label] == taxonomy.unanswered:
                asked = self.item.exchange
                changes |= {"respondent": asked.respondent, "respondent_id": asked.respondent_id}
        return replace(self, correction=correction, **changes)

    @property
    def label(self) -> str | None:
        """The finest label given."""
        return self.evasion or self.clarity

    def to_row(self) -> dict[str, Any]:
        """Return every row field, then the input's other columns."""
        row = {name: getattr(self, name) for name in ROW_FIELDS}
        return with_columns(row, self.item.columns)


_NOT_IN_ROW = ("passages", "item", "verdict", "correction")
ROW_FIELDS = tuple(entry.name for entry in fields(Result) if entry.name not in _NOT_IN_ROW)


def with_columns(row: dict[str, Any], columns: Mapping[str, Any]) -> dict[str, Any]:
    """Add carried columns to a row; one whose name is taken becomes `input_NAME`."""
    for name, value in columns.items():
        free = name
        while free in row or (free != name and free in columns):
            free = f"input_{free}"
        row[free] = value
    return row


def evidence_span(exchange: Exchange, span: Span) -> Span:
    """Cut a span where another speaker starts or words were left out."""
    start, end = span
    first = exchange.passage_at(start)
    for passage in exchange.passages if first else ():
        interrupts = passage.after_gap or (first and passage.speaker != first.speaker)
        if start < passage.start < end and interrupts:
            return start, start + len(exchange.answer[start : passage.start].rstrip())
    return span
