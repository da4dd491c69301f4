"""Learn a file's label style from what repeats in it, and keep the labels that fit."""

from collections import Counter
from dataclasses import replace

from straightanswer.reading.dialogue.labels import Label, Style, find_label, is_title
from straightanswer.reading.dialogue.names import HONORIFICS, JOB
from straightanswer.reading.dialogue.patterns import word_set
from straightanswer.reading.dialogue.records import Line

_FINISHED = '.?!…—–-)]"”’:'
_STANDING_NAMES = word_set("operator moderator audience reporter journalist unknown unidentified")

_OFFICERS = word_set("witness court clerk speaker interpreter reporter")


def accepted_labels(lines: list[Line]) -> list[Label | None]:
    """Return each line's label, if it has one."""
    found = [find_label(line.text) for line in lines]
    if not lines or not lines[0].location[0].isdigit():
        _drop_cover_lines(found)
    # A label that follows half a sentence is more likely a wrapped line.
    placed = [
        label is not None
        and (after_sentence(lines, at) or (lines[at].opens_paragraph and not label.bare))
        for at, label in enumerate(found)
    ]
    habits = _Habits(
        [(label, lines[at]) for at, label in enumerate(found) if label and placed[at]], len(lines)
    )
    accepted: list[Label | None] = []
    last_letter = None
    under_name = 0
    for at, label in enumerate(found):
        if label:
            clean = placed[at] or is_title(lines[at - 1].text)
            if label.style == "letter":
                fits = habits.fits_letter(label, clean, last_letter) and bool(
                    label.rest or not under_name
                )
                last_letter = label.written if fits else last_letter
                if label.rest.upper().startswith("(BY "):
                    label = replace(label, rest=label.rest.partition(")")[2].strip())
            elif under_name and label.stands_alone and not label.name.title:
                # Under a name come the speaker's job and firm, which look like names too.
                fits = habits.opens_turns(label)
            else:
                fits = habits.fits(label, lines[at], clean)
            label = label if fits else None
        accepted.append(label)
        if label and label.stands_alone:
            under_name = 3
        elif under_name:
            under_name = under_name - 1 if is_title(lines[at].text) else 0
    return accepted


def after_sentence(lines: list[Line], at: int) -> bool:
    return at == 0 or lines[at - 1].text[-1] in _FINISHED or lines[at - 1].heading


def _drop_cover_lines(found: list[Label | None]) -> None:
    """Forget entries such as "Interviewer: Ada Okafor" that stand before anyone has spoken."""
    for at, label in enumerate(found):
        if label and label.rest:
            if (
                label.style == "letter"
                or label.time
                or not is_title(label.rest)
                or label.rest.split()[-1].islower()
            ):
                return
            found[at] = None
        elif label and label.time:
            return


