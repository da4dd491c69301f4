"""Stored runs side by side: scores, paired tests, cost, and the items on which they differ."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.gold import Gold, gold_of
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.scoring.scores import (
    Comparison,
    Level,
    Scores,
    compare_verdicts,
    score_verdicts,
)
from straightanswer.store.calls import Usage, run_usage, total
from straightanswer.store.database import Store
from straightanswer.store.labels import LabelColumns, Labels, label_columns, sub_question_at
from straightanswer.store.runs import Run

_NO_SCORES = Scores(None, None)


@dataclass(frozen=True, slots=True)
class Standing:
    run: Run
    scores: Scores
    # Against the baseline, on the items that both runs have.
    tests: dict[Level, Comparison]
    # What the run takes on its own, whichever run paid for the calls that they share.
    usage: Usage


@dataclass(frozen=True, slots=True)
class Standings:
    baseline: Run
    rows: list[Standing]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Difference:
    # Counted from 1, in the first run.
    row: int
    id: str
    sub_question: str
    first: str | None
    second: str | None
    gold: tuple[str, ...]


class GoldReader:
    """Reads gold from input columns, once for each combination of labels."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        # The first label that the taxonomy does not know. Such a run has no scores.
        self.problem: str | None = None
        self._taxonomy = taxonomy
        self._gold_names = lru_cache(64)(self._names_among)
        self._gold = cache(self._read)

    def __call__(self, columns: dict[str, Any]) -> Gold:
        names = self._gold_names(tuple(columns))
        cells = [columns[name] for name in names]
        return self._gold(names, *[None if cell is None else str(cell) for cell in cells])

    def _names_among(self, names: tuple[str, ...]) -> tuple[str, ...]:
        levels = (self._taxonomy, self._taxonomy.mapping)
        own = {label_key(level.label_property) for level in levels if level}
        keys = {name: label_key(name) for name in names}
        return tuple(
            name
            for name, key in keys.items()
            if key in own or key.startswith("annotator") or key.endswith("label")
        )

    def _read(self, names: tuple[str, ...], *cells: str | None) -> Gold:
        item = Item(Exchange.of("", "", source="gold"), dict(zip(names, cells, strict=True)))
        try:
            return gold_of(item, self._taxonomy)
        except InputError as error:
            self.problem = self.problem or str(error)
            return Gold()


def compare(store: Store, runs: Sequence[Run], baseline: Run) -> Standings:
    """Score each run on its own items, and test it against the baseline. Two are held at a time."""
    notes: list[str] = []
    base = _judged(store, baseline, notes.append)
    rows = []
    for run in runs:
        own = base if run.id == baseline.id else _judged(store, run, notes.append)
        tests = {}
        if own and base and own is not base:
            tests = _paired_tests(baseline, base, run, own, notes.append)
        usage = total(run_usage(store, run.id).uncached.values())
        rows.append(Standing(run, _scores(own, run), tests, usage))
    return Standings(baseline, rows, notes)


def scores_of(store: Store, run: Run, note: Callable[[str], None]) -> Scores:
    return _scores(_judged(store, run, note), run)


def differences(store: Store, first: Run, second: Run) -> Iterator[Difference]:
    """Yield the shared items whose labels differ, at the finest level that both runs give."""
    one, two = (label_columns(store, run.id, GoldReader(run.taxonomy)) for run in (first, second))
    fine = all(any(labels.evasion for labels in run.labels) for run in (one, two))
    level = "evasion" if fine else "clarity"
    for here, there in zip(*_pairs(one.ids, two.ids), strict=True):
        given, other = getattr(one.labels[here], level), getattr(two.labels[there], level)
        if given != other:
            position = one.positions[here]
            asked = sub_question_at(store, first.id, position)
            gold = getattr(one.carried[here], level)
            yield Difference(position + 1, one.ids[here], asked, given, other, gold)


def _judged(store: Store, run: Run, note: Callable[[str], None]) -> LabelColumns[Gold] | None:
    if run.status != "done":
        # Scores over the rows that it reached would leave the rest out of the denominator.
        note(f"Run {run.id} is {run.status}, so it has no scores.")
        return None
    gold = GoldReader(run.taxonomy)
    columns = label_columns(store, run.id, gold)
    if gold.problem:
        note(f"Run {run.id} has no scores: {gold.problem}")
    return None if gold.problem else columns


def _scores(columns: LabelColumns[Gold] | None, run: Run) -> Scores:
    if columns is None:
        return _NO_SCORES
    return score_verdicts(columns.labels, columns.carried, columns.interviews, run.taxonomy)


def _paired_tests(
    baseline: Run,
    base: LabelColumns[Gold],
    run: Run,
    own: LabelColumns[Gold],
    note: Callable[[str], None],
) -> dict[Level, Comparison]:
    here, there = _pairs(base.ids, own.ids)
    if not len(here) == len(base.ids) == len(own.ids):
        note(f"Run {run.id} shares {len(here):,} of its {len(own.ids):,} items with the baseline.")
    first: list[Labels] = [base.labels[row] for row in here]
    tests = compare_verdicts(
        first,
        [own.labels[row] for row in there],
        [base.carried[row] for row in here],
        [base.interviews[row] for row in here],
        baseline.taxonomy,
    )
    ours, theirs = run.taxonomy, baseline.taxonomy
    alike = {
        "clarity": set(ours.clarity_labels) == set(theirs.clarity_labels),
        "evasion": set(ours.labels) == set(theirs.labels),
    }
    return {level: test for level, test in tests.items() if alike[level]}


def _pairs(first: list[str], second: list[str]) -> tuple[Sequence[int], Sequence[int]]:
    """Return the rows of each that hold the same items. Identical rows pair off in order."""
    if first == second:
        return range(len(first)), range(len(second))
    rows = {key: row for row, key in enumerate(_numbered(second))}
    shared = [(row, rows[key]) for row, key in enumerate(_numbered(first)) if key in rows]
    return [here for here, _ in shared], [there for _, there in shared]


def _numbered(ids: list[str]) -> Iterator[tuple[str, int]]:
    seen: Counter[str] = Counter()
    for key in ids:
        seen[key] += 1
        yield key, seen[key]
