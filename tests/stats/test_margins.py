"""The bounds for a margin, against a second implementation and in seeded simulations."""

import math

import pytest
from scipy import optimize, stats

from tests.support import simulations


@pytest.mark.parametrize("gains", [0, 0.005, 0.05])
@pytest.mark.parametrize("cases", [133, 146, 150, 240, 500])
def test_a_swap_that_is_worse_by_the_margin_is_rarely_approved(cases, gains):
    assert simulations.exact_approvals(cases, gains) <= 0.05


@pytest.mark.parametrize("kind", simulations.SWAPS)
def test_nor_is_one_in_scores_repeats_or_other_traffic(kind):
    assert simulations.approvals(kind, 150, 60) <= 0.05


@pytest.mark.parametrize(("gained", "lost", "size"), [(3, 17, 1319), (9, 2, 60), (1, 1, 10), (7, 0, 80)])
def test_tangos_bound_is_that_of_the_score_test(gained, lost, size):
    delta = simulations.flips(gained, lost, size).interval(0.05).low

    def misfit(q):
        return -stats.multinomial.logpmf(
            [gained, lost, size - gained - lost], size, [q + delta, q, 1 - 2 * q - delta]
        )

    limits = max(-delta, 0) + 1e-9, (1 - delta) / 2 - 1e-9
    q = optimize.minimize_scalar(misfit, bounds=limits, options={"xatol": 1e-10}).x
    z = (gained - lost - size * delta - 1 / 3) / math.sqrt(size * (2 * q + delta * (1 - delta)))
    assert z == pytest.approx(stats.norm.ppf(0.975), abs=1e-3)
