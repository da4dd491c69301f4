"""The roles that a source itself gives away: by a label, a job or an operator's introduction."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from straightanswer.reading.dialogue.names import HONORIFICS, split_name, words_of
from straightanswer.reading.dialogue.records import Role
from straightanswer.reading.dialogue.speeches import Speech

_NAMED_ROLES: dict[Role, re.Pattern[str]] = {
    "chair": re.compile(
        r"(?:conference )?operator|(?:the|mr|madam) (?:\w+ ){0,2}speaker"
        r"|(?:some|an|several) hon members?"
        r"|(?:the )?(?:videographer|court reporter|clerk|bailiff|announcer|interpreter)"
        r"|the reporter"
    ),
    "asker": re.compile(
        r"q|(?:question(?:er)?|journalist|reporter|correspondent|interviewer|host|presenter)"
        r"(?: \d+)?"
        r"|(?:unidentified|unknown) analyst"
    ),
    "respondent": re.compile(
        r"answer|(?:the )?(?:witness|deponent|interviewee|respondent|guest)(?: \d+)?"
    ),
}
_ASKING_JOB = re.compile(
    r"\b(?:host|anchor|research division|equity research)\b|(?<!\w )\banalysts?\b|research analyst",
    re.I,
)
_PUTS_THROUGH = re.compile(r"\b(?:first|next|last|final) question\b.{0,30}\bfrom\b", re.I)
_ANSWERING_JOB = re.compile(r"\b(?:chief \w+ officer|ceo|cfo|coo|cto)\b", re.I)
_INTRODUCTION = 200


def stated_roles(
    speeches: Sequence[Speech], labels: Mapping[str, list[str]]
) -> dict[str, Role | None]:
    """Return every speaker, in speaking order, with the role that the source gives them."""
    roles: dict[str, Role | None] = {}
    for speech in speeches:
        roles[speech.speaker] = roles.get(speech.speaker) or speech.first.role
    introduced = {
        speech.speaker
        for call, speech in pairwise(speeches)
        if "operator" in call.speaker.lower()
        and _PUTS_THROUGH.search(call.text[-_INTRODUCTION:])
        and names_next(call, speech, _INTRODUCTION)
    }
    has_q = any("Q" in labels[name] for name in roles)
    for name, role in roles.items():
        words = " ".join(words_of(name))
        named = next(
            (role for role, pattern in _NAMED_ROLES.items() if pattern.fullmatch(words)), None
        )
        if named == "chair" or not role:
            role = named or ("respondent" if words == "a" and has_q else None)
        asks_for_a_living = _ASKING_JOB.search(_jobs(labels[name])) and not is_executive(
            labels[name]
        )
        roles[name] = role or ("asker" if asks_for_a_living or name in introduced else None)
    return roles


def is_executive(labels: Iterable[str]) -> bool:
    return bool(_ANSWERING_JOB.search(_jobs(labels)))


def names_next(speech: Speech, following: Speech, within: int = 60) -> bool:
    """Say whether a speech ends by naming whoever speaks next."""
    name = (
        {word for word in words_of(following.speaker) if len(word) > 2} - HONORIFICS - {"speaker"}
    )
    return not name.isdisjoint(words_of(speech.text[-within:]))


def _jobs(labels: Iterable[str]) -> str:
    return " ".join(split_name(label).title for label in labels)
