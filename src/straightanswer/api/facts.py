"""Facts about speakers, such as their party, attached to results by name and date."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

from straightanswer.core.errors import InputError
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import label_key
from straightanswer.reading.dates import AmbiguousDate, DateOrder, order_shown, period
from straightanswer.reading.tables.cells import as_text
from straightanswer.reading.tables.rows import having, read_rows
from straightanswer.report.text import counted

Role = Literal["respondent", "asker"]

_FROM = ("from", "start", "start_date", "from_date", "date_from", "valid_from", "since")
_TO = ("to", "end", "end_date", "to_date", "date_to", "valid_to", "until")
_STILL_OPEN = ("", "present", "current", "now", "ongoing")
_NAMED_AT_MOST = 8


@dataclass(frozen=True, slots=True)
class _Term:
    first: date
    last: date
    facts: dict[str, Any]


class Facts:
    """A table with a row per speaker and stretch of time."""

    def __init__(self, table: str | Path, role: Role, order: DateOrder | None) -> None:
        self._table, self._role, self._order = table, role, order
        self._terms: dict[tuple[str, str], list[_Term]] = defaultdict(list)
        self.columns: dict[str, None] = {}
        self.unmatched: Counter[str] = Counter()
        names, ids = (role, "speaker", "name"), (f"{role}_id", "speaker_id", "person_id")
        rows = list(read_rows(table, having(*names, *ids)))
        spans = [(_take(cells, _FROM), _take(cells, _TO)) for _, cells in rows]
        order = order_shown(text for span in spans for text in span) or order
        for (place, cells), (start, end) in zip(rows, spans, strict=True):
            name, speaker_id = _take(cells, names), _take(cells, ids)
            if not name and not speaker_id:
                raise InputError(f"{table}, {place}: no 'speaker' or 'speaker_id' to join by.")
            where = f"{table}, {place}"
            term = _Term(
                read_period(start, order, where)[0] if start else date.min,
                date.max if end.lower() in _STILL_OPEN else read_period(end, order, where)[1],
                {label_key(column): value for column, value in cells.items()},
            )
            self.columns |= dict.fromkeys(cells)
            self._terms["name", label_key(name)].append(term)
            self._terms["id", speaker_id].append(term)

    def of(self, result: Result) -> dict[str, Any] | None:
        """Return the facts that held for a result's speaker on its date, by column key."""
        name, speaker_id = getattr(result, self._role), getattr(result, f"{self._role}_id")
        terms = speaker_id and self._terms.get(("id", speaker_id))
        terms = terms or (name and self._terms.get(("name", label_key(name))))
        if not terms:
            return self._miss(name, "not in the table")
        if any((term.first, term.last) != (date.min, date.max) for term in terms):
            if not result.date:
                return self._miss(name, "no date")
            first, last = read_period(
                result.date, self._order, f"{result.source}, {result.location}"
            )
            terms = [term for term in terms if term.first <= last and first <= term.last]
        if not terms:
            return self._miss(name, "outside the dates given")
        if any(term.facts != terms[0].facts for term in terms):
            return self._miss(name, "several rows match")
        return dict(terms[0].facts)

    def notes(self) -> list[str]:
        if not self.unmatched:
            return []
        named = "; ".join(f"{who}: {n:,}" for who, n in self.unmatched.most_common(_NAMED_AT_MOST))
        more = "; and others" if len(self.unmatched) > _NAMED_AT_MOST else ""
        return [
            f"{counted(self.unmatched.total(), 'row')} unmatched in {self._table}. {named}{more}."
        ]

    def _miss(self, name: str | None, why: str) -> dict[str, Any] | None:
        self.unmatched[f"{name or 'no name'} ({why})"] += 1
        return None


def read_period(text: str, order: DateOrder | None, place: str) -> tuple[date, date]:
    try:
        return period(text, order)
    except AmbiguousDate:
        raise InputError(
            f"{place}: the date '{text}' can be read two ways. "
            "Add --dates day-first or --dates month-first."
        ) from None
    except ValueError:
        raise InputError(f"{place}: '{text[:40]}' is not a date. Write it as 2024-01-31.") from None


def _take(cells: dict[str, Any], names: Sequence[str]) -> str:
    """Remove the first of these columns from a row, and return its text."""
    by_key = {label_key(column): column for column in cells}
    column = next((by_key[key] for key in map(label_key, names) if key in by_key), None)
    return as_text(cells.pop(column)) if column else ""
