import numpy as np
import pytest

from straightanswer.scoring.rates import Audit, corrected_shares, shares

TRUE_SHARES = np.array([0.3, 0.6, 0.1])
# The labeller leans towards the second label, whatever the truth.
LABELLER = np.array([[0.6, 0.38, 0.02], [0.08, 0.9, 0.02], [0.05, 0.35, 0.6]])


def draw(random, chances):
    return (random.random((len(chances), 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)


def archive(random, interviews):
    """Interviews differ in length and in how forthcoming they are."""
    interview = np.repeat(np.arange(interviews), random.integers(5, 60, interviews))
    truth = draw(random, random.dirichlet(8 * TRUE_SHARES, interviews)[interview])
    return interview, truth, draw(random, LABELLER[truth])


def covers(found):
    low, high = np.transpose(found.intervals)
    return (low <= TRUE_SHARES) & (high >= TRUE_SHARES)


def coverage(interviews, audited, trials=1000):
    random, covered = np.random.default_rng(0), []
    for _ in range(trials):
        interview, truth, model = archive(random, interviews)
        weights = np.ones(len(truth))
        sample = random.choice(len(truth), audited, replace=False)
        audit = Audit(sample, np.eye(4)[truth[sample]])
        covered.append(
            [
                covers(corrected_shares(model, 3, interview, weights, audit)),
                covers(shares(model, 3, interview, weights)),
                covers(shares(truth, 3, interview, weights)),
            ]
        )
    return np.mean(covered, axis=0)


@pytest.mark.parametrize(("interviews", "audited"), [(100, 300), (30, 100)])
def test_corrected_intervals_cover_the_truth_despite_a_biased_labeller(interviews, audited):
    corrected, uncorrected, perfect_labeller = coverage(interviews, audited)
    assert all(0.93 <= share <= 0.97 for share in (*corrected, *perfect_labeller))
    assert uncorrected[1] < 0.2


def test_a_good_model_narrows_the_interval_and_a_useless_one_does_no_harm():
    random = np.random.default_rng(0)
    interview, truth, _ = archive(random, 300)
    sample = random.choice(len(truth), 200, replace=False)

    def width(model):
        audit = Audit(sample, np.eye(4)[truth[sample]])
        return np.ptp(
            corrected_shares(model, 3, interview, np.ones(len(truth)), audit).intervals[0]
        )

    no_model = width(np.zeros_like(truth))
    assert width(truth) < 0.5 * no_model
    assert width(random.integers(3, size=len(truth))) < 1.02 * no_model


def test_what_coders_find_to_be_no_question_leaves_the_total():
    labels = np.array([0, 0, 1, 1] * 10)
    audit = Audit(np.arange(40), np.eye(3)[[0, 0, 1, 2] * 10])
    found = corrected_shares(labels, 2, np.arange(40), np.ones(40), audit)
    assert found.values == pytest.approx([2 / 3, 1 / 3])


def test_an_unseen_label_has_an_interval_and_few_interviews_have_none():
    labels = np.zeros(40, int)
    assert shares(labels, 2, np.arange(40), np.ones(40)).intervals[1][1] > 0.05
    assert shares(labels, 2, np.arange(40) % 4, np.ones(40)).intervals is None
