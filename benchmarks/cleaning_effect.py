"""Measure what each cleaning step does to the local model's scores.

python benchmarks/cleaning_effect.py [GOLD_TABLE]
"""

import sys

import straightanswer as sa
from straightanswer.core.gold import gold_of
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.reading.cleaning import STEPS, clean
from straightanswer.report.table import Table
from straightanswer.scoring.scores import Comparison, compare_verdicts


def change(found: Comparison) -> str:
    interval = " ({:+.3f} to {:+.3f})".format(*found.interval) if found.interval else ""
    return f"{found.difference:+.3f}{interval}"


def main(table: str) -> None:
    taxonomy = Taxonomy.default()
    plain = list(sa.label(table, store=False))
    exchanges = [result.item.exchange for result in plain]
    golds = [gold_of(result.item, taxonomy) for result in plain]
    interviews = [result.interview for result in plain]
    rows = []
    for name, steps in {"none": (), **{step: (step,) for step in STEPS}, "all five": STEPS}.items():
        cleaned = list(sa.label(table, clean=steps, store=False)) if steps else plain
        edited = sum(clean(exchange, steps).exchange != exchange for exchange in exchanges)
        relabelled = sum(a.label != b.label for a, b in zip(plain, cleaned, strict=True))
        row = [name, edited, relabelled]
        for found in compare_verdicts(plain, cleaned, golds, interviews, taxonomy).values():
            row += [found.second, change(found) if steps else None]
        rows.append(row)
    columns = ["step", "items edited", "labels changed", "clarity", "change", "evasion", "change"]
    Table(columns, rows).print("markdown")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "qevasion:dev")
