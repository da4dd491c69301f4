"""Verdicts scored against gold on both levels, and two sets of verdicts compared."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Protocol

import numpy as np

from straightanswer.core.decision import Floats, Indices
from straightanswer.core.gold import Gold
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.scoring import bootstrap, metrics
from straightanswer.scoring.bootstrap import MIN_INTERVIEWS, RESAMPLES, Interval

Level = Literal["clarity", "evasion"]
LEVELS: tuple[Level, ...] = ("clarity", "evasion")
NO_LABEL = "(none)"


class Labelled(Protocol):
    """A verdict, or anything else with its two labels. A failed one has neither."""

    @property
    def clarity(self) -> str | None: ...
    @property
    def evasion(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class LabelScore:
    precision: float
    recall: float
    f1: float
    tp: int
    fp: int
    fn: int
    # The items to which some annotator gave this label.
    support: int


@dataclass(frozen=True, slots=True)
class Errors:
    items: int
    errors: int


@dataclass(frozen=True, slots=True)
class LevelScore:
    macro_f1: float
    accuracy: float
    # 95% bootstrap intervals by interview, for macro-F1 and accuracy. None with too few interviews.
    interval: Interval | None
    accuracy_interval: Interval | None
    items: int
    interviews: int
    # Failed or missing predictions, which count as wrong.
    missing: int
    per_label: dict[str, LabelScore]
    # Gold label -> predicted label or NO_LABEL -> items.
    confusion: dict[str, dict[str, int]]
    # Among the items with several annotators; None when there are none.
    unanimous: Errors | None
    split: Errors | None


@dataclass(frozen=True, slots=True)
class Scores:
    """A level is None when it has no gold, or when the method gives the other level only."""

    clarity: LevelScore | None
    evasion: LevelScore | None

    @property
    def levels(self) -> dict[Level, LevelScore]:
        return {level: score for level in LEVELS if (score := getattr(self, level))}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Comparison:
    """Macro-F1 of two sets of verdicts on the same items. `difference` is second minus first."""

    first: float
    second: float
    difference: float
    interval: Interval | None
    # Two-sided: how often swapping the two sets within interviews gives a difference this large.
    p_value: float | None
    items: int
    only_first_right: int
    only_second_right: int


def score_verdicts(
    verdicts: Sequence[Labelled | None],
    golds: Sequence[Gold],
    interviews: Sequence[str | None],
    taxonomy: Taxonomy,
    seed: int = 0,
) -> Scores:
    """Score every item that has gold. A failed verdict, or None for a missing one, is wrong."""
    scores = []
    for level in LEVELS:
        items = _Items.at(level, golds, interviews, taxonomy, seed)
        scored = items is not None and _gives(level, verdicts)
        scores.append(_score(items, verdicts, seed) if items and scored else None)
    return Scores(*scores)


def compare_verdicts(
    first: Sequence[Labelled | None],
    second: Sequence[Labelled | None],
    golds: Sequence[Gold],
    interviews: Sequence[str | None],
    taxonomy: Taxonomy,
    seed: int = 0,
) -> dict[Level, Comparison]:
    """Run a paired test on each level that has gold and that both sets give."""
    return {
        level: _compare(items, first, second, seed)
        for level in LEVELS
        if (items := _Items.at(level, golds, interviews, taxonomy, seed))
        and _gives(level, first)
        and _gives(level, second)
    }


@dataclass(frozen=True, slots=True)
class _Items:
    """The items that have gold at one level."""

    level: Level
    labels: tuple[str, ...]
    has_gold: metrics.Accepted
    votes: Any
    interviews: int
    units: Indices

    @staticmethod
    def at(
        level: Level,
        golds: Sequence[Gold],
        interviews: Sequence[str | None],
        taxonomy: Taxonomy,
        seed: int,
    ) -> "_Items | None":
        labels = taxonomy.clarity_labels if level == "clarity" else taxonomy.labels
        votes = metrics.votes([getattr(gold, level) for gold in golds], labels)
        has_gold = np.asarray(votes.any(axis=1))
        if not has_gold.any():
            return None
        numbers = bootstrap.number(
            [name for name, kept in zip(interviews, has_gold.tolist(), strict=True) if kept]
        )
        units = bootstrap.pooled(numbers, seed)
        return _Items(level, labels, has_gold, votes[has_gold], int(numbers.max()) + 1, units)

    def predicted(self, verdicts: Sequence[Labelled | None]) -> Indices:
        names = (getattr(verdict, self.level, None) for verdict in verdicts)
        return metrics.encode(names, self.labels)[self.has_gold]


def _gives(level: Level, verdicts: Sequence[Labelled | None]) -> bool:
    """A method that failed on everything is scored; one that gives clarity only is not at fault."""
    return (
        level == "clarity"
        or any(verdict and verdict.evasion for verdict in verdicts)
        or not any(verdict and verdict.clarity for verdict in verdicts)
    )


def _score(items: _Items, verdicts: Sequence[Labelled | None], seed: int) -> LevelScore:
    predicted, accepted = items.predicted(verdicts), items.votes > 0
    hit = metrics.hits(predicted, accepted)
    by_unit = metrics.tally(predicted, accepted, items.units)
    counts = by_unit.sum(axis=0)

    interval = accuracy_interval = None
    if items.interviews >= MIN_INTERVIEWS:
        draws = bootstrap.draws(len(by_unit), seed)
        resampled = _weighted(draws, by_unit)
        interval = bootstrap.middle_95(metrics.macro_f1_of(resampled))
        sizes = draws @ np.bincount(items.units)
        accuracy_interval = bootstrap.middle_95(resampled[:, 0].sum(axis=1) / sizes)

    several, agreed = items.votes.sum(axis=1) > 1, accepted.sum(axis=1) == 1
    unanimous, split = (
        Errors(int(chosen.sum()), int((chosen & ~hit).sum())) if several.any() else None
        for chosen in (several & agreed, ~agreed)
    )
    figures = zip(
        items.labels,
        counts.T.astype(int).tolist(),
        metrics.f1_of(counts).tolist(),
        accepted.sum(axis=0).tolist(),
        strict=True,
    )
    matrix = metrics.confusion(predicted, items.votes).tolist()
    return LevelScore(
        macro_f1=float(metrics.macro_f1_of(counts)),
        accuracy=float(hit.mean()),
        interval=interval,
        accuracy_interval=accuracy_interval,
        items=len(predicted),
        interviews=items.interviews,
        missing=int((predicted == metrics.MISSING).sum()),
        per_label={
            label: LabelScore(tp / max(tp + fp, 1), tp / max(tp + fn, 1), f1, tp, fp, fn, support)
            for label, (tp, fp, fn), f1, support in figures
        },
        confusion={
            label: dict(zip((*items.labels, NO_LABEL), row, strict=True))
            for label, row in zip(items.labels, matrix, strict=True)
        },
        unanimous=unanimous,
        split=split,
    )


def _compare(
    items: _Items, first: Sequence[Labelled | None], second: Sequence[Labelled | None], seed: int
) -> Comparison:
    accepted = items.votes > 0
    predictions = items.predicted(first), items.predicted(second)
    one, two = (metrics.tally(predicted, accepted, items.units) for predicted in predictions)
    hit_one, hit_two = (metrics.hits(predicted, accepted) for predicted in predictions)
    f1 = metrics.macro_f1_of
    before, after = float(f1(one.sum(axis=0))), float(f1(two.sum(axis=0)))

    interval = p_value = None
    if items.interviews >= MIN_INTERVIEWS:
        draws = bootstrap.draws(len(one), seed)
        interval = bootstrap.middle_95(f1(_weighted(draws, two)) - f1(_weighted(draws, one)))
        swaps = np.random.default_rng(seed).integers(2, size=draws.shape).astype(np.float64)
        moved = _weighted(swaps, two - one)
        by_chance = f1(two.sum(axis=0) - moved) - f1(one.sum(axis=0) + moved)
        as_large = int((np.abs(by_chance) >= abs(after - before) - 1e-12).sum())
        p_value = (as_large + 1) / (RESAMPLES + 1)
    return Comparison(
        first=before,
        second=after,
        difference=after - before,
        interval=interval,
        p_value=p_value,
        items=len(accepted),
        only_first_right=int((hit_one & ~hit_two).sum()),
        only_second_right=int((hit_two & ~hit_one).sum()),
    )


def _weighted(weights: Floats, by_unit: Floats) -> Floats:
    return np.tensordot(weights, by_unit, axes=1)
