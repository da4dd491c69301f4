"""WebVTT and SRT captions.

The caption libraries pass over, without a word, cues whose times are written as "3.480" or
"1:03.100". Real exports have those, and a lost cue can be a lost question.
"""

import html
import re
from collections.abc import Iterator

from straightanswer.reading.dialogue.records import Document, Line, Turn
from straightanswer.reading.dialogue.times import clock, seconds_in
from straightanswer.reading.formats.text import plain, split_lines

_TIMING = re.compile(r"\s{0,9}(\d{1,5}(?::\d{1,2}){0,2})(?:[.,]\d{1,9})?\s{0,9}-->\s{0,9}\d")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?\s([^<>]{1,200})>")
_NAME_FIRST = re.compile(r"([\w+][^:<>?!]{0,79}): ")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,200}>|\{\\[^{}]{0,80}\}")


def looks_like_captions(text: str) -> bool:
    return sum(bool(_TIMING.match(line)) for line in split_lines(text[:2000])) > 1


def read_captions(text: str) -> Document:
    """Read cues as turns if they have voice tags, else as lines that may start with a name."""
    cues = list(_cues(text))
    named = [_NAME_FIRST.match(rows[0]) if rows else None for _, rows in cues]
    if not _VOICE.search(text) and sum(map(bool, named)) > 0.8 * len(cues) > 3:
        # Zoom starts every cue with whatever the speaker is signed in as, even a phone number.
        turns = [
            Turn(
                name and _words(name[1]), _words(" ".join(rows)[name.end() if name else 0 :]), time
            )
            for name, (time, rows) in zip(named, cues, strict=True)
        ]
        return Document(turns=turns)
    if not _VOICE.search(text):
        lines = [
            Line(words, time, opens_paragraph=number == 0)
            for time, rows in cues
            for number, row in enumerate(rows)
            if (words := _words(row))
        ]
        return Document(lines=lines)
    turns = []
    for time, rows in cues:
        before, *voices = _VOICE.split(" ".join(rows))
        turns.append(Turn(None, _words(before), time))
        for voice, said in zip(voices[::2], voices[1::2], strict=True):
            turns.append(Turn(_words(voice), _words(said), time))
    return Document(turns=turns)


def _cues(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each cue's start time and rows."""
    rows = [plain(row) for row in split_lines(text)]
    starts = [(at, timing[1]) for at, row in enumerate(rows) if (timing := _TIMING.match(row))]
    ends = [at for at, _ in starts[1:]] + [len(rows)]
    for (start, time), end in zip(starts, ends, strict=False):
        body = rows[start + 1 : end]
        # The row just above the next timing is that cue's number or name.
        if end < len(rows) and body and (body[-1].isdigit() or body[-2:-1] == [""]):
            body.pop()
        for at in range(1, len(body)):
            if not body[at - 1] and body[at].partition(" ")[0] in ("NOTE", "STYLE", "REGION"):
                del body[at:]
                break
        yield clock(seconds_in(time)), [row for row in body if row]


def _words(row: str) -> str:
    return plain(html.unescape(_TAG.sub("", row) if "<" in row or "{" in row else row))
