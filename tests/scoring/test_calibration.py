import numpy as np
import pytest

from straightanswer.core.decision import Calibration, calibrated, decide
from straightanswer.core.errors import InputError
from straightanswer.core.gold import Gold
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.scoring.calibration import SureTargets, calibration_error, fit_calibration


def sample(taxonomy, size, seed=0):
    """Return true distributions, and one annotator's label drawn from each."""
    random = np.random.default_rng(seed)
    truth = calibrated(np.exp(2 * random.normal(size=(size, 9))), taxonomy, Calibration())
    labels = [taxonomy.labels[random.choice(9, p=row)] for row in truth]
    return truth, [Gold((taxonomy.parents[label],), (label,)) for label in labels]


def divergence(truth, rows):
    return (truth * np.log(truth / rows)).sum(axis=1).mean()


def test_a_known_distortion_is_undone(taxonomy):
    truth, gold = sample(taxonomy, 3000)
    skewed = calibrated(truth, taxonomy, Calibration(temperature=0.5, bias={"General": 2}))
    fit = fit_calibration(skewed, gold, taxonomy)
    assert fit.temperature == pytest.approx(2, abs=0.15)
    assert fit.bias["General"] - fit.bias["Implicit"] == pytest.approx(-1, abs=0.3)


@pytest.mark.parametrize("seed", range(4))
def test_a_small_sample_does_little_harm_to_calibrated_rows(taxonomy, seed):
    truth, gold = sample(taxonomy, 100, seed)
    fit = fit_calibration(truth, gold, taxonomy)
    fresh, _ = sample(taxonomy, 1000, 99)
    assert divergence(fresh, calibrated(fresh, taxonomy, fit)) < 0.04


def test_one_hot_rows_get_honest_confidence(taxonomy):
    truth, gold = sample(taxonomy, 300)
    rows = np.eye(9)[truth.argmax(axis=1)]
    decisions = decide(rows, taxonomy, fit_calibration(rows, gold, taxonomy))
    chosen = [taxonomy.clarity_labels[index] for index in decisions.clarity]
    right = [label in each.clarity for label, each in zip(chosen, gold, strict=True)]
    assert decisions.probabilities.min() > 0
    assert calibration_error(decisions.confidence, right) < 0.08


def test_sure_verdicts_meet_their_target_on_fresh_items(taxonomy):
    fit = fit_calibration(*sample(taxonomy, 2000), taxonomy, SureTargets(clarity=0.85))
    fresh, gold = sample(taxonomy, 2000, 1)
    decisions = decide(fresh, taxonomy, fit)
    wanted = np.array([taxonomy.clarity_labels.index(each.clarity[0]) for each in gold])
    assert (decisions.clarity == wanted)[~decisions.unsure].mean() > 0.83
    assert (~decisions.unsure).mean() > 0.2


def test_the_clarity_target_holds_among_verdicts_that_pass_every_threshold(taxonomy):
    # Vague answers are surely Ambivalent but never sure of their word. They must not count.
    vague = {"Implicit": 0.33, "General": 0.33, "Deflection": 0.33, "Explicit": 0.01}
    groups = [(vague, ["Implicit", "General", "Deflection"] * 200)]
    groups.append(({"Explicit": 0.75, "Implicit": 0.25}, ["Explicit"] * 150 + ["Implicit"] * 50))
    rows = [[p.get(name, 0) for name in taxonomy.labels] for p, labels in groups for _ in labels]
    gold = [Gold((taxonomy.parents[x],), (x,)) for _, labels in groups for x in labels]
    fit = fit_calibration(rows, gold, taxonomy, SureTargets(clarity=0.9))
    assert decide(rows, taxonomy, fit).unsure[-200:].all()


def test_guesses_are_never_sure(taxonomy):
    (rows, _), (_, gold) = sample(taxonomy, 300), sample(taxonomy, 300, 1)
    assert decide(rows, taxonomy, fit_calibration(rows, gold, taxonomy)).unsure.all()


def test_clarity_gold_alone_is_enough(taxonomy):
    truth, gold = sample(taxonomy, 2000)
    sharp = calibrated(truth, taxonomy, Calibration(temperature=0.5))
    fit = fit_calibration(sharp, [Gold(each.clarity) for each in gold], taxonomy)
    assert fit.temperature == pytest.approx(2, abs=0.3)


def test_a_clarity_taxonomy_fits():
    taxonomy = Taxonomy.named("clarity")
    gold = [Gold((taxonomy.labels[index % 3],)) for index in range(60)]
    rows = np.eye(3)[np.arange(60) % 3] + 0.5
    assert fit_calibration(rows, gold, taxonomy).temperature < 1


def test_too_few_labelled_items_are_refused(taxonomy):
    truth, gold = sample(taxonomy, 30)
    with pytest.raises(InputError, match="has 10"):
        fit_calibration(truth, gold[:10] + [Gold()] * 20, taxonomy)


def test_calibration_error_weighs_bins_by_size():
    assert calibration_error([1, 1, 1, 0.5], [True, True, True, False]) == 0.125
