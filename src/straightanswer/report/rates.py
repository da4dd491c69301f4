"""Label shares by group, as rows and as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from straightanswer.core.result import with_columns
from straightanswer.report.rows import check_output
from straightanswer.report.table import SUFFIXES, TEXT_SUFFIXES, Table
from straightanswer.scoring.bootstrap import Interval

Unit = Literal["sub-question", "turn", "thread"]

# With more labels than this, each gets a row of its own, so that the table fits a terminal.
_MOST_SIDE_BY_SIDE = 3


@dataclass(frozen=True, slots=True)
class GroupRates:
    """One group's figures. The lists have an entry for each label."""

    key: tuple[str, ...]
    n: int
    interviews: int
    audited: int
    corrected: bool
    shares: list[float]
    intervals: list[Interval] | None
    uncorrected: list[float]


@dataclass(frozen=True, slots=True)
class Rates:
    by: tuple[str, ...]
    level: str
    unit: Unit
    labels: tuple[str, ...]
    groups: Sequence[GroupRates]
    notes: Sequence[str]
    # The rows that a joined table had no facts for, counted by speaker and cause.
    unmatched: dict[str, int]

    @property
    def title(self) -> str:
        by = f" by {', '.join(self.by)}" if self.by else ""
        n = sum(group.n for group in self.groups)
        return f"Share of each {self.level} label{by}. Unit: {self.unit}; n = {n:,}"

    def to_rows(self) -> list[dict[str, Any]]:
        """Return a row for each group and label, ready for a data frame."""
        rows = []
        for group in self.groups:
            for at, label in enumerate(self.labels):
                low, high = group.intervals[at] if group.intervals else (None, None)
                figures = {"label": label, "share": group.shares[at], "low": low, "high": high}
                figures |= {"unit": self.unit, "n": group.n, "interviews": group.interviews}
                figures |= {"corrected": group.corrected, "audited": group.audited}
                figures |= {"uncorrected_share": group.uncorrected[at]}
                row = with_columns(dict(figures), dict(zip(self.by, group.key, strict=True)))
                rows.append({name: row[name] for name in row if name not in figures} | figures)
        return rows

    def to_dict(self) -> dict[str, Any]:
        facts = ("by", "level", "unit", "notes", "unmatched")
        return {name: getattr(self, name) for name in facts} | {"rates": self.to_rows()}

    def table(self, for_reading: bool = True) -> Table:
        """Return rounded percentages for reading, or else the rows with every figure."""
        if not for_reading:
            rows = self.to_rows()
            return Table(list(rows[0]), [list(row.values()) for row in rows])
        audited = any(group.audited for group in self.groups)
        side_by_side = len(self.labels) <= _MOST_SIDE_BY_SIDE
        lines: list[list[Any]] = []
        for group in self.groups:
            lead: list[Any] = [*group.key, group.n, group.interviews]
            lead += [f"{group.audited}{'' if group.corrected else ', too few'}"] * audited
            cells = [_percentages(group, at) for at in range(len(self.labels))]
            if side_by_side:
                lines.append([*lead, *cells])
                continue
            for label, cell in zip(self.labels, cells, strict=True):
                lines.append([*lead, label, cell])
                lead = [None] * len(lead)
        columns = [*self.by, "n", "interviews", *["coded"] * audited]
        columns += self.labels if side_by_side else ["label", "share"]
        return Table(columns, lines, self.title, self.notes)

    def write(self, path: str | Path) -> None:
        """Write Markdown or LaTeX for reading, or a data file with every figure."""
        check_output(Path(path), SUFFIXES)
        self.table(for_reading=Path(path).suffix.lower() in TEXT_SUFFIXES).write(Path(path))

    def plot(self, path: str | Path) -> None:
        """Draw the shares and their intervals as .png, .svg or .pdf."""
        from straightanswer.report.rate_plot import write_plot

        write_plot(self, Path(path))

    def __str__(self) -> str:
        return self.table().render("terminal")

    def _repr_markdown_(self) -> str:
        return self.table().render("markdown")


def _percentages(group: GroupRates, at: int) -> str:
    share = f"{group.shares[at]:.0%}"
    if not group.intervals:
        return share
    low, high = group.intervals[at]
    return f"{share} ({low * 100:.0f}-{high * 100:.0f})"
