"""Judge one sentence: does it ask something, only announce a question, or neither?"""

import re
from enum import Enum, auto

from straightanswer.reading.dialogue import phrases, wording


class Cue(Enum):
    ASKS = auto()
    # Has a question's wording somewhere inside, and no mark. It gives way to a plain question.
    HINT = auto()
    # "Right?", "…, you know?": a question only when nothing else is asked.
    TAG = auto()
    # "Can I ask about the budget?": names a topic, and a real question usually follows.
    TOPIC = auto()
    STATES = auto()
    # Thanks, procedure, a name, a noise.
    EMPTY = auto()


YOU = re.compile(r"\b[Yy]our?\b(?! know)")


def cue_of(sentence: str) -> Cue:
    """Judge a sentence by its mark, its word order and its stock phrases.

    >>> cue_of("Tell me when it opens.").name, cue_of("Can I ask one more?").name
    ('ASKS', 'TOPIC')
    """
    text = phrases.normal(sentence)
    marked = "?" in text[-4:]
    core = _without_opening(text)
    # A name or a short lead-in may stand before the question: "Ada, will you…".
    lead, comma, after = core.partition(", ")
    starts = (core, _without_opening(after)) if comma and lead.count(" ") < 2 else (core,)
    if wording.CALLS_BY_NAME.fullmatch(text) or any(
        wording.IDLE.fullmatch(start) for start in (text, *starts) if len(start) < 90
    ):
        return Cue.EMPTY
    if wording.POLITE_STATEMENT.match(core) and not wording.ASKS_TOO.search(core):
        return Cue.STATES
    if any(map(_only_announces, starts)) and not (marked and len(core) > 110):
        return Cue.TOPIC
    if marked:
        inverted = any(map(wording.INVERTED.match, starts))
        if not inverted and wording.TAG.search(text[-30:]):
            return Cue.TAG
        idle = phrases.is_acknowledgement(sentence) or (
            len(text) < 70 and phrases.is_procedure(sentence)
        )
        return Cue.EMPTY if idle and not inverted else Cue.ASKS
    if phrases.is_acknowledgement(sentence):
        return Cue.EMPTY
    if any(map(wording.COMMAND.match, starts)):
        return Cue.ASKS
    # Word order alone is too little to go on in a few words that were cut off.
    if core.count(" ") >= (4 if phrases.is_unfinished(sentence) else 2):
        if wording.INVERTED.match(core) or wording.REQUEST.search(text):
            return Cue.ASKS
        if wording.INVERTED.match(starts[-1]) or wording.INVERTED_INSIDE.search(text):
            return Cue.HINT
    return (
        Cue.EMPTY if phrases.is_courtesy(sentence) or phrases.is_procedure(sentence) else Cue.STATES
    )


def opens_as_question(clause: str) -> bool:
    """Say whether a clause has a question's word order from its start."""
    return bool(wording.INVERTED.match(_without_opening(phrases.normal(clause))))


def _without_opening(text: str) -> str:
    return wording.OPENING.sub("", text, count=1)


def _only_announces(text: str) -> bool:
    announced = wording.ANNOUNCES.match(text)
    return bool(announced and not wording.EMBEDDED.search(text, announced.end() - 4))
