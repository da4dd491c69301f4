"""Memory and time as the input grows, the store at a million verdicts, and Dask.

    python benchmarks/scale.py [growth] [store] [dask] [profile]

Growth uses one-sentence answers: the less the model has to do, the more the rest shows.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path
from time import perf_counter, process_time, thread_time

import invented

import straightanswer as sa
from straightanswer.local.model import LocalModel
from straightanswer.reading.inputs import read_items
from straightanswer.store.database import Store
from straightanswer.store.results import save_results
from straightanswer.store.runs import finish_run, start_run


def command(*arguments):
    """Return a command's seconds, CPU seconds and peak megabytes."""
    start = perf_counter()
    line = [sys.executable, "-m", "straightanswer", *map(str, arguments)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def growth():
    measured = []
    for size in (20_000, 200_000):
        data = invented.write(Path(f"{size}.jsonl"), size, sentences=1)
        measured.append(command("label", data, "-o", "out.jsonl", "--store", f"{size}.sqlite"))
        print(
            "{:,} exchanges: {:.0f} s, {:.0f} s of CPU, peak {:.0f} MB".format(size, *measured[-1])
        )
    took, worked, held = (large / small for small, large in zip(*measured, strict=True))
    print(f"Ten times the input: time {took:.1f}, CPU time {worked:.1f}, memory {held:.2f} times")


def store(size=500_000):
    """Two runs of half a million, which repeat a few real verdicts over distinct rows."""
    verdicts = [result.verdict for result in sa.label(list(invented.rows(997)), store=False)]
    data = invented.write(Path("many.jsonl"), size, sentences=1)
    start = perf_counter()
    with Store.open() as opened:
        for shift in range(2):
            taxonomy, items = sa.Taxonomy.default(), read_items(data)
            run = start_run(opened, method="local", taxonomy=taxonomy, inputs=[], settings={})
            for first in range(0, size, 500):
                chunk = list(islice(items, 500))
                save_results(opened, run, first, chunk, verdicts[shift : shift + len(chunk)])
            finish_run(opened, run, "done")
        megabytes = opened.path.stat().st_size / 1e6
    print(
        f"A million verdicts: read and stored in {perf_counter() - start:.0f} s, {megabytes:.0f} MB"
    )
    small = invented.write(Path("few.jsonl"), 20)
    for arguments in (["runs"], ["label", small], ["runs", "compare", "1", "2"]):
        print(
            "{}: {:.1f} s, {:.1f} s of CPU, peak {:.0f} MB".format(
                " ".join(map(str, arguments)), *command(*arguments)
            )
        )


def dask(size=3000):
    from straightanswer.runs.cluster import local_cluster

    data, speeds = invented.write(Path("spread.jsonl"), size), []
    for workers in (1, 2):
        with local_cluster(workers) as cluster:
            options = {"scheduler": cluster.scheduler_address, "store": False}
            sa.label(list(invented.rows(128, seed=1)), **options)
            start = perf_counter()
            sa.label(data, **options)
            speeds.append(size / (perf_counter() - start))
        print(f"{workers} one-core worker(s): {speeds[-1]:.0f} exchanges a second")
    print(f"Two workers: {speeds[1] / speeds[0]:.2f} times one")


def profile(size=3000):
    session, inside = LocalModel.load()._session, []
    run = session.run

    def timed(*arguments):
        start = thread_time()
        outputs = run(*arguments)
        inside.append(thread_time() - start)
        return outputs

    session.run = timed
    data = invented.write(Path("profiled.jsonl"), size)
    start = process_time()
    sa.Labelling(data).write("out.jsonl")
    print(f"Inside the model: {sum(inside) / (process_time() - start):.0%} of the CPU time")
    session.run = run

    calls = []
    for row in invented.rows(200, seed=2):
        start = perf_counter()
        sa.label_answer(row["question"], row["answer"])
        calls.append(perf_counter() - start)
    print(f"A warm label_answer: median {1000 * statistics.median(calls):.1f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, store, dask, profile)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["STRAIGHTANSWER_HOME"] = folder
            parts[name]()
            os.chdir(Path.home())
