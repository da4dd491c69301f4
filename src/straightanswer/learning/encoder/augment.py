"""Varied and made examples: what must not change a label, and what must."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from straightanswer.core.settings import Settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder.example import Example

_WORD = re.compile(r"[A-Za-z]+")
_LEAD_IN = re.compile(r"^(?:(?:And|But|So|Well|Now)\b,? |[^,?]{1,28}, (?=(?:\S+ ){4}))+")
_ASKING = re.compile(
    r"^(?:(?:can|could|would) you (?:tell us|give us|say|comment on|explain)(?: about)?"
    r"|what(?: is| are|'s| about| do you think (?:of|about))) (?=(?:\S+ ){2})",
    re.IGNORECASE,
)
# An answer that opens like this would read as a reply to almost any question.
_FITS_ANYTHING = re.compile(
    r"\W*(?:(?:well|oh|look)\W+)*(?:yes|yeah|no|not|absolutely|of course|sure|it|that|they|he|she"
    r"|because|correct|i (?:do|don|did|am|will|would|have|hope))",
    re.IGNORECASE,
)


class Variations(Settings):
    swaps: tuple[tuple[str, ...], ...]
    genders: tuple[tuple[str, str], ...]
    fillers: tuple[str, ...]
    restatements: tuple[str, ...]
    false_alarms: tuple[str, ...]
    unrelated: dict[str, float]


class Augmenter:
    def __init__(self, examples: Sequence[Example], taxonomy: Taxonomy) -> None:
        self._variations = Variations.load(Path(__file__).with_name("variations.yaml"))
        self._gate = [taxonomy.labels.index(label) for label in taxonomy.gate]
        unrelated = self._variations.unrelated
        known = set(unrelated) <= set(taxonomy.labels)
        self._unrelated = tuple(unrelated.get(name, 0.0) for name in taxonomy.labels if known)
        self._donors: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            stands_alone = len(example.answer) > 80 and not _FITS_ANYTHING.match(example.answer)
            if stands_alone and self._replies(example):
                self._donors[example.interview].append(example)
        self._all_donors = [donor for group in self._donors.values() for donor in group]

    def vary(self, example: Example, random: Random) -> Example:
        """Return the example as another transcriber, or another cast, might have left it."""
        # These two presume labels about how a question is answered, not any taxonomy at all.
        if self._unrelated and random.random() < 0.12:
            example = self.bury(example, random)
        elif self._unrelated and random.random() < 0.03 and max(example.target) >= 0.7:
            example = self._false_alarm(example, random)
        if random.random() < 0.3:
            example = replace(example, sub_question=self._restate(example.sub_question, random))
        if random.random() < 0.5:
            example = _rewrite(example, self._recast(random))
        style = random.random()
        if style < 0.05:
            return _rewrite(example, lambda text: re.sub(r"[.?!,;:]", "", text.lower()))
        if style < 0.1:
            return _rewrite(example, lambda text: self._hesitate(text, random))
        if style < 0.25:
            return _rewrite(example, lambda text: re.sub(r"—+|–", "", text))
        return example

    def unrelated(self, example: Example, random: Random) -> Example | None:
        """Pair the question with the answer to another, which ignores it."""
        donor = self._donor(example, random)
        if donor is None or not self._unrelated or len(example.sub_question) < 30:
            return None
        return replace(
            example, answer=donor.answer, target=self._unrelated, evidence=None, nothing_bears=True
        )

    def bury(self, example: Example, random: Random) -> Example:
        """Join other questions and their answers on, as when a turn asks several things."""
        if example.evidence is None or len(example.answer) < 40:
            return example
        for _ in range(random.choice((1, 1, 2, 3))):
            if (donor := self._donor(example, random)) is None:
                break
            asked = donor.sub_question if random.random() < 0.7 else ""
            if random.random() < 0.5:
                example = _prefixed(example, donor.answer)
                example = replace(example, question=f"{asked} {example.question}")
            else:
                answer, question = f"{example.answer} {donor.answer}", f"{example.question} {asked}"
                example = replace(example, answer=answer, question=question)
        return example

    def _replies(self, example: Example) -> bool:
        return sum(example.target[index] for index in self._gate) < 0.1

    def _donor(self, example: Example, random: Random) -> Example | None:
        """Prefer the same interview, where only the subject gives the stranger away."""
        near = self._donors.get(example.interview, [])
        pool = near if len(near) > 4 and random.random() < 0.6 else self._all_donors
        donor = random.choice(pool) if pool else None
        if donor is None or donor.answer in example.answer:
            return None
        subject = {word for word in _WORD.findall(example.sub_question.lower()) if len(word) > 5}
        return donor if len(subject & set(_WORD.findall(donor.answer.lower()))) < 2 else None

    def _false_alarm(self, example: Example, random: Random) -> Example:
        if not self._replies(example):
            return example
        return _prefixed(example, random.choice(self._variations.false_alarms))

    def _restate(self, sub_question: str, random: Random) -> str:
        bare = _LEAD_IN.sub("", sub_question)
        if _ASKING.match(bare) and random.random() < 0.6:
            subject = _ASKING.sub("", bare).rstrip("?")
            return f"{random.choice(self._variations.restatements)} {subject}."
        return bare or sub_question

    def _recast(self, random: Random) -> Callable[[str], str]:
        cast: dict[str, str] = {}
        for names in self._variations.swaps:
            cast |= zip(names, random.sample(names, len(names)), strict=True)
        for pair in self._variations.genders if random.random() < 0.5 else ():
            for old, new in (pair, pair[::-1]):
                cast |= {old: new, old.title(): new.title()}
        return lambda text: _WORD.sub(lambda word: cast.get(word[0], word[0]), text)

    def _hesitate(self, text: str, random: Random) -> str:
        def pause(_: re.Match[str]) -> str:
            return (
                f" {random.choice(self._variations.fillers)}, " if random.random() < 0.07 else " "
            )

        return re.sub(" ", pause, text)


def _prefixed(example: Example, opening: str) -> Example:
    shift = len(opening) + 1
    evidence = example.evidence and (example.evidence[0] + shift, example.evidence[1] + shift)
    return replace(example, answer=f"{opening} {example.answer}", evidence=evidence)


def _rewrite(example: Example, change: Callable[[str], str]) -> Example:
    """Change every text, keeping the evidence on the same words."""
    start, end = example.evidence or (0, 0)
    answer = example.answer
    before, quote, after = map(change, (answer[:start], answer[start:end], answer[end:]))
    return replace(
        example,
        sub_question=change(example.sub_question),
        question=change(example.question),
        answer=before + quote + after,
        evidence=example.evidence and (len(before), len(before) + len(quote)),
    )
