"""PDF files that hold text."""

import re
import threading

from straightanswer.core.errors import InputError
from straightanswer.reading.dialogue.records import Document
from straightanswer.reading.formats.pages import (
    Row,
    printed_page_number,
    without_line_numbers,
    without_running_lines,
)
from straightanswer.reading.formats.text import split_lines, to_lines

MAX_PAGES = 10_000
# PDFium joins a word that was hyphenated at the end of a line, and leaves a mark there.
_HYPHEN_MARK = re.compile("[\x02\ufffe]")
_BROKEN_WORD = re.compile("\\b(\\w{1,40})[\x02\ufffe](\\w{1,40})")
# PDFium must not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()


def read_pdf(data: bytes) -> Document:
    texts = page_texts(data)
    blank = [number for number, text in enumerate(texts, 1) if not text.strip()]
    if len(blank) == len(texts):
        raise InputError(
            "the PDF holds no text, so it is probably a scan. "
            "Run it through OCR (ocrmypdf, for one) and read the result."
        )
    pages = [
        [Row(line, f"page {number}") for line in split_lines(text)]
        for number, text in enumerate(_mend_hyphens(texts), 1)
    ]
    for number, page in enumerate(pages, 1):
        if (printed := printed_page_number(page)) not in (None, number):
            for row in page:
                row.location += f" (printed {printed})"
    pages, left_out = without_running_lines(pages)
    rows = without_line_numbers([row for page in pages for row in page])
    for row in rows:
        if row.printed_number:
            row.location += f", line {row.printed_number}"
    document = Document(lines=to_lines(rows), left_out=left_out)
    if blank:
        document.notes.append(
            f"{len(blank)} of {len(texts)} pages hold no text (the first is page {blank[0]}). "
            "If they are scans, run the file through OCR, or answers will be missing."
        )
    return document


def page_texts(data: bytes) -> list[str]:
    """Extract each page's text."""
    import pypdfium2

    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                if len(pdf) > MAX_PAGES:
                    raise InputError(f"the PDF has over {MAX_PAGES:,} pages. Split it into parts.")
                texts = []
                for page in pdf:
                    texts.append(page.get_textpage().get_text_range())
                    page.close()
                return texts
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise InputError(
                    "the PDF is encrypted. Open it with its password and save a copy without one."
                ) from error
            raise InputError(
                "the PDF is damaged and cannot be opened. Download or export it again."
            ) from error


def _mend_hyphens(texts: list[str]) -> list[str]:
    """Keep a hyphen at a line's end unless the file has the word without it elsewhere."""
    if not any(_HYPHEN_MARK.search(text) for text in texts):
        return texts
    words = {word for text in texts for word in re.findall(r"\w+", text.lower())}

    def mend(broken: re.Match[str]) -> str:
        whole = broken[1] + broken[2]
        return whole if whole.lower() in words else f"{broken[1]}-{broken[2]}"

    return [_HYPHEN_MARK.sub("-", _BROKEN_WORD.sub(mend, text)) for text in texts]
