"""Pair each question turn with its answer, across interjections, cross-talk and objections."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from straightanswer.core.exchange import Span
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.addressees import Panel
from straightanswer.reading.dialogue.cues import Cue
from straightanswer.reading.dialogue.implied import implied_question
from straightanswer.reading.dialogue.questions import Sentence, content_words, judge, question_spans
from straightanswer.reading.dialogue.records import LeftOut
from straightanswer.reading.dialogue.roles import Cast
from straightanswer.reading.dialogue.speeches import Speech

_SHORT = 60
_MOST_PARTS = 8


@dataclass(slots=True)
class Pair:
    """A question turn and its reply, either of which may have come in several speeches."""

    asked: list[Speech]
    text: str
    sentences: list[Sentence]
    spans: list[Span]
    # Each speech of the reply, and whether words were left out just before it.
    reply: list[tuple[Speech, bool]] = field(default_factory=list)
    interrupted: bool = False

    def add_to_question(self, speech: Speech) -> None:
        self.asked.append(speech)
        self.text += f" {speech.text}"
        self.sentences = judge(self.text)
        self.spans = question_spans(self.text, self.sentences)


def pair_speeches(
    speeches: Sequence[Speech], cast: Cast, panel: Panel, left_out: list[LeftOut]
) -> list[Pair]:
    """Return a session's question turns that got a reply. The rest goes to `left_out`."""
    pairing = _Pairing(speeches, cast, panel, left_out)
    sides = {
        name: pairing.respondent_speaks if role == "respondent" else pairing.asker_speaks
        for name, role in cast.roles.items()
        if role == "respondent" or name in cast.may_ask or (pairing.formal and role == "other")
    }
    # What a speech means depends on the next one that is an asker's or a respondent's.
    upcoming: list[Speech | None] = [None]
    for speech in reversed(speeches[1:]):
        upcoming.append(speech if speech.speaker in sides else upcoming[-1])
    for speech, following in zip(speeches, reversed(upcoming), strict=True):
        sides.get(speech.speaker, pairing.bystander_speaks)(speech, following)
    pairing.close()
    return pairing.pairs


