"""Remove what printing adds to a transcript: running headers, page numbers and line numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from straightanswer.reading.dialogue.records import PAGE_FURNITURE, LeftOut

_DIGITS = re.compile(r"\d+")
_LINE_NUMBER = re.compile(r"[\s·]{0,40}(?:\d{1,5}:)?(\d{1,2})(?=[\s·]|$)")
_CLOCK = re.compile(r"(?:^|\s)\d\d:\d\d(?::\d\d)?(?: ?[AP]M)?$")
_PAGE_NUMBER = re.compile(r"(?:Page |- ?)?(\d{1,5})(?: of \d+| ?-)?", re.I)
_SPOKEN = re.compile(r"(?:\d{1,2} )?(?:[QA][ .:]|Operator$)|.*[a-z][?.]$|.* \d+:\d\d$")
_EDGE_ROWS = 6


@dataclass(slots=True)
class Row:
    """A line as the file has it, blank or not."""

    text: str
    location: str
    heading: bool = False
    bold: str = ""
    printed_number: int | None = None


def without_running_lines(pages: list[list[Row]]) -> tuple[list[list[Row]], list[LeftOut]]:
    """Peel off the rows at the top and bottom that recur from page to page."""
    if len(pages) < 2:
        return pages, []
    edges = [_edges(page) for page in pages]
    pages_with = Counter(
        shape for top, bottom in edges for shape in {_shape(row) for row in top + bottom}
    )
    # Two fifths, since odd and even pages may have different headers.
    enough = max(min(3, len(pages)), 0.4 * len(pages))
    running: dict[int, Row] = {}
    for edge in (edge for both in edges for edge in both):
        for row in edge:
            if pages_with[_shape(row)] < enough or _SPOKEN.match(" ".join(row.text.split())[:200]):
                break
            running[id(row)] = row
    kept = [[row for row in page if id(row) not in running] for page in pages]
    left_out = [
        LeftOut(row.location, None, " ".join(row.text.split()), PAGE_FURNITURE)
        for row in running.values()
    ]
    return kept, left_out


def printed_page_number(page: list[Row]) -> int | None:
    """Return the number that a page gives itself."""
    top, bottom = _edges(page)
    numbers = [_PAGE_NUMBER.fullmatch(row.text.strip()) for row in top + bottom]
    return next((int(found[1]) for found in numbers if found and found[0][0] in "Pp"), None)


def without_line_numbers(rows: list[Row]) -> list[Row]:
    """Strip the margins of a court transcript: numbers on the left, clock times on the right."""
    filled = [row for row in rows if row.text.strip()]
    found = [_LINE_NUMBER.match(row.text) for row in filled]
    numbers = [int(number[1]) for number in found if number]
    counting = sum(after == before + 1 for before, after in pairwise(numbers))
    if counting < max(4, 0.4 * len(filled)):
        return rows
    clocked = sum(bool(_CLOCK.search(row.text.rstrip()[-14:])) for row in filled) > counting / 8
    numbered = [
        bool(number and row.text[number.end() :].strip())
        for row, number in zip(filled, found, strict=True)
    ]
    # With the numbers in the margin, a row that has none is not part of the record.
    inline = sum(numbered) > 0.6 * len(filled)
    kept = []
    for row, number in zip(filled, found, strict=True):
        text = row.text[number.end() if number else 0 :].replace("·", " ").rstrip()
        if clocked and (clock := _CLOCK.search(text, max(0, len(text) - 14))):
            text = text[: clock.start()]
        if number or not _PAGE_NUMBER.fullmatch(text.strip()):
            printed = int(number[1]) if number and inline else None
            kept.append(Row(text, row.location, printed_number=printed))
    return kept


def _edges(page: list[Row]) -> tuple[list[Row], list[Row]]:
    filled = [row for row in page if row.text.strip()]
    return filled[:_EDGE_ROWS], filled[: -_EDGE_ROWS - 1 : -1]


def _shape(row: Row) -> str:
    return _DIGITS.sub("0", "".join(row.text.split()))
