"""Who on a panel a question is put to."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from straightanswer.reading.dialogue import phrases
from straightanswer.reading.dialogue.names import HONORIFICS, words_of
from straightanswer.reading.dialogue.patterns import word_set

_RANK = (
    r"(?:(?:mr|mrs|ms|dr|madam|professor|secretary|president|minister|chair(?:man)?|general"
    r"|governor|admiral|ambassador)\.? ){0,2}"
)
_ASKS_AGAIN = word_set(
    "a about add agree and anything as at comment could do in it let's of start turn we weigh "
    "with else from go ahead hear how let me next now okay on please question response right same "
    "take thank thanks that the this thoughts to too view want well what would yes you your like "
    "think all quickly briefly sir"
)
_OFFICES = word_set(
    "president minister secretary chancellor governor general admiral ambassador commissioner "
    "administrator"
)


class Panel:
    """A session's respondents, by the words that people call them."""

    def __init__(self, respondents: Iterable[str]) -> None:
        known_as = defaultdict(set)
        names = list(respondents)
        for name in names:
            # "Minister" does not call on a prime minister, nor "President" on a vice president.
            for word in re.findall(r"(?:prime |vice )?\S+", " ".join(words_of(name))):
                if (
                    len(word) > 1
                    and not word.isdigit()
                    and word not in (HONORIFICS - _OFFICES) | {"of", "speaker"}
                ):
                    known_as[word].add(name)
        self.called = {
            word: min(people)
            for word, people in known_as.items()
            if len(people) == 1 and len(names) > 1
        }
        word = "|".join(map(re.escape, self.called)) or "(?!)"
        name = rf"{_RANK}(?:(?:{word}) )?({word})\b(?!')"
        self.address = re.compile(
            rf"(?:^|[,;:—–] ?|^(?:and|so|but|now|then|maybe|well|okay) )"
            rf"(?:(?:and|maybe|then) )?{name}(?=[,:?—–]|\.$| -)"
            rf"|\b(?:for|to) you,? {name}"
            rf"|(?:\b(?:question|one|this|follow-up)s? (?:\w+ ){{0,2}}(?:for|to)|\bask"
            rf"|^(?:and |maybe |then )*for|\bstart with|\bhear from) (?:the )?{name}"
        )

    def addressed(self, sentence: str, replying: Collection[str]) -> str | None:
        """Return the respondent whom a sentence speaks to, not one whom it only mentions."""
        if not self.called:
            return None
        found = self.address.findall(phrases.normal(sentence))
        word = "".join(found[-1]) if found else None
        # Others may hold the same office under another label.
        sure = word and (word not in _OFFICES or self.called[word] in replying)
        return self.called[word] if word and sure else None

    def only_calls_on(self, text: str) -> str | None:
        """Return the respondent named in a speech that asks nothing new: "And Ms. Okafor?"."""
        if not self.called or text.count("?") > 1:
            return None
        last = phrases.sentences(text)[-1]
        words = set(words_of(last))
        named = {self.called[word] for word in words & self.called.keys()}
        rest = words - self.called.keys() - HONORIFICS - _ASKS_AGAIN
        # One unknown word leaves room for "take a crack at this".
        same_question = len(rest) <= (1 if "want" in words or "take" in words else 0)
        asks_more = "?" in text and "?" not in last
        thanks = phrases.is_courtesy(last) and "?" not in last
        return (
            min(named) if len(named) == 1 and same_question and not (asks_more or thanks) else None
        )


def is_only_a_rank(text: str) -> bool:
    """Say whether a speech calls on someone with no name: "Congressman?", "And Madam Chair?"."""
    words = set(words_of(text)) - {"and"}
    return text.endswith("?") and bool(words) and words <= HONORIFICS
