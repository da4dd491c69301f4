"""Seeded resampling of whole interviews, whose items are not independent of each other."""

from collections.abc import Sequence

import numpy as np

from straightanswer.core.decision import Floats, Indices

RESAMPLES = 2000
# With fewer, an interval would say more about the resampling than about the data.
MIN_INTERVIEWS = 5
# Past this many, interviews are pooled at random. Sums of independent interviews resample to the
# same distribution, and the cost stops growing.
MAX_UNITS = 2000

Interval = tuple[float, float]


def number(names: Sequence[str | None]) -> Indices:
    """Number the interviews in sorted order. An item without one stands alone."""
    known = {name: index for index, name in enumerate(sorted(filter(None, set(names))))}
    numbers = np.fromiter((known.get(name or "", -1) for name in names), np.intp, len(names))
    alone = numbers < 0
    numbers[alone] = len(known) + np.arange(alone.sum())
    return numbers


def pooled(interviews: Indices, seed: int) -> Indices:
    """Return the unit that each item is resampled in."""
    count = int(interviews.max()) + 1
    if count <= MAX_UNITS:
        return interviews
    return np.asarray((np.random.default_rng(seed).permutation(count) % MAX_UNITS)[interviews])


def draws(units: int, seed: int) -> Floats:
    """Return how often each resample draws each unit, as [resample, unit]."""
    drawn = np.random.default_rng(seed).integers(units, size=(RESAMPLES, units))
    drawn += np.arange(RESAMPLES)[:, None] * units
    counts = np.bincount(drawn.ravel(), minlength=drawn.size)
    return counts.reshape(drawn.shape).astype(np.float64)


def middle_95(values: Floats) -> Interval:
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
