"""The bundled model through the CLI, against DeBERTa-v3-base in fp32 under transformers.

    python benchmarks/local_speed.py TABLE... [--rows 3000] [--baseline-rows 48]

The CLI's time includes start-up, reading, the store and writing. The baseline's covers only
tokenising and the model, on rows spread evenly over the same input. Both use every core.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from straightanswer.local.model import LocalModel
from straightanswer.reading.inputs import read_items
from straightanswer.report.rows import exchange_row, write_rows

BASELINE = "cross-encoder/nli-deberta-v3-base"


def time_cli(items):
    """Return wall seconds, CPU seconds and peak megabytes, with an empty store."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "rows.jsonl")
        write_rows(map(exchange_row, items), table)
        command = [Path(sys.executable).with_name("straightanswer"), "label", table]
        start = time.perf_counter()
        subprocess.run(
            [*command, "-o", Path(folder, "out.jsonl")],
            env=os.environ | {"STRAIGHTANSWER_HOME": folder},
            stdout=subprocess.DEVNULL,
            check=False,
        )
        wall = time.perf_counter() - start
        assert len(Path(folder, "out.jsonl").read_bytes().splitlines()) == len(items)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def time_single_calls(exchanges):
    model, seconds = LocalModel.load(), []
    for exchange in exchanges:
        start = time.perf_counter()
        model.label([exchange])
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def time_baseline(exchanges):
    """One row per call: on a CPU, padding costs more than batching saves."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BASELINE)
    model = AutoModelForSequenceClassification.from_pretrained(BASELINE, dtype=torch.float32)

    @torch.inference_mode()
    def label(exchange):
        texts = exchange.sub_question, exchange.answer
        model(**tokenizer(*texts, truncation=True, max_length=512, return_tensors="pt"))

    label(exchanges[0])
    wall, cpu = time.perf_counter(), time.process_time()
    for exchange in exchanges:
        label(exchange)
    return time.perf_counter() - wall, time.process_time() - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--rows", type=int, default=3000)
    parser.add_argument("--baseline-rows", type=int, default=48)
    given = parser.parse_args()
    items = list(islice(read_items(given.tables), given.rows))
    sample = [item.exchange for item in items[:: max(1, len(items) // given.baseline_rows)]]

    wall, cpu, megabytes = time_cli(items)
    print(f"CLI: {len(items)} rows, {len(items) / wall:.1f} a second, peak {megabytes:.0f} MB")
    print(f"One warm call: median {1000 * time_single_calls(sample):.1f} ms")
    base_wall, base_cpu = time_baseline(sample)
    print(f"Baseline: {len(sample)} rows, {len(sample) / base_wall:.2f} a second")
    scale = len(items) / len(sample)
    print(
        f"Ratio: {scale * base_wall / wall:.0f} by the clock, {scale * base_cpu / cpu:.0f} by CPU"
    )


if __name__ == "__main__":
    main()
