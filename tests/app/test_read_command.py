import json

import pytest
from support.transcripts import GUEST, PAIRS, written
from typer.testing import CliRunner

from straightanswer.api.read import read
from straightanswer.app.cli.read import app
from straightanswer.core.errors import InputError


@pytest.fixture
def talk(tmp_path):
    path = tmp_path / "talk.txt"
    path.write_text(written("{name}: {text}\n").replace("October", "\x1b[2J[red]October"))
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_preview_shows_speakers_exchanges_and_what_was_left_out(talk):
    shown = run(talk).stdout
    for part in (GUEST, "respondent", PAIRS[0][0], "line 3", "acknowledgement (1)", "[red]October"):
        assert part in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_saved_rows_read_back_as_the_same_exchanges(talk, suffix):
    out = talk.with_suffix(f".{suffix}")
    assert run(talk, "-o", out).exit_code == 0
    assert read(out) == read(talk)


def test_one_bad_file_does_not_lose_the_others(talk):
    (talk.parent / "empty.txt").touch()
    result = run(talk.parent, "-o", "-")
    assert result.exit_code == 1 and "empty.txt" in result.stderr
    assert [json.loads(line)["sub_question"] for line in result.stdout.splitlines()] == [
        question for question, _ in PAIRS
    ]


def test_bad_input_leaves_an_earlier_output_alone(tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "out.jsonl").write_text("earlier")
    assert isinstance(
        run(tmp_path / "empty.txt", "-o", tmp_path / "out.jsonl").exception, InputError
    )
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
