"""A random sample of results, for people to code without seeing the model's labels."""

from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from straightanswer.api.result_rows import ResultsGiven, TaxonomyGiven, opened
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import text_hash
from straightanswer.core.outcome import FAILED, INTERRUPTED, NOT_A_QUESTION
from straightanswer.core.result import Result
from straightanswer.report.rows import check_output, write_rows

DEFAULT_SIZE = 200


def audit(
    results: ResultsGiven,
    output: str | Path | None = None,
    *,
    size: int = DEFAULT_SIZE,
    seed: int = 0,
    taxonomy: TaxonomyGiven = None,
    store: str | Path | None = None,
) -> list[dict[str, Any]]:
    """Return the rows of a coding sheet, and write it to `output` if that is given."""
    if output:
        check_output(Path(output))
        if Path(output).exists():
            raise InputError(
                f"{output}: it exists, and may hold someone's coding. Name a new file."
            )
    with opened(results, taxonomy, store) as (rows, labels):
        sheet = [_blind_row(result) for result in draw_sample(rows, size, seed)]
    if not sheet:
        raise InputError("There is no labelled, uninterrupted exchange to draw from.")
    if output:
        write_rows(sheet, Path(output), choices={"label": (*labels.labels, NOT_A_QUESTION)})
    return sheet


def draw_sample(results: Iterable[Result], size: int = DEFAULT_SIZE, seed: int = 0) -> list[Result]:
    """Draw distinct exchanges with equal chances, in random order.

    The draw does not depend on the order of the results, and a larger one starts with a smaller
    one. So a sample that is coded only part of the way down is still a random sample.
    """
    ranks: list[str] = []
    sample: list[Result] = []
    for result in results:
        if left_out_as(result, by_model=True):
            continue
        rank = text_hash(str(seed), result.id)
        at = bisect_left(ranks, rank)
        if at < size and ranks[at : at + 1] != [rank]:
            ranks.insert(at, rank)
            sample.insert(at, result)
            del ranks[size:], sample[size:]
    return sample


def left_out_as(result: Result, by_model: bool) -> str | None:
    """Say why a result is outside the rates. An audit samples exactly those that are inside.

    With `by_model`, a person's label does not bring in what the model could not judge.
    """
    if result.status == "ok" and result.label is None:
        return NOT_A_QUESTION
    if (result.verdict if by_model else result).status != "ok":
        return FAILED
    if result.interrupted and (by_model or result.labelled_by == "model"):
        return INTERRUPTED
    return None


def _blind_row(result: Result) -> dict[str, Any]:
    """Neither the model's labels nor the speakers' names are shown."""
    texts = {name: getattr(result, name) for name in ("sub_question", "question", "answer")}
    return {"id": result.id, **texts, "label": None, "coder": None}
