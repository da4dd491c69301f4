"""How far coders agree. `codes` is [item, coder]: a label's position, or MISSING."""

from itertools import combinations

import numpy as np

from straightanswer.core.decision import Indices
from straightanswer.scoring.metrics import MISSING


def label_counts(codes: Indices, width: int) -> Indices:
    """Count each label's votes as [item, label], for the items that two or more coders saw."""
    counts = np.stack([(codes == label).sum(axis=1) for label in range(width)], axis=1)
    return np.asarray(counts[counts.sum(axis=1) > 1])


def krippendorff_alpha(counts: Indices) -> float | None:
    """Return alpha for nominal labels, or None when only one label was ever given."""
    per_item, per_label = counts.sum(axis=1), counts.sum(axis=0).astype(float)
    total = per_label.sum()
    by_chance = total**2 - (per_label**2).sum()
    if not by_chance:
        return None
    observed = ((per_item**2 - (counts**2).sum(axis=1)) / (per_item - 1)).sum()
    return float(1 - (total - 1) * observed / by_chance)


def cohen_kappa(first: Indices, second: Indices) -> tuple[int, float | None, float | None]:
    """Return how many items both coded, the share that they agree on, and kappa."""
    both = (first != MISSING) & (second != MISSING)
    if not (items := int(both.sum())):
        return 0, None, None
    first, second = first[both], second[both]
    width = int(max(first.max(), second.max())) + 1
    agreed = float((first == second).mean())
    by_chance = (
        np.bincount(first, minlength=width) @ np.bincount(second, minlength=width) / items**2
    )
    return items, agreed, float((agreed - by_chance) / (1 - by_chance)) if by_chance < 1 else None


def unanimous_share(counts: Indices) -> float | None:
    return float(((counts > 0).sum(axis=1) == 1).mean()) if len(counts) else None


def disagreements(counts: Indices) -> list[tuple[int, int, int]]:
    """Return each pair of labels and the number of items that got both, commonest first."""
    given = (counts > 0).astype(np.intp)
    together = given.T @ given
    pairs = [(a, b, int(together[a, b])) for a, b in combinations(range(counts.shape[1]), 2)]
    return sorted((pair for pair in pairs if pair[2]), key=lambda pair: -pair[2])
