"""The competition's metrics, on arrays.

`predicted` holds each item's label as a position in the list of labels, or MISSING.
`accepted` has a row per item and a column per label, true where some annotator chose that label.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from straightanswer.core.decision import Floats, Indices

Accepted = NDArray[np.bool_]
MISSING = -1


def encode(predicted: Iterable[str | None], labels: Sequence[str]) -> Indices:
    """Turn label names into positions. Anything that is not a label is MISSING, and so wrong."""
    position: dict[str | None, int] = {label: index for index, label in enumerate(labels)}
    return np.fromiter((position.get(label, MISSING) for label in predicted), np.intp)


def votes(references: Sequence[Sequence[str]], labels: Sequence[str]) -> NDArray[np.int16]:
    """Count how many annotators gave each item each label."""
    items = np.repeat(np.arange(len(references)), [len(given) for given in references])
    chosen = encode(chain.from_iterable(references), labels)
    counts = np.zeros((len(references), len(labels)), np.int16)
    np.add.at(counts, (items[chosen != MISSING], chosen[chosen != MISSING]), 1)
    return counts


def accept(references: Sequence[Sequence[str]], labels: Sequence[str]) -> Accepted:
    return votes(references, labels) > 0


def hits(predicted: Indices, accepted: Accepted) -> NDArray[np.bool_]:
    """Tell which predictions match any annotator."""
    return np.asarray((predicted != MISSING) & accepted[np.arange(len(predicted)), predicted])


def tally(predicted: Indices, accepted: Accepted, groups: Indices | None = None) -> Floats:
    """Count true positives, false positives and false negatives, as [group, 3, label].

    A hit is one true positive and costs the other annotators' labels nothing. A miss is one false
    positive, and a false negative for each distinct label that an annotator gave.
    """
    if groups is None:
        groups = np.zeros(len(predicted), np.intp)
    width, height = accepted.shape[1], int(groups.max(initial=0)) + 1
    hit = hits(predicted, accepted)
    wrong = ~hit & (predicted != MISSING)
    missed_item, missed_label = np.nonzero(accepted & ~hit[:, None])
    cells = (
        groups[hit] * width + predicted[hit],
        groups[wrong] * width + predicted[wrong],
        groups[missed_item] * width + missed_label,
    )
    counts = [np.bincount(cell, minlength=height * width).reshape(height, width) for cell in cells]
    return np.stack(counts, axis=1).astype(np.float64)


def f1_of(counts: Floats) -> Floats:
    """Return each label's F1 from [..., 3, label] counts."""
    true, false, missed = np.moveaxis(counts, -2, 0)
    return np.asarray(2 * true / np.maximum(2 * true + false + missed, 1))


def macro_f1_of(counts: Floats) -> Floats:
    """Average F1 over the labels that were predicted or missed at least once."""
    in_play = (counts.sum(axis=-2) > 0).sum(axis=-1)
    return np.asarray(f1_of(counts).sum(axis=-1) / np.maximum(in_play, 1))


def macro_f1(predicted: Indices, accepted: Accepted) -> float:
    """Return macro-F1 by the multi-reference rule. Cheap enough for a grid search.

    >>> labels = ["a", "b"]
    >>> macro_f1(encode(["a", "b"], labels), accept([["a", "b"], ["b"]], labels))
    1.0
    """
    return float(macro_f1_of(tally(predicted, accepted))[0])


def accuracy(predicted: Indices, accepted: Accepted) -> float:
    return float(hits(predicted, accepted).mean())


def confusion(predicted: Indices, given: NDArray[np.int16]) -> Indices:
    """Count items as [gold, predicted], with a last column for missing predictions.

    A hit lies on the diagonal. A miss counts once, under the label with most votes.
    """
    width = given.shape[1]
    gold = np.where(hits(predicted, given > 0), predicted, given.argmax(axis=1))
    cells = gold * (width + 1) + np.where(predicted == MISSING, width, predicted)
    return np.bincount(cells, minlength=width * (width + 1)).reshape(width, width + 1)
