"""Stock phrases of spoken English: acknowledgements, courtesies and procedure."""

import re

from straightanswer.core.sentences import sentence_spans
from straightanswer.reading.dialogue.patterns import any_of, word_set

ASIDE = re.compile(r"[(\[][^()\[\]]{0,80}[)\]]")
WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")

_ACKNOWLEDGING = word_set(
    "a absolutely agreed ah aha all alright amazing and awesome but certainly cool correct course "
    "definitely enough exactly excellent fair fantastic fine good got gotcha great ha hm hmm huh "
    "i indeed interesting is it it's know laughs makes mean mhm mm mmhmm nice no of oh ok okay "
    "perfect please really right see sense sir so sorry sure terrific that that's totally true uh "
    "um understand understood very well wonderful wow yeah yep yes you yup"
)
_ONE_WORD_QUESTIONS = word_set("why how when where who whose what which")
_COURTESY = re.compile(
    r"\b(?:thank(?:s| you)|i thank|appreciate (?:it|that|you|the)|congrat\w+|cheers"
    r"|good (?:morning|afternoon|evening|night|day|luck)|hello|hi|hey|happy (?:\w+day|new year)"
    r"|welcome(?: back| to|[.,!]|$)|you're welcome|my pleasure|bless you"
    r"|(?:good|nice|great|happy|glad|pleasure|honou?r) to (?:be|see|have|meet|talk|speak|join)"
    r"|bye|goodbye|take care|excuse me|pardon me|i apologi[sz]e|apologies|i'm sorry)\b"
)
_PROCEDURE = re.compile(
    # In a hearing or a parliament.
    r"\b(?:time (?:has |is )?(?:about |just )?(?:expired|up)\b|out of time|i (?:will )?yield"
    r"|yields? back|(?:is|are) (?:now )?recognized|without objection|unanimous consent"
    r"|(?:i|chair) (?:will |now )?recognizes? (?:the|my|mr|ms|sen)|come to order"
    # In a deposition.
    r"|(?:off|on|back on) the record\W*$|you (?:can|may) (?:answer|proceed|continue)"
    # In a briefing or a call.
    r"|go (?:right )?ahead\b(?! (?:and|with))|please proceed|your line is|line is (?:now )?open"
    r"|(?:next|last|final|first) question(?:er)?"
    r"(?:\W*$|,? please| (?:\w+ ){0,2}(?:comes?|is|will \w+) from)"
    r"|we(?:'ll| will) (?:go|turn|come) (?:next |now |back )?to (?!the )|on mute|unmute"
    r"|let me (?:move|go|come) (?:back|over|around) to(?: \w+){0,2}\W+\w*\W*$"
    r"|(?:we(?:'ll| will) be|we're) (?:right )?back\W*$|stay with us|after (?:the|this) break"
    r"|turn the (?:call|conference|floor) (?:back )?over|leave it there|time for one"
    r"|closing (?:remarks|comments)|this concludes|that concludes|wraps? up)"
    # Only at the start of a sentence.
    r"|^(?:operator,|order\W*$|order[.,]|(?:same |i )?object(?:ion)?s?\b|let's go to\b"
    r"|over to\b|i call\b"
    r"|(?:the )?(?:hon\. member|gentle(?:man|lady|woman)) (?:from|for) [\w .]{2,40}\W*$)"
)
_GIVES_THE_FLOOR = re.compile(
    r"\b(?:you are|you're|is) (?:now )?recognized|floor is yours"
    r"|turn the (?:call|conference|floor)|"
    r"(?:your|an|his|her) opening (?:statement|remarks)\W*$"
    r"|(?:begin|proceed with|present) your (?:testimony|statement)"
)
_HANDS_OVER = re.compile(
    r"\b(?:(?:want|wanna|like)(?: to)?|why don't you|can you) "
    r"(?:take|handle|add|come in|jump in|weigh in|start)"
    r"(?: (?:to|on|that|this|it|one|anything|here|first)){0,4}(?:, \w+)?\W*$"
    r"|\banything (?:else )?to add(?:, \w+)?\W*$"
    r"|\b(?:(?!i |we )\w+ (?:can|will|should)|let (?!me )\w+) "
    r"(?:take|handle|answer|speak to) (?:that|this)(?: one)?\W*$"
    r"|(?:^|[.,] )over to (?:you, )?\w+\W*$"
)
_OPENS_A_STATEMENT = re.compile(
    r"(?:things|items|announcements|updates)(?: for you)? (?:at|off) the top"
    r"|may it please the court"
    r"|before we (?:close|wrap|conclude|end)\b|(?:few|some) closing (?:remarks|comments|thoughts)"
)
_KEEPS_ORDER = re.compile(
    r"(?:\w+, ){0,2}(?:one at a time|(?:wait for|use) the mic\w*)(?:, \w+)?\W*"
)
_CALLS_NEXT = any_of(
    r"(?:\w+, )?go ahead(?:, [\w .]{2,20})?\.",
    r"(?:let me|let's|we'll|i'll) (?:go|come|move) (?:back |over |next )?to "
    r"(?:the phones|(?!the)\w+)"
    r"(?:, [\w ]{2,20})?\.",
    r"yes, (?:sir|ma'am|please)\?|yes, please\.|(?:yes, )?\w+, (?:and )?then \w+\.",
    r"(?:we have )?time for (?:one|two|a couple|a few) more\.|(?:next|last) question"
    r"(?:, please)?\.",
    r"thanks?(?: you)?(?: very much)?,? (?:all|everyone|everybody)\b.{0,20}|appreciate it\."
    r"|all right\.",
)
_HAS_SUBSTANCE = re.compile(
    r"n't\b|\b(?:not|but|because|never|we (?:will|did|are|have))\b|\d|.{90}"
)
_CUT_OFF = re.compile(r"(?:[-–—…]\.?|\.\.\.|\. \. \.)$")
_TRAILS_OFF = re.compile(r"(?:,|\b(?:the|an|and|but|because))$", re.I)
_YES_OR_NO = re.compile(
    r"\W*(?:(?:well|oh|uh|um)\W+)?"
    r"(?:yes|no|nope|correct|absolutely|not|that(?:'s| is) (?:right|correct|true|not))\b"
    r"|(?:i|we|it|he|she|they) (?:am|are|is|was|were|do|does|did|have|has|had|will)(?: not|n't)?\."
)
_TRAILS_AWAY = re.compile(r"[.?!] (?:(?:and|so|now|yeah|you know|i mean)\b\W*){1,3}$")
_TAKES_UP = re.compile(
    r"\W*(?:yes|yeah|yep|no|exactly|absolutely|well|that(?:'s| is) (?:right|true))\b"
)
_RESUMES = re.compile(r"[-–—…]|\.\.")


