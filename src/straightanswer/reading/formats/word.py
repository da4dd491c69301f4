"""Word documents."""

import io
import zipfile
import zlib
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.reading.dialogue.records import Document, Line
from straightanswer.reading.formats.text import plain_line

MAX_UNPACKED_BYTES = 200 * 2**20
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_PAGE_BREAK = f"{_W}lastRenderedPageBreak"


def read_word(data: bytes) -> Document:
    """Read the body's paragraphs, those in tables too, with tracked changes accepted."""
    import docx
    from docx.opc.exceptions import OpcError

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"the document unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB. "
                    "Save it as plain text and read that."
                )
        body = docx.Document(io.BytesIO(data)).element.body
    except (
        zipfile.BadZipFile,
        zlib.error,
        OpcError,
        KeyError,
        ValueError,
        SyntaxError,
        RuntimeError,
        EOFError,
    ) as error:
        raise InputError(
            "the Word document is damaged or has a password. Open it in Word and save a new copy."
        ) from error
    # Only a file that Word has laid out says where its pages break.
    page = 1 if next(body.iter(_PAGE_BREAK), None) is not None else 0
    lines = []
    for number, paragraph in enumerate(body.iter(f"{_W}p"), 1):
        pieces: list[str] = []
        first_page, bold_pieces = page, 0
        for run in paragraph.iter(f"{_W}r"):
            if next(run.iterancestors(f"{_W}p")) is not paragraph:
                continue
            all_bold = bold_pieces == len(pieces) and _is_bold(run)
            for part in run:
                page += part.tag == _PAGE_BREAK
                if not any(pieces):
                    first_page = page
                pieces.append(
                    part.text or "" if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "")
                )
            if all_bold:
                bold_pieces = len(pieces)
        location = f"page {first_page}, paragraph {number}" if page else f"paragraph {number}"
        heading = (paragraph.style or "").startswith(("Heading", "Title"))
        texts = map(plain_line, "".join(pieces).split("\n"))
        bold = plain_line("".join(pieces[:bold_pieces]))
        lines += [Line(text, location, heading=heading, bold=bold) for text in texts if text]
    return Document(lines=lines)


def _is_bold(run: Any) -> bool:
    """A run with no words, such as a space between two bold ones, counts as bold."""
    mark = run.find(f"{_W}rPr/{_W}b")
    return not run.text.strip() or (mark is not None and mark.get(f"{_W}val") not in ("0", "false"))
