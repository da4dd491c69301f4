"""A small table of figures, for the terminal, a spreadsheet or a paper."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from straightanswer.core.errors import InputError
from straightanswer.core.files import replacing
from straightanswer.report import rows as row_files
from straightanswer.report.text import one_line

if TYPE_CHECKING:
    import rich.table

TableFormat = Literal["terminal", "csv", "markdown", "latex"]
TEXT_SUFFIXES: dict[str, TableFormat] = {".md": "markdown", ".tex": "latex"}
SUFFIXES = (*row_files.SUFFIXES, *TEXT_SUFFIXES)

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "–": "--"}
)
_MARKDOWN = re.compile(r"([\\`*_\[\]<>|&~$])")


@dataclass(frozen=True, slots=True)
class Table:
    """Cells are text, numbers or None. Floats are shown to `digits` places, except in CSV."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    title: str | None = None
    notes: Sequence[str] = ()
    digits: int = 3

    def render(self, form: TableFormat) -> str:
        if form == "terminal":
            return self._terminal(width=10_000, styled=False)
        return {"csv": self._csv, "markdown": self._markdown, "latex": self._latex}[form]()

    def print(self, form: TableFormat = "terminal") -> None:
        """Write to standard output."""
        from rich.console import Console

        console = Console()
        if form == "terminal" and console.is_terminal:
            print(self._terminal(console.width, styled=not console.no_color))
        else:
            print(self.render(form), end="\n" if form == "terminal" else "")

    def write(self, path: Path) -> None:
        """Write in the format that the suffix names."""
        row_files.check_output(path, SUFFIXES)
        if form := TEXT_SUFFIXES.get(path.suffix.lower()):
            with replacing(path) as partial:
                partial.write_text(self.render(form), encoding="utf-8")
        else:
            row_files.write_rows(self.to_dicts(), path, self.columns)

    def to_dicts(self) -> list[dict[str, Any]]:
        if len(set(self.columns)) < len(self.columns):
            raise InputError(f"Two columns have the same name: {', '.join(self.columns)}.")
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def _shown(self, cell: Any) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.digits}f}"
        return "" if cell is None else one_line(cell)

    def _is_numeric(self, column: int) -> bool:
        return all(isinstance(row[column], int | float | None) for row in self.rows)

    def _rich(self) -> "rich.table.Table":
        from rich import box
        from rich.table import Table as RichTable
        from rich.text import Text

        table = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
        )
        for at, name in enumerate(self.columns):
            justify: Literal["left", "right"] = "right" if self._is_numeric(at) else "left"
            table.add_column(Text(one_line(name)), justify=justify, overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(self._shown(cell)) for cell in row))
        return table

    def _terminal(self, width: int, styled: bool) -> str:
        from rich.console import Console
        from rich.text import Text

        output = io.StringIO()
        console = Console(file=output, width=width, force_terminal=styled)
        if self.title:
            console.print(Text(one_line(self.title), "bold"))
        console.print(self._rich())
        for note in self.notes:
            console.print(Text(one_line(note)))
        return "".join(f"{line.rstrip()}\n" for line in output.getvalue().splitlines())

    def _csv(self) -> str:
        output = io.StringIO()
        lines = (self.columns, *self.rows)
        writer = csv.writer(output, lineterminator="\n")
        for line in lines:
            cells = (one_line(cell) if isinstance(cell, str) else cell for cell in line)
            writer.writerow(map(row_files.csv_cell, cells))
        return output.getvalue()

    def _markdown(self) -> str:
        def escaped(cell: Any) -> str:
            return _MARKDOWN.sub(r"\\\1", self._shown(cell))

        rule = ["---:" if self._is_numeric(at) else "---" for at in range(len(self.columns))]
        lines = [map(escaped, self.columns), rule, *(map(escaped, row) for row in self.rows)]
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        title = [f"**{escaped(self.title)}**"] if self.title else []
        return "\n\n".join([*title, body, *map(escaped, self.notes)]) + "\n"

    def _latex(self) -> str:
        def line(cells: Sequence[Any]) -> str:
            return " & ".join(self._shown(cell).translate(_LATEX) for cell in cells) + r" \\"

        align = "".join("r" if self._is_numeric(at) else "l" for at in range(len(self.columns)))
        comments = [f"% {one_line(text)}" for text in (self.title, *self.notes) if text]
        head = [rf"\begin{{tabular}}{{{align}}}", r"\toprule", line(self.columns), r"\midrule"]
        foot = [r"\bottomrule", r"\end{tabular}"]
        return "\n".join([*comments, *head, *map(line, self.rows), *foot]) + "\n"
