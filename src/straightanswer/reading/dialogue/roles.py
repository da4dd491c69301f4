"""Tell askers, respondents and chairs apart, by their labels and by what they do."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from straightanswer.core.errors import InputError
from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.cues import Cue
from straightanswer.reading.dialogue.names import HONORIFICS, split_name, words_of
from straightanswer.reading.dialogue.questions import judge
from straightanswer.reading.dialogue.records import Role
from straightanswer.reading.dialogue.speeches import Speech

_NAMED_ROLES: dict[Role, re.Pattern[str]] = {
    "chair": re.compile(
        r"(?:conference )?operator|(?:the|mr|madam) (?:\w+ ){0,2}speaker|(?:some|an|several) hon members?"
        r"|(?:the )?(?:videographer|court reporter|clerk|bailiff|announcer|interpreter)|the reporter"
    ),
    "asker": re.compile(
        r"q|(?:question(?:er)?|journalist|reporter|interviewer|host|presenter)(?: \d+)?"
    ),
    "respondent": re.compile(
        r"answer|(?:the )?(?:witness|deponent|interviewee|respondent|guest)(?: \d+)?"
    ),
}
_ASKING_JOB = re.compile(
    r"\b(?:host|anchor|research division|equity research)\b|(?<!\w )\banalysts?\b|research analyst",
    re.I,
)
_ANSWERING_JOB = re.compile(r"\b(?:chief \w+ officer|ceo|cfo|coo|cto)\b", re.I)
# A reply counts by its length, up to this many characters.
_FULL_REPLY = 400
_TAIL = 450


@dataclass(slots=True)
class _Conduct:
    """How a speaker behaves. `asked` and `answered` count replies, each weighted by its length."""

    stated: Role | None = None
    turns: int = 0
    characters: int = 0
    questions: int = 0
    presiding: int = 0
    asked: float = 0
    answered: float = 0
    added: int = 0
    executive: bool = False

    @property
    def answering_share(self) -> float:
        return self.answered / (self.asked + self.answered) if self.answered else 0


@dataclass(frozen=True, slots=True)
class Cast:
    """Everyone's role in one session."""

    roles: dict[str, Role]
    # Those whose questions count: askers, and chairs who are members too.
    may_ask: frozenset[str]
    in_doubt: tuple[str, ...]


def find_roles(
    speeches: Sequence[Speech], labels: Mapping[str, list[str]], chosen: Mapping[str, Role]
) -> Cast:
    """Give each speaker a role. `chosen` holds the user's own choices, which always win."""
    people = _stated_roles(speeches, labels)
    for name in chosen.keys() & people.keys():
        people[name].stated = chosen[name]
    _observe(speeches, people)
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
        elif person.stated == "asker" or (person.questions and person.answering_share < 0.8):
            presides = not person.stated and person.presiding > max(1, person.turns / 2)
            roles[name] = "chair" if presides else "asker"
            may_ask.add(name)
        else:
            roles[name] = (
                "chair" if person.presiding >= person.turns / 3 and not person.answered else "other"
            )
    return Cast(roles, frozenset(may_ask), () if named else _in_doubt(people, respondents))


def match_speakers(
    wanted: Sequence[str], labels: Mapping[str, list[str]]
) -> tuple[list[str], list[str]]:
    """Return the speakers that a user means, and the names that match nobody."""
    found, unknown = [], []
    for name in wanted:
        words = words_of(name)
        forms = {
            speaker: [
                words_of(speaker),
                *(words_of(split_name(label).base) for label in own),
                *map(words_of, own),
            ]
            for speaker, own in labels.items()
        }
        own_words = set(words) - HONORIFICS
        matches = (
            [speaker for speaker in forms if speaker == name]
            or [speaker for speaker, own in forms.items() if words in own]
            or [speaker for speaker, own in forms.items() if words and set(words) <= set(own[0])]
            # "Jane Okafor" means "MS. OKAFOR", and "Dr. Okafor" means "Jane Okafor".
            or [
                speaker
                for speaker, own in forms.items()
                if (bare := set(own[0]) - HONORIFICS)
                and own_words
                and (bare <= own_words or own_words <= bare)
            ]
        )
        if len(matches) > 1:
            raise InputError(
                f"'{name}' could be {' or '.join(matches[:8])}. Give the name in full."
            )
        found += matches
        unknown += [] if matches else [name]
    return found, unknown


def _stated_roles(
    speeches: Sequence[Speech], labels: Mapping[str, list[str]]
) -> dict[str, _Conduct]:
    people: dict[str, _Conduct] = defaultdict(_Conduct)
    for speech in speeches:
        person = people[speech.speaker]
        person.stated = person.stated or speech.first.role
    has_q = any("Q" in labels[name] for name in people)
    for name, person in people.items():
        words = " ".join(words_of(name))
        titles = " ".join(split_name(label).title for label in labels[name])
        named = next(
            (role for role, pattern in _NAMED_ROLES.items() if pattern.fullmatch(words)), None
        )
        person.executive = bool(_ANSWERING_JOB.search(titles))
        if named == "chair" or not person.stated:
            person.stated = named or ("respondent" if words == "a" and has_q else None)
        if not person.stated and _ASKING_JOB.search(titles) and not person.executive:
            person.stated = "asker"
    return dict(people)


