"""A question turn with its reply, and the judgements about speeches that fall inside one."""

from dataclasses import dataclass, field

from straightanswer.core.exchange import Span
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.cues import Cue
from straightanswer.reading.dialogue.questions import Sentence, judge, question_spans
from straightanswer.reading.dialogue.speeches import Speech

# Lengths of a speech in characters: a few words, and a sentence or two.
BRIEF = 60
SHORT = 120
_MOST_PARTS = 8


@dataclass(slots=True)
class Pair:
    """A question turn and its reply, either of which may have come in several speeches."""

    asked: list[Speech] = field(default_factory=list)
    text: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    # Each speech of the reply, and whether words were left out just before it.
    reply: list[tuple[Speech, bool]] = field(default_factory=list)
    # The start of the reply, where it came before the question's last words.
    early_reply: list[Speech] = field(default_factory=list)
    # Where in the question someone spoke over it, in words that are not in the reply.
    cut_in_at: list[int] = field(default_factory=list)

    def add_to_question(self, speech: Speech) -> None:
        self.asked.append(speech)
        self.text = f"{self.text} {speech.text}".lstrip()
        # A mark of cross-talk does not spoil a long question that was put in full.
        if speech.spoken_over and (len(speech.text) < BRIEF or phrases.is_cut_off(speech.text)):
            self.cut_in_at.append(len(self.text))
        self.sentences = judge(self.text)
        self.spans = question_spans(self.text, self.sentences)

    @property
    def spoken(self) -> list[Sentence]:
        """The question turn's sentences, less thanks and procedure."""
        return [sentence for sentence in self.sentences if sentence.cue is not Cue.EMPTY]

    @property
    def last_reply(self) -> Speech:
        return self.reply[-1][0]

    @property
    def answer_cut_short(self) -> bool:
        """Whether the reply never reached its end. One that went on after a break is whole."""
        last = self.last_reply.text
        if sum(len(speech.text) for speech, _ in self.reply) < SHORT:
            # Speech-to-text marks no cuts, so only a short answer that just stops is taken as one.
            stops = phrases.is_unfinished(last) and not phrases.is_acknowledgement(last)
            return stops or phrases.is_cut_off(last) or self.last_reply.spoken_over
        return phrases.is_cut_off(last) and not phrases.trails_away(last)

    def question_cut_short(self, span: Span) -> bool:
        """Say whether this sub-question itself, and not some other part of the turn, was cut."""
        start, end = span
        cut = end == len(self.text) and phrases.is_cut_off(self.text)
        return cut or any(start < position <= end for position in self.cut_in_at)

    def goes_on_in(self, speech: Speech, after_gap: bool) -> bool:
        """Say whether a speech is more of this question, and not the next reporter's."""
        if speech.speaker != self.asked[-1].speaker or len(self.asked) >= _MOST_PARTS:
            return False
        carries_on = after_gap or bool(self.early_reply) or phrases.resumes(speech.text)
        return carries_on or not speech.anonymous

    def is_talked_over_by(self, speech: Speech, following: Speech, answers_all: bool) -> bool:
        """Say whether a respondent's few words fall inside a question that is still being put.

        `answers_all` says that a yes or a no answers even a plain statement, as in testimony.
        """
        if following.speaker != self.asked[-1].speaker or len(speech.text) > BRIEF:
            return False
        idle, broken = phrases.says_nothing(speech.text), phrases.is_cut_off(speech.text)
        cut, decides = phrases.is_cut_off(self.text), phrases.says_yes_or_no(speech.text)
        if phrases.is_one_sentence(self.text, following.text) and (cut or idle):
            return True
        if self.spans and cut:
            return idle and not decides
        if self.spans:
            # "Well —" is no answer yet, if the asker only adds a remark.
            return broken and idle and not decides and "?" not in following.text
        greets = phrases.is_courtesy(speech.text)
        return (idle or broken) and not greets and not (answers_all and decides)

    def why_answer_goes_on(self, remark: "Pair", following: Speech) -> str | None:
        """Say why an asker's remark, which holds no question, does not end the answer."""
        said, last = remark.text, self.last_reply
        cut = phrases.is_unfinished(last.text)
        if not remark.spoken:
            thanks_back = phrases.is_courtesy(said) and phrases.is_courtesy(following.text[:20])
            calls = (
                said.endswith("?")
                and following.speaker == last.speaker
                and not phrases.is_acknowledgement(said)
            )
            moves_on = (phrases.holds_procedure(said) or thanks_back or calls) and not cut
            return None if moves_on or len(said) > BRIEF else phrases.idle_reason(said)
        if last.text.endswith("?") and max(len(last.text), len(said)) < 2 * SHORT:
            return "clarifies the question"
        if phrases.resumes(following.text):
            return "cross-talk"
        if len(said) > SHORT or following.speaker != last.speaker:
            return None
        if (cut or remark.asked[0].spoken_over) and not phrases.says_yes_or_no(following.text):
            return "cross-talk"
        if phrases.is_unfinished(said) and len(said) < BRIEF:
            # If the respondent breaks off at once too, the asker is about to finish the question.
            yields = len(following.text) < BRIEF and phrases.is_unfinished(following.text)
            return None if yields else "cross-talk"
        if any(sentence.cue is Cue.TOPIC for sentence in remark.sentences):
            return None
        # After a whole sentence the respondent speaks to that, unless they had barely begun.
        words = sum(said.count(" ", part.start, part.end) + 1 for part in remark.spoken)
        begun = len(self.reply) > 1 or len(last.text) > BRIEF
        taken_up = (
            not cut
            and len(following.text) > BRIEF / 2
            and phrases.takes_up_a_remark(following.text)
        )
        in_passing = words <= 5 and not taken_up
        return "interjection" if in_passing or not begun else None
