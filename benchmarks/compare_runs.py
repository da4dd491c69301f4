"""Time `runs compare` on invented verdicts, against loading them as whole results.

python benchmarks/compare_runs.py [VERDICTS]
"""

import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from straightanswer.api.runs import compare_runs
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.store.database import Store
from straightanswer.store.results import save_results, stored_results
from straightanswer.store.runs import find_run, finish_run, start_run

CHUNK = 5000
TAXONOMY = Taxonomy.default()


def add_run(store, name, count):
    run_id = start_run(store, method="local", taxonomy=TAXONOMY, inputs=[], settings={}, name=name)
    chance, labels = random.Random(name), TAXONOMY.labels
    verdicts = [Verdict(clarity=TAXONOMY.parents[label], evasion=label) for label in labels]
    for first in range(0, count, CHUNK):
        items = [
            Item(
                Exchange.of("Why?", "Because.", f"Part {row}?", interview=f"talk {row // 40}"),
                {"index": row, "evasion_label": labels[row % len(labels)]},
            )
            for row in range(first, min(first + CHUNK, count))
        ]
        save_results(store, run_id, first, items, chance.choices(verdicts, k=len(items)))
    finish_run(store, run_id, "done")


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main(verdicts):
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "store.sqlite") as store:
        for name in "ab":
            add_run(store, name, verdicts // 2)
        compared = cpu_seconds(lambda: compare_runs(1, 2, store=store.path))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        loaded = cpu_seconds(
            lambda: [sum(1 for _ in stored_results(store, find_run(store, run))) for run in "ab"]
        )
    print(f"{verdicts:,} verdicts, scored and tested: {compared:.1f} s of CPU, {peak} MB at most")
    print(f"only loading them as results: {loaded:.1f} s, {loaded / compared:.1f} times as long")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
