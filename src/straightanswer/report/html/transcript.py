"""Results arranged for reading: sub-questions under their turn, and follow-ups together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from straightanswer.core.exchange import Span
from straightanswer.core.gold import Gold
from straightanswer.core.outcome import NOT_A_QUESTION, outcome, plain_word
from straightanswer.core.result import Result, evidence_span
from straightanswer.core.sentences import sentence_spans
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.html.quotes import Quote, Stretch, paragraphs, quote


@dataclass(frozen=True, slots=True)
class Finding:
    """A result with its number in the run, counted from 1."""

    number: int
    result: Result
    taxonomy: Taxonomy
    gold: Gold | None = None

    @property
    def word(self) -> str:
        return outcome(self.result, self.taxonomy)

    @property
    def evidence(self) -> Span | None:
        span = self.result.verdict.evidence
        return evidence_span(self.result, span) if span and self.result.label else None

    @property
    def chance(self) -> float | None:
        """The model's probability for `word`. `confidence` is for the wider clarity label."""
        probabilities, word = self.result.probabilities, self.word
        if not probabilities or self.result.labelled_by == "person":
            return None
        return sum(p for other, p in probabilities.items() if self.word_for(other) == word) or None

    @property
    def wrong(self) -> bool:
        """Whether the model's own label is one that no annotator gave."""
        verdict, gold = self.result.verdict, self.gold
        if gold and gold.evasion and verdict.evasion:
            return verdict.evasion not in gold.evasion
        return bool(gold and gold.clarity and verdict.clarity not in gold.clarity)

    def word_for(self, label: str) -> str:
        return plain_word(label, self.taxonomy)


@dataclass
class Turn:
    """One question turn and its answer, with a finding for each thing asked."""

    findings: list[Finding]

    @property
    def first(self) -> Result:
        return self.findings[0].result

    def answer(self) -> list[Stretch]:
        """Return the whole answer. Its highlights are keyed by position in `findings`."""
        highlights = {
            index: span for index, finding in enumerate(self.findings) if (span := finding.evidence)
        }
        return paragraphs(self.first.item.exchange, highlights)

    def quote(self, finding: Finding) -> Quote | None:
        span = finding.evidence
        return quote(finding.result.item.exchange, span, self._sentences) if span else None

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.first.answer)


@dataclass(frozen=True, slots=True)
class Thread:
    """A turn, with any follow-ups that press its question."""

    turns: list[Turn]

    @property
    def attempts(self) -> int:
        return sum(any(f.word != NOT_A_QUESTION for f in turn.findings) for turn in self.turns)

    @property
    def never_answered(self) -> bool:
        """Unsure, interrupted and failed attempts have words of their own, so each rules it out."""
        words = {finding.word for turn in self.turns for finding in turn.findings}
        return words - {NOT_A_QUESTION} == {self.turns[0].findings[0].taxonomy.unanswered}


def threads(findings: Iterable[Finding]) -> Iterator[Thread]:
    """Yield threads in the order in which they were opened."""
    for _, interview in groupby(findings, lambda f: (f.result.source, f.result.interview)):
        by_thread: dict[object, list[Turn]] = defaultdict(list)
        by_turn = groupby(interview, lambda f: (f.result.turn, f.result.question, f.result.answer))
        for _, members in by_turn:
            turn = Turn(list(members))
            by_thread[object() if turn.first.thread is None else turn.first.thread].append(turn)
        yield from map(Thread, by_thread.values())
