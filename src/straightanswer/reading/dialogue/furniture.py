"""What publishers put in and around a transcript: page marks, adverts, end matter, a roster."""

import re
from collections import Counter
from dataclasses import replace

from straightanswer.reading.dialogue.labels import is_title
from straightanswer.reading.dialogue.names import split_name
from straightanswer.reading.dialogue.patterns import any_of
from straightanswer.reading.dialogue.records import PAGE_FURNITURE, LeftOut, Line, Role, Turn

_SHORT_LINE = 400
_PAGE_MARK = re.compile(
    r"(?:Page )?\d+ of \d+|Page \d+|\[\[Page \w+\]\]|\W+|(?:\d\d? \w+ \d{4} ?: )?Column \d+\w{0,2}",
    re.I,
)
_CLUTTER = any_of(
    r"(?i:advertisement|skip advertisement|sponsor(?:ed)? (?:message|content)|ad feedback)",
    r"(?i:(?:story|article) continues (?:below|after)[\w ]{0,30}|continue reading[\w ]{0,30})",
    r"[\w. ]{3,50} rose ?[—–-]+",
    r"(?:CLICK HERE|Click here|READ MORE:|Read [Mm]ore:|RELATED:|Related:|WATCH:).*",
)
# Nothing that follows these is speech, until the next label.
_THE_END = any_of(
    r"END(?:S|\b[\d: .APMECDST]*| OF TRANSCRIPT)|Ends\.?|\[ends?\]|# ?# ?#",
    r"(?i:\W?end of (?:the )?(?:interview|transcript|recording|session)\W{0,2})",
    r"\d\d?:\d\d [AP]\.M\. \w{2,4}",
    r"[\[(](?:Whereupon|The \w+(?: \w+)? (?:was )?(?:concluded|adjourned|ended)).*",
    r"\[The (?:\w+ ){1,12}follows?[:.]?\]",
    r"(?:Content and Programming )?(?:Copyright|©) ?(?:©|\(c\))? ?\d{4}.*",
    r"(?:NOTE|Note): The President.*|Duration: \d+ minutes|For information media\..*",
    r"Disclaimer:?|D ?I ?S ?C ?L ?A ?I ?M ?E ?R:?|Definitions",
    r".{2,60} stopped transcription|Transcribed by \S+|FastScripts Transcript.*",
    r"\W?This (?:interview|conversation|transcript) (?:has been|was) (?:\w+ )?"
    r"(?:edited|condensed).*",
)
# Hansard's number for a tabled question.
_REFERENCE = re.compile(r"(?<=[.?]) ?[\[(]\d{5,6}[\])]$")
_ROSTERS: dict[Role, re.Pattern[str]] = {
    "respondent": re.compile(r"(?:(?:company|corporate) participants|executives):?", re.I),
    "asker": re.compile(r"(?:(?:conference call|other) participants|analysts):?", re.I),
}
_HOSTS_THE_CALL = re.compile(r"investor relations|\bIR\b", re.I)
_FULL_DATE = re.compile(r"[A-Z][a-z]{2,8} \d\d?, \d{4}")
_STAMP = re.compile(r"FINAL|DRAFT|PRELIMINARY|CONFIDENTIAL")
_STAMPED_HEADER = re.compile(rf"(?:[A-Z][\w’']{{1,20}} ){{3,6}}(?:{_STAMP.pattern})\b")


def without_furniture(lines: list[Line], left_out: list[LeftOut]) -> list[Line]:
    """Drop page numbers, rules and adverts, and mend what a line break has parted."""
    kept: list[Line] = []
    for line in lines:
        text, short = line.text, len(line.text) < _SHORT_LINE
        if short and _PAGE_MARK.fullmatch(text) and not is_the_end(line):
            if any(map(str.isalnum, text)):
                left_out.append(LeftOut(line.location, None, text, PAGE_FURNITURE))
        elif short and _CLUTTER.fullmatch(text):
            left_out.append(LeftOut(line.location, None, text, "page clutter"))
        elif kept and _belongs_with(kept[-1].text, text):
            kept[-1] = replace(kept[-1], text=f"{kept[-1].text} {text}")
        elif text[-1] in ")]":
            kept.append(replace(line, text=_REFERENCE.sub("", text)))
        else:
            kept.append(line)
    return kept


def is_the_end(line: Line) -> bool:
    return line.after_the_end or (
        len(line.text) < _SHORT_LINE and bool(_THE_END.fullmatch(line.text.strip("*- ")))
    )


def listed_roles(lines: list[Line]) -> dict[tuple[str, ...], Role]:
    """Read an earnings call's lists of company people and analysts, by the words of each name."""
    roles: dict[tuple[str, ...], Role] = {}
    role = None
    for line in lines[:80]:
        text = line.text.lstrip("*• ")
        if heading := [role for role, pattern in _ROSTERS.items() if pattern.fullmatch(text)]:
            role = heading[0]
        elif not text or not is_title(text) or text == "Operator":
            role = None
        elif role and (name := split_name(text)).title and not _HOSTS_THE_CALL.search(text):
            roles[name.words] = role
    return roles


def remove_embedded_headers(turns: list[Turn], left_out: list[LeftOut]) -> None:
    """Remove a running header such as "Annual Press Conference FINAL" from inside sentences."""
    endings: Counter[str] = Counter()
    for turn in turns:
        for found in _STAMPED_HEADER.finditer(turn.text) if _STAMP.search(turn.text) else ():
            words = found[0].split()
            endings.update(" ".join(words[start:]) for start in range(len(words) - 3))
    pages = max(endings.values(), default=0)
    if pages < 3:
        return
    header = max((ending for ending, count in endings.items() if count >= 0.8 * pages), key=len)
    # The header's date and page number may have landed elsewhere in the text.
    dates = Counter(date for turn in turns for date in _FULL_DATE.findall(turn.text))
    parts = [header, *(date for date, count in dates.most_common(1) if count >= 0.6 * pages)]
    pattern = re.compile(
        rf"(?:{'|'.join(map(re.escape, parts))}|\bPage \d+ of \d+)(?: \d+ of \d+)? ?"
    )
    for turn in turns:
        removed = pattern.findall(turn.text)
        left_out += [LeftOut(turn.location, None, text.strip(), PAGE_FURNITURE) for text in removed]
        turn.text = pattern.sub("", turn.text).strip() if removed else turn.text


def _belongs_with(before: str, text: str) -> bool:
    """Say whether a line ends a wrapped stage direction, or names the speaker of a cue's time."""
    if before[0] in "([" and ")" not in before and "]" not in before:
        return text.rstrip(".").endswith((")", "]"))
    return before[0].isdigit() and before[-1].isdigit() and " --> " in before and len(before) < 32
