"""Label shares with intervals clustered by interview, corrected by an audit where there is one.

The correction is prediction-powered inference with a tuned weight on the model (Angelopoulos,
Duchi and Zrnic, 2023): the coders' share in the sample, moved by as much as the model's labels
say that the sample differs from the whole.
"""

from dataclasses import dataclass

import numpy as np

from straightanswer.core.decision import Floats, Indices
from straightanswer.scoring.bootstrap import MIN_INTERVIEWS, Interval

# With fewer coded items, a group's correction would be mostly noise.
MIN_AUDITED = 20

# Student's t at 97.5%, which is close to linear in one over the degrees of freedom.
_FREEDOM = np.array([np.inf, 60, 30, 20, 15, 10, 8, 6, 5, 4, 3, 2, 1.5, 1])
_T = [1.96, 2.0, 2.042, 2.086, 2.131, 2.228, 2.306, 2.447, 2.571, 2.776, 3.182, 4.303, 6.017, 12.71]


@dataclass(frozen=True, slots=True)
class Shares:
    """One entry per label."""

    values: list[float]
    intervals: list[Interval] | None


@dataclass(frozen=True, slots=True)
class Audit:
    """A random sample of the items, as coders labelled it."""

    # The items' positions.
    items: Indices
    # The share of its coders that gave an item each label; last, that found it no question.
    coded: Floats


def shares(labels: Indices, width: int, interviews: Indices, weights: Floats) -> Shares:
    """Return the share of each of `width` labels, taking the labels as they are."""
    clusters = _renumbered(interviews)
    sums = _sums(labels, width, clusters, weights)
    sizes = sums.sum(axis=1)
    values = sums.sum(axis=0) / sizes.sum()
    if len(sizes) < MIN_INTERVIEWS:
        return Shares(values.tolist(), None)
    variance = (_influence(sums, sizes) ** 2).sum(axis=0)
    # Wilson's interval on the effective sample size stays honest for shares near 0 and 1. It is
    # never taken to be larger than that of independent items.
    independent = weights.sum() ** 2 / (weights**2).sum()
    size = np.full(width, independent)
    np.divide(values * (1 - values), variance, out=size, where=variance > 1e-15)
    reach = _critical_value(sizes) ** 2 / np.minimum(size, independent)
    middle = (values + reach / 2) / (1 + reach)
    half = np.sqrt(reach * values * (1 - values) + reach**2 / 4) / (1 + reach)
    return _clipped(values, middle - half, middle + half)


def corrected_shares(
    labels: Indices, width: int, interviews: Indices, weights: Floats, audit: Audit
) -> Shares:
    """Return the shares that the coders would have found, had they coded every item."""
    clusters = _renumbered(interviews)
    model_sums = _sums(labels, width + 1, clusters, weights)
    sizes = model_sums.sum(axis=1)
    model = np.eye(width + 1)[labels[audit.items]]
    sampled_weights, sampled_clusters = weights[audit.items], clusters[audit.items]

    trust = _trust(model, audit.coded)
    error_sums = np.zeros_like(model_sums)
    np.add.at(
        error_sums, sampled_clusters, sampled_weights[:, None] * (audit.coded - trust * model)
    )
    sampled_sizes = np.bincount(sampled_clusters, sampled_weights, len(sizes)).astype(float)
    values = trust * model_sums.sum(axis=0) / sizes.sum()
    values += error_sums.sum(axis=0) / sampled_sizes.sum()

    # Shares are of the real questions, so what the coders found to be none leaves the total.
    real = max(1 - values[-1], 1e-9)
    values = values[:-1] / real
    if np.count_nonzero(sampled_sizes) < MIN_INTERVIEWS:
        return _clipped(values)
    influence = trust * _influence(model_sums, sizes) + _influence(error_sums, sampled_sizes)
    influence = (influence[:, :-1] + influence[:, -1:] * values) / real
    # As if one more error had been seen: a sample with none does not show that there are none.
    variance = (influence**2).sum(axis=0) + 1 / len(model) ** 2
    half = _critical_value(sampled_sizes) * np.sqrt(variance)
    return _clipped(values, values - half, values + half)


def _renumbered(interviews: Indices) -> Indices:
    return np.unique(interviews, return_inverse=True)[1]


def _sums(labels: Indices, width: int, clusters: Indices, weights: Floats) -> Floats:
    cells = (int(clusters.max()) + 1) * width
    return np.bincount(clusters * width + labels, weights, cells).reshape(-1, width).astype(float)


def _influence(sums: Floats, sizes: Floats) -> Floats:
    """Return how far each interview moves a mean, allowing for its own pull on that mean."""
    pull = sizes[:, None] / sizes.sum()
    return np.asarray((sums - pull * sums.sum(axis=0)) / sizes.sum() / np.sqrt(1 - pull))


def _critical_value(sizes: Floats) -> float:
    """Interviews of unequal size count as fewer."""
    effective = sizes.sum() ** 2 / (sizes**2).sum()
    return float(np.interp(1 / max(effective - 1, 1), 1 / _FREEDOM, _T))


def _trust(model: Floats, coded: Floats) -> float:
    """Weigh the model by how well it tracks the coders, so that a poor one does no harm."""
    centred = model - model.mean(axis=0)
    spread = (centred**2).sum()
    return float(np.clip((centred * coded).sum() / spread, 0, 1)) if spread else 0.0


def _clipped(values: Floats, *bounds: Floats) -> Shares:
    clipped = [np.clip(figures, 0, 1).tolist() for figures in (values, *bounds)]
    return Shares(clipped[0], list(zip(*clipped[1:], strict=True)) if bounds else None)
