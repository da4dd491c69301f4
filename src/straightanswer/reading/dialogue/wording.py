"""How English questions are worded. Every pattern is matched against text in lower case."""

import re

from straightanswer.reading.dialogue.patterns import any_of

_AUX = (
    r"(?:(?:do|does|did|is|are|was|were|has|have|had|would|could|should)(?:n't)?"
    r"|can|can't|will|won't|shall|might|must)"
)
_WH = r"(?:what|why|how|when|where|who|whom|whose|which)"
_SUBJECT = (
    r"(?:you|we|they|he|she|it|i|there|that|this|these|those|the|your|his|her|their|any\w*|my|our)"
)
_PREPOSITION = r"(?:(?:in|to|at|on|for|by|from|under) )?"
_SPEAK = (
    r"(?:tell|talk|give|explain|describe|walk|take|help|comment|elaborate|expand|share|speak|say"
    r"|discuss|provide|update|clarify|confirm|address|unpack|touch|respond|outline|quantify|remind)"
)
_MINISTER = r"(?:the (?:prime )?(?:minister|secretary)|my (?:right )?hon)"
_FILLER = r"(?:(?:just|you know|like|kind of|exactly),? )?"

# Words that lead into a sentence and say nothing themselves.
OPENING = re.compile(
    r"\W{0,6}(?:(?:and|but|so|or|well|now|then|okay|ok|all right|alright|right|yeah|yes|no|oh|um|uh"
    r"|just|also|first|firstly|second|secondly|finally|lastly|maybe|perhaps|please|sir|sorry|again"
    r"|if so|if not|quickly|like|actually|i mean|i guess|you know|(?:mr|madam|mrs|ms|dr)\.? \w+"
    r"|prime minister)"
    r"\b[ ,:—–-]*){0,8}"
)

# A question's word order, at the start of a sentence.
INVERTED = any_of(
    rf"{_PREPOSITION}{_WH}(?:'s| {_AUX}) (?:{_SUBJECT}|an?)\b",
    rf"{_PREPOSITION}(?:what|which|how) (?:(?!{_SUBJECT}\b)\w+ ){{1,3}}"
    rf"(?!is |was ){_AUX} (?:you|we|they|he|she)\b",
    rf"{_PREPOSITION}how (?:much|many|long|often|soon) (?:\w+ ){{0,3}}{_AUX}\b",
    r"(?:what about|how about|why not|how come)\b",
    # Tabled in Westminster: "What steps he is taking…".
    r"what (?:recent |further )?(?:steps|assessment|discussions|plans|progress|representations)\b",
    # Not "Do it now", "Had I known" or the like.
    r"(?!(?:do|have|did|was) (?:it|that|this|the|your|my|our)\b|had|were (?:it|i)\b)"
    rf"{_AUX} {_SUBJECT}\b",
)

# The same further into a sentence, where it is less sure.
INVERTED_INSIDE = any_of(
    r"\b(?<!only )(?<!nor )(?<!so )(?:"
    rf"(?!what have you\W*$)(?:what|how|why|where|when)(?: \w+){{0,2}} {_AUX} your?\b"
    r"|(?:can|could|would|will) you (?!know)"
    r"|(?:do|did) you (?:think|believe|feel|see|expect|have|agree|want|plan|ever|remember)"
    rf"|will {_MINISTER})",
    r"\b(?:i'm|i am|i was|just) (?:just |really )?(?:curious|wondering)\b.{12}",
    r"[,:;–—-] ?(?:and |so |but )?"
    rf"(?:(?:what|how|why) {_AUX} {_SUBJECT}|(?:is|are) there|(?:are|have|do|did) you)\b",
)

# A question in a statement's clothes, anywhere in a sentence.
REQUEST = any_of(
    r"\b(?:wonder(?:ing|ed)?|curious(?: as to| about)?|interested (?:in|to know)"
    r"|(?:want|wanted|like|love) to (?:know|ask(?: you)?)|questions? (?:is|was|would be|for you is)"
    r"|let me ask(?: you)?|(?:i'm|i am|i was) (?:just )?asking(?: you)?)"
    rf",? {_FILLER}(?:{_WH}|if|whether)\b(?! i\b)",
    r"\b(?:i'm|i am) (?:just )?asking (?:you )?about\b",
    rf"\b(?:if|hoping|maybe|perhaps) you (?:could|can|would|might) (?:\w+ ){{0,2}}{_SPEAK}\b",
    r"\bif you (?:have|had) any (?:\w+ )?(?:reaction|comment|thought|response|update|view)",
    r"\b(?<!they )(?<!they just )(?<!people )"
    r"(?:love|like|want|wanted|hoping|interested|curious|great|helpful) (?:for you to \w+"
    r"|to (?:hear|get) (?:your|some|an update|more|a sense|from you|about|how|what))",
    rf"\b(?:let me|like to|want to|going to) ask [\w. ]{{2,50}} to (?:each |both )?{_SPEAK}\b",
    r"^\W*to ask (?:the|h\w\w majesty)",
    r"^if (?:he|she) will\b",
    rf"\bi (?:very much )?(?:hope|trust) (?:that )?{_MINISTER}[\w. ]{{0,20}} (?:will|can)\b",
    r"\b(?:colou?r|detail|update|thoughts)s?\b.{0,80}would be (?:\w+ )?"
    r"(?:helpful|great|appreciated)",
    rf"\bi (?:urge|ask|call on|invite|press) (?:{_MINISTER}|him|her)\b",
)

