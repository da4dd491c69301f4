import csv
import io
import json
import zipfile

import pytest
from support.cli import exit_status
from support.experiments import TAXONOMY, config, model_at, rows, stored_run

from straightanswer.api.corrections import correct
from straightanswer.api.export import export_submission
from straightanswer.api.results import load_results
from straightanswer.api.run import run
from straightanswer.api.runs import compare_runs, delete_runs, differences, list_runs
from straightanswer.core.errors import InputError
from straightanswer.core.taxonomy import Taxonomy

ROWS = rows(36)
GOLD = [row["annotator1"] for row in ROWS]
FIRST = TAXONOMY.labels[0]


def test_a_better_run_wins_its_paired_test(store):
    stored_run(store, [FIRST] * 36)
    stored_run(store, GOLD)
    base, better = compare_runs(1, 2).rows
    assert (base.scores.evasion.accuracy, base.tests) == (pytest.approx(1 / 9), {})
    assert better.scores.evasion.macro_f1 == 1
    assert better.tests["evasion"].difference == pytest.approx(1 - base.scores.evasion.macro_f1)
    assert better.tests["evasion"].p_value < 0.01
    assert compare_runs("1-2", baseline=2).rows[0].tests["evasion"].difference < 0


def test_failed_rows_count_as_wrong_and_an_unfinished_run_has_no_score(store):
    stored_run(store, [None] * 9 + GOLD[9:])
    stored_run(store, GOLD[:9], status="stopped")
    standings = compare_runs(1, 2)
    assert standings.rows[0].scores.evasion.accuracy == 0.75
    assert standings.rows[1].scores.levels == {}
    assert "stopped" in standings.notes[0]


def test_runs_are_paired_by_item_and_not_by_position(store):
    stored_run(store, GOLD)
    stored_run(store, [None, *GOLD[::-1][1:20]], ROWS[::-1][:20])
    standings = compare_runs(1, 2)
    test = standings.rows[1].tests["evasion"]
    assert (test.items, test.only_first_right, test.only_second_right) == (20, 1, 0)
    (differing,) = differences(1, 2)
    assert (differing.row, differing.sub_question) == (36, ROWS[-1]["question"])
    assert (differing.first, differing.second) == (GOLD[-1], None)


def test_direct_clarity_is_compared_with_mapped_labels_on_clarity_alone(store):
    stored_run(store, [row["clarity_label"] for row in ROWS], taxonomy=Taxonomy.named("clarity"))
    stored_run(store, GOLD)
    tests = compare_runs(1, 2).rows[1].tests
    assert {level: test.difference for level, test in tests.items()} == {"clarity": 0}
    assert list(differences(1, 2)) == []


def test_a_name_stands_for_the_newest_run_of_each_version(store):
    for version, inputs in (("a", ["trial"]), ("b", ["all"]), ("a", ["all"])):
        stored_run(store, GOLD, name="sweep", version=version, inputs=inputs)
    assert [row.run.id for row in compare_runs("sweep").rows] == [3, 2]
    with pytest.raises(InputError, match="runs 1, 2, 3"):
        delete_runs("sweep")
    assert len(list_runs()) == 3


def test_the_table_comes_in_every_format(store, capsys):
    stored_run(store, [FIRST] * 36, name="=a_b")
    stored_run(store, GOLD, name="c")
    shown = {}
    for form in ("terminal", "csv", "markdown", "latex"):
        assert exit_status("runs", "compare", 1, 2, "--format", form) == 0
        shown[form] = capsys.readouterr().out
    first, second = csv.DictReader(io.StringIO(shown["csv"]))
    assert (first["name"], float(second["evasion F1"])) == ("'=a_b", 1)
    assert "Will pier 1 reopen?" in shown["terminal"]
    assert "| 2 | c |" in shown["markdown"] and r"=a\_b" in shown["latex"]
    assert exit_status("runs", "compare", 1, 2, "--items", "--format", "csv") == 0
    assert len(capsys.readouterr().out.splitlines()) == 1 + 32


