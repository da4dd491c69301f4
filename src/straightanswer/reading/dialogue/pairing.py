"""Pair each question turn with its answer, across interjections, cross-talk and objections."""

from collections.abc import Sequence
from itertools import pairwise

from straightanswer.core.exchange import Span
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.addressees import Panel, is_only_a_rank
from straightanswer.reading.dialogue.implied import Manner, implied_question
from straightanswer.reading.dialogue.pairs import BRIEF, SHORT, Pair
from straightanswer.reading.dialogue.questions import content_words
from straightanswer.reading.dialogue.records import LeftOut
from straightanswer.reading.dialogue.roles import Cast
from straightanswer.reading.dialogue.speeches import Speech

_MOST_GROUPED = 20


def pair_speeches(
    speeches: Sequence[Speech], cast: Cast, panel: Panel, left_out: list[LeftOut]
) -> list[Pair]:
    """Return a session's question turns that got a reply. The rest goes to `left_out`."""
    floor = _Floor(speeches, cast, panel, left_out)
    for speech in speeches:
        if speech.after_break:
            floor.close()
        speaks = floor.sides.get(speech.speaker, floor.bystander_speaks)
        if reason := speaks(speech, floor.next_after[speech]):
            left_out.append(speech.left_out(reason))
        floor.after_gap = bool(reason)
    floor.close()
    return floor.pairs


