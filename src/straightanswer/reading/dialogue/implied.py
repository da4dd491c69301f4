"""Statements that work as questions: "So it won't open." "But you promised it would."."""

import re
from enum import Enum, auto

from straightanswer.core.exchange import Span
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.cues import YOU, Cue
from straightanswer.reading.dialogue.questions import Sentence

_LEAD = r"\W*(?:(?:okay|ok|right|well|yeah|yes|no|and)\W+){0,3}"
_DRAWS_CONCLUSION = re.compile(
    rf"{_LEAD}so\b(?:.{{0,60}}\byour?\b(?! know| mean)"
    rf"|,? (?:it|that|there|this|no|the|he|she|they)\b)"
)
_CHALLENGES = re.compile(
    rf"{_LEAD}(?:but\b(?!,? (?:i|yeah|like|um|we)\b)"
    r"|surely\b|with (?:all due |the greatest )?respect|that(?:'s not| is not| isn't) "
    r"(?:what|true|an?|my)\b"
    r"|you(?:'re|'ve| are| have)? (?:\w+ )?"
    r"(?:say|said|saying|claim\w*|believe|promised|told|tweeted|wrote|admit\w*|den(?:y|ied))\b)"
)
_ABOUT_YOU = re.compile(rf"{_LEAD}your?\b(?! know)")
_CONTRADICTS = re.compile(
    r"(?:well|no|except|hang on|hold on)\b(?!,? (?:i|we|yeah|yes|no|thank|let|that|it)\b)"
)
_AGREES = re.compile(
    r"\W*(?:yeah|yes|yep|right|oh|wow|nice|cool|awesome|great|absolutely|exactly"
    r"|(?:that|it)(?:'s| is)|i (?:love|like|agree))\b(?!,? but)"
)
_SUBSTANTIAL_REPLY = 70
_LONGEST_TURN = 400


class Manner(Enum):
    """How likely an asker's plain statement is to be a question."""

    # Counsel puts a fact to a witness, who answers under oath.
    TESTIMONY = auto()
    # The transcriber labelled the turn as a question.
    MARKED = auto()
    # Most of this asker's turns are questions, so the rest are mostly challenges.
    INTERVIEW = auto()
    CHAT = auto()


def implied_question(text: str, spoken: list[Sentence], reply: str, manner: Manner) -> list[Span]:
    """Return what a turn with no plain question puts to the respondent, given the reply."""
    if manner is Manner.TESTIMONY and spoken and not phrases.is_cut_off(text):
        answers = phrases.says_yes_or_no(reply) or not phrases.says_nothing(reply)
        return [(spoken[-1].start, spoken[-1].end)] if answers else []
    whole = [sentence for sentence in spoken if text.count(" ", sentence.start, sentence.end) > 2]
    substantial, decides = len(reply) > _SUBSTANTIAL_REPLY, phrases.says_yes_or_no(reply)
    if not whole or (not substantial and phrases.is_courtesy(reply[:25])):
        return []
    if len(whole) == 1 and phrases.is_unfinished(text) and len(text) < 2 * _SUBSTANTIAL_REPLY:
        return []
    start, end = whole[-1].start, whole[-1].end
    said, last = phrases.normal(text[start:end]), [(start, end)]
    if whole[-1].cue is Cue.TOPIC:
        return last if substantial and re.search(r"\b(?:about|on)\b", said) else []
    if manner in (Manner.MARKED, Manner.TESTIMONY):
        introduces = phrases.is_courtesy(text[-60:]) and phrases.is_courtesy(reply[:40])
        return last if (substantial or decides) and not introduces else []
    if len(text) > _LONGEST_TURN or (phrases.says_nothing(reply) and not decides):
        return []
    concludes = len(whole) <= 2 and _DRAWS_CONCLUSION.match(said)
    if manner is Manner.CHAT:
        return last if concludes and YOU.search(said) else []
    if concludes or _CHALLENGES.match(said) or (decides and _ABOUT_YOU.match(said)):
        return last
    turn = phrases.normal(text[whole[0].start : end])
    about_you = (
        YOU.search(turn) and (substantial or decides) and not _AGREES.match(phrases.normal(text))
    )
    contradicts = substantial and _CONTRADICTS.match(turn)
    greets = phrases.is_courtesy(reply[:25])
    return (
        [(whole[0].start, end)]
        if (about_you or contradicts or _CHALLENGES.match(turn)) and not greets
        else []
    )
