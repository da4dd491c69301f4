"""Excel output. What does not fit a cell or a sheet goes on in the next one."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import xlsxwriter

from straightanswer.core.errors import InputError
from straightanswer.reading.tables.cells import continuation
from straightanswer.report.spool import Spool

# Excel counts UTF-16 units, so an emoji counts twice.
MAX_CELL = 32_767
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
_WIDEST = 60


def write_workbook(spool: Spool, path: Path, choices: Mapping[str, Sequence[str]]) -> None:
    parts = dict.fromkeys(spool.columns, 1)
    widths = {name: len(name) + 4 for name in spool.columns}
    for row in spool:
        for name, value in row.items():
            if isinstance(cell := _cell(value), str):
                parts[name] = max(parts[name], len(_pieces(cell)))
                widths[name] = max(widths[name], len(cell) + 2)
    header = [(name, part) for name in spool.columns for part in range(parts[name])]
    if len(header) > MAX_COLUMNS:
        raise InputError(f"A workbook holds at most {MAX_COLUMNS:,} columns. Write .jsonl instead.")

    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    with xlsxwriter.Workbook(path, options) as book:
        bold = book.add_format({"bold": True})
        top = book.add_format({"text_wrap": True, "valign": "top"})
        rows = iter(spool)
        for first in range(0, max(spool.count, 1), MAX_ROWS):
            sheet = book.add_worksheet()
            for at, (name, part) in enumerate(header):
                sheet.set_column(at, at, min(widths[name], _WIDEST), top)
                sheet.write_string(0, at, continuation(name, part + 1) if part else name, bold)
                _offer(sheet, at, choices.get(name, ()), top)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, min(spool.count - first, MAX_ROWS), max(len(header) - 1, 0))
            for number, row in enumerate(islice(rows, MAX_ROWS), 1):
                for at, cell in _placed(row, parts):
                    _write(sheet, number, at, cell)


def _offer(sheet: Any, column: int, choices: Sequence[str], style: Any) -> None:
    # Excel keeps the list as one short text, with commas between the choices.
    listed = ",".join(choices)
    if choices and len(listed) <= 255 and listed.count(",") < len(choices) and '"' not in listed:
        rule = {"validate": "list", "source": list(choices), "error_type": "warning"}
        sheet.data_validation(1, column, MAX_ROWS, column, rule)
        sheet.set_column(column, column, max(map(len, choices)) + 2, style)


def _cell(value: Any) -> Any:
    too_precise = isinstance(value, int) and abs(value) >= 10**15
    return orjson.dumps(value).decode() if too_precise or isinstance(value, dict | list) else value


def _pieces(text: str) -> list[str]:
    size = MAX_CELL // 2
    if len(text) <= size or len(text.encode("utf-16-le")) <= 2 * MAX_CELL:
        return [text]
    size = MAX_CELL if max(text) <= "\uffff" else size
    return [text[start : start + size] for start in range(0, len(text), size)]


def _placed(row: dict[str, Any], parts: dict[str, int]) -> Iterator[tuple[int, Any]]:
    at = 0
    for name, width in parts.items():
        if (cell := _cell(row.get(name))) is not None:
            yield from enumerate(_pieces(cell) if isinstance(cell, str) else [cell], at)
        at += width


def _write(sheet: Any, row: int, column: int, cell: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif not isinstance(cell, str):
        sheet.write_number(row, column, cell)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # The library would take this text for its own markup and write it unescaped.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    else:
        # Never `write`, which turns text into formulas and links.
        sheet.write_string(row, column, cell)
