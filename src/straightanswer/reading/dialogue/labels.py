"""The shapes that a speaker's label takes. Whether a line really has one is decided in `turns`."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from straightanswer.reading.dialogue.names import JOB, Name, parse_name
from straightanswer.reading.dialogue.records import Role

Style = Literal["letter", "colon", "stop", "dash", "own line"]

TIME = (
    r"[\[(]?(\d{1,3}:\d\d?(?::\d\d?)?)(?:[.,]\d{1,3})?(?: ?[AP]M)?"
    r"(?: ?(?:-->|[-–]) ?[\d:.,]{3,14})?[\])]?"
)
_LEADING_TIME = re.compile(rf"{TIME}:?(?: [-–|])?(?: |$)")
_BRACKETED_TIME = re.compile(rf"(?=[\[(]){TIME}(?<=[\])])(?: |$)")
_NAME_THEN_TIME = re.compile(rf"([^:]{{1,80}}?)(?: [-–•·|])? {TIME}(?:(:) ?| ?$|(?<=[\])]) )")
_BULLET = re.compile(
    r"(?:>>+ ?|[-–] ?(?=[A-Z\[])|\[\d{1,3}\.?\] "
    r"|[QT]?\d{1,3}\. (?=[A-Z][\w.]* [A-Z][\w'’-]*(?: [A-Z(]|:|$)))"
)
# A select committee numbers its questions: "Q12 Chair:".
_NUMBERED = re.compile(r"Q ?\d{1,4}\.? (?=Chair:|[A-Z][\w.]+(?: (?:of|de|[A-Z][\w'’-]+)){1,5}:)")
_LETTER = re.compile(r"([QA])(?:\.?\d{1,3})?(?:([.:)])|( ?[-–—]{1,2}(?= ))| |$) ?")
_SIDE = re.compile(r"<?([QA]) ?[-–] (?=[A-Z])([^<>:]{3,80})(?:>:? ?|$)")
_BRACKETED = re.compile(r"\[([^\[\]]{2,50})\]:? ")
_DASH = re.compile(r"([A-Z][\w .'’]{1,40}?) ?(?:[–—]|--|- ) ?(?=[A-Z])")

_CAPITALS = r"(?:Mc|Mac|De|La|Di)?[A-ZÀ-Þ][A-ZÀ-Þ'’-]{1,24}"
_WORD = r"(?:(?:[A-Z]|St)\. )?(?:(?:de|van|von|del|al) )?[A-ZÀ-Þ][\w'’-]{1,24}"
_OFFICE = (
    r"(?:(?:Vice|Acting|Prime|Chief|Foreign|Attorney|Deputy|Press) )?(?:Senator|Representative|"
    r"Chair(?:man|woman|person)?|Secretary|President|Minister|Governor|General|Admiral|Ambassador|"
    r"Judge|Justice|Mayor|Director|Administrator|Commissioner|Chancellor|Professor|Colonel|King|"
    r"Witness|Court|Clerk|Speaker|Moderator|Reporter|Question|Answer|Counsel)"
)
_STOP = re.compile(
    rf"((?:(?:MRS?|MS|DR|ST|GEN|SEN|REP|GOV|[A-Z])\. ){{0,2}}{_CAPITALS}"
    rf"(?: (?:[A-Z]\. )?{_CAPITALS}){{0,3}}"
    rf"|(?:(?:Mrs?|Ms|Dr)\.?|Miss) (?!{_OFFICE}\.){_WORD}(?: {_WORD}){{0,2}}"
    rf"(?: of {_WORD}(?: {_WORD})?)?"
    rf"|(?:The )?{_OFFICE}(?: {_WORD}){{0,3}})"
    r"(?: [\[(][^\[\]()]{1,40}[\])])?\. (?=\S)"
)
_LONGEST_LABEL = 160


@dataclass(frozen=True, slots=True)
class Label:
    """A possible label, with the words that follow it on its line."""

    style: Style
    written: str
    name: Name
    rest: str = ""
    time: str | None = None
    role: Role | None = None
    # "Q" or "A" with no mark after it, which an ordinary sentence may also start with.
    bare: bool = False

    @property
    def stands_alone(self) -> bool:
        """Whether it has its line to itself, so that the speaker's job may be on the next."""
        return self.style == "own line" and not self.rest and not self.time


