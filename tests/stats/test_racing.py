from statistics import NormalDist

import numpy as np
import pytest

from claude_evals.stats.racing import BLOCK, Race

ACCURACIES = [0.70, 0.75, 0.80, 0.85, 0.88, 0.90, 0.93, 0.95]


def simulate(random, accuracies, cases):
    """Right or wrong for each case and variant. A hard case is hard for all: the latent correlation is 0.7."""
    latent = 0.7**0.5 * random.normal(size=(cases, 1)) + 0.3**0.5 * random.normal(
        size=(cases, len(accuracies))
    )
    return latent < [NormalDist().inv_cdf(accuracy) for accuracy in accuracies]


def run_race(outcomes):
    """The finished race, and the share of the calls that it made."""
    race, calls = Race(range(outcomes.shape[1])), 0
    for start in range(0, len(outcomes), BLOCK):
        live = race.live
        for case in outcomes[start : start + BLOCK].tolist():
            calls += len(live)
            if len(live) > 1:
                race.observe({variant: case[variant] for variant in live})
    return race, calls / outcomes.size


@pytest.mark.slow
@pytest.mark.parametrize(("cases", "runs", "most"), [(680, 60, 0.50), (3000, 120, 0.25)])
def test_saves_calls_and_keeps_the_best(cases, runs, most):
    random = np.random.default_rng(cases)
    races, shares = zip(*(run_race(simulate(random, ACCURACIES, cases)) for _ in range(runs)), strict=True)
    kept = np.mean([7 in race.live for race in races])
    print(f"{cases} cases: {np.mean(shares):.1%} of the calls, best kept in {kept:.1%}")
    assert np.mean(shares) <= most
    assert kept >= 0.95


@pytest.mark.slow
def test_a_variant_among_equals_is_rarely_dropped():
    random = np.random.default_rng(1)
    races = [run_race(simulate(random, [0.8] * 4, 400))[0] for _ in range(80)]
    assert np.mean([0 in race.dropped for race in races]) <= 0.05


def test_decides_at_the_end_of_a_block():
    race = Race(["right", "wrong"])
    for _ in range(BLOCK - 1):
        race.observe({"right": 1, "wrong": 0})
    assert not race.dropped
    race.observe({"right": 1, "wrong": 0})
    assert race.dropped == {"wrong": {"after_cases": BLOCK, "by": "right"}}


def test_one_variant_survives_when_gaps_make_a_cycle():
    race = Race("abc")
    for _ in range(5 * BLOCK):
        for winner, loser in ("ab", "bc", "ca"):
            race.observe({winner: 1, loser: 0})
    assert len(race.live) >= 1
    assert race.dropped


def test_a_lone_variant_stays():
    race, share = run_race(np.zeros((100, 1)))
    assert (race.live, share) == ([0], 1)