# An order to speak, at the start of a sentence.
COMMAND = any_of(
    r"(?:tell|give|show|walk|take|help|update|remind|talk to) "
    r"(?:me|us|(?:the|our) (?:\w+ )?(?:jury|court|committee|listeners|viewers|audience))\b.{6}",
    r"talk (?:a (?:little )?(?:bit )?(?:more )?)?about",
    r"(?:explain|describe|introduce yourself|state your|spell your|name one|name a)\b",
    r"(?:any (?:\w+ )?|your )(?:colou?r|thoughts?|comments?|updates?|reaction|response)\b",
)

# "Can I ask about…", "One more on…": these only announce a question, unless EMBEDDED follows.
ANNOUNCES = any_of(
    r"(?:(?:can|could|may|might|shall) (?:i|we)|if i (?:can|could|may|might)|let me|let's"
    r"|i(?:'d| would) like to|i (?:just |also )?(?:want|wanted) to|i wanna) "
    r"(?:(?:just|also|please|quickly|now) ){0,2}"
    r"(?:ask|follow|go back|go to|come back|get back|get on|return|move|turn|switch|change|stay"
    r"|talk|start|begin|clarify\W*$|interrupt|finish|try|squeeze|sneak|jump|press|pick up|take you"
    r"|take up|refer|check on|stop you|repeat|join|welcome|congratulate"
    r"|(?:have|get|do) (?:one|a follow|another|a quick|a question))",
    r"(?:i (?:have|had|got) )?(?:a|one|two|another|a couple(?: of)?) "
    r"(?:(?:more|other|quick|final|last|brief|related) ){0,2}"
    r"(?:questions?|follow[- ]?ups?|more\W*$|more on|one on)",
)
EMBEDDED = any_of(
    rf"\b(?:{_WH}|whether|if (?!i (?:may|can|could|might))\w+)\b",
    rf"[,:;—–-] ?{_AUX} \w",
    r"\bask (?:you|him|her|the \w+(?: \w+)?) to\b",
    rf"\bask [\w. ]{{2,50}} to (?:each |both )?{_SPEAK}\b",
    r"\bask (?:you )?(?:for|your)\b",
)

# "May I congratulate…?", "Can I just say…?": statements, however long, made politely.
POLITE_STATEMENT = re.compile(
    r"(?:can|could|may|might) i (?:(?:just|also|first|too|now) ){0,2}"
    r"(?:(?:take this opportunity to|begin by|start by) )?"
    r"(?:congratulat|thank|welcom|pay(?:ing)? tribute|associat|warn you|add my)"
)
ASKS_TOO = re.compile(
    rf"\b(?:ask|urge|press|invite)|[,;—–] ?(?:and |but )?(?:{_AUX} {_SUBJECT}|what|why|how)\b"
)

# Whole sentences that look like questions and ask nothing of substance.
_IDLE = any_of(
    r"how are you(?: doing)?(?: \w+| this \w+)?|how's it going|how are things",
    r"operator, .*",
    r"hello|good (?:morning|afternoon|evening)\b.{0,20}",
    r"(?:can|could|do) (?:you|everyone|everybody)(?: all| guys)? (?:hear|see) (?:me|us|my screen)"
    r"(?: \w+)?",
    r"are you (?:still )?(?:there|here|with us|ready|on the line)|(?:we|all) (?:good|set)",
    r"(?:can|could|would) you (?:start|begin|go first|.{3,20} mic(?:rophone)?\b.*)",
    r"will .{3,40} give way|may i|can i|shall we",
    r"why don't (?:we|i) (?:go|start|begin|take|move|turn)\b.*",
    r"you know|(?:you know|guess) what|(?:you )?know what i mean|(?:know )?what i'm saying",
    r"why do i (?:ask|say that)|who knows|what am i missing|(?:does|did) that make sense"
    r"|where was i",
    r"what else|any(?:one|body|thing) else|(?:any )?(?:other|more|further) questions",
    r"(?:is there )?anything else (?:from|on that)\b.*",
)
IDLE = re.compile(rf"(?:{_IDLE.pattern})(?:, [\w .]{{2,25}})?\W*")
CALLS_BY_NAME = re.compile(
    r"(?:and )?(?:mrs?|ms|dr|madam|professor|secretary|senator|president|prime)\.? [\w'-]+"
    r"(?: (?:of|from) [\w ]{2,20})?\W*"
)
TAG = re.compile(
    r"(?:^|[,;] )(?:right|okay|ok|you know|yeah|yes|no|huh|eh|correct|all right"
    r"|(?:you know,? )?what i mean)\?\W*$"
)
