import json
import subprocess
import sys

import pytest
from support.cli import SAMPLE, exit_status
from support.mock_server import Answer, MockServer, answer_batch_files
from support.packs import answer_pack, rows

import straightanswer as sa
from straightanswer.app.cli import COMMANDS
from straightanswer.core.result import ROW_FIELDS
from straightanswer.local.model import LocalModel


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def table(tmp_path):
    def write(data):
        path = tmp_path / "table.jsonl"
        path.write_text("\n".join(map(json.dumps, data)))
        return path

    return write


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    assert exit_status(command, "--help") == 0
    assert f"straightanswer {command}" in capsys.readouterr().out


def test_every_public_name_imports():
    assert all(getattr(sa, name) for name in sa.__all__)


def test_the_terminal_shows_a_summary_then_quotes_with_their_lines(capsys):
    assert exit_status("label", SAMPLE) == 0
    summary, exchanges = capsys.readouterr().out.split(SAMPLE.name)
    assert "MAYOR BRANDT" in summary
    assert "not answered" in summary
    assert "%" not in summary
    assert "Will it reopen this year?" in exchanges
    assert "” (line 10)" in exchanges


def test_rows_have_every_field_and_verbatim_evidence(tmp_path):
    assert exit_status("label", SAMPLE, "-o", tmp_path / "out.jsonl") == 0
    written = read_lines(tmp_path / "out.jsonl")
    assert written == [result.to_row() for result in sa.label(SAMPLE)]
    assert all(list(row) == list(ROW_FIELDS) for row in written)
    assert all(row["evidence"] in row["answer"] for row in written if row["evidence"])


def test_an_empty_answer_is_a_failed_row(table, tmp_path):
    data = [*rows(1), {"question": "Why?", "answer": " "}]
    assert exit_status("label", table(data), "-o", tmp_path / "out.jsonl") == 1
    good, bad = read_lines(tmp_path / "out.jsonl")
    assert (good["status"], bad["status"], bad["clarity"]) == ("ok", "failed", None)


def test_one_bad_file_loses_no_other_and_alone_replaces_nothing(tmp_path, capsys):
    empty, out = tmp_path / "empty.txt", tmp_path / "out.jsonl"
    empty.touch()
    assert exit_status("label", empty, SAMPLE, "-o", out) == 1
    written = read_lines(out)
    assert exit_status("label", empty, "-o", out) == 2
    assert read_lines(out) == written != []
    assert capsys.readouterr().err.count("empty.txt: the file is empty") == 2


def test_a_bad_key_replaces_nothing(table, tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("earlier")
    with MockServer(lambda asked: Answer("Bad key", status=401)) as server:
        llm = ["--method", "packed", "--model", "local:mock", "--base-url", server.url]
        assert exit_status("label", table(rows(3)), *llm, "-o", out) == 1
    assert out.read_text() == "earlier"


def test_the_output_is_never_an_input(table, tmp_path):
    path = table(rows(2))
    assert exit_status("label", path, "-o", path) == 2
    for _ in range(2):
        assert exit_status("label", tmp_path, "-o", tmp_path / "out.jsonl") == 0
    assert len(read_lines(tmp_path / "out.jsonl")) == 2


def test_a_batch_exits_3_then_finishes(table, tmp_path):
    out, folder = tmp_path / "out.jsonl", tmp_path / "batch"
    command = ["label", table(rows(3)), "--model", "openai:gpt-5.2", "--batch-dir", folder]
    assert (exit_status(*command, "-o", out), out.exists()) == (3, False)
    answer_batch_files(folder, answer_pack)
    assert (exit_status(*command, "-o", out), len(read_lines(out))) == (0, 3)


def test_text_cannot_drive_the_terminal(table, capsys):
    exit_status("label", table([{"question": "[red]Why\x1b[2J?", "answer": "No.\x1b]0;x\x07"}]))
    shown = capsys.readouterr().out
    assert "[red]Why" in shown
    assert "\x1b" not in shown


def test_text_in_another_language_is_refused(table, capsys):
    row = {
        "question": "Est-ce que vous allez augmenter les impôts dans les prochains mois ?",
        "answer": "Nous avons hérité d'une situation très difficile, et je ne vais pas vous dire "
        "aujourd'hui ce que nous ferons pour le budget de l'année prochaine.",
    }
    assert exit_status("label", table([row])) == 2
    assert "not English" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--method", "stagd"], "Did you mean 'staged'"),
        (["--method", "staged"], "Add --model"),
        (["--model", "opnai:x"], "Did you mean 'openai'"),
        (["--model", "openai:x", "--method", "packed", "--set", "pack-sise=3"], "'pack-size'"),
        (["--taxonomy", "evasoin"], "Did you mean 'evasion'"),
        (["-o", "out.pdf"], ".jsonl"),
    ],
)
def test_a_mistaken_flag_says_what_to_do(flags, advice, capsys):
    assert exit_status("label", SAMPLE, *flags) == 2
    assert advice in capsys.readouterr().err


def test_a_stopped_local_run_goes_on_where_it_was(monkeypatch):
    first = iter(sa.Labelling(rows(12), chunk_items=4))
    done = next(first)
    first.close()
    seen, label = [], LocalModel.label
    monkeypatch.setattr(LocalModel, "label", lambda self, e: seen.extend(e) or label(self, e))
    results = sa.label(rows(12))
    assert results[0] == done
    assert len(seen) <= 8


def test_a_row_gets_the_same_verdict_alone_or_among_others():
    row = rows(9)[5]
    alone = sa.label_answer(row["question"], row["answer"])
    assert alone.verdict == sa.label(rows(9), store=False)[5].verdict


async def test_labelling_works_inside_a_notebooks_event_loop():
    assert sa.label_answer("Will it open?", "Yes.").status == "ok"


def test_local_labelling_loads_no_heavy_library():
    code = (
        f"import sys, straightanswer as sa; sa.label({str(SAMPLE)!r});"
        "print({'torch', 'pydantic_ai', 'openai', 'pandas', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_refused_settings_leave_no_run():
    sa.label(rows(1))
    assert exit_status("label", SAMPLE, "--taxonomy", "clarity") == 2
    assert [run.items for run in sa.list_runs()] == [1]


def test_a_short_file_with_terminal_codes_is_still_text(tmp_path):
    path = tmp_path / "pasted.csv"
    path.write_text("question,answer\nWill it open?,\x1b[31mYes.\x1b[0m\n")
    assert sa.label(path)[0].status == "ok"
