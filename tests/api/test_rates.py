import json

import pytest
from support.labelled import command, result, saved

from straightanswer.api.agreement import agreement
from straightanswer.api.audit import audit, draw_sample
from straightanswer.api.rates import rates
from straightanswer.core.errors import InputError
from straightanswer.core.result import Correction
from straightanswer.reading.tables.rows import read_rows
from straightanswer.report.rows import write_rows
from straightanswer.store.codes import save_codes
from straightanswer.store.database import Store


@pytest.fixture
def archive():
    """Lee answers every other question, by the model. Kim gave two interviews and answers none."""
    lee = [
        result(
            n,
            ("Explicit", "General")[n % 2],
            respondent="Lee",
            interview=f"l{n // 10}",
            date=f"{2020 + n // 100}-05-01",
        )
        for n in range(200)
    ]
    kim = [result(n, "Dodging", respondent="$Kim$", interview=f"k{n % 2}") for n in range(200, 210)]
    return [*lee, *kim, result(210, None), result(211, "Dodging", interrupted=True)]


def first_shares(found):
    return {group.key: group.shares[0] for group in found.groups}


def test_rates_by_respondent_say_what_they_are(archive):
    found = rates(archive, "respondent")
    assert first_shares(found) == {("$Kim$",): 0, ("Lee",): 0.5}
    assert [bool(group.intervals) for group in found.groups] == [False, True]
    for words in ("Unit: sub-question; n = 210", "uncorrected", "1 failed, 1 interrupted"):
        assert words in str(found)


def test_groups_by_year_and_unknown_columns(archive):
    assert list(first_shares(rates(archive, "Year"))) == [("2020",), ("2021",), ("(none)",)]
    with pytest.raises(InputError, match="Did you mean 'respondent'"):
        rates(archive, "respondant")


@pytest.mark.parametrize(
    ("unit", "n", "share"), [("sub-question", 5, 1 / 5), ("turn", 3, 1 / 3), ("thread", 2, 1 / 2)]
)
def test_each_unit_counts_once(unit, n, share):
    places = [(1, 1, "Explicit"), *[(2, 2, "Dodging")] * 3, (3, 2, "Dodging")]
    results = [
        result(at, label, source="a.txt", turn=turn, thread=thread)
        for at, (turn, thread, label) in enumerate(places)
    ]
    [group] = rates(results, unit=unit).groups
    assert (group.n, group.shares[0]) == (n, pytest.approx(share))


def test_facts_join_by_speaker_and_date(archive, tmp_path):
    parties = tmp_path / "parties.csv"
    parties.write_text("Speaker;Party;From;To\nLEE;Green;2019;01/06/2020\nlee;Blue;2021-01-01;\n")
    with pytest.raises(InputError, match=r"line 2.*two ways"):
        rates(archive, "party", join=parties)
    found = rates(archive, "party", join=parties, dates="day-first")
    assert {g.key[0]: g.n for g in found.groups} == {"Blue": 100, "Green": 100, "(unmatched)": 10}
    assert found.unmatched == {"$Kim$ (not in the table)": 10}
    parties.write_text("speaker,party,from,to\nLee,Green,,01/06/2020\nLee,Blue,31/12/2020,\n")
    assert rates(archive, "party", join=parties).unmatched == found.unmatched
    parties.write_text("speaker,party\nLee,Green\nLee,Blue\n")
    assert rates(archive, "party", join=parties).unmatched["Lee (several rows match)"] == 200


def test_the_sample_is_seeded_nested_and_blind(archive):
    sample = draw_sample(archive, 30)
    assert sample == draw_sample([*archive[::-1], *archive], 60)[:30] != draw_sample(archive, 30, 1)
    assert len(draw_sample(archive, 500)) == 210
    assert not any(word in str(audit(archive)) for word in ("Explicit", "Ambivalent", "Lee"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_coded_sheet_corrects_the_rates(archive, tmp_path, capsys, suffix):
    results, sheet = saved(archive, tmp_path / "out.csv"), tmp_path / f"Ana{suffix}"
    assert command("audit", results, "-o", sheet, "-n", 80) == 0
    assert (
        command("audit", results, "-o", sheet) == command("rates", results, "--audit", sheet) == 2
    )
    write_rows([row.cells | {"label": "explicit"} for row in read_rows(sheet)], sheet)
    capsys.readouterr()
    assert command("rates", results, "--by", "respondent", "file", "--audit", sheet, "--json") == 0
    rows = json.loads(capsys.readouterr().out)["rates"]
    clear = [(r["share"], r["uncorrected_share"], r["corrected"]) for r in rows[::3]]
    assert clear == [(0, 0, False), (pytest.approx(1), 0.5, True)]
    [pair] = agreement(results, sheet).pairs
    assert (pair.first, pair.second, pair.items) == ("Ana", "model", 80)


def test_codes_from_the_app_and_corrections_kept_out_of_the_error_estimate(archive, taxonomy):
    with Store.open() as store:
        save_codes(store, "Ana", {entry.id: entry.evasion for entry in draw_sample(archive, 50)})
    fixed = [e.corrected(Correction(reviewer="Roy", label="Explicit"), taxonomy) for e in archive]
    assert first_shares(rates(fixed)) == {(): 1}
    assert first_shares(rates(fixed, audit="app")) == {(): pytest.approx(100 / 210)}
    assert agreement(fixed, "app").alpha == 1


def test_table_and_plot_files(archive, tmp_path):
    pytest.importorskip("matplotlib")
    results = saved(archive, tmp_path / "out.jsonl")
    files = "-o", tmp_path / "r.csv", "--plot", tmp_path / "r.svg"
    assert command("rates", results, "--by", "respondent", "--level", "plain", *files) == 0
    assert len(list(read_rows(tmp_path / "r.csv"))) == 2 * 4
    assert "$Kim$ (n = 10)" in (tmp_path / "r.svg").read_text("utf-8")
    assert command("rates", results, "-o", results) == 2


def test_agreement_among_annotators_and_the_model():
    votes = [("Explicit", "Explicit"), ("General", "Dodging"), ("Dodging", "Dodging")]
    found = agreement(
        [result(n, a, {"annotator1": a, "annotator2": b}) for n, (a, b) in enumerate(votes)]
    )
    assert (found.among, found.unanimous) == (("annotator1", "annotator2"), pytest.approx(2 / 3))
    assert [pair.agreement for pair in found.pairs] == pytest.approx([2 / 3, 1, 2 / 3])
    assert found.disagreements[0].labels == ("General", "Dodging")
    with pytest.raises(InputError, match="two coders"):
        agreement([result(0, "General")])


def test_agreement_on_the_benchmark_matches_the_published_figures(shared, capsys):
    assert command("agreement", shared / "data/qevasion/dev.jsonl", "--json") == 0
    figures = json.loads(capsys.readouterr().out)
    assert round(figures["unanimous"], 3) == 0.406
    assert [round(d["share"], 3) for d in figures["disagreements"][:3]] == [0.120, 0.107, 0.091]
