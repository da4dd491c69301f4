"""Judge one sentence: does it ask something, only announce a question, or neither?"""

import re
from enum import Enum, auto

from straightanswer.reading.dialogue import phrases


class Cue(Enum):
    ASKS = auto()
    # "Right?", "…, you know?": a question only when nothing else is asked.
    TAG = auto()
    # "Can I ask about the budget?": names a topic, and a real question usually follows.
    TOPIC = auto()
    STATES = auto()
    # Thanks, procedure, a name, a noise.
    EMPTY = auto()


_AUX = r"(?:(?:do|does|did|is|are|was|were|has|have|had|would|could|should)(?:n't)?|can|can't|will|won't|shall|might|must)"
_WH = r"(?:what|why|how|when|where|who|whom|whose|which)"
_SUBJECT = (
    r"(?:you|we|they|he|she|it|i|there|that|this|these|those|the|your|his|her|their|any\w*|my|our)"
)
_OPENERS = (
    r"(?:(?:and|but|so|or|well|now|then|okay|ok|all right|alright|right|yeah|yes|no|oh|um|uh|just|"
    r"also|first|firstly|second|secondly|finally|lastly|maybe|perhaps|please|sir|sorry|again|quickly|"
    r"like|actually|i mean|i guess|you know|(?:mr|madam|mrs|ms|dr)\.? \w+|prime minister)\b[ ,:—–-]*){0,8}"
)
_OPENING = re.compile(rf"\W{{0,6}}{_OPENERS}")
_INVERTED = re.compile(
    rf"(?:(?:in|to|at|on|for|by|from|under) )?(?:{_WH}(?: (?!i\b|we\b|you\b|they\b|he\b|she\b|it\b|the\b|that\b|an?\b)\w+){{0,3}} {_AUX} {_SUBJECT}\b"
    rf"|(?:what|how|why|where|who)(?:'s| {_AUX}) (?:{_SUBJECT}|an?)\b|(?:what|how) about\b|why not\b|how come\b"
    rf"|what (?:\w+ ){{1,4}}(?:he|she|(?:his|her|the) (?:department|government)) (?:has|is|have|are|plans)\b)"
    rf"|(?!do (?:it|that|this|the|your)|have (?:the|your|it|that|this)|had|were (?:it|i)){_AUX} {_SUBJECT}\b"
)
_INVERTED_INSIDE = re.compile(
    rf"\b(?<!only )(?<!nor )(?<!so )(?:(?:what|how|why|where|when)(?: \w+){{0,2}} {_AUX} (?:you|your)\b"
    r"|(?:can|could|would|will) you (?!know)|(?:do|did) you (?:think|believe|feel|see|expect|have|agree|want|plan|ever|remember)"
    r"|will (?:the (?:prime )?(?:minister|secretary)|my (?:right )?hon\.))"
    rf"|[,:;] (?:and |so |but )?(?:(?:what|how|why) {_AUX} {_SUBJECT}|(?:is|are) there|(?:are|have|do|did) you)\b"
)
_SPEAK = r"(?:tell|talk|give|explain|describe|walk|take|help|comment|elaborate|expand|share|speak|discuss|provide|update|clarify|confirm|address|unpack|touch|say|respond|outline|quantify|remind)"
_REQUEST = re.compile(
    r"\b(?:wonder(?:ing|ed)?|curious(?: as to| about)?|interested (?:in|to know)|(?:want|wanted|like|love) to (?:know|ask(?: you)?)|"
    rf"questions? (?:is|was|would be|for you is)|let me ask(?: you)?),? (?:(?:just|you know|like|kind of),? )?(?:{_WH}|if|whether)\b"
    rf"|\b(?:if|hoping|maybe|perhaps) you (?:could|can|would|might) (?:\w+ ){{0,2}}{_SPEAK}\b"
    r"|\b(?:love|like|want|wanted|hoping|interested|curious|great|helpful) (?:for you to \w+|to (?:hear|get|have) (?:your|some|an update|more|a sense|from you|about|how|what))"
    r"|\b(?:i'm|i am|i was|just) (?:just |really )?(?:curious|wondering)\b.{12}"
    r"|^(?:\(urgent question\):? ?)?to ask (?:the|h\w\w majesty)|^if (?:he|she) will\b"
    r"|\bi (?:urge|ask|call on|invite|press) (?:the (?:prime )?(?:minister|secretary)|my (?:right )?hon|him|her)\b"
)
_COMMAND = re.compile(
    r"(?:(?:tell|give|show|walk|take|help|update|remind|talk to) (?:me|us|(?:the|our) (?:\w+ )?(?:jury|court|committee|listeners|viewers|audience))\b.{6}"
    r"|talk (?:a (?:little )?(?:bit )?(?:more )?)?about|explain\b|describe\b|introduce yourself|"
    r"(?:state|spell) your|name (?:one|a)\b|any (?:\w+ )?(?:colou?r|thoughts?|comments?|updates?|reaction|response)\b|"
    r"your (?:thoughts|reaction|response|comments?)\b)"
)
_ANNOUNCES = re.compile(
    r"(?:(?:can|could|may|might|shall) (?:i|we)|if i (?:can|could|may|might)|let me|let's|"
    r"i(?:'d| would) like to|i (?:just |also )?(?:want|wanted) to|i wanna) (?:(?:just|also|please|quickly|now) ){0,2}"
    r"(?:ask|follow|go back|go to|come back|get back|return|move|turn|switch|change|stay|talk|start|begin|"
    r"clarify\W*$|interrupt|finish|try|squeeze|sneak|jump|press|pick up|take you|(?:have|get|do) (?:one|a follow|another|a quick|a question))"
    r"|(?:i (?:have|had|got) )?(?:a|one|two|another|a couple(?: of)?) (?:(?:more|other|quick|final|last|brief|related) ){0,2}"
    r"(?:questions?|follow[- ]?ups?|more\W*$|more on|one on)"
)
_EMBEDDED = re.compile(
    rf"\b(?:{_WH}|whether|if (?!i (?:may|can|could|might))\w+)\b|[,:;—–-] ?{_AUX} \w|\bask (?:you|him|her|the \w+(?: \w+)?) to\b|\bask (?:you )?(?:for|your)\b"
)
_IDLE = re.compile(
    r"(?:how are you(?: doing| today)?|how's it going|how are things|(?:can|could|do) (?:you|everyone|everybody)(?: all| guys)? (?:hear|see) (?:me|us|my screen)(?: \w+)?|"
    r"are you (?:there|here|with us|ready|on the line)\b.*|(?:you know|guess) what|who knows|what am i missing|"
    r"(?:does|did) that make sense|(?:you )?know what i mean|where was i|what else|any(?:one|body|thing) else|"
    r"(?:any )?(?:other|more|further) questions|(?:we|all) (?:good|set)|may i|can i|shall we|hello|you know)(?:, [\w .]{2,25})?\W*"
)
_TAG = re.compile(
    r"(?:^|[,;] )(?:right|okay|ok|you know|yeah|yes|no|huh|eh|correct|all right)\?\W*$"
)


