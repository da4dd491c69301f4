"""The share of each label, by respondent, year or any column."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from straightanswer.api.audit import left_out_as
from straightanswer.api.coded import CodesGiven, Level, Scale, read_codes
from straightanswer.api.facts import Facts, Role, read_period
from straightanswer.api.result_rows import ResultsGiven, TaxonomyGiven, opened
from straightanswer.core.errors import InputError
from straightanswer.core.outcome import NOT_A_QUESTION
from straightanswer.core.result import ROW_FIELDS, Result
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import label_key
from straightanswer.reading.dates import DateOrder
from straightanswer.reading.tables.cells import as_text
from straightanswer.report.rates import GroupRates, Rates, Unit
from straightanswer.report.text import counted
from straightanswer.scoring.bootstrap import MIN_INTERVIEWS
from straightanswer.scoring.rates import MIN_AUDITED, Audit, corrected_shares, shares
from straightanswer.store.codes import Codes

NO_VALUE = "(none)"
UNMATCHED = "(unmatched)"
_FIELDS = {label_key(name): name for name in ROW_FIELDS} | {"file": "source"}


def rates(
    results: ResultsGiven,
    by: str | Sequence[str] = (),
    *,
    level: Level = "clarity",
    unit: Unit = "sub-question",
    audit: CodesGiven | None = None,
    join: str | Path | None = None,
    join_on: Role = "respondent",
    dates: DateOrder | None = None,
    taxonomy: TaxonomyGiven = None,
    store: str | Path | None = None,
) -> Rates:
    """Count labels in groups, with 95% intervals clustered by interview.

    `by` names row fields, carried or joined columns, or `file`, `year` or `month`.
    `audit` is a coded random sample, with which the rates are corrected for the model's errors.
    """
    by = (by,) if isinstance(by, str) else tuple(dict.fromkeys(by))
    facts = Facts(join, join_on, dates) if join else None
    grouping = _Grouping(by, facts, dates)
    with opened(results, taxonomy, store) as (rows, labels):
        scale = Scale(labels, level)
        codes = read_codes(audit, labels, store) if audit else {}
        groups: dict[tuple[str, ...], _Group] = defaultdict(_Group)
        tally: Counter[str] = Counter()
        for result in _counted(rows, bool(codes), tally):
            groups[grouping.of(result)].add(result, scale, unit, codes)
    if not groups:
        raise InputError("There is no labelled, uninterrupted exchange to count.")
    grouping.check()
    found = [groups[key].rates(key, scale) for key in sorted(groups, key=_natural_order)]
    if codes and not any(group.audited for group in found):
        raise InputError("No coded item is among these results. Draw the sample with `audit`.")
    notes = [*_notes(found, tally, codes), *(facts.notes() if facts else ())]
    return Rates(
        by, level, unit, scale.labels, found, notes, dict(facts.unmatched if facts else {})
    )


def _counted(results: Iterable[Result], audited: bool, tally: Counter[str]) -> Iterator[Result]:
    for result in results:
        if reason := left_out_as(result, by_model=audited):
            tally[reason] += 1
        else:
            tally[_BY_PERSON] += result.labelled_by == "person"
            tally[_UNSURE] += bool(result.unsure)
            yield result


_BY_PERSON, _UNSURE = "by a person", "unsure"


class _Grouping:
    def __init__(self, by: Sequence[str], facts: Facts | None, dates: DateOrder | None) -> None:
        self._by, self._facts, self._dates = by, facts, dates
        self._joined = set(map(label_key, facts.columns if facts else ()))
        self._carried: set[str] = set()

    def of(self, result: Result) -> tuple[str, ...]:
        self._carried.update(result.item.columns)
        joined = self._facts.of(result) if self._facts else None
        return tuple(as_text(self._value(result, joined, name)) or NO_VALUE for name in self._by)

    def check(self) -> None:
        joined = self._facts.columns if self._facts else ()
        known = [*ROW_FIELDS, "file", "year", "month", *joined, *sorted(self._carried)]
        for name in self._by:
            if label_key(name) not in map(label_key, known):
                raise InputError(f"--by: there is no column '{name}'. {suggest(name, known)}")

    def _value(self, result: Result, joined: dict[str, Any] | None, name: str) -> Any:
        key = label_key(name)
        if key in self._joined:
            return UNMATCHED if joined is None else joined.get(key)
        for column, value in result.item.columns.items():
            if label_key(column) == key:
                return value
        if key in ("year", "month") and result.date:
            # The year is the same whichever way round day and month are.
            order = self._dates or ("day-first" if key == "year" else None)
            first, last = read_period(result.date, order, f"{result.source}, {result.location}")
            if key == "year":
                return first.year
            return f"{first:%Y-%m}" if first.month == last.month else None
        return getattr(result, _FIELDS[key]) if key in _FIELDS else None


class _Group:
    """A few numbers for each row, so that a large archive fits in memory."""

    def __init__(self) -> None:
        self._labels, self._model_labels = array("q"), array("q")
        self._interviews, self._units = array("q"), array("q")
        self._interview_numbers: dict[Any, int] = {}
        self._unit_numbers: dict[Any, int] = {}
        self._coded: dict[int, list[str]] = {}

    def add(self, result: Result, scale: Scale, unit: Unit, codes: Codes) -> None:
        row, position = len(self._labels), scale.labels.index
        self._labels.append(position(scale.of(result.clarity or "", result.evasion)))
        if codes:
            model = scale.of(result.verdict.clarity or "", result.verdict.evasion)
            self._model_labels.append(position(model))
        if given := codes.get(result.id):
            self._coded[row] = list(map(scale.of_code, given.values()))
        self._interviews.append(_number(self._interview_numbers, result.interview))
        key = _UNIT_KEYS.get(unit)
        self._units.append(_number(self._unit_numbers, key(result)) if key else row)

    def rates(self, key: tuple[str, ...], scale: Scale) -> GroupRates:
        interviews, units = np.array(self._interviews), np.array(self._units)
        sizes, width = np.bincount(units), len(scale.labels)
        # A turn or thread counts once, shared evenly among its sub-questions.
        weights = 1 / sizes[units]
        raw = found = shares(np.array(self._labels), width, interviews, weights)
        corrected = len(self._coded) >= MIN_AUDITED
        if corrected:
            categories = (*scale.labels, NOT_A_QUESTION)
            coded = [
                [votes.count(c) / len(votes) for c in categories] for votes in self._coded.values()
            ]
            sample = Audit(np.array(list(self._coded)), np.array(coded))
            found = corrected_shares(
                np.array(self._model_labels), width, interviews, weights, sample
            )
        return GroupRates(
            key=key,
            n=len(sizes),
            interviews=len(self._interview_numbers),
            audited=len(self._coded),
            corrected=corrected,
            shares=found.values,
            intervals=found.intervals,
            uncorrected=raw.values,
        )


def _turn(result: Result) -> int:
    return hash((result.source, result.interview, "turn", result.turn or result.question))


def _thread(result: Result) -> int:
    thread = result.thread
    return _turn(result) if thread is None else hash((result.source, result.interview, thread))


_UNIT_KEYS: dict[Unit, Callable[[Result], int]] = {"turn": _turn, "thread": _thread}


def _number(numbers: dict[Any, int], key: Any) -> int:
    return numbers.setdefault(key, len(numbers))


def _natural_order(key: tuple[str, ...]) -> list[tuple[bool, int, str]]:
    """Put 9 before 10, and the groups without a value last."""
    return [
        (part in (NO_VALUE, UNMATCHED), len(part) if part.isdecimal() else 99, part.casefold())
        for part in key
    ]


def _notes(groups: list[GroupRates], tally: Counter[str], codes: Codes) -> Iterator[str]:
    corrected = [group for group in groups if group.corrected]
    if corrected:
        audited = counted(sum(group.audited for group in corrected), "blind-coded item")
        yield f"Corrected for the model's errors with {audited} (prediction-powered inference)."
    if not codes:
        yield "These rates are the model's, uncorrected. Correct them with a coded `audit`."
    elif len(corrected) < len(groups):
        yield (
            f"In {counted(len(groups) - len(corrected), 'group')} with under {MIN_AUDITED} coded "
            "items, the rates are the model's, uncorrected."
        )
    if any(group.intervals for group in groups):
        yield "Intervals are 95%, clustered by interview."
    if not all(group.intervals for group in groups):
        yield f"A group with under {MIN_INTERVIEWS} interviews has no interval."
    if (by_person := tally.pop(_BY_PERSON)) and len(corrected) < len(groups):
        yield f"Uncorrected rates include {counted(by_person, 'label')} set by a person."
    if (unsure := tally.pop(_UNSURE)) and len(corrected) < len(groups):
        yield f"{counted(unsure, 'unsure row')} counted under the likeliest label."
    if tally:
        yield f"Left out: {', '.join(f'{n:,} {reason}' for reason, n in tally.items())}."
