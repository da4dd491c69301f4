"""Tell askers, respondents and chairs apart, by their labels and by what they do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.cues import YOU, Cue
from straightanswer.reading.dialogue.questions import judge
from straightanswer.reading.dialogue.records import Role
from straightanswer.reading.dialogue.speeches import Speech
from straightanswer.reading.dialogue.stated import is_executive, names_next, stated_roles
from straightanswer.reading.dialogue.unnamed import RESPONDENT

# A reply counts by its length, up to this many characters.
_FULL_REPLY = 400
_TAIL = 450


@dataclass(slots=True)
class _Conduct:
    """How a speaker behaves. `asked` and `answered` count replies, each weighted by its length."""

    stated: Role | None = None
    turns: int = 0
    full_turns: int = 0
    characters: int = 0
    questions: int = 0
    presiding: int = 0
    asked: float = 0
    answered: float = 0
    added: int = 0
    ever_asks: bool = False
    called_on: bool = False
    executive: bool = False

    @property
    def answering_share(self) -> float:
        return self.answered / (self.asked + self.answered) if self.answered else 0


class _Heard(NamedTuple):
    speech: Speech
    person: _Conduct
    asks: bool
    presides: bool


@dataclass(frozen=True, slots=True)
class Cast:
    """Everyone's role in one session."""

    roles: dict[str, Role]
    # Those whose questions count: askers, and chairs who are members too.
    may_ask: frozenset[str]
    # Askers who seldom do anything else.
    interviewers: frozenset[str]
    in_doubt: tuple[str, ...]


def find_roles(
    speeches: Sequence[Speech], labels: Mapping[str, list[str]], chosen: Mapping[str, Role]
) -> Cast:
    """Give each speaker a role. `chosen` holds the user's own choices, which always win."""
    people = {
        name: _Conduct(role, executive=is_executive(labels[name]))
        for name, role in stated_roles(speeches, labels).items()
    }
    for name in chosen.keys() & people.keys():
        people[name].stated = chosen[name]
    heard = _observe(speeches, people)
    replies = _weigh_replies(heard)
    _tally(people, replies)
    in_doubt = _in_doubt(people)
    # Then count again, without the questions that those who mostly answer throw back.
    _tally(
        people,
        [
            reply
            for reply in replies
            if reply[0].answering_share <= min(0.5, reply[1].answering_share)
        ],
    )
    _note_additions(heard)
    _note_those_called_on(heard)
    respondents = _respondents(people)
    if named := {name for name in people if chosen.get(name) == "respondent"}:
        respondents = named
    roles: dict[str, Role] = {}
    may_ask = set()
    for name, person in people.items():
        if name in respondents:
            roles[name] = "respondent"
        elif person.stated == "chair":
            roles[name] = "chair"
        elif person.stated == "asker" or (person.ever_asks and person.answering_share < 0.8):
            presides = not person.stated and person.presiding > (
                max(1, person.turns / 2) if person.asked else 0
            )
            roles[name] = "chair" if presides else "asker"
            may_ask.add(name)
        else:
            roles[name] = (
                "chair" if person.presiding >= person.turns / 3 and not person.answered else "other"
            )
    interviewers = {
        name for name in may_ask if people[name].questions >= 0.45 * people[name].full_turns
    }
    return Cast(roles, frozenset(may_ask), frozenset(interviewers), () if named else in_doubt)


def _observe(speeches: Sequence[Speech], people: dict[str, _Conduct]) -> list[_Heard]:
    """Note how each speech ends, and return those that are not the chair's."""
    heard: list[_Heard] = []
    for speech in speeches:
        person = people[speech.speaker]
        asks, presides = _ending(speech.text)
        presides = presides and not (heard and heard[-1].asks and _answers_first(speech.text))
        person.turns += 1
        person.full_turns += asks or (
            len(speech.text) > 30 and not presides and not phrases.is_cut_off(speech.text)
        )
        person.characters += len(speech.text)
        person.questions += asks
        person.ever_asks |= asks or "?" in speech.text
        person.presiding += presides
        # A question that is handed straight on is answered by whoever speaks next.
        passes = (
            len(speech.text) < 80 and heard and heard[-1].asks and phrases.hands_over(speech.text)
        )
        if person.stated != "chair" and not passes:
            heard.append(
                _Heard(
                    speech, person, (asks or person.stated == "asker") and not presides, presides
                )
            )
    return heard


def _answers_first(text: str) -> bool:
    """Say whether a speech that sounds like a chair's is a reply: "Yes, Senator."."""
    first = phrases.sentences(text)[0]
    return phrases.says_yes_or_no(first) or (len(first) > 80 and not phrases.holds_procedure(first))


