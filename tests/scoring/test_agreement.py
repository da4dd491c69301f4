from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from straightanswer.scoring.agreement import cohen_kappa, krippendorff_alpha, label_counts


@given(st.lists(st.lists(st.integers(-1, 2), min_size=3, max_size=3), min_size=1))
def test_alpha_follows_its_definition_over_pairs(codes):
    units = [given for row in codes if len(given := [code for code in row if code >= 0]) > 1]
    pool = [code for unit in units for code in unit]
    observed = sum(
        a != b for u in units for a, b in permutations(u, 2) for _ in range(2 // (len(u) - 1))
    )
    by_chance = sum(a != b for a, b in permutations(pool, 2))
    expected = pytest.approx(1 - observed / 2 * (len(pool) - 1) / by_chance) if by_chance else None
    assert krippendorff_alpha(label_counts(np.array(codes), 3)) == expected


def test_kappa_on_the_items_that_both_coded():
    first, second = np.array(
        [(0, 0)] * 20 + [(0, 1)] * 5 + [(1, 0)] * 10 + [(1, 1)] * 15 + [(-1, 0)]
    ).T
    assert cohen_kappa(first, second) == (50, 0.7, pytest.approx(0.4))
    assert cohen_kappa(first[:3], second[:3]) == (3, 1.0, None)