def test_show_gives_routes_and_stages_and_a_trace_gives_every_prompt(tmp_path, dev, server, capsys):
    run(config(tmp_path / "c.yaml", {"strategy": "staged", "model": model_at(server)}), data=dev)
    assert exit_status("runs", "show", "c", "--json") == 0
    shown = json.loads(capsys.readouterr().out)
    assert [(r["route"], r["items"], r["errors"]) for r in shown["routes"]] == [("subdivide", 3, 2)]
    assert [stage["calls"] for stage in shown["stages"]] == [3, 3, 6]
    assert exit_status("runs", "show", 1) == 0
    assert "subdivide" in capsys.readouterr().out

    assert exit_status("runs", "show", 1, 2) == 0
    trace = capsys.readouterr().out
    sent = [asked for asked in server.requests if "pier 1" in asked.user]
    assert len(sent) == 2 and all(asked.system in trace and asked.user in trace for asked in sent)
    assert "<label>OTHER</label>" in trace
    assert [exit_status("runs", "show", 1, item) for item in (0, 4, "x")] == [2, 2, 2]


def test_delete_wipes_a_runs_text_from_the_disk(tmp_path, dev, server, private_home):
    def on_disk():
        return b"".join(path.read_bytes() for path in private_home.iterdir())

    run(config(tmp_path / "c.yaml", {"strategy": "pag", "model": model_at(server)}), data=dev)
    assert b"pier 1" in on_disk()
    assert exit_status("runs", "delete", 1) == 0
    assert b"pier" not in on_disk() and list_runs() == []


@pytest.mark.parametrize(("subtask", "column"), [(1, "clarity_label"), (2, "annotator1")])
def test_a_submission_has_one_label_a_line_in_the_data_sets_order(store, tmp_path, subtask, column):
    stored_run(store, GOLD[::-1], ROWS[::-1])
    path = tmp_path / "s.zip"
    assert exit_status("export", "submission", 1, "--subtask", subtask, "-o", path) == 0
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["prediction"]
        assert archive.read("prediction").decode().splitlines() == [row[column] for row in ROWS]


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"labels": [None, *GOLD[1:]]}, "1 of its 36 items failed"),
        ({"labels": GOLD, "status": "stopped"}, "it is stopped"),
        ({"labels": GOLD, "inputs": ["dev.jsonl", "limit: 36"]}, "limit"),
        (
            {"labels": GOLD[1:], "made": ROWS[:4] + ROWS[5:], "inputs": ["query: q"]},
            "first at index 4",
        ),
        ({"labels": TAXONOMY.clarity_labels, "taxonomy": Taxonomy.named("clarity")}, "no evasion"),
    ],
)
def test_a_run_with_failed_or_missing_items_is_not_submitted(store, tmp_path, stored, cause):
    with pytest.raises(InputError, match=cause):
        export_submission(stored_run(store, **stored), tmp_path / "s.zip", 2)
    assert not (tmp_path / "s.zip").exists()


def test_a_whole_file_that_looks_like_part_of_a_data_set_gives_a_warning(store, tmp_path):
    with pytest.warns(UserWarning, match="no index 2"):
        export_submission(stored_run(store, GOLD[:3], [*ROWS[:2], ROWS[5]]), tmp_path / "s.zip")


def test_a_correction_is_exported_but_never_scored_or_submitted(store, tmp_path):
    stored_run(store, GOLD)
    correct(load_results(1).all()[0], GOLD[1], reviewer="Ada")
    assert exit_status("export", "corrections", "-o", tmp_path / "c.jsonl") == 0
    assert json.loads((tmp_path / "c.jsonl").read_text())["evasion_label"] == GOLD[1]
    assert compare_runs(1).rows[0].scores.evasion.accuracy == 1
    export_submission(1, tmp_path / "s.zip", "evasion")
    assert zipfile.Path(tmp_path / "s.zip", "prediction").read_text().splitlines() == GOLD
