"""From lines to turns: learn a file's label style from what repeats in it, and apply it."""

import re
from collections import Counter
from dataclasses import replace

from straightanswer.reading.dialogue.labels import Label, find_label, is_title, without_time
from straightanswer.reading.dialogue.names import HONORIFICS, JOB
from straightanswer.reading.dialogue.records import PAGE_FURNITURE, Document, LeftOut, Line, Turn
from straightanswer.reading.dialogue.runs import split_run_on_lines
from straightanswer.reading.dialogue.times import clock, first_date, seconds_in

_FINISHED = ".?!…—–-)]\"”’':"
_PAGE_MARK = re.compile(r"(?:Page )?\d+ of \d+|Page \d+|\[\[Page \w+\]\]|\W+", re.I)
_THE_END = re.compile(
    r"END(?:S|\b[\d: .APMECDST]*| OF TRANSCRIPT)|Ends\.?|\[ends?\]|# ?# ?#|\d\d?:\d\d [AP]\.M\. \w{2,4}"
    r"|[\[(](?:Whereupon|The \w+(?: \w+)? (?:was )?(?:concluded|adjourned|ended)).*"
    r"|(?:Copyright|©) ?(?:©|\(c\))? ?\d{4}.*|(?:NOTE|Note): The President.*|Duration: \d+ minutes"
    r"|Disclaimer:?|DISCLAIMER:?"
)
_DATE_OF_THE_COPY = re.compile(
    r"(?:last )?(?:scraped|retrieved|accessed|updated|modified|downloaded|printed|transcribed)",
    re.I,
)
_STANDING_NAMES = frozenset("operator moderator audience reporter journalist unknown host".split())


