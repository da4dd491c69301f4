import json
import subprocess
import sys
import threading
from collections import Counter

import pytest
from support.cli import exit_status
from support.experiments import any_method, config, model_at, rows, table
from support.mock_server import answer_batch_files

from straightanswer.api.run import run
from straightanswer.api.runs import list_runs


@pytest.fixture
def write(tmp_path, dev, server):
    base = {"data": str(dev), "model": model_at(server), "strategy": "single"}
    return lambda keys, name="c.yaml": config(tmp_path / name, base | keys)


def seventy(write):
    matrix = {"model.name": list("abcdefg"), "model.temperature": [n / 10 for n in range(10)]}
    return write({"matrix": matrix, "worker-threads": 1})


def times_asked(server):
    return Counter(json.dumps(asked.body, sort_keys=True) for asked in server.requests)


@pytest.mark.parametrize(
    ("keys", "calls"),
    [
        ({"strategy": "judgement"}, 2),
        ({"strategy": "discussion"}, 10),
        ({"strategy": {"type": "pag", "k": 4}}, 5),
        ({"strategy": {"type": "multi", "models": [{"name": name} for name in "abc"]}}, 3),
        ({"strategy": "best-guess"}, 1),
    ],
)
def test_calls_per_item(write, server, keys, calls):
    (row,) = run(write(keys)).rows
    assert (row.run.items, row.run.failed) == (3, 0)
    assert server.calls == row.usage.calls == 3 * calls


def test_a_sweep_stopped_by_its_one_budget_goes_on_without_repeating_a_call(write, server):
    path = seventy(write)
    assert exit_status("run", path, "--max-tokens-total", 100_000) == 1
    assert 10 < server.calls < 200
    assert exit_status("run", path) == 0
    assert exit_status("run", path) == 0
    assert server.calls == len(times_asked(server)) == 210
    assert [one.status for one in list_runs()] == ["done"] * 70


@pytest.mark.slow
def test_a_killed_sweep_repeats_only_the_call_in_flight(write, server):
    path, halfway = seventy(write), threading.Event()

    def kill_halfway(asked):
        if server.calls == 101:
            process.kill()
            halfway.set()
        return any_method(asked)

    server.script = kill_halfway
    with subprocess.Popen([sys.executable, "-m", "straightanswer", "run", path]) as process:
        assert halfway.wait(120)
    assert exit_status("run", path) == 0
    assert (len(times_asked(server)), server.calls) == (210, 211)
    assert [one.status for one in list_runs()] == ["done"] * 70


def test_no_strategy_sends_anything_that_depends_on_the_gold(write, server, tmp_path):
    strategies = [
        "single",
        "cot",
        "staged",
        "multi",
        "best-guess",
        "judgement",
        "discussion",
        "pag",
    ]
    path = write({"matrix": {"strategy": strategies}})
    run(path)
    calls = server.calls
    gold = {
        name: value for name, value in rows(9)[-1].items() if name.startswith(("annot", "clar"))
    }
    standings = run(path, data=table(tmp_path / "other.jsonl", [row | gold for row in rows(3)]))
    assert standings.rows[0].scores.evasion.accuracy == 0
    assert server.calls == calls


def test_only_picks_runs_by_name(write):
    path = write({"matrix": {"model.name": ["ant", "bee", "cat"]}})
    assert [row.run.version for row in run(path, only=["CAT", "ant"]).rows] == ["ant", "cat"]
    assert exit_status("run", path, "--only", "dog") == 2


def test_runs_share_calls_and_each_reports_its_own_cost(write, server):
    standings = run(write({"matrix": {"strategy": ["single", "judgement"]}}))
    assert server.calls == 6
    assert [row.usage.calls for row in standings.rows] == [3, 6]


def test_every_run_queues_its_requests_in_the_same_batch(write, server, tmp_path):
    path = write({"matrix": {"strategy": ["cot", "staged"]}})
    arguments = "run", path, "--batch-dir", tmp_path / "batches"
    rounds = []
    while (status := exit_status(*arguments)) == 3 and len(rounds) < 5:
        rounds.append(answer_batch_files(tmp_path / "batches", any_method))
    assert (status, rounds, server.calls) == (0, [6, 3], 0)


def test_a_mistake_in_the_last_config_costs_nothing(write, server):
    wrong = write({"prompt": "{context} {nonsense}"}, "wrong.yaml")
    assert exit_status("run", write({}), wrong) == 2
    assert (server.calls, list_runs()) == (0, [])


@pytest.mark.parametrize("flag", ["--check", "--dry-run"])
def test_checking_and_estimating_call_and_store_nothing(write, server, flag):
    assert exit_status("run", seventy(write), flag) == 0
    assert (server.calls, list_runs()) == (0, [])


def test_worker_threads_bounds_the_calls_in_flight_unless_a_flag_says_otherwise(write, server):
    server.delay = 0.1
    run(write({"worker-threads": 1}), store=False)
    assert server.most_in_flight == 1
    run(write({"worker-threads": 1}), store=False, concurrency=3)
    assert server.most_in_flight > 1


def test_failed_rows_are_counted_and_set_the_exit_status(write, server, capsys):
    server.script = lambda asked: "?" if "pier 1" in asked.user else any_method(asked)
    assert exit_status("run", write({})) == 1
    assert "1 row failed" in capsys.readouterr().err


def test_label_takes_the_same_file(write, server, tmp_path):
    path = write({})
    run(path)
    assert exit_status("label", "--config", path, "-o", tmp_path / "out.jsonl") == 0
    assert (len((tmp_path / "out.jsonl").read_text().splitlines()), server.calls) == (3, 3)
