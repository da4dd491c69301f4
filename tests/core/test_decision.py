import pytest
from hypothesis import given
from hypothesis import strategies as st

from straightanswer.core.decision import Calibration, verdicts_from
from straightanswer.core.taxonomy import Taxonomy

weights = st.lists(st.floats(0.001, 1), min_size=9, max_size=9)
calibrations = st.builds(
    lambda temperature, power, priors: Calibration(
        temperature=temperature,
        clarity_power=power,
        evasion_power=power,
        priors=dict(zip(Taxonomy.default().labels, priors, strict=True)),
    ),
    st.floats(0.3, 3),
    st.floats(0, 1),
    weights,
)


def decided(taxonomy, calibration=None, **shares):
    row = [shares.get(label.split()[0].split("/")[0], 0) for label in taxonomy.labels]
    return verdicts_from([row], taxonomy, calibration or Calibration())[0]


def test_clarity_is_chosen_first_and_the_evasion_label_under_it(taxonomy):
    verdict = decided(taxonomy, Explicit=0.4, General=0.35, Dodging=0.25)
    assert (verdict.clarity, verdict.evasion) == ("Ambivalent", "General")
    assert (verdict.runner_up, verdict.confidence) == ("Explicit", pytest.approx(0.6))


def test_a_sure_ambivalent_is_unsure_when_its_plain_word_is_in_doubt(taxonomy):
    assert decided(taxonomy, Implicit=0.3, General=0.3, Dodging=0.4).unsure
    assert not decided(taxonomy, Deflection=0.45, Dodging=0.55).unsure


def test_prior_power_favours_a_rare_label(taxonomy):
    calibration = Calibration(priors={"General": 0.02, "Dodging": 0.5}, evasion_power=1)
    assert decided(taxonomy, calibration, General=0.4, Dodging=0.6).evasion == "General"


def test_a_certain_verdict_has_no_runner_up(taxonomy):
    assert decided(taxonomy, Explicit=1).runner_up is None


def test_a_clarity_taxonomy_gives_no_evasion_label():
    (verdict,) = verdicts_from([[0.1, 0.2, 0.7]], Taxonomy.named("clarity"), Calibration())
    assert (verdict.clarity, verdict.evasion) == ("Clear Non-Reply", None)


@given(st.lists(weights, min_size=1, max_size=5), calibrations)
def test_levels_agree_and_rows_do_not_affect_each_other(rows, calibration):
    taxonomy = Taxonomy.default()
    for row, verdict in zip(rows, verdicts_from(rows, taxonomy, calibration), strict=True):
        assert taxonomy.parents[verdict.evasion] == verdict.clarity
        assert sum(verdict.probabilities.values()) == pytest.approx(1, abs=1e-4)
        assert verdicts_from([row], taxonomy, calibration) == [verdict]
