"""A `matrix:` as the list of its combinations."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import PurePath
from typing import Any

from straightanswer.core.errors import InputError

MAX_RUNS = 2000
# The values of these keys say enough without the key.
_SELF_EXPLAINING = ("model", "name", "provider", "strategy", "type", "taxonomy", "prompt", "data")
_TITLE_WIDTH = 60


@dataclass(frozen=True, slots=True)
class Choice:
    """One value on one axis: what it is called, and the dotted keys that it sets."""

    axis: str
    title: str
    changes: Mapping[str, Any]


def combinations(matrix: Any) -> list[tuple[Choice, ...]]:
    """Return one choice per axis for each run, the last axis changing fastest.

    An axis is a key with a list of values, or any name with named sets of keys.

    >>> [[choice.title for choice in run] for run in combinations({"strategy.k": [3, 5]})]
    [['k=3'], ['k=5']]
    """
    if not isinstance(matrix, Mapping):
        raise InputError("matrix: expected keys, each with a list of values.")
    axes = [_choices(str(axis), values) for axis, values in matrix.items()]
    if (runs := math.prod(map(len, axes))) > MAX_RUNS:
        raise InputError(f"matrix: it makes {runs:,} runs, and the limit is {MAX_RUNS:,}.")
    return list(product(*axes))


def _choices(axis: str, values: Any) -> list[Choice]:
    if values and isinstance(values, list):
        titles = [_title(axis.split(".")[-1], value) for value in values]
        titles = [
            title if titles.count(title) == 1 else f"{title} #{number}"
            for number, title in enumerate(titles, 1)
        ]
        return [Choice(axis, t, {axis: value}) for t, value in zip(titles, values, strict=True)]
    named = values and isinstance(values, Mapping)
    if named and all(isinstance(changes, Mapping | None) for changes in values.values()):
        return [Choice(axis, str(title), changes or {}) for title, changes in values.items()]
    raise InputError(
        f"matrix.{axis}: expected a list of values, or names that each have keys under them. "
        "Reach an inner key with dots: model.temperature."
    )


def _title(key: str, value: Any) -> str:
    text = "…" if "password" in key else " ".join(_text(value).split())
    if key in ("prompt", "taxonomy", "data", "library") and " " not in text:
        text = PurePath(text).stem
    text = text if key in (*_SELF_EXPLAINING, "version") else f"{key}={text}"
    return text[:_TITLE_WIDTH]


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return " ".join(
            _title(str(key).split(".")[-1], inner)
            for key, inner in value.items()
            if key != "provider"
        )
    if isinstance(value, list):
        return "+".join(map(_text, value)) or "none"
    if isinstance(value, str):
        # An address may hold a key, and a title is stored.
        return "…" if "://" in value else value
    return "none" if value is None else str(value).lower()
