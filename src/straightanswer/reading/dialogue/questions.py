"""Find the things that a turn asks: its sub-questions, less restatements and rhetoric."""

import re
from dataclasses import dataclass

from straightanswer.core.exchange import Span
from straightanswer.core.sentences import sentence_spans
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.cues import YOU, Cue, cue_of, opens_as_question
from straightanswer.reading.dialogue.patterns import word_set

MAX_SUB_QUESTIONS = 25
# A question with this many characters of statement after it was part of a speech.
_SPEECH_AFTER = 550
_ANSWERS_ITSELF = re.compile(
    r"(?:no|yes|of course|absolutely|not at all|nothing|none|zero)(?: not)?[.,!]|the answer is"
    r"|i(?:'ll| will) tell you|i don't think so|i think not"
)
_RESTATES = re.compile(
    r"\W*(?:so,? )?(?:i mean|in other words|that is,|that is to say|or\b(?! do you also)"
    r"|meaning|like,"
    r"|put (?:another way|differently)|yes or no|what i mean)"
)
# "When will it open? Is it imminent?": the second only suggests an answer to the first.
_SUGGESTS_AN_ANSWER = re.compile(r"(?:is|was) it\b|is that (?:because|what you)")
_POINTS_BACK = re.compile(
    r"\b(?:that|this)(?: an?| the| not)?(?: \w+){0,2}\W*$|\b(?:dis)?agree\W*$|^(?:\w+,? )?why"
    r"(?: not)?\W*$"
    r"|\byour (?:response|reaction)\W*$|\brespond\W*$"
)
_LONGEST_CONTEXT = 300
_REPORTED = re.compile(r"\b(?:asked [A-Z]\w+|(?:he|she|they) (?:said|asked)|(?:was|s|m) like),")
_RETOLD = re.compile(
    r".{0,30}\b(?:(?:he|she|they|I)(?:'s| was| were)(?: just)? like|he asked [A-Z]\w+), "
)
_SECOND_CLAUSE = re.compile(r"[,;] (?=and (?:if (?:so|not), )?\w+)")
_FUNCTION_WORDS = word_set(
    "about after again all also and any anything are been being but can could did does doing "
    "don't ever for from get going gonna got had has have her here him his how i'm into it's its "
    "just kind know like little maybe mean minister more not now one our out president prime "
    "question really right said say secretary see she should sir some something sort still such "
    "tell than that that's the their them then there these they thing things think this those "
    "very want was well were what what's when where whether which who why will with would yes you "
    "you're you've your"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    cue: Cue


def split_question(text: str) -> list[str]:
    """Return the things that a question turn asks, each in the asker's own words.

    >>> split_question("Thanks. Will it open? I mean, will it really open? And who pays?")
    ['Will it open? I mean, will it really open?', 'And who pays?']
    """
    return [text[start:end] for start, end in question_spans(text, judge(text))]


def judge(text: str, last: int = 0) -> list[Sentence]:
    """Split a turn into sentences and judge each, or only the `last` few."""
    spans: list[Span] = []
    for start, end in sentence_spans(text):
        # An ellipsis or an abbreviation does not end a sentence that goes on in lower case.
        before = text[spans[-1][1] - 3 : spans[-1][1]] if spans else "?"
        broken = before.endswith(("...", "…")) and (text[start].islower() or text[start] in ".…")
        if spans and (broken or not any(map(str.isalnum, text[start:end]))):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return [Sentence(start, end, cue_of(text[start:end])) for start, end in spans[-last:]]


def question_spans(text: str, sentences: list[Sentence]) -> list[Span]:
    """Return the sub-questions of a judged turn."""
    plain = [at for at, sentence in enumerate(sentences) if sentence.cue is Cue.ASKS]
    plain = [at for at in plain if not _RETOLD.match(text, sentences[at].start, sentences[at].end)]
    sincere = [at for at in plain[-MAX_SUB_QUESTIONS:] if not _is_rhetorical(text, sentences, at)]
    asking = [at for at in sincere if not _is_quoted(text, sentences[at])] or sincere[-1:]
    if not asking and (tagged := _closing_tag(text, sentences)):
        return tagged
    asking = asking or _last_resort(text, sentences, plain)
    asking = [
        at for at in asking if not _is_false_start(text[sentences[at].start : sentences[at].end])
    ]
    merged: list[Span] = []
    for at in asking:
        start, end = sentences[at].start, sentences[at].end
        said = text[start:end]
        adjacent = bool(merged) and at > 0 and merged[-1][1] == sentences[at - 1].end
        if adjacent and _goes_with(text[slice(*merged[-1])], said):
            merged[-1] = (merged[-1][0], end)
        elif at and _needs_context(said, sentences[at - 1]):
            merged.append((sentences[at - 1].start, end))
        elif same := next(
            (span for span in merged if _same_question(text[slice(*span)], said)), None
        ):
            # Of two wordings that stand apart, the fuller one is kept.
            if len(content_words(said)) >= len(content_words(text[slice(*same)])):
                merged.remove(same)
                merged.append((start, end))
        else:
            merged.append((start, end))
    return [part for span in merged for part in _clauses(text, span)]


def content_words(text: str) -> set[str]:
    """Return the stems that say what a question is about."""
    words = phrases.WORD.findall(phrases.normal(text))
    return {
        word.removesuffix("s")[:6]
        for word in words
        if (len(word) > 2 or word.isdigit()) and word not in _FUNCTION_WORDS
    }


def _last_resort(text: str, sentences: list[Sentence], plain: list[int]) -> list[int]:
    """Take hints near the turn's end, or else a question to "you" that a long speech followed."""
    near_end = len(text) - _SPEECH_AFTER / 2
    hints = [
        at
        for at, found in enumerate(sentences)
        if found.cue is Cue.HINT
        and found.end > near_end
        and not _REPORTED.search(text, found.start, found.end)
    ]
    return hints or [
        at for at in plain[-1:] if YOU.search(text, sentences[at].start, sentences[at].end)
    ]


def _is_rhetorical(text: str, sentences: list[Sentence], at: int) -> bool:
    sentence = sentences[at]
    following = sentences[at + 1 : at + 40]
    if not following:
        return False
    stated = 0
    for later in following:
        if later.cue is not Cue.STATES and later.cue is not Cue.EMPTY:
            break
        stated += later.end - later.start
    asks_later = any(later.cue is Cue.ASKS for later in following)
    if stated > _SPEECH_AFTER * (1 if asks_later else 2):
        return True
    reply = phrases.normal(text[following[0].start : following[0].end])
    short_why = sentence.end - sentence.start < 25 and reply.startswith("because")
    return (
        asks_later
        and following[0].cue is not Cue.ASKS
        and (short_why or bool(_ANSWERS_ITSELF.match(reply)))
    )


def _is_quoted(text: str, sentence: Sentence) -> bool:
    """Say whether the question mark is someone else's, inside a quotation."""
    said = text[sentence.start : sentence.end]
    if not said.endswith(('?"', "?”")):
        return False
    own_words, quote, _ = said[:-1].replace("“", '"').partition('"')
    return not quote or cue_of(own_words) not in (Cue.ASKS, Cue.HINT)


def _is_false_start(said: str) -> bool:
    stops = phrases.is_cut_off(said) or re.search(
        r"(?i)\b(?:how|what) (?:do|did) you\?$", said[-20:]
    )
    return (
        bool(stops)
        and not content_words(said)
        and (said.count(" ") < 5 or not re.search(r"\b(?:say|think|know)\b", said))
    )


def _goes_with(question: str, said: str) -> bool:
    """Say whether a sentence only rewords or rounds off the question just before it."""
    words = phrases.normal(said)
    fragment = said[0].islower() and not question[0].islower() and not opens_as_question(said)
    return bool(
        fragment
        or _RESTATES.match(words)
        or (_asks_for(question) and _SUGGESTS_AN_ANSWER.match(words) and len(said) < 60)
        or _same_question(question, said)
        or _is_echo(said)
    )


def _needs_context(said: str, before: Sentence) -> bool:
    """Say whether a question such as "Is that true?" means nothing without the sentence before."""
    if before.cue not in (Cue.STATES, Cue.TOPIC) or len(said) > 45:
        return False
    points_back = len(content_words(said)) <= 1 and _POINTS_BACK.search(phrases.normal(said))
    return _is_echo(said) or bool(points_back and before.end - before.start < _LONGEST_CONTEXT)


def _is_echo(said: str) -> bool:
    """Say whether a question, like "Have you?", only points back at the sentence before it."""
    words = phrases.WORD.findall(phrases.normal(said))
    return (
        len(words) <= 3
        and not content_words(said)
        and not any(word.startswith(("wh", "how")) for word in words)
    )


def _closing_tag(text: str, sentences: list[Sentence]) -> list[Span]:
    """Return a last statement that a tag such as "right?" turns into a question."""
    spoken = [sentence for sentence in sentences if sentence.cue is not Cue.EMPTY][-2:]
    if not spoken or spoken[-1].cue is not Cue.TAG:
        return []
    last = spoken[-1]
    if last.end - last.start > 12:
        return [(last.start, last.end)]
    return [(spoken[0].start, last.end)] if len(spoken) == 2 else []


def _same_question(first: str, second: str) -> bool:
    one, other = content_words(first), content_words(second)
    shared = len(one & other)
    if not shared or _asks_for(first) != _asks_for(second):
        return False
    # Questions that each have a word of their own, like "…in May?" and "…in June?", may differ.
    return (
        one <= other or other <= one or (shared >= 0.6 * max(len(one), len(other)) and shared > 3)
    )


def _asks_for(question: str) -> str | None:
    found = re.search(
        r"\b(?:why|when|where|who|how(?: much| many| long)?|what)\b", question[:40].lower()
    )
    return found and found[0]


def _clauses(text: str, span: Span) -> list[Span]:
    """Split "Is it fair, and what will you do?" in two."""
    start, end = span
    joint = _SECOND_CLAUSE.search(text, start, end)
    if not joint or "?" in text[start : end - 2]:
        return [span]
    first, second = (
        text[start : joint.start()],
        re.sub(r"^and if \w+, ", "", text[joint.end() : end]),
    )
    if (
        min(first.count(" "), second.count(" ")) >= 2
        and opens_as_question(first)
        and opens_as_question(second)
    ):
        return [(start, joint.start()), (joint.end(), end)]
    return [span]