class _Floor:
    """Follows a session with at most one question open at a time.

    Each `..._speaks` method takes a speech into the open pair, or returns why it is left out.
    """

    def __init__(
        self, speeches: Sequence[Speech], cast: Cast, panel: Panel, left_out: list[LeftOut]
    ) -> None:
        self.cast, self.panel, self.left_out = cast, panel, left_out
        # In a parliament's question session, whatever a member says is put to the minister.
        self.question_time = speeches[0].first.question_time
        # Counsel may argue at length between a question and the witness's answer.
        self.testimony = {"Q", "A"} <= {speech.first.speaker for speech in speeches}
        # Whoever an operator puts through is there to ask.
        self.called_on = {
            speech for before, speech in pairwise(speeches) if "operator" in before.speaker.lower()
        }
        self.pairs: list[Pair] = []
        self.open: Pair | None = None
        self.grouped: list[Pair] = []
        self.after_gap = False
        self.sides = {
            name: self.respondent_speaks if role == "respondent" else self.asker_speaks
            for name, role in cast.roles.items()
            if role == "respondent"
            or name in cast.may_ask
            or (self.question_time and role == "other")
        }
        # What a speech means depends on the next one that is an asker's or a respondent's.
        self.next_after: dict[Speech, Speech | None] = {}
        upcoming = None
        for speech in reversed(speeches):
            self.next_after[speech] = upcoming
            upcoming = speech if speech.speaker in self.sides else upcoming

    def asker_speaks(self, speech: Speech, following: Speech | None) -> str | None:
        new, current = Pair(), self.open
        new.add_to_question(speech)
        ends_asking = new.spans and new.spans[-1][1] > len(speech.text) - BRIEF
        if not ends_asking and phrases.gives_the_floor(speech.text):
            self.close()
            return "procedure"
        if current and current.reply:
            if reason := self._inside_answer(current, new, following):
                return reason
        elif current:
            if not new.spoken:
                return phrases.idle_reason(speech.text)
            # A question that met an objection is withdrawn if counsel goes on to another.
            withdrawn = (
                self.testimony
                and new.spans
                and current.spans
                and not phrases.is_cut_off(current.text)
            )
            if current.goes_on_in(speech, self.after_gap) and not withdrawn:
                current.add_to_question(speech)
                return None
            if self.question_time and speech.first.role == current.asked[0].first.role == "asker":
                return self._group(current, new)
            if current.spans and not new.spans and len(speech.text) < SHORT:
                return "cross-talk"
        self.close()
        if not (new.spoken or self.question_time):
            return phrases.idle_reason(speech.text)
        self.open = new
        return None

    def respondent_speaks(self, speech: Speech, following: Speech | None) -> str | None:
        current, text = self.open, speech.text
        # A question shouted from the floor may simply be passed over.
        free = current and (current.reply or current.asked[0].anonymous)
        if speech.first.prepared or (free and phrases.opens_a_statement(text)):
            self.close()
            return "prepared remarks"
        if phrases.is_only_a_direction(text):
            return "stage direction"
        if not current:
            if phrases.says_nothing(text):
                return phrases.idle_reason(text)
            return "not a reply to a question" if self.pairs else "opening remarks"
        if current.reply:
            # A second panellist's "No." is an answer of their own.
            colleague = speech.speaker != current.last_reply.speaker
            own = colleague and phrases.says_yes_or_no(text)
            if colleague and current.asked[0].anonymous and phrases.is_bare_name(text):
                self.close()
                return "procedure"
            if not own and phrases.says_nothing(text):
                return phrases.idle_reason(text)
        elif (
            following
            and not self.question_time
            and current.is_talked_over_by(speech, following, self.testimony)
        ):
            return self._inside_question(current, speech, following)
        elif phrases.keeps_order(text):
            self.close()
            return "procedure"
        elif self.after_gap and phrases.says_nothing(text) and phrases.is_courtesy(text):
            return phrases.idle_reason(text)
        after_gap = self.after_gap if current.reply else bool(current.early_reply)
        current.reply.append((speech, after_gap))
        return None

    def bystander_speaks(self, speech: Speech, following: Speech | None) -> str:
        current = self.open
        chair = self.cast.roles[speech.speaker] == "chair"
        procedure = phrases.holds_procedure(speech.text)
        if current and current.reply:
            last = current.last_reply
            goes_on = following is not None and following.speaker == last.speaker
            cut = goes_on and phrases.is_cut_off(last.text)
            aside = not procedure and len(speech.text) < SHORT and (goes_on or not chair)
            objects = goes_on and (
                self.question_time or (self.testimony and len(last.text) < BRIEF)
            )
            if not (cut or aside or objects or self._hands_on(current, speech, following)):
                self.close()
        elif current and not self.question_time:
            at_length = len(speech.text) > BRIEF and not procedure
            decides = current.spans and not procedure and phrases.says_yes_or_no(speech.text)
            if phrases.gives_the_floor(speech.text) or (at_length and not current.spans):
                self.close()
            elif (at_length or decides) and not (chair or self.testimony):
                # What a respondent says next is no longer the reply to this question.
                self.close("answered by someone who is not a respondent")
        return "procedure" if procedure or chair else "neither asker nor respondent"

    def close(self, unanswered: str = "no reply followed") -> None:
        """Keep the open pair if it is a question with a reply, and otherwise leave it out."""
        if not self.open:
            return
        early = [(speech, at > 0) for at, speech in enumerate(self.open.early_reply)]
        after = self.open.reply
        reply = early + after
        for pair in (*self.grouped, self.open):
            pair.reply = reply
            if reply and not pair.spans:
                pair.spans = self._implied(pair, (after or early)[0][0])
            if reply and pair.spans:
                self.pairs.append(pair)
            else:
                reason = unanswered if pair.spans else "asks nothing"
                self.left_out += [speech.left_out(reason) for speech in pair.asked]
                self.left_out += [
                    speech.left_out("not a reply to a question") for speech, _ in reply
                ]
        self.open, self.grouped = None, []

    def _group(self, current: Pair, new: Pair) -> str | None:
        """Tabled questions that are read out together share the one answer."""
        earlier = (current, *self.grouped[-_MOST_GROUPED:])
        if content_words(new.text) in (content_words(pair.text) for pair in earlier):
            return "the same question as one grouped with it"
        self.grouped.append(current)
        self.open = new
        return None

    def _inside_question(self, current: Pair, speech: Speech, rest: Speech) -> str | None:
        """Keep a respondent's words from inside a question only if they begin the answer."""
        if phrases.is_cut_off(current.text):
            then = self.next_after[rest]
            goes_on = then and then.speaker == speech.speaker and phrases.resumes(then.text)
            all_but_asked = len(rest.text) < BRIEF / 2 and rest.text.endswith("?")
            if goes_on or (all_but_asked and phrases.says_yes_or_no(speech.text)):
                current.early_reply.append(speech)
                return None
            if not phrases.says_nothing(speech.text):
                current.cut_in_at.append(len(current.text))
        return "cross-talk"

    def _inside_answer(self, current: Pair, new: Pair, following: Speech | None) -> str | None:
        """Say why an asker's words do not end the answer, if they do not."""
        if self.question_time or following is None:
            return None
        if self._hands_on(current, new.asked[0], following):
            return "hands the question on"
        stray = (
            phrases.resumes(new.text)
            and new.text.count(" ") < 3
            and phrases.is_cut_off(current.last_reply.text)
        )
        if (new.spans and not stray) or self._starts_a_question(new.asked[0], following):
            return None
        if new.spoken and self.cast.roles[following.speaker] != "respondent":
            return None
        reason = current.why_answer_goes_on(new, following)
        if reason == "interjection" and self._implied(new, following):
            return None
        if reason == "cross-talk" and not (self.testimony or phrases.resumes(following.text)):
            # An asker who cuts in with a whole challenge gets a reply to that.
            whole = not phrases.is_cut_off(new.text)
            if whole and implied_question(new.text, new.spoken, following.text, Manner.INTERVIEW):
                return None
        return reason

    def _starts_a_question(self, speech: Speech, following: Speech) -> bool:
        """Say whether a broken sentence turns out to be a question once the asker finishes it."""
        rest = self.next_after[following]
        return bool(
            rest
            and rest.speaker == speech.speaker
            and len(following.text) <= BRIEF
            and not phrases.resumes(following.text)
            and phrases.is_one_sentence(speech.text, rest.text)
            and "?" in rest.text
        )

    def _implied(self, pair: Pair, reply: Speech) -> list[Span]:
        asker = pair.asked[-1]
        if self.question_time:
            return [(sentence.start, sentence.end) for sentence in pair.spoken[-1:]]
        manner = Manner.INTERVIEW if asker.speaker in self.cast.interviewers else Manner.CHAT
        if (
            asker.anonymous
            or asker.first.speaker == "Q"
            or asker.first.role == "asker"
            or pair.asked[0] in self.called_on
        ):
            manner = Manner.TESTIMONY if self.testimony else Manner.MARKED
        return implied_question(pair.text, pair.spoken, reply.text, manner)

    def _hands_on(self, current: Pair, speech: Speech, following: Speech | None) -> bool:
        """Say whether a speech only passes the open question to another of the panel."""
        if (
            not following
            or len(speech.text) > SHORT
            or self.cast.roles[following.speaker] != "respondent"
        ):
            return False
        if is_only_a_rank(speech.text):
            return following.speaker != current.last_reply.speaker
        called = self.panel.only_calls_on(speech.text)
        # Whoever was asked may be talked over by a colleague, and be called again.
        return called is not None and (
            called != current.last_reply.speaker or following.speaker != called
        )
