from straightanswer import label_answer


def test_another_calibration_changes_the_verdict_but_not_the_raw_reading(tmp_path):
    (fit := tmp_path / "fit.yaml").write_text("bias: {Dodging: 30}")
    texts = "Will the pool reopen in May?", "Yes, it reopens on the third of May."
    usual = label_answer(*texts)
    skewed = label_answer(*texts, settings={"calibration": str(fit)})
    assert (usual.evasion, skewed.evasion) == ("Explicit", "Dodging")
    assert skewed.verdict.steps[0].details["raw"] == usual.verdict.steps[0].details["raw"]