def cue_of(sentence: str) -> Cue:
    """Judge a sentence by its mark, its word order and its stock phrases.

    >>> cue_of("Tell me when it opens."), cue_of("Can I ask one more?")
    (<Cue.ASKS: 1>, <Cue.TOPIC: 3>)
    """
    text = phrases.normal(sentence)
    marked = "?" in text[-4:]
    opening = _OPENING.match(text)
    core = text[opening.end() if opening else 0 :]
    # A name or a short lead-in may stand before the question: "Ada, will you…".
    lead, comma, after = core.partition(", ")
    if comma and lead.count(" ") < 2 and (opening := _OPENING.match(after)):
        starts = (core, after[opening.end() :])
    else:
        starts = (core, core)
    if any(_IDLE.fullmatch(start) for start in starts if len(start) < 90):
        return Cue.EMPTY
    for start in starts:
        if (announced := _ANNOUNCES.match(start)) and not _EMBEDDED.search(
            start, announced.end() - 4
        ):
            if not (marked and len(start) > 110):
                return Cue.TOPIC
    if marked:
        if _TAG.search(text[-16:]) and not any(map(_INVERTED.match, starts)):
            return Cue.TAG
        if not core.strip('?.!"” ') or (
            len(text) < 70 and phrases.is_procedure(sentence) and not _INVERTED.match(core)
        ):
            return Cue.EMPTY
        return Cue.ASKS
    if phrases.is_acknowledgement(sentence):
        return Cue.EMPTY
    # Word order alone is too little to go on in a few words that were cut off.
    enough = core.count(" ") >= (5 if phrases.is_cut_off(sentence) else 2)
    if enough and (
        _REQUEST.search(text)
        or _INVERTED.match(core)
        or any(map(_COMMAND.match, starts))
        or _INVERTED_INSIDE.search(text)
    ):
        return Cue.ASKS
    if any(map(_COMMAND.match, starts)):
        return Cue.ASKS
    return (
        Cue.EMPTY if phrases.is_courtesy(sentence) or phrases.is_procedure(sentence) else Cue.STATES
    )


def opens_as_question(clause: str) -> bool:
    """Say whether a clause has a question's word order from its start."""
    text = phrases.normal(clause)
    opening = _OPENING.match(text)
    return bool(_INVERTED.match(text, opening.end() if opening else 0))
