import numpy as np
import pytest

from straightanswer.core.sentences import sentence_spans
from straightanswer.local.quote import quote

ANSWER = "Thanks. No. It stays.\nNext, please."


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ([0, 0.05, 0.85, 0.1, 0], "No."),
        ([0, 0.3, 0.5, 0.2, 0], "No. It stays."),
        ([0, 0.4, 0, 0.6, 0], "It stays."),
        ([0, 0, 0, 0.6, 0.4], "It stays."),
        ([0.95, 0.05, 0, 0, 0], None),
    ],
)
def test_a_likely_next_sentence_on_the_same_line_joins_the_quote(weights, expected):
    span = quote(ANSWER, sentence_spans(ANSWER), np.array(weights))
    assert (span and ANSWER[slice(*span)]) == expected
