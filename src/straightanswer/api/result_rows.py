"""Files that `label` wrote, and other tables of labels, read back."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from straightanswer.api.results import load_results
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item
from straightanswer.core.result import ROW_FIELDS, Correction, Result
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.core.verdict import Verdict
from straightanswer.reading import hub
from straightanswer.reading.inputs import ReadOptions, Source, expand
from straightanswer.reading.sources import ignore, suffix_of
from straightanswer.reading.tables.cells import (
    IsHeader,
    Row,
    as_flag,
    as_nested,
    as_number,
    as_text,
)
from straightanswer.reading.tables.exchanges import items_from_rows
from straightanswer.reading.tables.rows import FORMATS, having, read_rows

ResultsGiven = str | Path | int | Iterable[Result]
"""A file that `label` wrote, the name or number of a stored run, or results in memory."""
TaxonomyGiven = str | Path | Taxonomy | None

HAS_PREDICTIONS = having("clarity", "evasion", "prediction")
_ROW_FIELDS = frozenset(ROW_FIELDS)
# Any other status, such as a user's own "checked", leaves a row its labels.
_UNLABELLED = ("failed", "pending", "error")


@dataclass(frozen=True, slots=True)
class _ItemInTable(Item):
    """`place` is the row's own. A result's `source` and `location` are those of its question."""

    place: str = ""


def labelled_items(table: str | Path | Source, is_header: IsHeader) -> Iterator[Item]:
    """Yield a table's rows as items. Tables of labels need not have the texts."""
    for source in expand(table):
        yield from _items_in(source, is_header)


def _items_in(source: Source, is_header: IsHeader) -> Iterator[Item]:
    place = ""

    def rows() -> Iterator[Row]:
        nonlocal place
        for row in read_rows(source, is_header):
            place = row.place
            yield row

    for item in items_from_rows(rows(), ("question", "answer"), source.name, ReadOptions(), ignore):
        yield _ItemInTable(item.exchange, item.columns, f"{source.name}, {place}")


def read_results(table: str | Path | Source, taxonomy: Taxonomy) -> Iterator[Result]:
    """Yield the results in a file that `label` wrote."""
    for item in labelled_items(table, HAS_PREDICTIONS):
        if not HAS_PREDICTIONS(list(item.columns)):
            raise InputError(
                f"{place_of(item)}: no 'clarity' or 'evasion' column. Give the output of `label`."
            )
        yield result_of(item, taxonomy)


def result_of(item: Item, taxonomy: Taxonomy) -> Result:
    """Rebuild a result from a row's columns."""
    cells = keyed(item)
    carried = {k: v for k, v in item.columns.items() if k.strip().lower() not in _ROW_FIELDS}
    exchange = replace(item.exchange, id=as_text(cells["id"])) if cells.get("id") else item.exchange
    evidence = as_text(cells.get("evidence"))
    start = exchange.answer.find(evidence) if evidence else -1
    probabilities = as_nested(cells.get("probabilities"))
    verdict = replace(
        model_verdict(item, taxonomy),
        probabilities={k: v for k, v in probabilities.items() if v is not None}
        if isinstance(probabilities, dict)
        else None,
        runner_up=as_text(cells.get("runnerup")) or None,
        confidence=as_number(cells.get("confidence")),
        unsure=bool(as_flag(cells.get("unsure"))),
        evidence=(start, start + len(evidence)) if start >= 0 else None,
        explanation=as_text(cells.get("explanation")) or None,
        model=as_text(cells.get("model")) or None,
    )
    result = Result.build(Item(exchange, carried), verdict, as_text(cells.get("method")), taxonomy)
    if verdict.evidence:
        result = replace(
            result,
            evidence_location=as_text(cells.get("evidencelocation")) or None,
            evidence_speaker=as_text(cells.get("evidencespeaker")) or None,
        )
    if cells.get("labelledby") != "person":
        return result
    clarity, evasion = _levels(cells.get("clarity"), cells.get("evasion"), item, taxonomy)
    correction = Correction(reviewer="", label=evasion or clarity, not_a_question=not clarity)
    return result.corrected(correction, taxonomy)


def model_verdict(item: Item, taxonomy: Taxonomy) -> Verdict:
    """Return the model's own labels in a row, never a person's correction of them."""
    cells = keyed(item)
    if cells.get("labelledby") == "person":
        given = cells.get("modelclarity"), cells.get("modelevasion")
    elif label_key(as_text(cells.get("status"))) in _UNLABELLED:
        given = None, None
    else:
        given = cells.get("clarity"), cells.get("evasion") or cells.get("prediction")
    clarity, evasion = _levels(*given, item, taxonomy)
    if clarity is None:
        return Verdict.failed(as_text(cells.get("error")) or "no label")
    return Verdict(clarity=clarity, evasion=evasion)


def levels_of(text: str, taxonomy: Taxonomy, place: str) -> tuple[str, str | None]:
    """Return the clarity and evasion labels that a label of either level stands for."""
    if label := taxonomy.find(text):
        return taxonomy.levels(label)
    if clarity := taxonomy.find_clarity(text):
        return clarity, None
    hint = suggest(text, dict.fromkeys((*taxonomy.labels, *taxonomy.clarity_labels)))
    raise InputError(f"{place}: unknown label '{text[:60]}'. {hint} Other labels need --taxonomy.")


def keyed(item: Item) -> dict[str, Any]:
    """Return a row's cells by `label_key` of their column names."""
    return dict(zip(_keys(tuple(item.columns)), item.columns.values(), strict=True))


@lru_cache(maxsize=64)
def _keys(names: tuple[str, ...]) -> list[str]:
    return list(map(label_key, names))


def place_of(item: Item) -> str:
    if isinstance(item, _ItemInTable):
        return item.place
    return f"{item.exchange.source}, {item.exchange.location}"


def _levels(
    coarse: Any, fine: Any, item: Item, taxonomy: Taxonomy
) -> tuple[str | None, str | None]:
    coarse, fine = as_text(coarse), as_text(fine)
    clarity = evasion = None
    if fine and not (coarse and taxonomy.clarity_only):
        clarity, evasion = levels_of(fine, taxonomy, place_of(item))
    if coarse:
        clarity = taxonomy.find_clarity(coarse) or levels_of(coarse, taxonomy, place_of(item))[0]
    return clarity, evasion


@contextmanager
def opened(
    results: ResultsGiven, taxonomy: TaxonomyGiven = None, store: str | Path | None = None
) -> Iterator[tuple[Iterable[Result], Taxonomy]]:
    """Yield results as a stream, with their taxonomy, from a file, a stored run or memory."""
    if not isinstance(results, str | Path | int):
        yield results, Taxonomy.named(taxonomy or getattr(results, "taxonomy", None))
    else:
        stream = load_results(results, store, taxonomy)
        yield stream, stream.taxonomy


def names_file(given: ResultsGiven) -> bool:
    """Tell a file from the name or number of a stored run."""
    if not isinstance(given, str):
        return isinstance(given, Path)
    named = given == "-" or given.startswith(hub.PREFIX) or suffix_of(given) in FORMATS
    return named or Path(given).expanduser().exists()


def check_not_input(output: Path, *inputs: str | Path | None) -> None:
    if any(given and Path(given).resolve() == output.resolve() for given in inputs):
        raise InputError(f"{output}: this is one of the inputs. Name another file to write.")