class _Habits:
    """What a file's well-placed labels have in common."""

    def __init__(self, labels: list[tuple[Label, Line]], line_count: int) -> None:
        self.counts = Counter((label.style, label.name.words) for label, _ in labels)
        letters = [label for label, _ in labels if label.style == "letter"]
        self.questions = sum(label.written == "Q" for label in letters)
        self.answers = len(letters) - self.questions
        self.marked_letters = sum(not label.bare for label in letters)

        named = [
            pair for pair in labels if pair[0].style != "letter" and self._could_speak(pair[0])
        ]
        self.style, self.score = self._usual_style([label for label, _ in named], line_count)
        self.rare = self.score < len(letters) / 4
        usual = [pair for pair in named if pair[0].style == self.style]
        self.on_most_lines = len(usual) > 0.6 * line_count
        usual = [pair for pair in usual if self._count(pair[0]) > 1] or usual
        self.names = {label.name.words for label, _ in usual}
        self.name_words = {word for words in self.names for word in words} - HONORIFICS

        most = max(0.85 * len(usual), 0.5)
        self.capitals = sum(label.name.in_capitals for label, _ in usual) >= most
        self.open_paragraphs = sum(line.opens_paragraph for _, line in usual) >= most
        self.timed = sum(bool(label.time) for label, _ in usual) >= most
        self.titled = sum(bool(label.name.title) for label, _ in usual) > len(usual) / 2

    def _usual_style(self, labels: list[Label], line_count: int) -> tuple[Style, int]:
        """Return the style in which names repeat most, and how often they do."""
        speakers = Counter(
            style for style, _ in {(label.style, label.name.words) for label in labels}
        )
        repeats = Counter(label.style for label in labels if self._count(label) > 1)
        scores = Counter(
            {
                style: count
                for style, count in repeats.items()
                if speakers[style] + bool(self.questions + self.answers) > 1
                and (style != "dash" or count >= line_count / 4)
            }
        )
        # In a very short file nothing repeats.
        scores = scores or Counter(
            label.style
            for label in labels
            if label.style in ("colon", "stop") or (label.style == "own line" and not self.answers)
        )
        return scores.most_common(1)[0] if scores else ("colon", 0)

    def _count(self, label: Label) -> int:
        return self.counts[label.style, label.name.words]

    def _could_speak(self, label: Label) -> bool:
        name = label.name
        if name.loose:
            return self._count(label) > 2 or bool(label.time)
        if label.style == "own line":
            titled = name.words[0] in HONORIFICS or name.words[0] in _STANDING_NAMES
            return bool(label.time) or titled or not JOB.search(name.base)
        # "GDP." and "NATO." may start a line, but seldom three lines.
        acronym = label.style == "stop" and len(name.words) == 1 and label.written.isupper()
        return not acronym or self._count(label) > 2

    def fits_letter(self, label: Label, clean: bool, last_letter: str | None) -> bool:
        """Say whether a "Q" or "A" is a label. "A" is also a word, and an item of a list."""
        if label.written == "Q":
            return not label.bare or (
                self.questions > self.marked_letters and (clean or not label.rest[:1].islower())
            )
        if label.bare:
            usual = self.answers >= 0.4 * self.questions and self.marked_letters < self.questions
            return usual and clean and last_letter == "Q"
        has_partner = self.questions > 0 or ("colon", ("b",)) in self.counts
        return (
            has_partner and self.answers >= 0.3 * self.questions and (clean or last_letter == "Q")
        )

    def opens_turns(self, label: Label) -> bool:
        known = self._count(label) > 1 or label.name.words[0] in _STANDING_NAMES
        return self.style == "own line" and known and not JOB.search(label.written)

    def fits(self, label: Label, line: Line, clean: bool) -> bool:
        """Say whether a possible label is one, given where it stands."""
        name, count = label.name, self._count(label)
        formal = name.in_capitals and (len(name.words) > 1 or count > 1)
        if label.style != self.style or (self.rare and label.style == "own line"):
            return clean and self._fits_second_style(label, formal)
        if not (self._could_speak(label) or (self.on_most_lines and label.style == "colon")):
            return False
        if label.time and self.timed:
            return True
        if label.style == "own line":
            return self._fits_own_line(label, clean)
        if label.style == "stop":
            if formal and count > 2 and not self.open_paragraphs:
                return clean or label.rest[0].isupper()
            return line.opens_paragraph if self.open_paragraphs and not formal else clean
        if name.loose:
            frequent = self.on_most_lines or count >= self.score / 6
            return clean and frequent and (count > 2 or len(name.words) < 3)
        if count > 1:
            # "…I told Ada: no" may wrap so that a name starts the line.
            return clean or formal or not label.rest[:1].islower()
        in_place = clean and (
            line.opens_paragraph or not self.open_paragraphs or len(name.words) > 1
        )
        return label.style == "colon" and (formal or in_place) and self._fits_newcomer(label)

    def _fits_second_style(self, label: Label, formal: bool) -> bool:
        """Allow a typist's slip, and another style for those who seldom speak."""
        name = label.name
        known = name.words in self.names
        if label.style == "colon":
            titled = name.words[0] in HONORIFICS and (formal or self._count(label) > 1)
            return known or titled or name.words[0] in _STANDING_NAMES
        if label.style == "stop":
            return (known and name.in_capitals) or (name.words[0] in HONORIFICS and formal)
        return label.style == "own line" and known and name.in_capitals and not self.rare

    def _fits_own_line(self, label: Label, clean: bool) -> bool:
        name, repeats = label.name, self._count(label) > 1
        if self.timed:
            return False
        if name.words[0] in _STANDING_NAMES:
            return True
        if name.title:
            return repeats or (clean and len(name.words) > 1)
        like_the_rest = (
            1 < len(name.words) < 5 and not self.titled and name.in_capitals == self.capitals
        )
        return clean and (repeats or like_the_rest)

    def _fits_newcomer(self, label: Label) -> bool:
        """Judge a name that has a colon after it only once."""
        words, starts_sentence = label.name.words, not label.rest[:1].islower()
        if words[0] in _STANDING_NAMES:
            return True
        if words[0] == "the" and not label.name.in_capitals:
            return words[-1] in HONORIFICS or words[-1] in _OFFICERS
        familiar = words[0] in HONORIFICS or words[-1] in self.name_words
        if self.capitals and not label.name.in_capitals:
            # "Mr. President: …" speaks to someone.
            return familiar and starts_sentence and len(words) > 1 and words[-1] not in HONORIFICS
        return familiar or starts_sentence or self.on_most_lines
