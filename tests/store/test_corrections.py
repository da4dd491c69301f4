from support.made_results import made, stored_run

from straightanswer.core.result import Correction
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.store.codes import blind_codes, save_codes
from straightanswer.store.corrections import (
    corrected_results,
    corrections_of,
    save_correction,
    undo_correction,
)
from straightanswer.store.database import Store
from straightanswer.store.runs import delete_runs


def test_a_correction_applies_in_a_later_run_of_another_method(taxonomy):
    store = Store(None)
    save_correction(store, made().id, Correction(reviewer="Ada", label="Dodging"), taxonomy)
    [result] = corrected_results(store, stored_run(store, [made("General")], method="packed"))
    assert (result.evasion, result.labelled_by) == ("Dodging", "person")
    assert (result.model_evasion, result.correction.reviewer) == ("General", "Ada")


def test_labels_carry_between_taxonomies_only_where_they_fit(taxonomy):
    store, coarse = Store(None), Taxonomy.named("clarity")
    save_correction(store, "x", Correction(reviewer="Ada", label="Dodging"), taxonomy)
    assert corrections_of(store, ["x"], coarse)["x"].label == "Ambivalent"
    save_correction(store, "x", Correction(reviewer="Bo", label="Ambivalent"), coarse)
    assert corrections_of(store, ["x"], taxonomy)["x"] == Correction(
        reviewer="Ada", label="Dodging"
    )


def test_undo_takes_back_only_the_reviewers_own_last_step(taxonomy):
    store, one, two = Store(None), made(), made(question="When?")
    run = stored_run(store, [one, two])
    for result, who, label in [
        (one, "Ada", "General"),
        (one, "Ada", "Dodging"),
        (two, "Bo", "Implicit"),
    ]:
        save_correction(store, result.id, Correction(reviewer=who, label=label), taxonomy)
    for left in ("General", "Explicit"):
        assert undo_correction(store, run.id, "Ada") == one.id
        assert [result.label for result in corrected_results(store, run)] == [left, "Implicit"]
    assert undo_correction(store, run.id, "Ada") is None


def test_deleting_the_last_run_removes_reworded_text_and_keeps_labels(tmp_path, taxonomy):
    store, result = Store(tmp_path / "store.sqlite"), made()
    first, second = stored_run(store, [result]), stored_run(store, [result])
    correction = Correction(reviewer="Ada", label="General", sub_question="Zanzibar fares?")
    save_correction(store, result.id, correction, taxonomy)
    delete_runs(store, [first.id])
    assert corrections_of(store, [result.id], taxonomy)[result.id] == correction
    delete_runs(store, [second.id])
    assert corrections_of(store, [result.id], taxonomy)[result.id].label == "General"
    assert not any(b"Zanzibar" in file.read_bytes() for file in tmp_path.iterdir())


def test_blind_codes_are_kept_by_coder_and_change_no_result():
    store, result = Store(None), made()
    for coder, label in [("Ada", "General"), ("Bo", "Dodging"), ("Ada", "Implicit")]:
        save_codes(store, coder, {result.id: label})
    assert blind_codes(store) == {result.id: {"Ada": "Implicit", "Bo": "Dodging"}}
    assert next(corrected_results(store, stored_run(store, [result]))).labelled_by == "model"
