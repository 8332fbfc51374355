"""The correction for many one-sided tests of a drop."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest

from claude_evals.stats.drop_family import adjusted_drop_p_values


def adjusted(*tests):
    family = [
        ([(n, case) for case in range(len(test))], np.array(test, float)) for n, test in enumerate(tests)
    ]
    return adjusted_drop_p_values(family)


@pytest.mark.parametrize(("lost", "gained"), [(5, 0), (12, 3), (400, 350)])
def test_one_test_alone_is_the_exact_sign_test(lost, gained):
    expected = binomtest(lost, lost + gained, alternative="greater").pvalue
    assert adjusted([-1] * lost + [1] * gained + [0] * 9)[0] == pytest.approx(expected)


def test_only_tests_that_could_raise_an_alarm_are_paid_for():
    assert adjusted([-1] * 6, [1] * 5, [0, 0], [0.3, -0.2])[0] == pytest.approx(1 / 64)
    assert adjusted([-1] * 6, [1] * 6, [1] * 7)[0] == pytest.approx(1 / 64 + 1 / 64 + 1 / 128)
    assert adjusted([-1] * 6, np.linspace(0.1, 1, 100))[0] == pytest.approx(2 / 64)


def test_the_same_test_twice_counts_once():
    test = (range(5), np.full(5, -1.0))
    assert adjusted_drop_p_values([test, (range(5), test[1] / 3)]).tolist() == pytest.approx([1 / 32] * 2)


@pytest.mark.slow
def test_over_every_pattern_of_signs_at_most_one_in_twenty_raises_an_alarm():
    sizes = np.array([1, 1, 1, 1, 1, 0.2, 0.5, 0.5, 0.7, 0.9, 1])
    alarms = [
        adjusted(changes[:5], changes[5:], changes).min() <= 0.05
        for signs in product([-1, 1], repeat=len(sizes))
        for changes in [sizes * signs]
    ]
    assert 0.02 < np.mean(alarms) <= 0.05