def find_turns(document: Document) -> None:
    """Turn the document's lines into its turns, and account for the lines that are not speech."""
    lines = []
    for line in split_run_on_lines(document.lines):
        if (
            len(line.text) < 200
            and _PAGE_MARK.fullmatch(line.text)
            and not _THE_END.fullmatch(line.text)
        ):
            if any(map(str.isalnum, line.text)):
                document.left_out.append(LeftOut(line.location, None, line.text, PAGE_FURNITURE))
        elif (
            lines
            and _leaves_direction_open(lines[-1].text)
            and line.text.rstrip(".").endswith((")", "]"))
        ):
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {line.text}")
        else:
            lines.append(line)
    labels = _accepted_labels(lines)
    has_lower_case = any(not line.text.isupper() for line in lines[len(lines) // 2 :][:50])
    outside: str | None = "before the first speaker"
    section = time = None
    titles_left = 0
    after_heading = False
    for at, (line, label) in enumerate(zip(lines, labels, strict=True)):
        text, stamp, sure = without_time(line.text)
        if label:
            outside, after_heading = None, False
            time = label.time
            location = _place(line, time)
            document.turns.append(
                Turn(
                    label.written,
                    label.rest,
                    location,
                    section=section,
                    role=label.role,
                    labelled=True,
                    opens_paragraph=True,
                )
            )
            titles_left = (
                3 if label.style == "own line" and not label.rest and not label.time else 0
            )
            continue
        if sure:
            time = stamp
            if not text:
                continue
        else:
            text = line.text
        next_is_label = at + 1 == len(lines) or labels[at + 1] is not None
        if titles_left and text in ("Q", "A"):
            document.turns[-1].role = "asker" if text == "Q" else "respondent"
        elif (
            titles_left
            and not next_is_label
            and is_title(text)
            and (" " in text or JOB.search(text))
        ):
            document.turns[-1].speaker = f"{document.turns[-1].speaker} -- {text}"
            titles_left -= 1
        elif outside or (len(text) < 200 and _THE_END.fullmatch(text)):
            outside = outside or "after the end"
            if not document.turns and not _DATE_OF_THE_COPY.match(text):
                document.date = document.date or first_date(text[:500])
            document.left_out.append(LeftOut(line.location, None, line.text, outside))
        elif _is_heading(
            line, has_lower_case, next_is_label, after_heading or _after_sentence(lines, at)
        ):
            document.left_out.append(LeftOut(line.location, None, text, "heading"))
            if not after_heading:
                section = (
                    None
                    if re.match("(?i)(?:opening |prepared )?(?:statements?|testimony) of", text)
                    else text
                )
            after_heading = True
        else:
            titles_left, after_heading = 0, False
            document.turns.append(
                Turn(None, text, _place(line, time), opens_paragraph=line.opens_paragraph)
            )


def _leaves_direction_open(text: str) -> bool:
    return text[0] in "([" and ")" not in text and "]" not in text


def _place(line: Line, time: str | None) -> str:
    return clock(seconds_in(time)) if time else line.location


def _after_sentence(lines: list[Line], at: int) -> bool:
    return at == 0 or lines[at - 1].text[-1] in _FINISHED or lines[at - 1].heading


def _is_heading(line: Line, has_lower_case: bool, before_label: bool, after_sentence: bool) -> bool:
    text = line.text
    if line.heading:
        return text[-1] not in ".?"
    in_captions = line.location[0].isdigit()
    if (
        not after_sentence
        or in_captions
        or not text[0].isalpha()
        or not is_title(text.rstrip(",:"))
    ):
        return False
    if text.isupper():
        return (
            has_lower_case
            and len(text) > 3
            and (line.opens_paragraph or before_label or " " in text and len(text) > 20)
        )
    return before_label and line.opens_paragraph and len(text) < 90 and text[-1] not in ".,"


def _accepted_labels(lines: list[Line]) -> list[Label | None]:
    """Keep the possible labels that fit the file's habits."""
    found = [find_label(line.text) for line in lines]
    _drop_cover_lines(found)
    # A label that follows half a sentence is more likely a wrapped line.
    clean = [
        bool(label)
        and (
            _after_sentence(lines, at)
            or (lines[at].opens_paragraph and label is not None and not label.bare)
        )
        for at, label in enumerate(found)
    ]
    habits = _Habits(
        [
            (label, line)
            for label, line, ok in zip(found, lines, clean, strict=True)
            if label and ok
        ],
        len(lines),
    )
    accepted: list[Label | None] = []
    last_letter = None
    since_name = 9
    for at, label in enumerate(found):
        if label and label.style == "letter":
            ok = habits.has_letter(
                label, clean[at] or is_title(lines[at - 1].text), last_letter
            ) and (bool(label.rest) or since_name > 3)
            last_letter = label.written if ok else last_letter
        elif (
            label
            and label.style == "own line"
            and since_name <= 2
            and not label.name.title
            and not label.time
        ):
            # Under a name come the speaker's job and firm, which look like names too.
            ok = habits.opens_turns(label) and not JOB.search(label.written)
        else:
            after_title = at > 0 and is_title(lines[at - 1].text)
            ok = label is not None and habits.fits(label, lines[at], clean[at] or after_title)
        if ok and label and label.style == "letter" and label.rest.startswith(("(BY ", "(By ")):
            label = replace(label, rest=label.rest.partition(")")[2].strip())
        accepted.append(label if ok else None)
        if ok and label and label.style == "own line" and not label.rest and not label.time:
            since_name = 1
        else:
            since_name = since_name + 1 if since_name < 9 and is_title(lines[at].text) else 9
    return accepted


def _drop_cover_lines(found: list[Label | None]) -> None:
    """Forget entries such as "Interviewer: Ada Okafor" that stand before anyone has spoken."""
    for at, label in enumerate(found):
        if label and label.rest:
            if label.style == "letter" or not is_title(label.rest):
                return
            found[at] = None
        elif label and (label.time or label.style == "colon"):
            return


class _Habits:
    """What a file's clean labels have in common."""

    def __init__(self, labels: list[tuple[Label, Line]], line_count: int) -> None:
        self.counts = Counter((label.style, label.name.words) for label, _ in labels)
        self.letters = Counter(label.written for label, _ in labels if label.style == "letter")
        self.marked_letters = sum(label.style == "letter" and not label.bare for label, _ in labels)
        named = [
            (label, line)
            for label, line in labels
            if label.style != "letter" and self._could_speak(label)
        ]
        repeated = [(label, line) for label, line in named if self._count(label) > 1]
        scores = Counter(label.style for label, _ in repeated)
        speakers = Counter(
            style for style, _ in {(label.style, label.name.words) for label, _ in named}
        )
        for style in list(scores):
            if speakers[style] + bool(self.letters) < 2 or (
                style == "dash" and scores[style] < line_count / 4
            ):
                del scores[style]
        if not scores:
            scores = Counter(
                label.style
                for label, _ in named
                if label.style != "dash" and not (self.letters["A"] and label.style == "own line")
            )
        self.style, self.score = scores.most_common(1)[0] if scores else ("colon", 0)
        self.minor = self.score < (self.letters["Q"] + self.letters["A"]) / 4
        usual = [pair for pair in repeated or named if pair[0].style == self.style]
        self.names = {label.name.words for label, _ in usual}
        self.name_words = {word for words in self.names for word in words} - HONORIFICS

        def mostly(count: int) -> bool:
            return count >= 0.85 * len(usual) > 0

        self.capitals = mostly(sum(label.name.in_capitals for label, _ in usual))
        self.open_paragraphs = mostly(sum(line.opens_paragraph for _, line in usual))
        self.timed = mostly(sum(bool(label.time) for label, _ in usual))
        self.titled = sum(bool(label.name.title) for label, _ in usual) > len(usual) / 2
        self.on_most_lines = len(usual) > 0.6 * line_count

    def _count(self, label: Label) -> int:
        return self.counts[label.style, label.name.words]

    def _could_speak(self, label: Label) -> bool:
        if label.name.loose:
            return self._count(label) > 2 or bool(label.time)
        if label.style == "own line":
            return (
                bool(label.time)
                or not JOB.search(label.name.base)
                or label.name.words[0] in HONORIFICS
            )
        # "GDP." and "NATO." may start a line, but seldom three lines.
        lone_capitals = (
            label.style == "stop" and len(label.name.words) == 1 and label.written.isupper()
        )
        return not lone_capitals or self._count(label) > 2

    def has_letter(self, label: Label, clean: bool, last_letter: str | None) -> bool:
        """Say whether a "Q" or "A" is a label. "A" is also a word, and an item of a list."""
        questions, answers = self.letters["Q"], self.letters["A"]
        if label.written == "Q":
            return not label.bare or (
                questions > self.marked_letters and (clean or not label.rest[:1].islower())
            )
        if not label.bare:
            return (
                answers >= 0.3 * questions and (questions > 0 or ("colon", ("b",)) in self.counts)
            ) and (clean or last_letter == "Q")
        return (
            clean
            and last_letter == "Q"
            and answers >= 0.4 * questions
            and self.marked_letters < questions
        )

    def opens_turns(self, label: Label) -> bool:
        return self.style == "own line" and (
            self._count(label) > 1 or label.name.base.casefold() == "operator"
        )

    def fits(self, label: Label, line: Line, clean: bool) -> bool:
        """Say whether a possible label is one, given where it stands."""
        name, count = label.name, self._count(label)
        words = name.words
        formal = name.in_capitals and (len(words) > 1 or count > 1)
        if label.style != self.style or (self.minor and label.style == "own line"):
            # A typist's slip, or a second style for those who seldom speak.
            if label.style == "own line":
                return clean and words in self.names and name.in_capitals and not self.minor
            if label.style == "dash":
                return False
            known = words in self.names and (label.style == "colon" or name.in_capitals)
            titled = words[0] in HONORIFICS and (formal or (count > 1 and label.style == "colon"))
            return clean and (known or titled)
        if not self._could_speak(label) and not (self.on_most_lines and label.style == "colon"):
            return False
        if label.time and self.timed:
            return True
        if label.style == "stop":
            placed = line.opens_paragraph if self.open_paragraphs and not formal else clean
            return placed or (
                formal
                and count > 2
                and not self.open_paragraphs
                and self.capitals
                and label.rest[0].isupper()
            )
        if label.style == "own line":
            if self.timed:
                return False
            if name.title or words[0] in _STANDING_NAMES:
                return count > 1 or (clean and len(words) > 1) or words[0] in _STANDING_NAMES
            return clean and (
                count > 1
                or (1 < len(words) < 5 and not self.titled and name.in_capitals == self.capitals)
            )
        if count > 1 and not name.loose:
            # "…I told Ada: no" may wrap so that a name starts the line.
            return clean or formal or not label.rest[:1].islower() or line.opens_paragraph
        if name.loose:
            return (
                clean
                and (self.on_most_lines or count >= self.score / 6)
                and (count > 2 or len(words) < 3)
            )
        if (
            label.style == "dash"
            or not (clean or formal)
            or (self.open_paragraphs and not line.opens_paragraph and not formal)
        ):
            return False
        familiar = (
            words[0] in HONORIFICS or words[0] in _STANDING_NAMES or words[-1] in self.name_words
        )
        if self.capitals and not name.in_capitals:
            return (
                familiar
                and not label.rest[:1].islower()
                and words[-1] not in HONORIFICS
                and len(words) > 1
                or words[0] in _STANDING_NAMES
            )
        return familiar or self.on_most_lines or not label.rest[:1].islower()
