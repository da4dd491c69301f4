"""Statements that work as questions: "So it won't open." "But you promised it would."."""

import re

from straightanswer.core.exchange import Span
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.cues import Cue
from straightanswer.reading.dialogue.questions import Sentence

_LEAD = r"\W*(?:(?:okay|ok|right|well|yeah|yes|no|and)\W+){0,3}"
_DRAWS_CONCLUSION = re.compile(
    rf"{_LEAD}so\b(?:.{{0,60}}\byour?\b(?! know| mean)|,? (?:it|that|there|this|no|the|he|she|they)\b)"
)
_CHALLENGES = re.compile(
    rf"{_LEAD}(?:but\b(?!,? (?:i|yeah|like|um|we)\b)"
    r"|you(?:'re|'ve| are| have)? (?:\w+ )?(?:say|said|saying|claim\w*|believe|promised|told|tweeted|wrote|admit\w*|den(?:y|ied))\b)"
)
_ABOUT_YOU = re.compile(rf"{_LEAD}your?\b(?! know)")
_SUBSTANTIAL_REPLY = 70
_LONGEST_TURN = 400


def implied_question(text: str, spoken: list[Sentence], reply: str, marked: bool) -> list[Span]:
    """Return what a turn with no plain question puts to the respondent, judging also by the reply.

    `marked` says that the transcriber labelled the turn as a question.
    """
    whole = [sentence for sentence in spoken if text.count(" ", sentence.start, sentence.end) > 2]
    if not whole or (len(reply) < _SUBSTANTIAL_REPLY and phrases.is_courtesy(reply[:25])):
        return []
    said = [phrases.normal(text[sentence.start : sentence.end]) for sentence in whole]
    if len(whole) == 1 and phrases.is_unfinished(text):
        return []
    last = [(whole[-1].start, whole[-1].end)]
    substantial, decides = len(reply) > _SUBSTANTIAL_REPLY, phrases.says_yes_or_no(reply)
    if whole[-1].cue is Cue.TOPIC:
        return last if substantial and re.search(r"\b(?:about|on)\b", said[-1]) else []
    if marked:
        introduces = phrases.is_courtesy(text[-60:]) and phrases.is_courtesy(reply[:40])
        return last if (substantial or decides) and not introduces else []
    if len(text) > _LONGEST_TURN or (phrases.says_nothing(reply) and not decides):
        return []
    if _CHALLENGES.match(phrases.normal(text)):
        return [(whole[0].start, whole[-1].end)]
    concludes = len(whole) <= 2 and _DRAWS_CONCLUSION.match(said[-1])
    return (
        last
        if concludes or _CHALLENGES.match(said[-1]) or (decides and _ABOUT_YOU.match(said[-1]))
        else []
    )
