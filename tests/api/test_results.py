import pytest
from support.cli import exit_status
from support.made_results import ATTACK, made, stored_run

from straightanswer.api.corrections import correct, export_corrections
from straightanswer.api.report import write_report
from straightanswer.api.results import Results, load_results
from straightanswer.app.cli import main
from straightanswer.core.errors import InputError
from straightanswer.core.gold import gold_of
from straightanswer.core.result import ROW_FIELDS
from straightanswer.reading.inputs import read_items
from straightanswer.report.rows import write_rows
from straightanswer.store.database import Store
from straightanswer.store.runs import finish_run


@pytest.fixture
def results():
    results = [made(), made("General", "When?", turn=2), made("Dodging", "Lovely day, no?")]
    with Store.open() as store:
        stored_run(store, results)
    return results


def test_results_become_a_frame_with_every_row_field(results):
    frame = Results([*results, made(None, columns={"party": "Red"})]).to_frame()
    assert list(frame.columns) == [*ROW_FIELDS, "party"]
    assert frame.evasion.tolist()[:2] == ["Explicit", "General"]
    assert str(frame.turn.dtype) == "Int64"
    assert list(Results().to_frame().columns) == list(ROW_FIELDS)


def test_a_notebook_gets_a_short_table_of_plain_text():
    page = Results([made("Dodging", ATTACK, ATTACK, respondent=ATTACK)] * 60)[:50]._repr_html_()
    assert "50 not answered" in page
    assert "The first 20 of 50" in page
    assert "<script" not in page
    assert "<img" not in page


def test_a_run_and_its_file_load_alike_with_corrections(results, tmp_path):
    correct(results[1], "dodging", reviewer="Ada")
    from_run = list(load_results("last"))
    write_rows((result.to_row() for result in from_run), tmp_path / "out.csv")
    for loaded in (from_run, list(load_results(tmp_path / "out.csv"))):
        assert [(r.evasion, r.labelled_by) for r in loaded][:2] == [
            ("Explicit", "model"),
            ("Dodging", "person"),
        ]


@pytest.mark.parametrize(("given", "message"), [("9", "No run '9'"), ("gone.csv", "no such file")])
def test_what_cannot_be_found_is_named(results, given, message):
    with pytest.raises(InputError, match=message):
        list(load_results(given))


def test_corrections_export_as_gold_under_the_reworded_question(results, tmp_path, taxonomy):
    correct(results[0], reviewer="Ada", sub_question="Reworded, never labelled?")
    correct(results[1], reviewer="Ada", sub_question="When do fares rise?")
    correct(results[1], "Implicit", reviewer="Bo")
    correct(results[2], reviewer="Ada", not_a_question=True)
    with Store.open() as store:
        stored_run(store, results)
    assert export_corrections(tmp_path / "train.csv") == 1
    [item] = read_items(tmp_path / "train.csv")
    assert item.exchange.sub_question == "When do fares rise?"
    assert (gold_of(item, taxonomy).evasion, item.columns["reviewer"]) == (("Implicit",), "Bo")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"label": "Dodgin"}, "Did you mean 'Dodging'"),
        ({"label": "Dodging", "reviewer": " "}, "Give your name"),
        ({"label": "Dodging", "not_a_question": True}, "one or the other"),
        ({}, "Nothing to correct"),
    ],
)
def test_a_bad_correction_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        correct(made(), **{"reviewer": "Ada"} | given)


def test_the_report_command_writes_a_run_with_its_corrections(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    correct(results[0], "Explicit", reviewer="Ada")
    with pytest.raises(SystemExit) as ended:
        main(["report", "1"])
    assert not ended.value.code
    assert "Confirmed by Ada" in (tmp_path / "report-1.html").read_text(encoding="utf-8")


def test_the_report_of_a_stopped_run_says_so(results, tmp_path):
    with Store.open() as store:
        finish_run(store, 1, "stopped")
    write_report(1, tmp_path / "out.html")
    assert "has not finished" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_rewording_leaves_a_label_with_the_person_who_gave_it(results):
    correct(results[0], "General", reviewer="Ada")
    reworded = correct(results[0], reviewer="Bo", sub_question="Fares up?")
    assert (reworded.label, reworded.correction.reviewer) == ("General", "Ada")
    assert correct(reworded, reviewer="Bo", sub_question="").sub_question == "Will fares rise?"


def test_a_mistyped_store_is_not_created(tmp_path):
    with pytest.raises(InputError, match="no store here"):
        write_report("last", tmp_path / "out.html", store=tmp_path / "typo.sqlite")
    assert not list(tmp_path.iterdir())


def test_a_stored_run_exports_as_rows_with_its_corrections(results, tmp_path):
    correct(results[1], "Dodging", reviewer="Ada")
    assert not exit_status("export", "results", "last", "-o", tmp_path / "rows.csv")
    rows = load_results(tmp_path / "rows.csv")
    assert [row.labelled_by for row in rows] == ["model", "person", "model"]


def test_a_report_of_a_results_file_says_what_to_do(results, tmp_path, capsys):
    rows, page = tmp_path / "rows.jsonl", tmp_path / "report.html"
    write_rows((result.to_row() for result in results), rows)
    assert exit_status("report", rows, "-o", page) == 2
    assert "straightanswer report last" in capsys.readouterr().err
    with pytest.raises(InputError, match="stored run"):
        write_report(load_results(rows), page)
    assert not page.exists()
