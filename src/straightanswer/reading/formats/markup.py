"""HTML pages and fragments, and any XML that only wraps a transcript's text."""

import re
from collections import Counter
from typing import Any

from straightanswer.reading.dialogue.patterns import word_set
from straightanswer.reading.dialogue.records import Document, LeftOut, Line
from straightanswer.reading.formats.pages import Row, without_line_numbers
from straightanswer.reading.formats.text import plain, split_lines, to_lines

Element = Any

_INLINE = word_set(
    "a abbr b bdi big cite code del em font i img ins mark nobr o:p q s small span strong sub sup "
    "time tt u wbr"
)
_HEADINGS = word_set("h1 h2 h3 h4 h5 h6")
_BOLD = word_set("b strong")
_UNSEEN = word_set("script style template noscript svg iframe select")
_CLUTTER_TAGS = word_set("nav aside footer button figure")
_CLUTTER_CLASS = re.compile(
    r"(?:^|[\s_-])(?:ads?|advert\w*|breadcrumbs?|comments|cookies?|footer|menu|newsletter|promo|"
    r"related|share|sidebar|social|subscribe)(?:$|[\s_-])",
    re.I,
)
_ESCAPED_HTML = re.compile(r"</p>|<br\b|</div>", re.I)
_SPEAKER_ATTRIBUTES = ("speaker", "who", "speakername")


def read_html(text: str, first_line: int = 1) -> Document:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    # The parser drops whatever follows these, as some pages' whole transcript does.
    text = re.sub(r"(?i)</(?:body|html)>", "", "\n".join(split_lines(text)))
    root = etree.fromstring(text.encode("utf-8", "replace"), parser)
    return Document() if root is None else _Walker(root, first_line - 1, html=True).read()


def read_wrapped_text(root: Element) -> Document:
    """Read XML of no known schema as a page whose elements are paragraphs."""
    return _Walker(root, 0, html=False).read()


class _Walker:
    """Collects an element tree's text as lines, each with its line in the source."""

    def __init__(self, root: Element, offset: int, html: bool) -> None:
        self.root, self.offset, self.html = root, offset, html
        self.document = Document()
        self.pieces: list[str] = []
        self.line = self.first_line = 1
        self.headings = self.bolds = 0
        # How many of the pieces, from the first, are in bold type.
        self.bold_pieces = 0
        self.size = len(_text_of(root))

    def read(self) -> Document:
        from lxml import etree

        walk = etree.iterwalk(self.root, events=("start", "end", "comment", "pi"))
        for event, element in walk:
            tag = element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else "span"
            if event == "start":
                self.line = max(self.line, element.sourceline or 0)
                if tag not in _INLINE:
                    self._end_block()
                self.headings += tag in _HEADINGS
                self.bolds += tag in _BOLD
                if self._take_whole(tag, element):
                    walk.skip_subtree()
                    continue
                for key in () if self.html else _SPEAKER_ATTRIBUTES:
                    if speaker := element.get(key):
                        self._add(f"{speaker}: ")
                self._add(element.text)
            else:
                if tag not in _INLINE:
                    self._end_block()
                self.headings -= tag in _HEADINGS
                self.bolds -= tag in _BOLD
                self._add(element.tail)
        self._end_block()
        self._number_crowded_lines()
        return self.document

    def _take_whole(self, tag: str, element: Element) -> bool:
        """Deal with an element whose children are not walked, and say whether it is one."""
        line = self.line + self.offset
        if tag in _UNSEEN:
            return True
        if self.html and self._is_clutter(tag, element):
            if text := plain(" ".join(element.itertext())):
                self.document.left_out.append(LeftOut(f"line {line}", None, text, "page clutter"))
            return True
        wraps_text = not self.html and not len(element) and element.text
        if wraps_text and _ESCAPED_HTML.search(element.text):
            inner = read_html(element.text, line)
            self.document.lines += inner.lines
            self.document.left_out += inner.left_out
            return True
        if tag == "pre" or (
            wraps_text and element.text.strip().count("\n") > 3 and not element.attrib
        ):
            for line_break in element.iter("br"):
                line_break.tail = "\n" + (line_break.tail or "")
            texts = enumerate(split_lines(_text_of(element)), line)
            rows = [Row(text, f"line {number}") for number, text in texts]
            self.document.lines += to_lines(without_line_numbers(rows))
            return True
        return False

    def _is_clutter(self, tag: str, element: Element) -> bool:
        names = f"{element.get('class', '')} {element.get('id', '')}"
        suspect = tag in _CLUTTER_TAGS or (len(names) > 1 and _CLUTTER_CLASS.search(names))
        # A wrapper of the whole article may well be called "has-sidebar".
        return bool(suspect) and len(_text_of(element)) < self.size / 2

    def _add(self, text: str | None) -> None:
        if not text:
            return
        if not self.pieces and (words := text.lstrip()):
            self.first_line = self.line + text.count("\n", 0, len(text) - len(words))
        if self.pieces or not text.isspace():
            self.bold_pieces += self.bold_pieces == len(self.pieces) and (
                self.bolds > 0 or text.isspace()
            )
            self.pieces.append(text)
        self.line += text.count("\n")

    def _end_block(self) -> None:
        if self.pieces and (text := plain("".join(self.pieces))):
            location = f"line {self.first_line + self.offset}"
            bold = plain("".join(self.pieces[: self.bold_pieces]))
            self.document.lines.append(Line(text, location, heading=self.headings > 0, bold=bold))
        self.pieces.clear()
        self.bold_pieces = 0

    def _number_crowded_lines(self) -> None:
        """Tell apart the paragraphs of a page that was saved as one long line."""
        sharing = Counter(line.location for line in self.document.lines)
        seen: Counter[str] = Counter()
        for line in self.document.lines:
            if sharing[line.location] > 5:
                seen[line.location] += 1
                line.location += f", paragraph {seen[line.location]}"


def _text_of(element: Element) -> str:
    return str(element.xpath("string()"))
