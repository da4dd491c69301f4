"""What was asked and what was said in reply."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

Span = tuple[int, int]
"""Start and end character, as in a slice."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of an answer with one speaker and one place in the source."""

    start: int
    end: int
    speaker: str | None = None
    speaker_id: str | None = None
    location: str | None = None
    # Someone's words were left out just before it, so a quote that crosses here needs a mark.
    after_gap: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Exchange:
    """One sub-question with its whole turn and the whole answer.

    Methods and prompt templates see only this, so they cannot reach a gold label.
    """

    id: str
    interview: str | None = None
    source: str | None = None
    location: str | None = None
    date: str | None = None
    section: str | None = None
    turn: int | None = None
    thread: int | None = None
    asker: str | None = None
    asker_id: str | None = None
    respondent: str | None = None
    respondent_id: str | None = None
    interrupted: bool = False
    sub_question: str
    question: str
    answer: str
    passages: tuple[Passage, ...] = ()

    @classmethod
    def of(
        cls, question: str, answer: str, sub_question: str | None = None, **facts: Any
    ) -> "Exchange":
        """Build an exchange with its id. Without a sub-question, the whole turn is judged."""
        sub_question = sub_question or question
        facts["interview"] = facts.get("interview") or facts.get("source") or text_hash(question)
        facts["id"] = facts.get("id") or text_hash(question, answer, sub_question)
        return cls(question=question, answer=answer, sub_question=sub_question, **facts)

    def passage_at(self, position: int) -> Passage | None:
        """Return the passage that holds a character of the answer."""
        return next((passage for passage in self.passages if position < passage.end), None)


EXCHANGE_FIELDS = tuple(entry.name for entry in fields(Exchange) if entry.name != "passages")


@dataclass(frozen=True, slots=True)
class Item:
    """An exchange with its table's other columns, gold labels among them, under their own names."""

    exchange: Exchange
    columns: Mapping[str, Any] = field(default_factory=dict)


def text_hash(*texts: str) -> str:
    """Return 16 hex digits that identify these texts."""
    joined = "\x1f".join(texts).encode("utf-8", "surrogatepass")
    return hashlib.sha256(joined).hexdigest()[:16]