def normal(text: str) -> str:
    """Return text in lower case, without asides such as "(Laughter.)"."""
    text = text.lower().replace("’", "'")
    return ASIDE.sub("", text).strip() if "(" in text or "[" in text else text


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def is_acknowledgement(text: str) -> bool:
    """Say whether these are the noises of listening: "Right.", "Yeah, that's true."."""
    return len(text) < 80 and _ACKNOWLEDGING.issuperset(WORD.findall(normal(text)))


def is_courtesy(sentence: str) -> bool:
    return len(sentence) < 160 and bool(_COURTESY.search(normal(sentence)))


def is_procedure(sentence: str) -> bool:
    return len(sentence) < 250 and bool(_PROCEDURE.search(normal(sentence)))


def is_bare_name(sentence: str) -> bool:
    """Say whether a sentence only calls on someone: "Ms. Okafor?", "Yes, Ada."."""
    said = ASIDE.sub("", sentence[:200])
    words = [
        word for word in re.findall(r"[^\W\d][\w'’-]*", said) if word.lower() not in _ACKNOWLEDGING
    ]
    named = all(word[0].isupper() and word.lower() not in _ONE_WORD_QUESTIONS for word in words)
    return named and len(said) < 50 and 0 < len(words) <= 3 and not said.isupper()