def _observe(speeches: Sequence[Speech], people: dict[str, _Conduct]) -> None:
    """Note who asks, and who speaks straight after a question."""
    heard = []
    for speech in speeches:
        person = people[speech.speaker]
        asks, presides = _ending(speech.text)
        person.turns += 1
        person.characters += len(speech.text)
        person.questions += asks
        person.presiding += presides
        if person.stated != "chair":
            heard.append(
                (speech, person, (asks or person.stated == "asker") and not presides, presides)
            )
    for (question, asker, asks, _), (reply, replier, asks_back, presides) in zip(
        heard, heard[1:], strict=False
    ):
        if (
            asks
            and replier is not asker
            and not presides
            and asker.stated != "respondent"
            and replier.stated != "asker"
        ):
            if (
                len(reply.text) < 120
                and phrases.is_courtesy(reply.text)
                and phrases.says_nothing(reply.text)
            ):
                continue
            # People who answer also muse aloud, but at greater length than people who ask.
            weight = (0.2 + min(len(reply.text) / _FULL_REPLY, 1)) * (0.3 if asks_back else 1)
            weight *= 0.4 if len(question.text) > 2 * len(reply.text) + _FULL_REPLY else 1
            asker.asked += weight
            replier.answered += weight
    # On a panel some only ever add to a colleague's answer, or speak when called by name.
    for (before, earlier, _, _), (speech, person, asks, presides), after in zip(
        heard, heard[1:], [*heard[2:], None], strict=False
    ):
        if (
            asks
            or presides
            or len(speech.text) < 150
            or (
                after
                and after[1].answering_share > 0.5
                and after[1] is earlier
                and not person.executive
            )
        ):
            continue
        surname = next(
            (word for word in reversed(words_of(speech.speaker)) if word not in HONORIFICS), ""
        )
        called = len(surname) > 2 and bool(
            {surname, words_of(speech.speaker)[0]} & (set(words_of(before.text[-60:])) - HONORIFICS)
        )
        if earlier.answering_share > 0.5 and not (after and after[1].answering_share > 0.5):
            person.added += 2 if called or person.executive else 1
        elif earlier.asked and called and before.text.endswith("?"):
            person.added += 2


def _ending(text: str) -> tuple[bool, bool]:
    """Say whether a speech ends by asking something, and whether it ends in procedure."""
    tail = text[-_TAIL:]
    sentences = judge(tail)[-4:]
    for distance, sentence in enumerate(reversed(sentences)):
        said = tail[sentence.start : sentence.end]
        if (
            sentence.cue is Cue.ASKS
            and not phrases.is_bare_name(said)
            and not said.endswith(('?"', "?”"))
        ):
            return True, False
        if sentence.cue is Cue.TAG and distance == 0 and len(text) < 250:
            return True, False
        if sentence.cue is Cue.EMPTY and len(text) < _TAIL and phrases.is_procedure(said):
            return False, True
    return False, len(text) < 40 and phrases.is_bare_name(text) and not phrases.is_courtesy(text)


def _respondents(people: dict[str, _Conduct]) -> set[str]:
    stated = {name for name, person in people.items() if person.stated == "respondent"}
    open_roles = {name: person for name, person in people.items() if not person.stated}
    # Where the source names who answers, the others who speak up are counsel or staff.
    named_answers = sum(people[name].answered for name in stated)
    if named_answers > 3 * sum(person.answered for person in open_roles.values()):
        return stated | {name for name, person in open_roles.items() if person.executive}
    found = {
        name
        for name, person in open_roles.items()
        if (
            person.answering_share > 0.5
            and person.answered > 0.5
            and person.presiding <= max(2 * person.answered, person.turns / 3)
        )
        or (person.added > 1 and not person.questions)
    }
    if not (found or stated) and any(person.answered for person in open_roles.values()):
        found = {
            max(
                open_roles,
                key=lambda name: (open_roles[name].answering_share, open_roles[name].characters),
            )
        }
    return stated | found


def _in_doubt(people: dict[str, _Conduct], respondents: set[str]) -> tuple[str, ...]:
    """Name those who both ask and answer a good part of the time."""
    total = sum(person.answered for person in people.values())
    return tuple(
        name
        for name, person in people.items()
        if not person.stated
        and person.asked + person.answered > total / 10
        and (
            person.answering_share < 0.75 if name in respondents else person.answering_share > 0.25
        )
    )
