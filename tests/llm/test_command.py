"""The promises of the LLM layer, through the `label` command."""

import json
import re
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from support.asking import ask_all, job, kinds
from support.llama import llama_server
from support.mock_server import FAULTS, Answer, answer_batch_files, flaky
from support.scripted import as_json, tags

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.chat import ContextOverflow
from straightanswer.llm.settings import ModelSettings

TAXONOMY = Taxonomy.default()


def truth(number):
    return TAXONOMY.labels[number % len(TAXONOMY.labels)]


def number_in(asked):
    return int(re.search(r"bridge number (\d+)", asked.user)[1])


def oracle(asked):
    """Give each item its own label, in whichever form the prompt asks for."""
    label = truth(number_in(asked))
    if "response_format" in asked.body:
        return as_json(label)
    at_gate = "OTHER" in asked.system
    return tags("OTHER" if at_gate and label not in TAXONOMY.gate else label)


@pytest.fixture
def label(tmp_path, server):
    """Start `label` on a table of invented exchanges. It writes out.jsonl in `tmp_path`."""
    server.script = oracle

    def start(items, *flags, method="single", out="out.jsonl", url=server.url):
        table = tmp_path / f"table-{items}.csv"
        if not table.exists():
            rows = (f"Will you mend bridge number {n}?,We like bridges.\n" for n in range(items))
            table.write_text("question,answer\n" + "".join(rows))
        command = [sys.executable, "-m", "straightanswer", "label", table, "-o", out]
        model = ["--method", method, "--model", "local:smollm2", "--base-url", url]
        return subprocess.Popen(
            [*command, *model, *flags],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    return start


def finish(process, status=0):
    output, _ = process.communicate(timeout=900)
    assert process.returncode == status, output
    assert "Traceback" not in output
    assert "Warning" not in output
    return output


def rows_in(folder, name="out.jsonl"):
    return [json.loads(line) for line in (folder / name).read_text().splitlines()]


def labels_in(folder, name="out.jsonl"):
    return [row["evasion"] for row in rows_in(folder, name)]


@pytest.mark.slow
def test_a_flaky_server_costs_only_the_items_that_never_get_a_reply(label, server, tmp_path):
    lost = {3: "garbage", 17: FAULTS["500"], 40: ""}
    server.script = flaky(lambda asked: lost.get(number_in(asked), oracle(asked)))
    output = finish(label(200, "--timeout", "1.5", method="staged"), status=1)
    assert labels_in(tmp_path) == [None if n in lost else truth(n) for n in range(200)]
    assert {n for n, row in enumerate(rows_in(tmp_path)) if row["status"] == "failed"} == set(lost)
    assert "failed" in output


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_rerun_repeats_only_the_calls_that_were_in_flight(label, server, tmp_path, stop):
    held, all_held = [], threading.Event()

    def answer_sixty(asked):
        if number_in(asked) < 60:
            return oracle(asked)
        held.append(number_in(asked))
        if len(held) == 8:
            all_held.set()
        return Answer(hang_up=True, delay=30)

    server.script = answer_sixty
    process = label(100, "--concurrency", "8")
    assert all_held.wait(120)
    process.send_signal(stop)
    finish(process, status=1 if stop == signal.SIGINT else -stop)

    server.script = oracle
    for _ in range(2):
        finish(label(100, "--concurrency", "8"))
        assert labels_in(tmp_path) == [truth(n) for n in range(100)]
        asked = Counter(map(number_in, server.requests))
        assert asked == Counter([*range(100), *held])


@pytest.mark.slow
def test_two_commands_can_share_a_store(label, server, tmp_path):
    server.delay = 0.05
    both = [label(items, out=f"{items}.jsonl") for items in (150, 200)]
    for process, items in zip(both, (150, 200), strict=True):
        finish(process)
        assert labels_in(tmp_path, f"{items}.jsonl") == [truth(n) for n in range(items)]


def test_a_cap_stops_the_command_and_keeps_what_is_done(label, server, tmp_path):
    output = finish(label(40, "--max-tokens-total", "20000"), status=1)
    assert "--max-tokens-total 20000 is reached" in output
    assert 0 < sum(map(bool, labels_in(tmp_path))) == server.calls < 40


def test_staged_takes_two_rounds_through_a_batch_folder(label, server, tmp_path):
    for number, requests in enumerate((9, 6), 1):
        output = finish(label(9, "--batch-dir", "batches", method="staged"), status=3)
        assert f"results-{number}.jsonl" in output
        assert answer_batch_files(tmp_path / "batches", oracle) == requests
    finish(label(9, "--batch-dir", "batches", method="staged"))
    assert (labels_in(tmp_path), server.calls) == ([truth(n) for n in range(9)], 0)


@pytest.fixture(scope="module")
def llama():
    with llama_server() as url:
        yield url


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "keys"),
    [
        ("single", ["shots=zero"]),
        # A model this small keeps to a reply's form only when a schema forces it to.
        ("staged", ["short=true", "model.response-format=json_object"]),
    ],
)
def test_methods_run_on_llama_cpp(label, llama, tmp_path, method, keys):
    flags = [part for key in [*keys, "model.max-tokens=250"] for part in ("--set", key)]
    finish(label(1, *flags, method=method, url=llama))
    (row,) = rows_in(tmp_path)
    assert (row["status"], row["evasion"] in TAXONOMY.labels) == ("ok", True)


@pytest.mark.slow
async def test_a_full_context_on_llama_cpp_is_recognised(store, llama):
    settings = ModelSettings(provider="local", name="smollm2", base_url=llama)
    async with job(store) as session:
        assert kinds(await ask_all(session, settings, ["bridge " * 9000])) == [ContextOverflow]