def _weigh_replies(heard: list[_Heard]) -> list[tuple[_Conduct, _Conduct, float]]:
    """Return who asked, who replied and the reply's weight, for each question."""
    replies = []
    for question, reply in pairwise(heard):
        asker, replier, text = question.person, reply.person, reply.speech.text
        called = (
            question.speech.text.endswith("?")
            and not reply.asks
            and names_next(question.speech, reply.speech)
        )
        if not (question.asks or called) or replier is asker or reply.presides:
            continue
        if asker.stated == "respondent" or replier.stated == "asker":
            continue
        if len(text) < 120 and phrases.is_courtesy(text) and phrases.says_nothing(text):
            continue
        weight = (0.2 + min(len(text) / _FULL_REPLY, 1)) * (0.3 if reply.asks else 1)
        # People who answer also muse aloud, but at greater length than people who ask.
        musing = len(question.speech.text) > 2 * len(text) + _FULL_REPLY
        replies.append((asker, replier, weight * (0.4 if musing else 1)))
    return replies


def _tally(people: dict[str, _Conduct], replies: list[tuple[_Conduct, _Conduct, float]]) -> None:
    for person in people.values():
        person.asked = person.answered = 0
    for asker, replier, weight in replies:
        asker.asked += weight
        replier.answered += weight


def _note_additions(heard: list[_Heard]) -> None:
    """On a panel, some only ever add to a colleague's answer."""
    for before, now, after in zip(heard, heard[1:], [*heard[2:], None], strict=False):
        if now.asks or now.presides or len(now.speech.text) < 100:
            continue
        invited = now.person.executive or names_next(before.speech, now.speech)
        answered = after is not None and after.person.answering_share > 0.5
        if before.person.answering_share > 0.5 and (now.person.executive or not answered):
            now.person.added += 2 if invited else 1


def _note_those_called_on(heard: list[_Heard]) -> None:
    """Whoever a question names, and who then replies, is on the panel however little they say."""
    for at, question in enumerate(heard):
        if not question.asks or question.person.answering_share > 0.5:
            continue
        # A colleague may put in a word first.
        for reply in takewhile(
            lambda each: not (each.asks or each.presides), heard[at + 1 : at + 3]
        ):
            if reply.person is not question.person and names_next(
                question.speech, reply.speech, _TAIL
            ):
                reply.person.called_on = True


def _ending(text: str) -> tuple[bool, bool]:
    """Say whether a speech ends by asking something, and whether it ends in procedure."""
    tail = text[-_TAIL:]
    for distance, sentence in enumerate(reversed(judge(tail, last=4))):
        said = tail[sentence.start : sentence.end]
        asks = sentence.cue is Cue.ASKS or (sentence.cue is Cue.HINT and distance == 0)
        if asks and phrases.hands_over(said):
            return False, False
        if asks and not phrases.calls_by_name(said) and not said.endswith(('?"', "?”")):
            if len(tail) - sentence.end < 100 or len(text) < 300 or YOU.search(said):
                return True, False
        elif sentence.cue is Cue.TAG and distance == 0 and len(text) < 250:
            return True, False
        elif (
            sentence.cue is Cue.EMPTY
            and (distance == 0 or len(text) < _TAIL)
            and phrases.is_procedure(said)
        ):
            # A long answer may close by calling on the next asker.
            return False, len(text) < _TAIL or "turn the" in said
    return False, len(text) < 40 and phrases.is_bare_name(text) and not phrases.is_courtesy(text)


def _respondents(people: dict[str, _Conduct]) -> set[str]:
    stated = {name for name, person in people.items() if person.stated == "respondent"}
    open_roles = {name: person for name, person in people.items() if not person.stated}
    # Where the source names who answers, the others who speak up are counsel or staff.
    named_answers = sum(people[name].answered for name in stated - {RESPONDENT})
    if named_answers > 3 * sum(person.answered for person in open_roles.values()):
        return stated | {name for name, person in open_roles.items() if person.executive}
    asked = sum(person.asked for person in people.values())
    floor_asks = sum(person.asked for person in people.values() if person.stated) > 0.9 * asked
    found = {
        name
        for name, person in open_roles.items()
        if (
            person.answering_share > 0.5
            and (person.answered > 0.3 or person.characters > _FULL_REPLY)
            and person.presiding <= max(3 * person.answered, person.turns / 3)
        )
        or ((person.added > 1 or person.executive) and not person.asked)
        or (not (person.ever_asks or person.presiding) and _only_replies(person, floor_asks))
    }
    if not (found or stated) and any(person.answered for person in open_roles.values()):
        found = {
            max(
                open_roles,
                key=lambda name: (open_roles[name].answering_share, open_roles[name].characters),
            )
        }
    return stated | found


def _only_replies(person: _Conduct, floor_asks: bool) -> bool:
    """Say whether a quiet member of a panel has shown enough. With `floor_asks`, all the questions
    come from people labelled as asking, so anyone else who adds to an answer is on the platform.
    """
    spoke_up = bool(person.answered and person.turns > 1) or (floor_asks and person.added > 0)
    return spoke_up or person.called_on


def _in_doubt(people: dict[str, _Conduct]) -> tuple[str, ...]:
    """Name those who both ask and answer a good part of the time."""
    total = sum(person.answered for person in people.values())
    return tuple(
        name
        for name, person in people.items()
        if not person.stated
        and person.asked + person.answered > total / 10
        and 0.25 < person.answering_share < 0.7
    )
