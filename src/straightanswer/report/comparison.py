"""Compared runs as tables."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from straightanswer.report.scores import interval_text
from straightanswer.report.table import Table
from straightanswer.report.text import one_line
from straightanswer.runs.comparison import Difference, Standing, Standings
from straightanswer.scoring.scores import LEVELS, Level

_LEVEL_COLUMNS = ("accuracy", "F1", "95% interval", "change", "p")
_COST_COLUMNS = ("items", "failed", "calls", "tokens", "cost")
_COST_NOTE = "Tokens and cost (US dollars) are each run's own, as if no other had shared its calls."


def standings_table(standings: Standings, numbers_only: bool = False) -> Table:
    """Return one row per run. With `numbers_only`, an interval takes two columns."""
    levels = _levels(standings)
    names = list(_LEVEL_COLUMNS)
    if numbers_only:
        names[2:3] = ["F1 low", "F1 high"]
    rows = [
        [row.run.id, title, row.run.model]
        + [cell for level in levels for cell in _level_cells(row, level, numbers_only)]
        + _cost_cells(row)
        for row, title in zip(standings.rows, _titles(standings, short=False), strict=True)
    ]
    columns = [f"{level} {name}" for level in levels for name in names]
    notes = [*_test_note(standings), _COST_NOTE, *standings.notes]
    return Table(["run", "name", "model", *columns, *_COST_COLUMNS], rows, notes=notes)


def terminal_tables(standings: Standings) -> list[Table]:
    """Return the same figures as several tables, each narrow enough for a terminal."""
    named = list(zip(standings.rows, _titles(standings, short=True), strict=True))
    shown = len(_LEVEL_COLUMNS) if len(named) > 1 else _LEVEL_COLUMNS.index("change")
    tables = [
        Table(
            ["run", "name", *_LEVEL_COLUMNS[:shown]],
            [[row.run.id, title, *_level_cells(row, level)[:shown]] for row, title in named],
            level.capitalize(),
        )
        for level in _levels(standings)
    ]
    if tables:
        tables[-1] = replace(tables[-1], notes=_test_note(standings))
    rows = [[row.run.id, row.run.model, *_cost_cells(row)] for row, _ in named]
    notes = [*([_COST_NOTE] if len(named) > 1 else []), *standings.notes]
    return [*tables, Table(["run", "model", *_COST_COLUMNS], rows, "Cost", notes, digits=4)]


def differences_table(
    differences: Iterable[Difference], first: int, second: int, width: int | None = None
) -> Table:
    rows = [
        [
            one.row,
            *([] if width else [one.id]),
            one_line(one.sub_question, width),
            one.first or "(failed)",
            one.second or "(failed)",
            ", ".join(dict.fromkeys(one.gold)),
        ]
        for one in differences
    ]
    columns = ["row", *([] if width else ["id"]), "sub_question", f"run {first}", f"run {second}"]
    return Table([*columns, "gold"], rows, "Items labelled differently")


def _levels(standings: Standings) -> list[Level]:
    return [level for level in LEVELS if any(level in row.scores.levels for row in standings.rows)]


def _titles(standings: Standings, short: bool) -> list[str]:
    runs = [row.run for row in standings.rows]
    one_name = short and len(runs) > 1 and len({run.name for run in runs}) == 1
    return [
        ":".join(filter(None, (None if one_name else run.name, run.version)))
        or run.name
        or run.method
        for run in runs
    ]


def _level_cells(row: Standing, level: Level, numbers_only: bool = False) -> list[Any]:
    score, test = row.scores.levels.get(level), row.tests.get(level)
    interval = score.interval if score else None
    return [
        *((score.accuracy, score.macro_f1) if score else (None, None)),
        *((interval or (None, None)) if numbers_only else [interval_text(interval)]),
        *((test.difference, test.p_value) if test else (None, None)),
    ]


def _cost_cells(row: Standing) -> list[Any]:
    cost = "unknown" if row.usage.cost is None else round(row.usage.cost, 4)
    return [row.run.items, row.run.failed, row.usage.calls, row.usage.tokens, cost]


def _test_note(standings: Standings) -> list[str]:
    if not any(row.tests for row in standings.rows):
        return []
    return [
        f"F1 is macro-F1. Change and p are against run {standings.baseline.id}, by a paired "
        "permutation test over interviews."
    ]