def calls_by_name(sentence: str) -> bool:
    """Also true where a reporter's paper follows the name."""
    return is_bare_name(sentence) or all(map(is_bare_name, sentence.split(", ", 1)))


def holds_procedure(text: str) -> bool:
    return any(map(is_procedure, sentences(text[:400])))


def gives_the_floor(text: str) -> bool:
    """Say whether a speech ends by inviting someone to make a statement."""
    return bool(_GIVES_THE_FLOOR.search(normal(text[-200:])))


def opens_a_statement(text: str) -> bool:
    """Say whether a speech starts remarks of the speaker's own, which add to no answer."""
    return bool(_OPENS_A_STATEMENT.search(normal(text[:150])))


def keeps_order(text: str) -> bool:
    return len(text) < 60 and bool(_KEEPS_ORDER.fullmatch(normal(text)))


def hands_over(sentence: str) -> bool:
    """Say whether a sentence passes a question to a colleague: "Ada, do you want to take that?"."""
    return bool(_HANDS_OVER.search(normal(sentence[-80:])))


def calls_next_asker(sentence: str) -> bool:
    """Say whether a sentence from the lectern moves a briefing on: "Let me go to Ada."."""
    said = re.sub(r"^(?:okay|ok|all right|yeah), ", "", normal(sentence))
    return (said.endswith("?") and calls_by_name(sentence)) or bool(_CALLS_NEXT.fullmatch(said))


def is_only_a_direction(text: str) -> bool:
    """Say whether a speech is like "(Sneezes.)". A nod is an answer."""
    return text[0] in "([" and not normal(text).strip(". ") and not re.search("(?i)nod|shak", text)


def says_nothing(text: str) -> bool:
    """Say whether a speech is only acknowledgement, courtesy and procedure."""
    return len(text) < 400 and all(
        is_acknowledgement(sentence)
        # "I'm sorry, I don't know." and "Thanks, but no." do say something.
        or (
            (is_courtesy(sentence) or is_procedure(sentence))
            and not _HAS_SUBSTANCE.search(normal(sentence))
        )
        for sentence in sentences(text)
    )


def idle_reason(text: str) -> str:
    """Name the kind of a speech that says nothing."""
    if is_acknowledgement(text):
        return "acknowledgement"
    return "greeting or thanks" if is_courtesy(text[:150]) else "procedure"


def says_yes_or_no(text: str) -> bool:
    return bool(_YES_OR_NO.match(normal(text[:40])))


def is_cut_off(text: str) -> bool:
    """Say whether the transcriber marked a speech as stopping in mid-sentence."""
    return bool(_CUT_OFF.search(ASIDE.sub("", text[-60:]).rstrip('"” ')[-6:]))


def is_unfinished(text: str) -> bool:
    """Also true of speech-to-text output, which has no such marks and just stops."""
    return is_cut_off(text) or bool(_TRAILS_OFF.search(text, max(0, len(text) - 8)))


def trails_away(text: str) -> bool:
    """Say whether a speech was complete before a last "So —"."""
    return bool(_TRAILS_AWAY.search(normal(text[-40:])))


def takes_up_a_remark(text: str) -> bool:
    """Say whether a speech opens as a reply to what was just said."""
    return bool(_TAKES_UP.match(normal(text[:40])))


def resumes(text: str) -> bool:
    """Say whether a speech picks up a sentence that was broken off."""
    return bool(_RESUMES.match(text))


def is_one_sentence(first: str, rest: str) -> bool:
    """Say whether two speeches are halves of a sentence. Speech-to-text shows it only by case."""
    if is_cut_off(first):
        return resumes(rest)
    return first[-1].isalpha() and rest[0].islower() and not first.islower()
