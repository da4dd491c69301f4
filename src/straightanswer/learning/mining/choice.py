"""Which cases become anchors and boundaries, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.learning.cases import Case, Note
from straightanswer.methods.prompting.library import Example
from straightanswer.store.doubt import certainty

Pair = tuple[str, str]
"""A gold label, and the label that it was taken for."""

# What the review step of `staged` shows for each gate label.
GATE_ANCHORS, GATE_BOUNDARIES = 2, 3
ALWAYS_COVERED = 3
# Characters of turn and answer together. A shorter example shows little; a longer one is paid
# for in every prompt.
SHORTEST, LONGEST = 120, 900


@dataclass(frozen=True, slots=True)
class Judged:
    case: Case
    predicted: str
    confidence: float = 0.5
    probabilities: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Case, verdict: Verdict) -> "Judged":
        label, probabilities = str(verdict.label), verdict.probabilities or {}
        stated = 0.5 if (sure := certainty(verdict)) is None else sure
        return cls(case, label, probabilities.get(label, stated), probabilities)

    @property
    def pair(self) -> Pair:
        return self.case.label, self.predicted

    @property
    def right(self) -> bool:
        return self.predicted in self.case.gold.labels

    def as_example(self) -> Example:
        exchange = self.case.exchange
        return Example(
            type="anchor" if self.right else "boundary",
            label=self.case.label,
            confused_as=None if self.right else self.predicted,
            question=exchange.question,
            answer=exchange.answer,
            sub_question=exchange.sub_question,
            interview=exchange.interview,
        )


class Candidates:
    """The cases fit to be shown, best first, under their gold and predicted labels."""

    def __init__(self, judged: Sequence[Judged]) -> None:
        self.confusions = Counter(each.pair for each in judged if not each.right)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for each in judged:
            votes[each.case.exchange.id].update(each.case.gold.labels)
        distinct = {e.case.exchange.id: e for e in judged if _clear(e, votes[e.case.exchange.id])}
        self.ranked: dict[Pair, list[Judged]] = defaultdict(list)
        for each in sorted(distinct.values(), key=_priority):
            self.ranked[each.pair].append(each)


def choose(
    candidates: Candidates, taxonomy: Taxonomy, anchors: int, boundaries: int, note: Note
) -> list[Judged]:
    """Fill each pool that `staged` reads. `anchors` and `boundaries` size that of its last step."""
    picker = _Picker(candidates)
    rest = [label for label in taxonomy.labels if label not in taxonomy.gate]

    def report(found: int, wanted: int, what: str) -> None:
        if found < wanted:
            note(f"The data has too few {what}: {found} of {wanted}.")

    covered = 0
    for label in rest:
        covered += (found := int(picker.take((label, label))))
        report(found, 1, f"anchors for {label}")
    for label in islice(cycle(rest), anchors * len(rest)):
        covered += covered < anchors and picker.take((label, label))
    report(covered, anchors, "anchors for the last step")
    for label in taxonomy.gate:
        found = sum(picker.take((label, label)) for _ in range(GATE_ANCHORS))
        report(found, GATE_ANCHORS, f"anchors for {label}")

    for pair, _ in candidates.confusions.most_common(ALWAYS_COVERED):
        picker.take(pair)
    found = picker.fill(lambda pair: pair[0] in rest and pair[1] in rest, boundaries)
    report(found, boundaries, "boundaries for the last step")
    for label in taxonomy.gate:
        report(picker.fill_around(label), GATE_BOUNDARIES, f"boundaries for {label}")
    return picker.chosen


class _Picker:
    def __init__(self, candidates: Candidates) -> None:
        self.chosen: list[Judged] = []
        self._confusions = candidates.confusions
        self._left = {pair: list(ranked) for pair, ranked in candidates.ranked.items()}

    def take(self, pair: Pair) -> bool:
        """Choose the pair's best case, from an answer not shown yet if there is one."""
        if not (left := self._left.get(pair)):
            return False
        shown = {each.case.exchange.answer for each in self.chosen}
        fresh = (at for at, each in enumerate(left) if each.case.exchange.answer not in shown)
        self.chosen.append(left.pop(next(fresh, 0)))
        return True

    def fill(self, belongs: Callable[[Pair], bool], wanted: int) -> int:
        """Share a pool's places among its confusions in proportion to their counts."""
        pairs = list(filter(belongs, self._confusions))
        while True:
            taken = Counter(each.pair for each in self.chosen if each.pair in pairs)
            claims = {
                pair: self._confusions[pair] / (2 * taken[pair] + 1)
                for pair in pairs
                if self._left.get(pair)
            }
            if taken.total() >= wanted or not claims:
                return taken.total()
            self.take(max(claims, key=claims.__getitem__))

    def fill_around(self, label: str) -> int:
        """A review follows the gate's proposal, so false alarms come before missed cases."""
        self.fill(lambda pair: pair[1] == label, GATE_BOUNDARIES)
        return self.fill(lambda pair: label in pair, GATE_BOUNDARIES)


def guide_pairs(candidates: Candidates, chosen: Iterable[Judged]) -> list[Pair]:
    """Return the label pairs among the boundaries, each once, the most confused first."""
    counts = candidates.confusions
    pairs = {frozenset(each.pair): each.pair for each in chosen if not each.right}
    return sorted(pairs.values(), key=lambda pair: -counts[pair] - counts[pair[1], pair[0]])


def _clear(judged: Judged, votes: Counter[str]) -> bool:
    """Whether neither side is in doubt, counting the votes of the row's duplicates too."""
    others = (p for label, p in judged.probabilities.items() if label != judged.predicted)
    if any(p >= judged.confidence for p in others):
        return False
    label = judged.case.label
    has_majority = 2 * votes[label] > votes.total()
    return has_majority and (judged.predicted == label or judged.predicted not in votes)


def _priority(judged: Judged) -> tuple[float, ...]:
    exchange, label = judged.case.exchange, judged.case.label
    length = len(exchange.question) + len(exchange.answer)
    excess = -(-max(length - LONGEST, SHORTEST - length, 0) // LONGEST)
    # For an error this prefers near misses: a gold label that the method never considered is
    # often the annotator's slip.
    belief = judged.confidence if judged.right else judged.probabilities.get(label, 0)
    return excess, len(set(judged.case.gold.labels)), -belief, length
