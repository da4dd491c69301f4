"""The steps that take out forms of address, fillers and stray marks."""

import re
from collections.abc import Iterator
from functools import lru_cache

from straightanswer.reading.cleaning.edits import Edit

_TITLE = r"(?:mr|mrs|ms|madam|dr|president|secretary|senator|prime minister|minister|governor)\.?"
_ADDRESS = (
    r"(?:mr\.?|madam) (?:vice president|president|secretary|chair(?:man)?|speaker|prime minister)",
    r"sir|ma['’]?am|madam",
)
# Hedges are among them, although they are evidence of how a question was answered.
_FILLERS = (
    *("you know", "i mean", "i think", "i guess", "i suppose", "kind of", "sort of", "you see"),
    *("um+", "uh+", "erm?", "ah", "oh", "hmm+", "well", "okay", "right", "maybe", "perhaps"),
    *("actually", "basically", "literally", "frankly", "obviously", "anyway"),
)
_MARKS = re.compile(
    r"""(?P<drop> \A[\s,.;:!?—–-]+ | [ ]?\[[^\[\]\n]{0,200}\] | (?<=\w)[ ]+(?=[,;:!?]|\.(?!\d)) )
    | (?P<repeat> (?P<mark>[,.;:!?—–\s-]) (?P=mark)+ )
    | (?P<stop> (?<=[a-z]{2}[.?!])(?=[A-Z]) )
    | (?P<run_on> \b[a-z]{3,}+(?=[A-Z](?:[a-z]|\b)) )""",
    re.VERBOSE,
)


def names(text: str, respondent: str | None) -> Iterator[Edit]:
    return _deletions(_name_pattern(respondent or ""), text)


def fillers(text: str) -> Iterator[Edit]:
    return _deletions(_phrase_pattern(_FILLERS), text)


def punctuation(text: str) -> Iterator[Edit]:
    for match in _MARKS.finditer(text):
        start, end = match.span()
        match match.lastgroup:
            case "drop":
                yield start, end, ""
            case "repeat":
                yield start + 1, end, ""
            case "stop":
                yield end, end, " "
            case _:
                yield end, end, ". "


@lru_cache(maxsize=1024)
def _name_pattern(respondent: str) -> re.Pattern[str]:
    parts = [re.escape(part) for part in respondent.split()]
    # "The President" is a role, and has no surname to look for.
    if not parts or parts[0].lower() == "the" or len(parts[-1]) < 3:
        return _phrase_pattern(_ADDRESS)
    given = "".join(rf"(?:{part} )?" for part in parts[:-1])
    # Only with its capital: Mr. May's name goes, and "we may" stays.
    surname = rf"(?=(?-i:[^a-z])){parts[-1]}"
    return _phrase_pattern((*_ADDRESS, rf"(?:{_TITLE} )?{given}{surname}"))


@lru_cache(maxsize=1024)
def _phrase_pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    phrase = rf"(?<![\w'’-])(?:{'|'.join(phrases)})(?![\w'’-])"
    return re.compile(rf"(?:,? {phrase}){{1,4}}(?=[.?!])|{phrase}[,.]? ?", re.IGNORECASE)


def _deletions(pattern: re.Pattern[str], text: str) -> Iterator[Edit]:
    return ((match.start(), match.end(), "") for match in pattern.finditer(text))