class _Pairing:
    """Follows the floor through a session, with at most one question open at a time."""

    def __init__(
        self, speeches: Sequence[Speech], cast: Cast, panel: Panel, left_out: list[LeftOut]
    ) -> None:
        self.cast, self.panel, self.left_out = cast, panel, left_out
        # In a parliament's question session, whatever a member says is put to the minister.
        self.formal = speeches[0].first.question_time
        # Counsel may argue at length between a question and the witness's answer.
        self.testimony = any(speech.first.speaker == "A" for speech in speeches)
        self.pairs: list[Pair] = []
        self.open: Pair | None = None
        self.grouped: list[Pair] = []
        self.gap = False

    def asker_speaks(self, speech: Speech, following: Speech | None) -> None:
        sentences = judge(speech.text)
        new = Pair([speech], speech.text, sentences, question_spans(speech.text, sentences))
        current = self.open
        empty = all(sentence.cue is Cue.EMPTY for sentence in sentences)
        if current and current.reply:
            if reason := self._interjection(current, new, empty, following):
                return self._skip(speech, reason)
        elif current:
            if empty:
                return self._skip(speech, _idle_reason(speech.text))
            if self._goes_on_asking(current, new):
                return current.add_to_question(speech)
            if current.spans and not new.spans and len(speech.text) < 2 * _SHORT:
                return self._skip(speech, "cross-talk")
            if (
                self.formal
                and speech.first.role == current.asked[0].first.role == "asker"
                and speech.speaker != current.asked[0].speaker
            ):
                return self._group(current, new)
        self.close()
        if empty and not self.formal:
            return self._skip(speech, _idle_reason(speech.text))
        self.open = new
        return None

    def respondent_speaks(self, speech: Speech, following: Speech | None) -> None:
        current = self.open
        if not current:
            reason = "not a reply to a question" if self.pairs else "opening remarks"
            return self._skip(
                speech, _idle_reason(speech.text) if phrases.says_nothing(speech.text) else reason
            )
        if (
            not current.reply
            and following
            and self._talks_over_question(current, speech, following)
        ):
            current.interrupted |= speech.spoken_over or (
                phrases.is_cut_off(current.text) and not phrases.says_nothing(speech.text)
            )
            return self._skip(speech, "cross-talk")
        if (
            current.reply
            and phrases.says_nothing(speech.text)
            and not self._adds_yes_or_no(current, speech)
        ):
            return self._skip(speech, _idle_reason(speech.text))
        current.reply.append((speech, self.gap and bool(current.reply)))
        self.gap = False
        return None

    def bystander_speaks(self, speech: Speech, following: Speech | None) -> None:
        current = self.open
        chair = self.cast.roles[speech.speaker] == "chair"
        procedure = _holds_procedure(speech)
        if current and current.reply:
            last = current.reply[-1][0]
            goes_on = following is not None and following.speaker == last.speaker
            cut = goes_on and phrases.is_cut_off(last.text)
            current.interrupted |= cut
            brief = not procedure and len(speech.text) < (2 * _SHORT if goes_on or not chair else 0)
            if not (cut or brief or (goes_on and self.formal) or self._hands_on(speech, following)):
                self.close()
        elif (
            current
            and not current.spans
            and not self.formal
            and not procedure
            and len(speech.text) > _SHORT
        ):
            self.close()
        elif (
            current
            and not (procedure or chair or self.formal or self.testimony)
            and len(speech.text) > _SHORT
        ):
            # What a respondent says next is no longer the reply to this question.
            self.close("answered by someone who is not a respondent")
        self._skip(speech, "procedure" if procedure or chair else "neither asker nor respondent")

    def close(self, unanswered: str = "no reply followed") -> None:
        """Keep the open pair if it is a question with a reply, and otherwise leave it out."""
        current, self.open = self.open, None
        grouped, self.grouped = self.grouped, []
        if not current:
            return
        for pair in (*grouped, current):
            pair.reply = current.reply
            if pair.reply and not pair.spans:
                pair.spans = self._implied_question(pair, pair.reply[0][0])
            if pair.reply and pair.spans:
                speeches = [*pair.asked, *(speech for speech, _ in pair.reply)]
                pair.interrupted |= phrases.is_cut_off(pair.text) or phrases.is_cut_off(
                    speeches[-1].text
                )
                last = speeches[-1].text
                pair.interrupted |= (
                    len(last) < 2 * _SHORT
                    and phrases.is_unfinished(last)
                    and not phrases.is_acknowledgement(last)
                )
                pair.interrupted |= any(speech.spoken_over for speech in speeches)
                self.pairs.append(pair)
            else:
                self.left_out += [
                    speech.left_out(unanswered if pair.spans else "asks nothing")
                    for speech in pair.asked
                ]
                self.left_out += [
                    speech.left_out("not a reply to a question") for speech, _ in pair.reply
                ]

    def _skip(self, speech: Speech, reason: str) -> None:
        self.left_out.append(speech.left_out(reason))
        self.gap = True

    def _group(self, current: Pair, new: Pair) -> None:
        """Tabled questions that are read out together share the one answer."""
        if any(
            content_words(new.text) == content_words(pair.text)
            for pair in (current, *self.grouped[-20:])
        ):
            return self._skip(new.asked[0], "the same question as one grouped with it")
        self.grouped.append(current)
        self.open = new
        return None

    def _interjection(
        self, current: Pair, new: Pair, empty: bool, following: Speech | None
    ) -> str | None:
        """Say why an asker's words do not end the answer, if they do not."""
        speech, last = new.asked[0], current.reply[-1][0]
        if self.formal or following is None:
            return None
        if self._hands_on(speech, following):
            return "hands the question on"
        cut = phrases.is_unfinished(last.text) or last.spoken_over
        if empty:
            moves_on = _holds_procedure(speech) and not cut
            return None if moves_on or len(speech.text) > _SHORT else _idle_reason(speech.text)
        if new.spans or self.cast.roles[following.speaker] != "respondent":
            return None
        if (
            last.text.endswith("?")
            and len(last.text) < 4 * _SHORT
            and len(speech.text) < 4 * _SHORT
        ):
            return "clarifies the question"
        brief = len(speech.text) < 2 * _SHORT
        if phrases.resumes(following.text) or (
            cut and brief and not phrases.says_yes_or_no(following.text)
        ):
            current.interrupted |= phrases.is_cut_off(last.text)
            return "cross-talk"
        announces = any(sentence.cue is Cue.TOPIC for sentence in new.sentences)
        if (
            brief
            and following.speaker == last.speaker
            and not announces
            and not self._implied_question(new, following)
        ):
            return "interjection"
        return None

    def _implied_question(self, pair: Pair, reply: Speech) -> list[Span]:
        asker = pair.asked[-1]
        spoken = [sentence for sentence in pair.sentences if sentence.cue is not Cue.EMPTY]
        if self.formal:
            return [(sentence.start, sentence.end) for sentence in spoken[-1:]]
        return implied_question(
            pair.text, spoken, reply.text, asker.anonymous or asker.first.speaker == "Q"
        )

    def _hands_on(self, speech: Speech, following: Speech | None) -> bool:
        """Say whether a speech only passes the open question to another of the panel."""
        if not (following and self.open and len(speech.text) < 1.5 * _SHORT):
            return False
        if following.speaker == self.open.reply[-1][0].speaker:
            return False
        return self.panel.only_calls_on(speech.text) == following.speaker

    def _goes_on_asking(self, current: Pair, new: Pair) -> bool:
        speech, last = new.asked[0], current.asked[-1]
        if speech.speaker != last.speaker or len(current.asked) >= _MOST_PARTS:
            return False
        return (
            not speech.anonymous or phrases.resumes(speech.text) or (self.gap and not current.spans)
        )

    def _talks_over_question(self, current: Pair, speech: Speech, following: Speech) -> bool:
        """Say whether a respondent's few words fall inside a question that is still being put."""
        if following.speaker != current.asked[-1].speaker or len(speech.text) > _SHORT:
            return False
        idle, broken = phrases.says_nothing(speech.text), phrases.is_cut_off(speech.text)
        cut, decides = phrases.is_cut_off(current.text), phrases.says_yes_or_no(speech.text)
        if cut and phrases.resumes(following.text):
            return True
        if current.spans and cut:
            return idle and not decides
        if current.spans:
            # "Well —" is no answer yet, if the asker only adds a remark.
            return broken and idle and not decides and "?" not in following.text
        if self.formal or (self.testimony and decides):
            return False
        return (idle or broken) and not phrases.is_courtesy(speech.text)

    def _adds_yes_or_no(self, current: Pair, speech: Speech) -> bool:
        """A second panellist's "No." is an answer of their own."""
        return speech.speaker != current.reply[-1][0].speaker and bool(
            phrases.says_yes_or_no(speech.text)
        )


def _holds_procedure(speech: Speech) -> bool:
    return any(map(phrases.is_procedure, phrases.sentences(speech.text[:400])))


def _idle_reason(text: str) -> str:
    if phrases.is_acknowledgement(text):
        return "acknowledgement"
    return "greeting or thanks" if phrases.is_courtesy(text[:150]) else "procedure"
