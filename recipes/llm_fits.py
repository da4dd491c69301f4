"""Fit the default decision rules of `packed` and `cascade`. Run it with new bundled weights.

    python recipes/llm_fits.py DATA

They are fitted on QEvasion train, with a frontier model's recorded distributions. The items listed
in llm-validation.txt are left out: docs/accuracy.md compares the LLM methods on them.
"""

import sys
from pathlib import Path

import numpy as np
import yaml
from bundled_data import read

from straightanswer.core.gold import gold_of
from straightanswer.learning.calibrating import Sample, fit_sample
from straightanswer.learning.encoder.measure import raw_rows
from straightanswer.local.model import LocalModel
from straightanswer.methods.fits import BUNDLED
from straightanswer.reading.inputs import read_items
from straightanswer.scoring.calibration import SureTargets

# One annotator disagrees with a right verdict more often than a majority does.
SURE = SureTargets(clarity=0.85, word=0.6, unanswered=0.85)
VALIDATION = set(map(int, Path(__file__).with_name("llm-validation.txt").read_text().split()))


def main(qevasion):
    model = LocalModel.load()
    recorded = {
        row["index"]: [row["probabilities"].get(label, 0) for label in model.taxonomy.labels]
        for row in read(qevasion / "train-model-labelled.jsonl")
        if row["probabilities"] and row["index"] not in VALIDATION
    }
    items = [i for i in read_items(qevasion / "train.jsonl") if i.columns["index"] in recorded]
    golds = [gold_of(item, model.taxonomy) for item in items]
    llm = np.array([recorded[item.columns["index"]] for item in items])
    local = np.array(raw_rows(model.label([item.exchange for item in items])))
    for method, blended in (("packed", None), ("cascade", local)):
        fit = fit_sample(Sample(llm, blended, golds), model.taxonomy, SURE)
        values = fit.model_dump(by_alias=True, exclude={"blend"} if blended is None else None)
        heading = f"# Written by recipes/llm_fits.py, from {len(items):,} QEvasion train items.\n"
        (BUNDLED / f"{method}.yaml").write_text(heading + yaml.safe_dump(values, sort_keys=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "qevasion")
