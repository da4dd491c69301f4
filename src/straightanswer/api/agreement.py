"""Agreement among coders and the model."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from pathlib import Path

import numpy as np

from straightanswer.api import coded
from straightanswer.api.coded import Level, Scale
from straightanswer.api.result_rows import (
    HAS_PREDICTIONS,
    ResultsGiven,
    TaxonomyGiven,
    labelled_items,
    names_file,
    opened,
)
from straightanswer.core.decision import Indices
from straightanswer.core.errors import InputError
from straightanswer.core.outcome import NOT_A_QUESTION
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.agreement import Agreement, Disagreement, Pair
from straightanswer.scoring import agreement as measures
from straightanswer.scoring.metrics import MISSING, encode
from straightanswer.store.codes import Codes

MODEL = "model"
ALL_PEOPLE = "all people"


def agreement(
    *sources: ResultsGiven,
    level: Level | None = None,
    taxonomy: TaxonomyGiven = None,
    store: str | Path | None = None,
) -> Agreement:
    """Compare the labels that different coders, and the model, gave the same exchanges.

    A source is a coded sheet, a table with `annotatorN` columns, `app` for the codes given in the
    web app, or results, which bring the model's own labels. `level` defaults to the finest shared.
    """
    labels = Taxonomy.named(taxonomy)
    sheets = [str(source) for source in sources if _is_coded(source)]
    runs = [source for source in sources if not _is_coded(source)]
    codes: Codes = {}
    models: list[str] = []
    for run in runs:
        name = f"{MODEL} {run if isinstance(run, str | Path | int) else len(models) + 1}"
        models.append(name if len(runs) > 1 else MODEL)
        with opened(run, taxonomy, store) as (results, its_labels):
            labels = its_labels
            # Gold carried in the results would repeat a coded table's, under another name.
            _merge(codes, _result_codes(results, models[-1], labels, with_gold=not sheets))
    _merge(codes, coded.read_codes(sheets, labels, store).items())

    shared = [given for given in codes.values() if len(given) > 1]
    if not shared:
        raise InputError(
            "No exchange has labels from two coders. Give coded sheets, with or without the "
            "results they were drawn from, or a table with 'annotator1', 'annotator2'..."
        )
    used = {label for given in shared for label in given.values()}
    fine = not labels.clarity_only and used <= {*labels.labels, NOT_A_QUESTION}
    scale = Scale(labels, level or ("evasion" if fine else "clarity"))
    names = [*scale.labels, *used & {NOT_A_QUESTION}]
    category: dict[str | None, str] = {label: scale.of_code(label) for label in used}
    coders = sorted({coder for given in shared for coder in given}, key=lambda c: (c in models, c))
    columns = [encode((category.get(given.get(c)) for given in shared), names) for c in coders]
    return _measured(np.stack(columns, axis=1), coders, models, names, scale.level)


def _is_coded(source: ResultsGiven) -> bool:
    if source == coded.FROM_APP:
        return True
    if not names_file(source):
        return False
    items = labelled_items(
        str(source), lambda names: HAS_PREDICTIONS(names) or coded.HAS_CODES(names)
    )
    return not any(HAS_PREDICTIONS(list(item.columns)) for item in islice(items, 1))


def _result_codes(
    results: Iterable[Result], model: str, taxonomy: Taxonomy, with_gold: bool
) -> Iterator[tuple[str, dict[str, str]]]:
    ids: Counter[str] = Counter()
    for result in results:
        given = coded.codes_of(result.item, taxonomy, "gold", sheet=False) if with_gold else {}
        if label := result.verdict.label:
            given[model] = label
        yield coded.numbered(ids, result.id), given


def _merge(codes: Codes, more: Iterable[tuple[str, dict[str, str]]]) -> None:
    for exchange_id, given in more:
        codes.setdefault(exchange_id, {}).update(given)


def _measured(
    codes: Indices, coders: list[str], models: list[str], labels: list[str], level: str
) -> Agreement:
    is_person = np.array([coder not in models for coder in coders])
    everyone = measures.label_counts(codes, len(labels))
    people = measures.label_counts(codes[:, is_person], len(labels))
    counts = people if len(people) else everyone
    pairs = (
        Pair(coders[one], coders[other], *measures.cohen_kappa(codes[:, one], codes[:, other]))
        for one, other in combinations(range(len(coders)), 2)
    )
    votes = dict(zip(coders, codes.T, strict=True))
    if is_person.sum() > 1:
        votes[ALL_PEOPLE] = codes[:, is_person].ravel()
    with_model = len(people) and not is_person.all()
    return Agreement(
        level=level,
        among=tuple(coder for coder in coders if coder not in models or not len(people)),
        items=len(counts),
        alpha=measures.krippendorff_alpha(counts),
        alpha_with_model=measures.krippendorff_alpha(everyone) if with_model else None,
        unanimous=measures.unanimous_share(counts),
        pairs=[pair for pair in pairs if pair.items],
        distributions={coder: _distribution(given, labels) for coder, given in votes.items()},
        disagreements=[
            Disagreement((labels[one], labels[other]), items, items / len(counts))
            for one, other, items in measures.disagreements(counts)
        ],
    )


def _distribution(given: Indices, labels: list[str]) -> dict[str, float]:
    counts = np.bincount(given[given != MISSING], minlength=len(labels))
    return dict(zip(labels, (counts / counts.sum()).tolist(), strict=True))
