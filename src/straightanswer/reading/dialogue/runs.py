"""Break lines at labels that stand in the middle of them, as after a bad copy or export."""

import re
from collections import Counter

from straightanswer.reading.dialogue.records import Line

# Paragraphs pasted together with commas: "…we will.,Q. Why?"
_COMMA_JOINT = re.compile(r"(?<=[.?!\]\"”'A-Z-]),(?=[A-Z\[])")
_NAME = r"(?:(?:M[RrSs]{1,2}|D[Rr])\.? )?[A-Z][\w'’-]{1,24}(?: (?:[A-Z][\w'’-]{1,24}|\d{1,2})){0,3}"
_CAPITALS = r"(?:(?:MRS?|MS|DR)\. )?[A-Z][A-Z'’-]{1,24}(?: [A-Z][A-Z'’-]{1,24}){1,3}"
_INNER_LABEL = re.compile(
    rf"[.?!…—–\])\"”-] ?(?:({_NAME}|[QA]):|({_CAPITALS}|The President|[QA])\.|(Q)) "
)
_LONG_LINE = 250


def split_run_on_lines(lines: list[Line]) -> list[Line]:
    if sum(line.text.count(".,") for line in lines if len(line.text) > _LONG_LINE) > 3:
        joints = sum(len(_COMMA_JOINT.findall(line.text)) for line in lines)
        if joints > max(3, len(lines) / 2):
            lines = [
                Line(text, line.location)
                for line in lines
                for text in _COMMA_JOINT.split(line.text)
                if text
            ]
    inner = [list(_INNER_LABEL.finditer(line.text)) for line in lines]
    counts = Counter(_label(found) for matches in inner for found in matches)
    if not counts:
        return lines
    starts = Counter(line.text[: line.text.find(":", 0, 60) + 1] for line in lines)
    # In a file that is one run of text, labels are known only from repeating inside it.
    run_on = sum(count for count in counts.values() if count > 1) > max(2, len(lines) / 2)

    def is_label(label: str) -> bool:
        if run_on:
            return counts[label] > 1 or (label.isupper() and label[-1] == ":")
        return label.isupper() and starts[label] > 1 and len(label) > 2

    split = []
    for line, matches in zip(lines, inner, strict=True):
        cuts = [found.start(found.lastindex or 0) for found in matches if is_label(_label(found))]
        # "MS. OKAFOR:" has a full stop of its own.
        cuts = [
            cut
            for cut in cuts
            if not re.search(
                r"\b(?:M[RrSs]{1,2}|D[Rr]|[QA])\. ?$", line.text[max(0, cut - 6) : cut]
            )
        ]
        if not cuts:
            split.append(line)
            continue
        for start, end in zip([0, *cuts], [*cuts, len(line.text)], strict=True):
            split.append(
                Line(line.text[start:end].strip(), line.location, start > 0 or line.opens_paragraph)
            )
    return split


def _label(found: re.Match[str]) -> str:
    return found.string[found.start(found.lastindex or 0) : found.end() - 1]
