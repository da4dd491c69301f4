"""Every feature through the CLI, the Python API and the web API, on a small and a large input.

    python benchmarks/interfaces.py [--large 1000] [--only WORD]

Cells are seconds for the small input, then for the large. The last column is the baseline ratio:
the API's time on the large input over that of labelling it locally in the same run. LLM methods
call a mock in this process that answers at once, on a fifth of the rows.
"""

import argparse
import base64
import os
import socket
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import httpx2
import invented
from support.bolt_server import PASSWORD, USER, bolt_server
from support.experiments import any_method
from support.mock_server import MockServer
from support.packs import answer_pack

import straightanswer as sa
from straightanswer.methods.registry import METHODS
from straightanswer.report.table import Table

SMALL = 20
COMMAND = [sys.executable, "-m", "straightanswer"]
_numbers = count()


@dataclass
class Feature:
    name: str
    cli: list
    api: Callable
    web: Callable | None = None


def fresh(suffix=""):
    return Path(f"scratch-{next(_numbers)}{suffix}")


def upload(path, **more):
    return {"name": path.name, "content": base64.b64encode(path.read_bytes()).decode(), **more}


@contextmanager
def web_app(*flags):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*COMMAND, "serve", "--no-browser", "--port", str(port), *map(str, flags)]
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=600) as client,
    ):
        try:
            for _ in range(600):
                with suppress(httpx2.TransportError):
                    client.get("/runs")
                    break
                time.sleep(0.1)
            yield client
        finally:
            process.terminate()


def readers(size, web):
    for kind in (*invented.TRANSCRIPTS, *invented.TABLES):
        path = invented.write(fresh(f".{kind}"), size)
        yield Feature(
            f"read {kind}",
            ["read", path, "-o", fresh(".jsonl")],
            lambda path=path: sa.read(path),
            lambda path=path: web.post("/read", json=upload(path)).raise_for_status(),
        )


def methods(size, server, stack):
    for method in METHODS:
        path = invented.write(fresh(".jsonl"), size if method == "local" else max(SMALL, size // 5))
        models = {"local": [], "multi": ["local:a", "local:b"]}.get(method, ["local:a"])
        options = {"method": method, "model": models, "base_url": server.url if models else None}
        flags = ["--method", method, *(f"--model={model}" for model in models)]
        flags += ["--base-url", server.url] if models else []

        def by_web(path=path, flags=flags, method=method):
            web = stack.enter_context(web_app("--store", fresh(".sqlite"), *flags))
            body = upload(path, method=method)
            yield
            job = web.post("/jobs?wait=true", json=body).raise_for_status().json()
            assert job["state"] == "done", job
            yield
            stack.close()

        yield Feature(
            f"label {method}",
            ["label", path, *flags, "--store", fresh(".sqlite"), "-o", fresh(".jsonl")],
            lambda path=path, options=options: sa.label(path, store=fresh(".sqlite"), **options),
            by_web,
        )


def stored_runs(size, web, graph):
    data, out = invented.write(fresh(".jsonl"), size), fresh(".jsonl")
    runs = []
    for _ in range(2):
        labelling = sa.Labelling(data)
        labelling.write(out)
        runs.append(str(labelling.run_id))
    run = runs[0]

    def download(name):
        return lambda: web.get(f"/runs/{run}/{name}").raise_for_status()

    yield Feature("label, all stored", ["label", data], lambda: sa.label(data))
    yield Feature("score", ["score", out, "--gold", data], lambda: sa.score(out, data))
    yield Feature("rates", ["rates", run], lambda: sa.rates(run))
    yield Feature("runs show", ["runs", "show", run], lambda: sa.inspect_run(run))
    yield Feature("runs compare", ["runs", "compare", *runs], lambda: sa.compare_runs(*runs))
    yield Feature(
        "report",
        ["report", run, "-o", fresh(".html")],
        lambda: sa.write_report(run, fresh(".html")),
        download("report.html"),
    )
    for kind in ("csv", "xlsx"):
        yield Feature(
            f"write {kind}",
            ["label", data, "-o", fresh(f".{kind}")],
            lambda kind=kind: sa.Labelling(data).write(fresh(f".{kind}")),
            download(f"results.{kind}"),
        )
    yield Feature(
        "export submission",
        ["export", "submission", run, "-o", fresh(".zip")],
        lambda: sa.export_submission(run, fresh(".zip")),
    )
    yield Feature(
        "export neo4j",
        ["export", "neo4j", run, "--url", graph],
        lambda: sa.export_neo4j(runs[1:], url=graph),
    )


def training(size):
    data = invented.write(fresh(".jsonl"), max(120, size // 4))
    yield Feature(
        "train, one epoch",
        ["train", data, "-o", fresh(), "--epochs", "1"],
        lambda: sa.train(data, fresh(), epochs=1),
    )


def seconds(action):
    """Time a call. One that is a generator is timed between its two yields."""
    start = time.perf_counter()
    if hasattr(steps := action(), "send"):
        next(steps)
        start = time.perf_counter()
        next(steps)
        elapsed = time.perf_counter() - start
        next(steps, None)
        return elapsed
    return time.perf_counter() - start


def measure(feature, warm_up):
    def by_cli():
        done = subprocess.run([*COMMAND, *map(str, feature.cli)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    if warm_up:
        feature.api()
    return [action and seconds(action) for action in (by_cli, feature.api, feature.web)]


def reply(asked):
    return answer_pack(asked) if "LabelPERCENT" in asked.system else any_method(asked)


def cell(small, large):
    return small and f"{small:.2f}, {large:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", type=int, default=1000)
    parser.add_argument("--only", default="")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    times = {}
    with ExitStack() as stack, ExitStack() as apps:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.chdir(folder)
        os.environ.update(STRAIGHTANSWER_HOME=folder, NEO4J_USERNAME=USER, NEO4J_PASSWORD=PASSWORD)
        server = stack.enter_context(MockServer(reply))
        graph = stack.enter_context(bolt_server(folder))
        web = stack.enter_context(web_app())
        for size in (SMALL, given.large):
            groups = readers(size, web), methods(size, server, apps), stored_runs(size, web, graph)
            for feature in (each for group in (*groups, training(size)) for each in group):
                if given.only in feature.name or feature.name == "label local":
                    times.setdefault(feature.name, []).append(measure(feature, size == SMALL))
                    server.requests.clear()
    baseline = times["label local"][1][1]
    rows = [
        [name, *map(cell, small, large), large[1] / baseline]
        for name, (small, large) in times.items()
    ]
    Table(["Feature", "CLI", "API", "Web", "Of local labelling"], rows).print("markdown")


if __name__ == "__main__":
    main()
