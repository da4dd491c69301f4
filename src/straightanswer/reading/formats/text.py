"""Plain text and Markdown, and the line handling that other readers share."""

import html
import re
import unicodedata
from collections.abc import Sequence

from straightanswer.reading.dialogue.records import Document, LeftOut, Line
from straightanswer.reading.dialogue.times import first_date
from straightanswer.reading.formats.pages import Row, without_line_numbers, without_running_lines

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\x00-\x08\x1a]")
_NAME_THEN_TAB = re.compile(r"\s{0,20}([^\W\d][\w .'’-]{0,38}\w) ?\t+(?=\S)")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?:[\w-]+:.*\n(?:[ \t-].*\n){0,50}?){1,80}?---[ \t]*\n")
_BLOCK_MARK = re.compile(r" {0,3}(?:(#{1,6}) +|(?:> ?){1,4}|[-*+] +|\| *)")
_INLINE_MARK = re.compile(
    r"\\(?P<escaped>[^\w\s])|!?\[(?P<link>[^\[\]\n]{0,200})\]\([^()\s]{0,500}\)"
    r"|</?(?:a|b|i|u|p|em|br|div|span|strong|sup)\b[^<>]{0,300}>"
    r"|\*{2,3}|(?<![\w*])[*_]{1,2}(?=[^\s*_])|(?<=[^\s*_])[*_]{1,2}(?![\w*])|\\$"
)
_BOLD_NAME = re.compile(r"^\*\*([A-Z][\w .'’-]{0,38}\w)\*\* (?=[A-Z])")
_BOLD_START = re.compile(r"(\*\*|__).{1,3000}?\1")
_WIDEST_WRAP = 130


def read_text(text: str) -> Document:
    """Read plain text. Form feeds divide pages, as in a court reporter's file."""
    pages: list[list[Row]] = [[]]
    for number, line in enumerate(split_lines(text), 1):
        if "\f" in line:
            pages.append([])
        pages[-1].append(Row(line, f"line {number}"))
    pages, left_out = without_running_lines(pages)
    rows = without_line_numbers([row for page in pages for row in page])
    return Document(lines=to_lines(rows), left_out=left_out)


def read_markdown(text: str) -> Document:
    """Read Markdown line by line, so that each keeps its number in the file."""
    document = Document()
    text = "\n".join(split_lines(text))
    if front := _FRONT_MATTER.match(text):
        document.left_out.append(LeftOut("line 1", None, plain(front[0]), "front matter"))
        dated = re.search(r"(?im)^date:.*", front[0])
        document.date = first_date(dated[0]) if dated else None
        text = "\n" * front[0].count("\n") + text[front.end() :]
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if block := _BLOCK_MARK.match(line):
            line = line[block.end() :]
            if "|" in block[0]:
                line = line.rstrip("| ").replace(" | ", "\t", 1)
        line = _BOLD_NAME.sub(r"\1: ", line)
        bold = _BOLD_START.match(line)
        heading = bool(block and block[1])
        rows.append(
            Row(_unmarked(line), f"line {number}", heading, _unmarked(bold[0]) if bold else "")
        )
    document.lines = to_lines(rows)
    return document


def _unmarked(text: str) -> str:
    return html.unescape(_INLINE_MARK.sub(lambda mark: mark["escaped"] or mark["link"] or "", text))


def split_lines(text: str) -> list[str]:
    """Split where an editor would, which `str.splitlines` does not."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def plain(text: str) -> str:
    """Return the text with single ordinary spaces and no invisible characters."""
    # An accent can be saved in two ways, which must not give an exchange two ids.
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def plain_line(text: str) -> str:
    """Like `plain`, but a tab after a name becomes the colon that it stands for."""
    if "\t" in text[:60] and (name := _NAME_THEN_TAB.match(text)):
        rest = text[name.end() :]
        if name[1][0].isupper() and rest[0].isupper():
            text = f"{name[1]}: {rest}"
    return plain(text)


def to_lines(rows: Sequence[Row]) -> list[Line]:
    """Drop blank rows and mark where paragraphs open, whether or not the text is wrapped."""
    texts = [plain_line(row.text) for row in rows]
    widths = sorted(len(text) for text in texts if text)
    width = widths[len(widths) * 9 // 10] if widths else 0
    broken = sum(len(text) > width * 0.7 and text[-1] not in ".?!" for text in texts if text)
    wrapped = width <= _WIDEST_WRAP and broken > len(widths) / 8
    lines = []
    last_width = last_indent = 0
    for row, text in zip(rows, texts, strict=True):
        indent = len(row.text) - len(row.text.lstrip())
        if text:
            opens = not wrapped or last_width < width / 2 or indent > last_indent + 1
            lines.append(Line(text, row.location, opens, row.heading, plain(row.bold)))
        last_width, last_indent = len(text), indent
    return lines
