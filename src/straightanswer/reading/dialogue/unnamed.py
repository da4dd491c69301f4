"""Supply labels where only bold type or a caption's ">>" says that someone else is speaking."""

from dataclasses import replace
from itertools import pairwise

from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.labels import find_label
from straightanswer.reading.dialogue.records import Line

ASKER, RESPONDENT, SOMEONE = "Question", "Answer", "Unidentified speaker"
_CHANGE = ">>"
# A question mark this near the end of a turn makes it a question.
_TAIL = 120


def label_unnamed_turns(lines: list[Line], notes: list[str]) -> list[Line]:
    if sum(_CHANGE in line.text for line in lines) > max(2, len(lines) / 50):
        labelled, sign = _label_changes(lines), f"'{_CHANGE}' and question marks"
    elif _asks_in_bold(lines):
        labelled, sign = _label_bold(lines), "bold type"
    else:
        return lines
    if any(line.text.startswith(f"{RESPONDENT}: ") for line in labelled):
        notes.append(
            f"Turns with no name were told apart by {sign}, and are shown as {ASKER} and "
            f"{RESPONDENT}. Check who is speaking before you quote them."
        )
    return labelled


def _name_in(text: str) -> str | None:
    label = find_label(text)
    marked = label and label.style in ("colon", "letter") and not label.bare
    return label.written if label and marked and not label.name.loose else None


def _label_changes(lines: list[Line]) -> list[Line]:
    """Name the speaker after each ">>". Taking turns is not assumed, as a third may be present."""
    turns: list[list[Line]] = [[]]
    for line in lines:
        for number, text in enumerate(line.text.split(_CHANGE)):
            if number:
                turns.append([])
            if text := text.strip("> "):
                turns[-1].append(
                    replace(line, text=text, opens_paragraph=number > 0 or line.opens_paragraph)
                )
    labelled = turns[0]
    # Who spoke and what they said, for the last two turns.
    before = last = (SOMEONE, " ".join(line.text for line in labelled))
    for first, *rest in filter(None, turns[1:]):
        said = " ".join(line.text for line in (first, *rest))
        if not (name := _name_in(first.text)):
            if "?" in last[1][-_TAIL:] and not said.endswith("?"):
                name = RESPONDENT
            elif "?" in said[-_TAIL:]:
                name = ASKER
            elif phrases.is_acknowledgement(last[1]) and "?" not in before[1][-_TAIL:]:
                name = before[0]
            else:
                name = SOMEONE
            first = replace(first, text=f"{name}: {first.text}")
        labelled += [first, *rest]
        before, last = last, (name, said)
    return labelled


def _bold_part(line: Line) -> str:
    """Return the bold sentences that open a line. A bold name or subheading does not count."""
    bold = line.text if line.heading and line.text.endswith("?") else line.bold
    if not bold or not line.text.startswith(bold):
        return ""
    if bold == line.text:
        return bold if bold[-1] in '.?!…"”—' else ""
    return bold if bold.endswith("?") else ""


def _asks_in_bold(lines: list[Line]) -> bool:
    """Say whether bold type marks more of the questions than labels do."""
    bold = sum(
        "?" in _bold_part(line) and not _name_in(line.text) and not _is_lone_label(before)
        for before, line in pairwise([Line("-", ""), *lines])
    )
    if bold < 2:
        return False
    labels = [label for line in lines if (label := find_label(line.text))]
    return 3 * bold > sum(not label.stands_alone for label in labels) and bold > sum(
        line.text.endswith("?") and bool(_name_in(line.text) or _is_lone_label(before))
        for before, line in pairwise(lines)
    )


def _is_lone_label(line: Line) -> bool:
    label = None if line.heading else find_label(line.text)
    return label is not None and not label.rest


def _label_bold(lines: list[Line]) -> list[Line]:
    asking = [at for at, line in enumerate(lines) if "?" in _bold_part(line)]
    names = [_name_in(line.text) for line in lines[asking[0] :] if not _bold_part(line)]
    # A magazine names its one guest at the first answer only.
    guest = names[0] if names and len(set(names) - {None}) == 1 else None
    labelled = lines[: asking[0]]
    asked = False
    for at, line in enumerate(lines[asking[0] :], asking[0]):
        text = line.text
        if question := _bold_part(line):
            label = "" if asked or _name_in(question) else f"{ASKER}: "
            labelled.append(Line(label + question, line.location))
            asked, text = True, text[len(question) :].strip()
        elif at > asking[-1] and not asked and (line.heading or line.bold == text):
            return labelled + [replace(rest, after_the_end=True) for rest in lines[at:]]
        if text:
            label = f"{guest or RESPONDENT}: " if asked and not _name_in(text) else ""
            opens = asked or line.opens_paragraph
            labelled.append(Line(label + text, line.location, opens, line.heading and not asked))
            asked = False
    return labelled