def without_time(text: str) -> tuple[str, str | None, bool]:
    """Take a time stamp off the front. Also say whether it is surely one, and not "10:30 is…"."""
    if text[0] in "[(0123456789" and (stamp := _LEADING_TIME.match(text)):
        rest = text[stamp.end() :]
        sure = "M" not in stamp[0] and (not rest or text[0] in "[(" or stamp[1].count(":") == 2)
        return rest, stamp[1], sure
    return text, None, False


def find_label(text: str) -> Label | None:
    """Return the label that a line may start with."""
    text, time, _ = without_time(text)
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    if not text:
        return None
    if (number := _NUMBERED.match(text)) and (label := _colon_label(text[number.end() :], time)):
        return replace(label, role="asker")
    if text[0] in "QA<" and (label := _letter_label(text, time)):
        return label
    if ":" in text[:_LONGEST_LABEL] and (label := _colon_label(text, time)):
        return label
    if found := _STOP.match(text):
        return _label("stop", found[1], text[found.end() :], time)
    if found := _BRACKETED.match(text):
        return _label("colon", found[1], text[found.end() :], time)
    if is_title(text) and (label := _label("own line", re.sub(r" \[\d+\]$", "", text), "", time)):
        return label
    if found := _DASH.match(text):
        return _label("dash", found[1], text[found.end() :], time)
    return None


def is_title(text: str) -> bool:
    """Say whether a line is a name, a job or a heading rather than a sentence."""
    if len(text) > _LONGEST_LABEL or text[-1] in '?!,;:…—–-"”' or text[0].islower():
        return False
    if text[-1] == "." and not re.search(r"\b(?:Inc|Corp|Co|Ltd|Jr|Sr|[A-Z]\.[A-Z])\.$", text[-8:]):
        return False
    long_words = [word for word in text.split() if len(word) > 4]
    lower = sum(word[0].islower() for word in long_words)
    return lower == 0 or (lower <= len(long_words) / 2 and bool(JOB.search(text)))


def _letter_label(text: str, time: str | None) -> Label | None:
    if (side := _SIDE.match(text)) and (text[0] == "<" or is_title(text)):
        role: Role = "asker" if side[1] == "Q" else "respondent"
        if name := parse_name(side[2]):
            return Label("own line", side[2], name, text[side.end() :], time, role)
    if letter := _LETTER.match(text):
        rest, marked = text[letter.end() :], bool(letter[2])
        if marked and rest[1:2] == ".":
            return None
        if marked or letter[1] == "Q" or letter[3] or not rest[:1].islower():
            # A dash may part the label from its text, or pick up a broken sentence.
            resumes = letter[3] and ("--" in letter[3] or rest[:1].islower())
            rest = text[1:].lstrip() if resumes else rest
            return Label("letter", letter[1], Name(letter[1]), rest, time, bare=not marked)
    return None


def _colon_label(text: str, time: str | None) -> Label | None:
    head, _, rest = text.partition(":")
    if head[-1:].isdigit() and rest[:1].isdigit():
        timed = _NAME_THEN_TIME.match(text)
        if not timed:
            return None
        rest = text[timed.end() :]
        written = timed[1][1:-1] if timed[1][0] + timed[1][-1] == "[]" else timed[1]
        return _label("colon" if rest or timed[3] else "own line", written, rest, timed[2])
    if rest.startswith("//"):
        return None
    rest = rest.lstrip()
    if stamp := _BRACKETED_TIME.match(rest) or _LEADING_TIME.fullmatch(rest):
        time, rest = stamp[1], rest[stamp.end() :]
    written = head[1:-1] if head[:1] + head[-1:] == "[]" else head
    return _label("colon", written.strip(), rest, time)


def _label(style: Style, written: str, rest: str, time: str | None) -> Label | None:
    name = _parsed(written)
    return Label(style, written, name, rest, time) if name else None


_parsed = lru_cache(maxsize=2048)(parse_name)
