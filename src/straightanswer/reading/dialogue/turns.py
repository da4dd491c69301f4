"""From lines to turns, setting aside cover pages, headings and whatever follows the end."""

import re
from dataclasses import replace

from straightanswer.reading.dialogue.habits import accepted_labels, after_sentence
from straightanswer.reading.dialogue.labels import is_title, without_time
from straightanswer.reading.dialogue.records import PAGE_FURNITURE, Document, LeftOut, Line, Turn
from straightanswer.reading.dialogue.runs import split_run_on_lines
from straightanswer.reading.dialogue.times import clock, first_date, seconds_in

_PAGE_MARK = re.compile(r"(?:Page )?\d+ of \d+|Page \d+|\[\[Page \w+\]\]|\W+", re.I)
_THE_END = re.compile(
    r"END(?:S|\b[\d: .APMECDST]*| OF TRANSCRIPT)|Ends\.?|\[ends?\]|# ?# ?#"
    r"|\d\d?:\d\d [AP]\.M\. \w{2,4}"
    r"|[\[(](?:Whereupon|The \w+(?: \w+)? (?:was )?(?:concluded|adjourned|ended)).*"
    r"|(?:Copyright|©) ?(?:©|\(c\))? ?\d{4}.*|(?:NOTE|Note): The President.*|Duration: \d+ minutes"
    r"|Disclaimer:?|DISCLAIMER:?|.{2,60} stopped transcription|Transcribed by \S+"
)
_SHORT_LINE = 400
_ANNOUNCES_STATEMENT = re.compile(r"(?:opening |prepared )?statements? of", re.I)
_DATE_OF_THE_COPY = re.compile(
    r"(?:last )?(?:scraped|retrieved|accessed|updated|modified|downloaded|printed|transcribed)",
    re.I,
)


def find_turns(document: Document) -> None:
    """Turn the document's lines into its turns, and account for the lines that are not speech."""
    lines = _without_page_marks(split_run_on_lines(document.lines), document.left_out)
    labels = accepted_labels(lines)
    has_lower_case = any(not line.text.isupper() for line in lines[len(lines) // 2 :][:50])
    turns = document.turns
    outside: str | None = "before the first speaker"
    section = time = heading = None
    titles_left, lettered = 0, False
    for at, (line, label) in enumerate(zip(lines, labels, strict=True)):
        # Written questions for the record may follow a hearing that had no "Q" of its own.
        written = (
            label is not None
            and label.style == "letter"
            and outside == "after the end"
            and not lettered
        )
        if label and not written:
            lettered |= label.style == "letter"
            time, prepared = label.time, bool(heading and _ANNOUNCES_STATEMENT.match(heading))
            turn = Turn(
                label.written, label.rest, _place(line, time), section=section, role=label.role
            )
            turn.labelled, turn.opens_paragraph, turn.prepared = True, True, prepared
            turns.append(turn)
            outside = heading = None
            titles_left = 3 if label.stands_alone else 0
            continue
        text, stamp, sure = without_time(line.text)
        text, time = (text, stamp) if sure else (line.text, time)
        if not text:
            continue
        before_label = at + 1 == len(lines) or labels[at + 1] is not None
        if titles_left and text in ("Q", "A"):
            turns[-1].role = "asker" if text == "Q" else "respondent"
        elif titles_left and not before_label and is_title(text) and (" " in text or len(text) > 3):
            turns[-1].speaker = f"{turns[-1].speaker} -- {text}"
            titles_left -= 1
        elif outside or (len(text) < _SHORT_LINE and _THE_END.fullmatch(text.strip("*- "))):
            outside = outside or "after the end"
            if not (turns or document.date or _DATE_OF_THE_COPY.match(text)):
                document.date = first_date(text[:500])
            document.left_out.append(LeftOut(line.location, None, line.text, outside))
        elif _is_heading(
            line, has_lower_case, before_label, bool(heading) or after_sentence(lines, at)
        ):
            document.left_out.append(LeftOut(line.location, None, text, "heading"))
            heading = heading or text.rstrip(":")
            section = None if _ANNOUNCES_STATEMENT.match(heading) else heading
        else:
            titles_left, heading = 0, None
            turns.append(Turn(None, text, _place(line, time), opens_paragraph=line.opens_paragraph))


def _without_page_marks(lines: list[Line], left_out: list[LeftOut]) -> list[Line]:
    """Drop page numbers and rules, and mend a stage direction that was wrapped."""
    kept: list[Line] = []
    for line in lines:
        text = line.text
        if len(text) < _SHORT_LINE and _PAGE_MARK.fullmatch(text) and not _THE_END.fullmatch(text):
            if any(map(str.isalnum, text)):
                left_out.append(LeftOut(line.location, None, text, PAGE_FURNITURE))
        elif (
            kept and _leaves_direction_open(kept[-1].text) and text.rstrip(".").endswith((")", "]"))
        ):
            kept[-1] = replace(kept[-1], text=f"{kept[-1].text} {text}")
        else:
            kept.append(line)
    return kept


def _leaves_direction_open(text: str) -> bool:
    return text[0] in "([" and ")" not in text and "]" not in text


def _place(line: Line, time: str | None) -> str:
    return clock(seconds_in(time)) if time else line.location


def _is_heading(line: Line, has_lower_case: bool, before_label: bool, placed: bool) -> bool:
    text = line.text
    if line.heading:
        return text[-1] not in ".?"
    in_captions = line.location[0].isdigit()
    if not placed or in_captions or not text[0].isalpha() or not is_title(text.rstrip(",:")):
        return False
    if text.isupper():
        return (
            has_lower_case
            and len(text) > 3
            and (line.opens_paragraph or before_label or (" " in text and len(text) > 20))
        )
    return before_label and line.opens_paragraph and len(text) < 90 and text[-1] not in ".,"
