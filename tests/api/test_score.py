import json

import pytest
from support.labelled import command, result, saved

from straightanswer.api.result_rows import read_results
from straightanswer.api.score import score
from straightanswer.core.errors import InputError
from straightanswer.core.result import Correction
from straightanswer.report.rows import SUFFIXES, write_rows

LABELS = ["Explicit", "General", "Dodging", "Clarification"]


@pytest.fixture
def gold(tmp_path):
    rows = [
        {"index": n, "question": f"Question {n}?", "answer": f"Answer {n}.", "evasion_label": label}
        for n, label in enumerate(LABELS)
    ]
    write_rows(rows, tmp_path / "gold.jsonl")
    return tmp_path / "gold.jsonl"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("key", ["index", "id"])
def test_rows_join_out_of_order_and_a_missing_one_is_wrong(tmp_path, gold, key, suffix):
    results = [result(n, LABELS[n], {"index": n} if key == "index" else {}) for n in (3, 0, 1)]
    scored = score(saved(results, tmp_path / f"out{suffix}"), gold)
    assert (scored.joined_by, scored.evasion.accuracy, scored.evasion.missing) == (key, 0.75, 1)


def test_one_label_a_line(tmp_path, gold):
    path = tmp_path / "prediction"
    path.write_bytes("explicit\r\n\r\nDodging\r\nGeneral\r\n\r\n".encode("utf-8-sig"))
    scored = score(path, gold)
    assert (scored.joined_by, scored.evasion.accuracy, scored.clarity.missing) == ("order", 0.5, 1)
    path.write_text("Clear Reply\nAmbivalent\nAmbivalent Reply\nClear Non-Reply")
    assert (score(path, gold).clarity.macro_f1, score(path, gold).evasion) == (1, None)
    path.write_text("Explicit\n" * 3)
    with pytest.raises(InputError, match="3 predictions for 4 gold items"):
        score(path, gold)
    path.write_text("Explicit\nDodgin\n")
    with pytest.raises(InputError, match=r"line 2: unknown label 'Dodgin'. Did you mean 'Dodging'"):
        score(path, gold)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_corrections_never_enter_a_score(tmp_path, gold, taxonomy, suffix):
    given = [result(n, label) for n, label in enumerate(["Explicit", "Explicit", None, "General"])]
    fixed = [
        entry.corrected(Correction(reviewer="Kim", label=label), taxonomy)
        for entry, label in zip(given, LABELS, strict=True)
    ]
    path = saved(fixed, tmp_path / f"out{suffix}")
    assert score(path, gold) == score(fixed, gold) == score(given, gold)
    assert score(path, gold).evasion.accuracy == 0.25
    assert [entry.to_row()["evasion"] for entry in read_results(path, taxonomy)] == LABELS


def test_bare_tables_of_labels_and_another_taxonomy(tmp_path):
    (tmp_path / "p.csv").write_text("id,prediction\nb,Ambivalent\na,Clear Reply\n")
    (tmp_path / "g.csv").write_text("ID;Clarity label\na;Clear Reply\nb;Ambivalent\n")
    scored = score(tmp_path / "p.csv", tmp_path / "g.csv", taxonomy="clarity")
    assert (scored.joined_by, scored.clarity.macro_f1, scored.evasion) == ("id", 1, None)


def test_gold_may_be_carried_and_the_wrong_gold_file_is_noticed(gold):
    carried = [result(9, "General", {"index": 0, "evasion_label": "General"})]
    assert score(carried).evasion.accuracy == 1
    assert "right gold file" in score(carried, gold).notes[0]
    with pytest.raises(InputError, match="no gold labels"):
        score([result(0, "General")])


def test_the_command_on_the_published_predictions(shared, capsys):
    folder = shared / "data" / "qevasion"
    arguments = "score", folder / "teleai-dev-predictions.txt", "--gold", folder / "dev.jsonl"
    assert command(*arguments, "--json") == 0
    figures = json.loads(capsys.readouterr().out)
    assert round(figures["clarity"]["macro_f1"], 6) == 0.811759
    assert round(figures["evasion"]["macro_f1"], 6) == 0.617374
    assert command(*arguments) == 0
    assert "47 of 125 unanimous" in capsys.readouterr().out


def test_predictions_for_other_data_are_refused(tmp_path):
    gold = [result(n, "General", {"index": n, "evasion_label": "General"}) for n in range(30)]
    others = [result(100 + n, "General", {"index": n}) for n in range(30)]
    with pytest.raises(InputError, match="30 of 30 joined rows have another answer"):
        score(others, saved(gold, tmp_path / "gold.jsonl"))


def test_a_stored_run(gold, capsys):
    assert command("label", gold) == 0
    assert score("last") == score(1) and score("last", gold).clarity.items == 4
    assert command("rates", "last") == 0
    assert "n = 4" in capsys.readouterr().out
    with pytest.raises(InputError, match="No run"):
        score("other")


def test_only_a_failure_status_voids_a_label(tmp_path, gold):
    statuses = ["OK.", "checked", "Failed", None]
    rows = [{"evasion": a, "status": b} for a, b in zip(LABELS, statuses, strict=True)]
    write_rows(rows, tmp_path / "mine.csv")
    assert score(tmp_path / "mine.csv", gold).evasion.accuracy == 0.75


def test_a_bad_label_is_placed_in_the_results_file_not_the_transcript(tmp_path, gold):
    rows = [{"source": "talk.txt", "location": "line 9", "evasion": x} for x in ("General", "Eh")]
    write_rows(rows, tmp_path / "rows.jsonl")
    with pytest.raises(InputError, match=r"rows\.jsonl, line 2: unknown label 'Eh'"):
        score(tmp_path / "rows.jsonl", gold)
