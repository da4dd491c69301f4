"""From lines to turns, setting aside cover pages, headings and whatever follows the end."""

import re

from straightanswer.reading.dialogue.broadcast import cues_on_their_own_lines
from straightanswer.reading.dialogue.furniture import is_the_end, listed_roles, without_furniture
from straightanswer.reading.dialogue.habits import accepted_labels, after_sentence
from straightanswer.reading.dialogue.labels import Label, is_title, without_time
from straightanswer.reading.dialogue.records import Document, LeftOut, Line, Turn
from straightanswer.reading.dialogue.runs import split_run_on_lines
from straightanswer.reading.dialogue.times import clock, first_date, seconds_in
from straightanswer.reading.dialogue.unnamed import label_unnamed_turns

_ANNOUNCES_STATEMENT = re.compile(r"(?:opening |prepared )?statements? of", re.I)
_DATE_OF_THE_COPY = re.compile(
    r"(?:last )?(?:scraped|retrieved|accessed|updated|modified|downloaded|printed|transcribed)",
    re.I,
)


def find_turns(document: Document) -> None:
    """Turn the document's lines into its turns, and account for the lines that are not speech."""
    lines = label_unnamed_turns(document.lines, document.notes)
    lines = without_furniture(split_run_on_lines(cues_on_their_own_lines(lines)), document.left_out)
    roster = listed_roles(lines)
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
        if label and not (written or line.after_the_end):
            lettered |= label.style == "letter"
            time, prepared = label.time, bool(heading and _ANNOUNCES_STATEMENT.match(heading))
            role = label.role or roster.get(label.name.words)
            turn = Turn(label.written, label.rest, _place(line, time), section=section, role=role)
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
        elif outside or is_the_end(line):
            outside = outside or "after the end"
            if not (turns or document.date or _DATE_OF_THE_COPY.match(text)):
                document.date = first_date(text[:500])
            document.left_out.append(LeftOut(line.location, None, line.text, outside))
        elif _is_heading(
            line, has_lower_case, before_label, bool(heading) or _after_speech(lines, labels, at)
        ):
            document.left_out.append(LeftOut(line.location, None, text, "heading"))
            heading = heading or text.rstrip(":")
            section = None if _ANNOUNCES_STATEMENT.match(heading) else heading
        else:
            titles_left, heading = 0, None
            turns.append(Turn(None, text, _place(line, time), opens_paragraph=line.opens_paragraph))


def _after_speech(lines: list[Line], labels: list[Label | None], at: int) -> bool:
    """Say whether a line follows a finished sentence. Straight under a label, it is speech."""
    above = labels[at - 1]
    return after_sentence(lines, at) and not (above and not above.rest)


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
    return (
        before_label
        and line.opens_paragraph
        and len(text) < 90
        and text[-1] not in ".,"
        and not text.split()[-1].islower()
    )
