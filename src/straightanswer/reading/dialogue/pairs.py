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
    spoken_over: bool = False

    def add_to_question(self, speech: Speech) -> None:
        self.asked.append(speech)
        self.text = f"{self.text} {speech.text}".lstrip()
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
    def interrupted(self) -> bool:
        last = self.last_reply.text
        # Speech-to-text marks no cuts, but a long answer that trails off was not cut short.
        stops_short = len(last) < SHORT and phrases.is_unfinished(last)
        return (
            self.spoken_over
            or phrases.is_cut_off(self.text)
            or phrases.is_cut_off(last)
            or (stops_short and not phrases.is_acknowledgement(last))
            or any(speech.spoken_over for speech in self.asked)
            or any(speech.spoken_over for speech, _ in self.reply)
        )

    def goes_on_in(self, speech: Speech, after_gap: bool) -> bool:
        """Say whether a speech is more of this question, and not the next reporter's."""
        if speech.speaker != self.asked[-1].speaker or len(self.asked) >= _MOST_PARTS:
            return False
        return not speech.anonymous or after_gap or phrases.resumes(speech.text)

    def is_talked_over_by(self, speech: Speech, following: Speech, answers_all: bool) -> bool:
        """Say whether a respondent's few words fall inside a question that is still being put.

        `answers_all` says that a yes or a no answers even a plain statement, as in testimony.
        """
        if following.speaker != self.asked[-1].speaker or len(speech.text) > BRIEF:
            return False
        idle, broken = phrases.says_nothing(speech.text), phrases.is_cut_off(speech.text)
        cut, decides = phrases.is_cut_off(self.text), phrases.says_yes_or_no(speech.text)
        if cut and phrases.resumes(following.text):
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
        cut = phrases.is_unfinished(last.text) or last.spoken_over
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
        if cut and not phrases.says_yes_or_no(following.text):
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
        return "interjection" if words <= 5 or not begun else None
