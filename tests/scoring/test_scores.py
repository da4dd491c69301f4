import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.gold import Gold, gold_of
from straightanswer.core.verdict import Verdict
from straightanswer.scoring import bootstrap, metrics
from straightanswer.scoring.scores import NO_LABEL, compare_verdicts, score_verdicts

LABELS = "abcd"
label = st.sampled_from(LABELS)
cases = st.lists(st.tuples(st.none() | label, st.lists(label, min_size=1, max_size=3)), min_size=1)


def verdict(name, taxonomy):
    return Verdict(clarity=taxonomy.parents[name], evasion=name)


def gold(taxonomy, *names):
    return Gold(tuple(taxonomy.parents[name] for name in names), names)


@given(cases)
def test_macro_f1_follows_the_multi_reference_rule(rows):
    scores = []
    for name in LABELS:
        tp = sum(p == name and p in g for p, g in rows)
        fp = sum(p == name and p not in g for p, g in rows)
        fn = sum(name in g and p not in g for p, g in rows)
        if tp + fp + fn:
            scores.append(2 * tp / (2 * tp + fp + fn))
    predicted = metrics.encode([p for p, _ in rows], LABELS)
    votes = metrics.votes([g for _, g in rows], LABELS)
    assert metrics.macro_f1(predicted, votes > 0) == pytest.approx(np.mean(scores))
    matrix = metrics.confusion(predicted, votes)
    assert (matrix.sum(), matrix.trace()) == (len(rows), sum(p in g for p, g in rows))


def test_published_predictions_get_the_published_scores(shared, taxonomy):
    folder = shared / "data" / "qevasion"
    rows = [json.loads(line) for line in (folder / "dev.jsonl").read_bytes().splitlines()]
    names = (folder / "teleai-dev-predictions.txt").read_text().splitlines()
    scores = score_verdicts(
        [verdict(taxonomy.find(name), taxonomy) for name in names],
        [gold_of(Item(Exchange.of("q", "a"), row), taxonomy) for row in rows],
        [row["url"] for row in rows],
        taxonomy,
    )
    assert round(scores.clarity.macro_f1, 6) == 0.811759
    assert round(scores.evasion.macro_f1, 6) == 0.617374
    counts = {name: (s.tp, s.fp, s.fn) for name, s in scores.evasion.per_label.items()}
    assert counts == {
        "Explicit": (61, 13, 32),
        "Implicit": (43, 35, 28),
        "Dodging": (12, 4, 55),
        "General": (40, 32, 41),
        "Deflection": (15, 23, 15),
        "Partial/half-answer": (2, 5, 4),
        "Declining to answer": (10, 0, 3),
        "Claims ignorance": (9, 0, 4),
        "Clarification": (4, 0, 0),
    }
    assert (scores.evasion.unanimous.errors, scores.evasion.split.errors) == (47, 65)


def test_failed_and_missing_items_are_wrong_and_unlabelled_ones_are_left_out(taxonomy):
    right = verdict("Explicit", taxonomy)
    golds = [gold(taxonomy, "Explicit")] * 3 + [Gold()]
    scores = score_verdicts([right, Verdict.failed("no"), None, right], golds, "wxyz", taxonomy)
    for score in (scores.clarity, scores.evasion):
        assert (score.items, score.missing, score.accuracy) == (3, 2, pytest.approx(1 / 3))
        assert score.interval is None
    assert scores.evasion.confusion["Explicit"][NO_LABEL] == 2


def test_evasion_is_not_scored_for_a_method_that_gives_clarity_only(taxonomy):
    golds = [gold(taxonomy, "Explicit")]
    assert score_verdicts([Verdict(clarity="Clear Reply")], golds, "x", taxonomy).evasion is None
    assert score_verdicts([None], golds, "x", taxonomy).evasion.macro_f1 == 0


def test_intervals_are_seeded_and_widen_when_errors_cluster(taxonomy):
    verdicts = [verdict(name, taxonomy) for name in ["Explicit"] * 100 + ["General"] * 100]
    golds = [gold(taxonomy, "Explicit")] * 200

    def width(interviews):
        low, high = score_verdicts(verdicts, golds, interviews, taxonomy).evasion.accuracy_interval
        return high - low

    clustered = [str(index // 20) for index in range(200)]
    assert width(clustered) == width(clustered) > 3 * width([None] * 200)


def test_pooling_many_interviews_keeps_the_interval(taxonomy):
    size = 5 * bootstrap.MAX_UNITS
    verdicts = [verdict(name, taxonomy) for name in ("Explicit", "General")] * (size // 2)
    golds = [gold(taxonomy, "Explicit")] * size
    low, high = score_verdicts(verdicts, golds, [None] * size, taxonomy).evasion.accuracy_interval
    assert high - low == pytest.approx(2 * 1.96 * 0.5 / size**0.5, rel=0.1)


def test_paired_test_tells_a_real_gain_from_none(taxonomy):
    names = ["Explicit", "General"] * 30
    golds, interviews = [gold(taxonomy, name) for name in names], [str(i // 3) for i in range(60)]
    good, poor = [verdict(n, taxonomy) for n in names], [verdict("General", taxonomy)] * 60
    gain = compare_verdicts(poor, good, golds, interviews, taxonomy)["evasion"]
    assert gain.p_value < 0.01 and gain.interval[0] > 0 and gain.only_second_right == 30
    same = compare_verdicts(poor, poor, golds, interviews, taxonomy)["evasion"]
    assert (same.difference, same.p_value) == (0, 1)
