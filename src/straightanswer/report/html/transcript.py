"""Results arranged for reading: sub-questions under their turn, and follow-ups together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from straightanswer.core.exchange import Span
from straightanswer.core.gold import Gold
from straightanswer.core.outcome import NOT_A_QUESTION, outcome, plain_word
from straightanswer.core.result import Result, evidence_span
from straightanswer.core.sentences import sentence_spans
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.html.quotes import Quote, Stretch, quote, stretches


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
        """The probability of the plain word. `confidence` is that of the wider clarity label."""
        probabilities, label = self.result.probabilities, self.result.label
        if not probabilities or not label:
            return None
        word = self.word_for(label)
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
        return stretches(self.first.item.exchange, (0, len(self.first.answer)), highlights)

    def quote(self, finding: Finding) -> Quote | None:
        span = finding.evidence
        return quote(finding.result.item.exchange, span, self._sentences) if span else None

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.first.answer)


@dataclass(frozen=True, slots=True)
class Thread:
    """A question that was pressed in several turns."""

    question: str
    attempts: int
    never_answered: bool


@dataclass(frozen=True, slots=True)
class Group:
    """A turn by itself, or the turns that threads tie together."""

    turns: list[Turn]
    threads: list[Thread]


def groups(findings: Iterable[Finding]) -> Iterator[Group]:
    """Yield groups in the order in which their first turns were spoken."""
    for _, same_interview in groupby(findings, lambda f: (f.result.source, f.result.interview)):
        by_turn = groupby(
            same_interview, lambda f: (f.result.turn, f.result.question, f.result.answer)
        )
        for turns in _tied([Turn(list(members)) for _, members in by_turn]):
            yield Group(turns, _threads(turns))


def _tied(turns: Sequence[Turn]) -> Iterable[list[Turn]]:
    # A turn that presses two earlier questions joins both their threads into one group.
    leader = list(range(len(turns)))

    def lead(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    opened: dict[int, int] = {}
    for index, turn in enumerate(turns):
        for finding in turn.findings:
            if finding.result.thread is not None:
                pair = lead(opened.setdefault(finding.result.thread, index)), lead(index)
                leader[max(pair)] = min(pair)
    tied = defaultdict(list)
    for index, turn in enumerate(turns):
        tied[lead(index)].append(turn)
    return tied.values()


def _threads(turns: Sequence[Turn]) -> list[Thread]:
    attempts: dict[int, list[tuple[int, Finding]]] = defaultdict(list)
    for index, turn in enumerate(turns if len(turns) > 1 else ()):
        for finding in turn.findings:
            if finding.result.thread is not None and finding.word != NOT_A_QUESTION:
                attempts[finding.result.thread].append((index, finding))
    return [
        Thread(
            tries[0][1].result.sub_question,
            count,
            # Unsure, interrupted and failed attempts have words of their own, so none counts.
            all(finding.word == finding.taxonomy.unanswered for _, finding in tries),
        )
        for tries in attempts.values()
        if (count := len({index for index, _ in tries})) > 1
    ]
