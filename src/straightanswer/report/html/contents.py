"""Everything that a report shows, gathered in one pass over the results."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PureWindowsPath

from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.methods.accuracy import measured_accuracy
from straightanswer.report.html.scored import Scored
from straightanswer.report.html.tones import tones
from straightanswer.report.html.transcript import Finding, Thread, threads
from straightanswer.report.summary import UNNAMED, Summary

# Past either limit the page would be slow to open and too large to send, so it is a summary only.
MOST_EXCHANGES = 10_000
MOST_CHARACTERS = 30_000_000
MOST_STRIPS = 12
MOST_COLUMNS = 120
BATCH = 20
_NO_NAMES = frozenset({UNNAMED, "a", "answer"})


@dataclass(frozen=True, slots=True)
class Column:
    """One step along a strip: an exchange, or in a long run several neighbours."""

    first: int
    last: int
    words: Counter[str]


def file_name(source: str | None) -> str:
    return PureWindowsPath(source or "").name


class Contents:
    def __init__(self, results: Iterable[Result], taxonomy: Taxonomy, first: int = 1) -> None:
        """`first` is the first result's number, when the results are a later part of a run."""
        self.taxonomy = taxonomy
        self.tones = tones(taxonomy)
        self.summary = Summary(taxonomy)
        self.scored = Scored(taxonomy)
        self.first = first
        # By number; emptied once there are too many to show.
        self.findings: dict[int, Finding] = {}
        self.complete = True
        self.reviewers: Counter[str] = Counter()
        self._words: list[str] = []
        self._numbers: dict[str | None, list[int]] = defaultdict(list)
        self._methods: Counter[tuple[str, str | None]] = Counter()
        self._dates: set[str] = set()
        self._characters = 0
        for number, result in enumerate(results, first):
            self._add(number, result)

    @property
    def count(self) -> int:
        return len(self._words)

    @cached_property
    def sources(self) -> dict[str | None, str]:
        """Each source's name for readers. Folders are private, unless they tell two files apart."""
        names = {source: file_name(source) for source in self._numbers}
        uses = Counter(names.values())
        return {
            source: name if uses[name] == 1 else "/".join(PureWindowsPath(source or "").parts[-2:])
            for source, name in names.items()
        }

    @property
    def title(self) -> str:
        respondents = list(self.summary.by_respondent)
        if 0 < len(respondents) <= 2 and not _NO_NAMES.intersection(map(str.lower, respondents)):
            return f"Questions to {' and '.join(respondents)}"
        if len(self.sources) > 1:
            return f"Questions in {len(self.sources):,} files"
        name = next(iter(self.sources.values()), "")
        return f"Questions in {name}" if name else "Questions and answers"

    @property
    def period(self) -> str:
        """The first and last date, when every question has one."""
        ends = (min(self._dates), max(self._dates)) if self._dates and all(self._dates) else ()
        return " to ".join(dict.fromkeys(ends))

    @property
    def methods(self) -> list[tuple[str, str | None, int]]:
        return [(*key, count) for key, count in self._methods.most_common()]

    @property
    def accuracy(self) -> list[str]:
        return list(dict.fromkeys(measured_accuracy(*key) for key in self._methods))

    def strips(self) -> list[tuple[str, list[Column]]]:
        """Return a named strip for each source, or one for all when there are many."""
        if len(self.sources) > MOST_STRIPS:
            return [("", self._columns(list(range(self.first, self.first + self.count))))]
        return [(self.sources[key], self._columns(kept)) for key, kept in self._numbers.items()]

    def batches(self) -> Iterator[list[Thread]]:
        """Yield the transcript in parts, which a browser lays out only as they come into view."""
        remaining = threads(self.findings.values())
        while batch := list(islice(remaining, BATCH)):
            yield batch

    def _add(self, number: int, result: Result) -> None:
        finding = Finding(number, result, self.taxonomy, self.scored.gold_of(result))
        self.summary.add(result)
        self.scored.add(finding)
        self._words.append(finding.word)
        self._numbers[result.source].append(number)
        self._methods[result.method, result.model] += 1
        self._dates.add(result.date or "")
        if result.labelled_by == "person":
            self.reviewers[result.correction.reviewer if result.correction else ""] += 1
        if not self.complete:
            return
        previous = self.findings.get(number - 1)
        if not previous or previous.result.answer != result.answer:
            self._characters += len(result.question) + len(result.answer)
        self.findings[number] = finding
        if self.count > MOST_EXCHANGES or self._characters > MOST_CHARACTERS:
            self.complete = False
            self.findings.clear()

    def _columns(self, numbers: list[int]) -> list[Column]:
        step = math.ceil(len(numbers) / MOST_COLUMNS)
        parts = (numbers[start : start + step] for start in range(0, len(numbers), step))
        return [
            Column(part[0], part[-1], Counter(self._words[n - self.first] for n in part))
            for part in parts
        ]
