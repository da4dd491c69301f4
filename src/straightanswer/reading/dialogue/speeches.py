"""Join turns into speeches: all that one person says before the next one starts."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from straightanswer.reading.dialogue.names import merge_names
from straightanswer.reading.dialogue.records import PAGE_FURNITURE, LeftOut, Turn

# Labels that stand for whoever has the floor, so two in a row may be two people.
_ANYONE = re.compile(r"q|question|journalist|reporter|(?:audience|unidentified|unknown)\b.*", re.I)
_DIRECTION = re.compile(r"[(\[][^()\[\]]{1,200}[)\]]\.?")
_CROSSTALK = re.compile(
    r"[(\[](?:over ?talk|cross[- ]?talk|overlapping|talking over|speaking (?:over|simult)"
    r"|simultaneous|interpos)",
    re.I,
)
_CLIP_STARTS = re.compile(r"[(\[](?:begin|start)\w* (?:of )?(?:video|audio|clip|tape)", re.I)
_CLIP_ENDS = re.compile(r"[(\[]end\w* (?:of )?(?:video|audio|clip|tape)", re.I)
_RECORDING = re.compile(r"\b(?:recording|clip|archival)\b", re.I)
_EXAMINER = re.compile(r"(?:\w+[- ])?(?:EXAMINATION |QUESTIONS )?BY (M\w{1,3}\.? .+)", re.I)
_FULL_DATE = re.compile(r"[A-Z][a-z]{2,8} \d\d?, \d{4}")
_STAMP = re.compile(r"FINAL|DRAFT|PRELIMINARY|CONFIDENTIAL")
_STAMPED_HEADER = re.compile(rf"(?:[A-Z][\w’']{{1,20}} ){{3,6}}(?:{_STAMP.pattern})\b")


@dataclass(slots=True, eq=False)
class Speech:
    """One speaker's uninterrupted words, and where each part of them stands in the source."""

    speaker: str
    first: Turn
    text: str = ""
    starts: list[int] = field(default_factory=list)
    locations: list[str | None] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    spoken_over: bool = False

    @property
    def anonymous(self) -> bool:
        return bool(_ANYONE.fullmatch(self.speaker))

    def location_at(self, position: int) -> str | None:
        return self.locations[bisect_right(self.starts, position) - 1]

    def left_out(self, reason: str, start: int = 0) -> LeftOut:
        return LeftOut(self.location_at(start), self.speaker, self.text[start:], reason)


def join_turns(
    turns: Iterable[Turn], left_out: list[LeftOut]
) -> tuple[list[Speech], dict[str, list[str]]]:
    """Return the speeches, and the labels that each speaker had in the source."""
    runs, examiners = _runs(turns, left_out)
    _remove_embedded_headers([turn for run in runs for turn in run.turns], left_out)
    names = merge_names([run.label for run in runs])
    labels = defaultdict(list)
    for label, name in names.items():
        labels[name].append(label)
    for examiner in examiners & names.keys():
        labels[names[examiner]].append("Q")
    joined: list[_Run] = []
    for run in runs:
        run.label = names[run.label]
        last = joined[-1] if joined else None
        if last and last.label == run.label and _carries_on(last, run):
            last.turns += run.turns
            last.spoken_over |= run.spoken_over
        else:
            joined.append(run)
    return [speech for speech in map(_speech, joined) if speech.text], labels


@dataclass(slots=True)
class _Run:
    """The turns under one label."""

    label: str
    first: Turn
    turns: list[Turn] = field(default_factory=list)
    spoken_over: bool = False


def _runs(turns: Iterable[Turn], left_out: list[LeftOut]) -> tuple[list[_Run], set[str]]:
    """Group turns under their labels, less stage directions and played recordings.

    Also return the lawyers whom "Q" stands for, from headings such as "BY MS. OKAFOR:".
    """
    runs: list[_Run] = []
    examiner = clip_at = None
    examiners = set()
    for turn in turns:
        text, last = turn.text, runs[-1].first if runs else None
        same = (
            last
            and not turn.labelled
            and (last.speaker, last.session) == (turn.speaker, turn.session)
        )
        if turn.speaker and (by := _EXAMINER.fullmatch(turn.speaker)):
            examiner = by[1]
            examiners.add(examiner)
        elif turn.speaker == "Q" and examiner and not same:
            runs.append(_Run(examiner, replace(turn, role="asker")))
        elif turn.speaker and not same:
            runs.append(_Run(turn.speaker, turn))
        if not turn.speaker and _DIRECTION.fullmatch(text):
            left_out.append(LeftOut(turn.location, None, text, "stage direction"))
            if _CLIP_STARTS.match(text):
                clip_at = len(runs)
            elif _CLIP_ENDS.match(text) and clip_at is not None:
                if not _is_an_interview(runs[clip_at:]):
                    left_out += _played(runs[clip_at:])
                    del runs[clip_at:]
                clip_at = None
            elif runs and _CROSSTALK.match(text):
                runs[-1].spoken_over = True
        elif text and runs:
            runs[-1].turns.append(turn)
            runs[-1].spoken_over |= bool(_CROSSTALK.search(text))
        elif text:
            left_out.append(LeftOut(turn.location, None, text, "before the first speaker"))
    left_out += _played(run for run in runs if _RECORDING.search(run.label))
    return [run for run in runs if run.turns and not _RECORDING.search(run.label)], examiners


def _is_an_interview(clip: list[_Run]) -> bool:
    """Tell a whole interview that was taped earlier from a sound bite."""
    return (
        len(clip) >= 6 and sum(run.turns[-1].text.endswith("?") for run in clip if run.turns) >= 3
    )


def _played(runs: Iterable[_Run]) -> list[LeftOut]:
    return [_speech(run).left_out("played recording") for run in runs if run.turns]


def _carries_on(last: _Run, run: _Run) -> bool:
    if last.first.session != run.first.session:
        return False
    # Captions repeat the label on every cue.
    timed = (run.first.location or "")[:1].isdigit()
    return timed or not run.first.labelled or not _ANYONE.fullmatch(run.label)


def _speech(run: _Run) -> Speech:
    speech = Speech(run.label, run.first, spoken_over=run.spoken_over)
    pieces: list[str] = []
    position = 0
    for turn in (turn for turn in run.turns if turn.text):
        # A word that was broken at its hyphen by the end of a line is put together again.
        if pieces and not (
            pieces[-1][-1] == "-" and pieces[-1][-2:-1].isalpha() and not turn.opens_paragraph
        ):
            pieces.append(" ")
            position += 1
        if not speech.locations or speech.locations[-1] != turn.location:
            speech.starts.append(position)
            speech.locations.append(turn.location)
        if turn.opens_paragraph and position:
            speech.paragraphs.append(position)
        pieces.append(turn.text)
        position += len(turn.text)
    speech.text = "".join(pieces)
    return speech


def _remove_embedded_headers(turns: list[Turn], left_out: list[LeftOut]) -> None:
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
