"""Judge one sentence: does it ask something, only announce a question, or neither?"""

import re
from enum import Enum, auto

from straightanswer.reading.dialogue import phrases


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
    rf"(?:(?:in|to|at|on|for|by|from|under) )?(?:{_WH}(?:'s| {_AUX}) (?:{_SUBJECT}|an?)\b"
    rf"|(?:what|which|how) (?:(?!{_SUBJECT}\b)\w+ ){{1,3}}(?!is |was ){_AUX} (?:you|we|they|he|she)\b"
    rf"|how (?:much|many|long|often|soon) (?:\w+ ){{0,3}}{_AUX}\b|(?:what|how) about\b|why not\b|how come\b"
    r"|what (?:recent |further )?(?:steps|assessment|discussions|plans|progress|representations|estimate)\b)"
    rf"|(?!(?:do|have|did|was) (?:it|that|this|the|your|my|our)\b|had|were (?:it|i)\b){_AUX} {_SUBJECT}\b"
)
_INVERTED_INSIDE = re.compile(
    rf"\b(?<!only )(?<!nor )(?<!so )(?:(?!what have you\W*$)(?:what|how|why|where|when)(?: \w+){{0,2}} {_AUX} (?:you|your)\b"
    r"|(?:i'm|i am|i was|just) (?:just |really )?(?:curious|wondering)\b.{12}"
    r"|(?:can|could|would|will) you (?!know)|(?:do|did) you (?:think|believe|feel|see|expect|have|agree|want|plan|ever|remember)"
    r"|will (?:the (?:prime )?(?:minister|secretary)|my (?:right )?hon\.))"
    rf"|[,:;–—-] ?(?:and |so |but )?(?:(?:what|how|why) {_AUX} {_SUBJECT}|(?:is|are) there|(?:are|have|do|did) you)\b"
)
_SPEAK = r"(?:tell|talk|give|explain|describe|walk|take|help|comment|elaborate|expand|share|speak|discuss|provide|update|clarify|confirm|address|unpack|touch|say|respond|outline|quantify|remind)"
_REQUEST = re.compile(
    r"\b(?:wonder(?:ing|ed)?|curious(?: as to| about)?|interested (?:in|to know)|(?:want|wanted|like|love) to (?:know|ask(?: you)?)|"
    rf"questions? (?:is|was|would be|for you is)|let me ask(?: you)?|(?:i'm|i am|i was) (?:just )?asking(?: you)?),? (?:(?:just|you know|like|kind of|exactly),? )?(?:{_WH}|if|whether)\b(?! i\b)"
    rf"|\b(?:if|hoping|maybe|perhaps) you (?:could|can|would|might) (?:\w+ ){{0,2}}{_SPEAK}\b"
    r"|\b(?:i'm|i am) (?:just )?asking (?:you )?about\b"
    r"|\bif you (?:have|had) any (?:\w+ )?(?:reaction|comment|thought|response|update|view)"
    r"|\b(?<!they )(?<!they just )(?<!people )(?:love|like|want|wanted|hoping|interested|curious|great|helpful) (?:for you to \w+|to (?:hear|get) (?:your|some|an update|more|a sense|from you|about|how|what))"
    rf"|\b(?:let me|like to|want to|going to) ask [\w. ]{{2,50}} to (?:each |both )?{_SPEAK}\b"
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
    r"clarify\W*$|interrupt|finish|try|squeeze|sneak|jump|press|pick up|take you|take up|refer|get on|check on|stop you|repeat|join|welcome|congratulate|(?:have|get|do) (?:one|a follow|another|a quick|a question))"
    r"|(?:i (?:have|had|got) )?(?:a|one|two|another|a couple(?: of)?) (?:(?:more|other|quick|final|last|brief|related) ){0,2}"
    r"(?:questions?|follow[- ]?ups?|more\W*$|more on|one on)"
)
_EMBEDDED = re.compile(
    rf"\b(?:{_WH}|whether|if (?!i (?:may|can|could|might))\w+)\b|[,:;—–-] ?{_AUX} \w|\bask (?:you|him|her|the \w+(?: \w+)?) to\b|\bask (?:you )?(?:for|your)\b"
)
_IDLE = re.compile(
    r"(?:how are you(?: doing)?(?: \w+| this \w+)?|will .{3,40} give way|(?:can|could|would) you .{3,20} mic(?:rophone)?\b.*|good (?:morning|afternoon|evening)\b.{0,20}|how's it going|how are things|(?:can|could|do) (?:you|everyone|everybody)(?: all| guys)? (?:hear|see) (?:me|us|my screen)(?: \w+)?|"
    r"are you (?:still )?(?:there|here|with us|ready|on the line)|(?:you know|guess) what|(?:know )?what i'm saying|who knows|what am i missing|"
    r"(?:does|did) that make sense|(?:you )?know what i mean|where was i|what else|any(?:one|body|thing) else|"
    r"(?:is there )?anything else (?:from|on that)\b.*|why don't (?:we|i) (?:go|start|begin|take|move|turn)\b.*|"
    r"(?:any )?(?:other|more|further) questions|(?:we|all) (?:good|set)|(?:could|can|would) you (?:start|begin|go first)|may i|can i|shall we|hello|you know)(?:, [\w .]{2,25})?\W*"
)
_CALLS_BY_NAME = re.compile(
    r"(?:and )?(?:mrs?|ms|dr|madam|professor|secretary|senator|president|prime)\.? [\w'-]+(?: (?:of|from) [\w ]{2,20})?\W*"
)
_TAG = re.compile(
    r"(?:^|[,;] )(?:right|okay|ok|you know|yeah|yes|no|huh|eh|correct|all right|(?:you know,? )?what i mean)\?\W*$"
)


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
    if _CALLS_BY_NAME.fullmatch(text) or any(
        _IDLE.fullmatch(start) for start in (text, *starts) if len(start) < 90
    ):
        return Cue.EMPTY
    if any(map(_only_announces, starts)) and not (marked and len(core) > 110):
        return Cue.TOPIC
    if marked:
        inverted = any(map(_INVERTED.match, starts))
        if not inverted and _TAG.search(text[-30:]):
            return Cue.TAG
        idle = phrases.is_acknowledgement(sentence) or (
            len(text) < 70 and phrases.is_procedure(sentence)
        )
        return Cue.EMPTY if idle and not inverted else Cue.ASKS
    if phrases.is_acknowledgement(sentence):
        return Cue.EMPTY
    if any(map(_COMMAND.match, starts)):
        return Cue.ASKS
    # Word order alone is too little to go on in a few words that were cut off.
    if core.count(" ") >= (4 if phrases.is_unfinished(sentence) else 2):
        if _INVERTED.match(core) or _REQUEST.search(text):
            return Cue.ASKS
        if _INVERTED.match(starts[-1]) or _INVERTED_INSIDE.search(text):
            return Cue.HINT
    return (
        Cue.EMPTY if phrases.is_courtesy(sentence) or phrases.is_procedure(sentence) else Cue.STATES
    )


def opens_as_question(clause: str) -> bool:
    """Say whether a clause has a question's word order from its start."""
    return bool(_INVERTED.match(_without_opening(phrases.normal(clause))))


def _without_opening(text: str) -> str:
    return _OPENING.sub("", text, count=1)


def _only_announces(text: str) -> bool:
    announced = _ANNOUNCES.match(text)
    return bool(announced and not _EMBEDDED.search(text, announced.end() - 4))
