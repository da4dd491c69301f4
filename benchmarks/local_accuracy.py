"""The tables of the model card.

    python benchmarks/local_accuracy.py TABLES [MODEL_FOLDER]

TABLES is the folder that recipes/bundled_data.py wrote.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from straightanswer.core.exchange import Exchange
from straightanswer.learning.encoder.dataset import examples_from
from straightanswer.learning.encoder.measure import measure
from straightanswer.local.model import LocalModel
from straightanswer.reading.inputs import read_items
from straightanswer.report.table import Table
from straightanswer.scoring.scores import score_verdicts

SWAPS = {
    "names": "Trump Biden, Obama Bush, Clinton Reagan, Pelosi McConnell, Putin Merkel, "
    "Cheney Harris, Romney Kerry, Donald Joe, Hillary Sarah",
    "parties": "Republican Democrat, Republicans Democrats, conservative liberal",
}
LENGTHS = {50: "Under 50 words", 200: "50 to 199", 500: "200 to 499", sys.maxsize: "500 or more"}


def share(flags):
    flags = list(flags)
    return f"{fmean(flags):.1%}" if flags else ""


def show(title, columns, rows):
    print(Table(columns, rows, title).render("markdown"))


def scores_table(title, groups, model):
    def bounded(score, interval):
        return f"{score:.3f}" + (" ({:.2f} to {:.2f})".format(*interval) if interval else "")

    rows = []
    for name, pairs in groups.items():
        found = measure(name, *zip(*pairs, strict=True), model.taxonomy, model.calibration)
        clarity = bounded(found.clarity_f1, found.clarity_interval)
        evasion = bounded(found.evasion_f1, found.evasion_interval)
        rest = found.clarity_accuracy, found.calibration_error, found.evidence_found
        rows.append((name, found.items, clarity, evasion, *rest))
    columns = "Set", "Items", "Clarity", "Evasion", "Accuracy", "Calibration error", "Evidence"
    show(title, columns, rows)


def label_table(sets, taxonomy):
    scores = [
        score_verdicts(
            [verdict for _, verdict in pairs],
            [example.gold for example, _ in pairs],
            [example.interview for example, _ in pairs],
            taxonomy,
        )
        for pairs in sets.values()
    ]
    rows = []
    for level in ("clarity", "evasion"):
        for label in getattr(scores[0], level).per_label:
            each = [getattr(score, level).per_label[label] for score in scores]
            rows.append((label, *(x for s in each for x in (s.precision, s.recall, s.f1))))
    show("By label", ["Label", *(f"{n} {x}" for n in sets for x in ("P", "R", "F1"))], rows)


def coverage_table(sets, taxonomy):
    rules = {
        f"Confidence from {floor}": lambda verdict, floor=floor: verdict.confidence >= floor
        for floor in (0, 0.6, 0.7, 0.8, 0.9)
    } | {"Not unsure": lambda verdict: not verdict.unsure}
    rows = []
    for name, rule in rules.items():
        rows.append([name])
        for pairs in sets.values():
            right = [v.clarity in example.gold.clarity for example, v in pairs if rule(v)]
            rows[-1] += [f"{len(right) / len(pairs):.1%}", share(right)]
    show("Coverage", ["Kept", *(f"{n} {x}" for n in sets for x in ("kept", "right"))], rows)
    for name, pairs in sets.items():
        agreed = [
            any(taxonomy.plain[label] == taxonomy.unanswered for label in example.gold.evasion)
            for example, verdict in pairs
            if not verdict.unsure and taxonomy.plain[verdict.evasion] == taxonomy.unanswered
        ]
        print(f"{name}: an annotator agrees with {share(agreed)} of {len(agreed)} accusations\n")


def swap_table(pairs, model):
    rows = []
    for kind, listed in SWAPS.items():
        cast = dict(pair.split() for pair in listed.split(", "))
        cast |= {new: old for old, new in cast.items()}

        def swap(text, cast=cast):
            return re.sub(r"[A-Za-z]+", lambda word: cast.get(word[0], word[0]), text)

        touched = [
            (swapped, verdict)
            for each, verdict in pairs
            if (swapped := Exchange.of(*map(swap, (each.question, each.answer, each.sub_question))))
            != each.exchange
        ]
        after = model.label([swapped for swapped, _ in touched])
        flips = [new.clarity != old.clarity for new, (_, old) in zip(after, touched, strict=True)]
        rows.append((kind, len(flips), share(flips), f"{sum(flips) / len(pairs):.1%}"))
    show("Swaps", ("Swapped", "Items with one", "Changed, of those", "Changed, of all"), rows)


def main(tables, folder):
    model = LocalModel.load(folder)

    def labelled(items):
        examples = examples_from(items, model.taxonomy, print)
        verdicts = model.label([example.exchange for example in examples])
        return list(zip(examples, verdicts, strict=True))

    sets = {
        name: labelled(read_items(tables / f"qevasion-{split}.jsonl"))
        for name, split in (("Validation", "train"), ("Dev", "dev"))
    }
    scores_table("Labelled by people", sets, model)
    by_source, by_length = defaultdict(list), {name: [] for name in LENGTHS.values()}
    for item in read_items(tables / "held-out.jsonl"):
        by_source[item.columns["collection"]].append(item)
    scores_table("By source", {name: labelled(rows) for name, rows in by_source.items()}, model)
    for pair in sets["Validation"]:
        words = len(pair[0].answer.split())
        by_length[next(name for limit, name in LENGTHS.items() if words < limit)].append(pair)
    scores_table("By answer length, on validation", by_length, model)
    label_table(sets, model.taxonomy)
    coverage_table(sets, model.taxonomy)
    swap_table(sets["Validation"], model)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
