"""Build exchanges from paired speeches: the answer's passages, who was asked, and threads."""

import re
from collections.abc import Iterator
from itertools import pairwise

from straightanswer.core.exchange import Exchange, Passage
from straightanswer.core.sentences import sentence_spans
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.addressees import Panel
from straightanswer.reading.dialogue.pairs import BRIEF, SHORT, Pair
from straightanswer.reading.dialogue.questions import content_words
from straightanswer.reading.dialogue.records import LeftOut
from straightanswer.reading.dialogue.speeches import Speech

_PRESSES = re.compile(
    r"^\W*(?:(?:okay|well|no|yes|right|sir|mr\.? \w+|prime minister)\W+)*"
    r"(?:but|so,? (?:you|is that|that's|it's|there's no|no|yes)|again|why not|why\W*$)\b"
    r"|\b(?:my|the) question (?:is|was)|what i(?:'m| am| was)? ask(?:ed|ing)"
    r"|\b(?:didn't|did not|haven't|not) answer"
    r"|yes or no|(?:ask|try)(?: you| it)? (?:again|one more time)|to be clear|to clarify"
    r"|more specific|^.{0,20}(?:when you say|what do you mean|what does that mean)"
    r"|with (?:all due )?respect,|put it (?:this|another) way"
)
_MOVES_ON = re.compile(
    r"\b(?:(?:another|different|separate|other|new) (?:topic|subject|issue|matter|note)"
    r"|separately|mov(?:e|ing) on|"
    r"switch(?:ing)? (?:gears|topics)|turn(?:ing)? to|unrelated)\b"
)
_LONGEST_CALL = 120


class ExchangeBuilder:
    """Numbers a file's question turns and threads as it turns them into exchanges."""

    def __init__(self, source: str, date: str | None, left_out: list[LeftOut]) -> None:
        self.source, self.date, self.left_out = source, date, left_out
        self.turn = self.thread = 0
        self.last: Pair | None = None

    def build(self, pair: Pair, panel: Panel, ids: dict[str, str | None]) -> Iterator[Exchange]:
        self.turn += 1
        if not (self.last and _presses(self.last, pair)):
            self.thread += 1
        self.last = pair
        answer, passages = self._answer(pair)
        first = pair.asked[0]
        for start, end in pair.spans:
            respondent = _who_was_asked(pair, end, panel)
            yield Exchange.of(
                pair.text,
                answer,
                pair.text[start:end],
                source=self.source,
                location=_location_at(pair.asked, start),
                date=first.first.date or self.date,
                section=first.first.section,
                turn=self.turn,
                thread=self.thread,
                asker=first.speaker,
                asker_id=first.first.speaker_id,
                respondent=respondent,
                respondent_id=ids.get(respondent),
                interrupted=pair.answer_cut_short or pair.question_cut_short((start, end)),
                passages=passages,
            )

    def _answer(self, pair: Pair) -> tuple[str, tuple[Passage, ...]]:
        texts, passages = [], []
        offset = 0
        for speech, after_gap in pair.reply:
            end = len(speech.text)
            if speech is pair.reply[-1][0] and (
                end := _end_of_answer(speech, pair.asked[0].anonymous)
            ) < len(speech.text):
                rest = end + (speech.text[end] == " ")
                self.left_out.append(speech.left_out("calls on the next asker, or closes", rest))
            bounds = pairwise([*(start for start in speech.starts if start < end), end])
            passages += [
                Passage(
                    offset + start,
                    offset + stop,
                    speech.speaker,
                    speech.first.speaker_id,
                    location,
                    after_gap and not start,
                )
                for (start, stop), location in zip(bounds, speech.locations, strict=False)
            ]
            texts.append(speech.text[:end])
            offset += end + 1
        return " ".join(texts), tuple(passages)


def _end_of_answer(speech: Speech, from_the_floor: bool) -> int:
    """Find where a respondent stops answering and says "Go ahead, Ada." or "Thanks, everyone."."""
    text = speech.text
    end = len(text)
    for start in reversed(speech.paragraphs):
        last = text[start:end]
        if len(last) > 70 or text[start - 2] not in '.?!)]"”':
            break
        closes = phrases.says_nothing(last) and not phrases.is_acknowledgement(last)
        calls = (
            from_the_floor
            and (
                phrases.is_bare_name(last)
                or phrases.is_acknowledgement(last)
                or all(map(phrases.calls_next_asker, phrases.sentences(last)))
            )
            and not re.match(r"No\b|Absolutely|Correct|Never", last)
        )
        if not (closes or calls):
            break
        end = start - 1
    tail = max(0, end - _LONGEST_CALL)
    for start, stop in reversed(sentence_spans(text[tail:end])[1:]) if from_the_floor else ():
        if not phrases.calls_next_asker(text[tail + start : tail + stop]):
            break
        end = len(text[: tail + start].rstrip())
    return end


def _location_at(speeches: list[Speech], position: int) -> str | None:
    for speech in speeches[:-1]:
        if position <= len(speech.text):
            return speech.location_at(position)
        position -= len(speech.text) + 1
    return speeches[-1].location_at(position)


def _who_was_asked(pair: Pair, question_end: int, panel: Panel) -> str:
    """Return the panellist last addressed before the question ends, else the first to reply."""
    speakers = [speech for speech, _ in pair.reply]
    if panel.called and pair.asked[0].first.session is None:
        before = [sentence for sentence in pair.sentences if sentence.start < question_end]
        after = pair.sentences[len(before) :] if question_end == pair.spans[-1][1] else []
        for sentence in (*reversed(before), *after):
            said = pair.text[sentence.start : sentence.end]
            thanks = len(said) < 45 and phrases.is_courtesy(said)
            if not thanks and (
                name := panel.addressed(said, {speech.speaker for speech in speakers})
            ):
                return name
    return next((speech for speech in speakers if _replies(speech.text)), speakers[0]).speaker


def _replies(text: str) -> bool:
    """Say whether a panellist takes the question, unlike with "Thanks." or "Who is that for?"."""
    asks_back = len(text) < BRIEF and text.endswith("?")
    return phrases.says_yes_or_no(text) or not (asks_back or phrases.says_nothing(text))


def _presses(last: Pair, pair: Pair) -> bool:
    """Say whether a turn follows up the question before it."""
    before, now = last.asked[0], pair.asked[0]
    if before.speaker != now.speaker or before.first.session != now.first.session:
        return False
    opening = phrases.normal(pair.text[:200])
    if _MOVES_ON.search(opening) or (now.anonymous and phrases.is_courtesy(opening[:20])):
        return False
    if _PRESSES.search(opening) or phrases.resumes(pair.text):
        return True
    earlier, asked = (
        content_words(" ".join(turn.text[start:end] for start, end in turn.spans))
        for turn in (last, pair)
    )
    shared = len(earlier & asked)
    asked_back = len(last.last_reply.text) < SHORT and last.last_reply.text.endswith("?")
    unanswered = asked_back or last.answer_cut_short or last.question_cut_short(last.spans[-1])
    return (
        not asked
        or shared >= max(2, 0.4 * min(len(earlier), len(asked)))
        or (unanswered and (shared > 0 or len(pair.text) < 80))
    )
