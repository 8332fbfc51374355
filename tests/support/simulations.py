"""Runs whose truth is known, and how often the verdicts on them are right. All are seeded."""

import numpy as np
import pandas as pd
from scipy import stats

from claude_evals.stats.intervals import ALPHA, cluster_means, mean_interval
from claude_evals.stats.margins import margin_test
from claude_evals.stats.paired import paired_scores_test, paired_test
from claude_evals.stats.unpaired import unpaired_test
from tests.support.made_up import make_run

MARGIN = 0.02


def runs(rates, cases, trials, *, errors=0.0, correlation=0.5, cheap=False):
    """Runs of variants with these true pass rates, on cases that are harder or easier for all of them.

    `errors` is the share of the last variant's cases that time out, and they are the ones that it finds hardest.
    With `cheap`, each variant costs less than the one before.
    """
    rng = np.random.default_rng([cases, len(rates)])
    parts = {f"v{n}": {"cost": 0.9**n if cheap else 1.0} for n in range(len(rates))}
    run = make_run({name: [True] * cases for name in parts}, parts=parts)
    for _ in range(trials):
        common, own = rng.normal(size=(cases, 1)), rng.normal(size=(cases, len(rates)))
        difficulty = stats.norm.cdf(correlation**0.5 * common + (1 - correlation) ** 0.5 * own)
        lost = np.zeros_like(difficulty, bool)
        lost[:, -1] = difficulty[:, -1] > 1 - errors
        run.df["passed"] = pd.arrays.BooleanArray((difficulty < rates).ravel(), lost.ravel())
        run.df["score"] = run.df["passed"].astype(float)
        run.df["status"] = np.where(lost.ravel(), "error", "ok").astype(object)
        yield run


def recommendations(rates, cases, trials, **options):
    """How often the floor is below the choice's true rate, `ship` is said, and it is said of a bad choice."""
    found = []
    for run in runs(rates, cases, trials, **options):
        advice = run.recommend()
        truth, ship = rates[int(advice.variant[1:])], advice.decision == "ship"
        found.append((advice.low <= truth, ship, ship and truth < max(rates) - MARGIN))
    return dict(zip(("covered", "ship", "wrong"), np.mean(found, axis=0), strict=True))


def rare_zeros(cases, zeros, trials, scale=1):
    """How often the interval covers the mean of scores near 0.9 with a share of zeros."""
    rng, truth = np.random.default_rng(cases), scale * 0.9 * (1 - zeros)
    samples = scale * rng.beta(45, 5, (trials, cases)) * (rng.random((trials, cases)) > zeros)
    return np.mean([low <= truth <= high for _, low, high in map(mean_interval, samples)])


def exact_approvals(cases, gains, margin=MARGIN):
    """The exact chance of approving a pass-or-fail swap that is worse by the margin. `gains` is its rate of gains."""
    losses, chance, lost = gains + margin, 0.0, -1
    for gained in range(int(stats.binom.isf(1e-9, cases, gains)) + 1):
        while gained + lost < cases and _approved(gained, lost + 1, cases, margin):
            lost += 1  # more gains never allow fewer losses
        given = stats.binom.cdf(lost, cases - gained, losses / (1 - gains))
        chance += stats.binom.pmf(gained, cases, gains) * given
    return chance


def flips(gained, lost, cases):
    """The test of a pass-or-fail swap that gains and loses so many cases."""
    return paired_test(np.repeat([1, -1, 0], [gained, lost, cases - gained - lost]))


def _approved(gained, lost, cases, margin):
    return flips(gained, lost, cases).interval(ALPHA).low > -margin


def noisy_scores(rng, cases):
    before = rng.uniform(0.4, 0.6, cases)
    return paired_scores_test(before, before + rng.normal(-MARGIN, 0.1, cases))


def rare_collapses(rng, cases):
    before = rng.beta(45, 5, cases)  # with a mean of 0.9
    return paired_scores_test(before, before * (rng.random(cases) > MARGIN / 0.9))


def repeats(rng, cases):
    chances = rng.beta(4.5, 0.5, cases)  # with a mean of 0.9
    return paired_scores_test(rng.binomial(3, chances) / 3, rng.binomial(3, chances * (1 - MARGIN / 0.9)) / 3)


def other_traffic(rng, cases):
    return unpaired_test(*(cluster_means(rng.random(cases) < rate) for rate in (0.95, 0.95 - MARGIN)))


def rare_collapses_in_other_traffic(rng, cases):
    before, after = rng.beta(45, 5, (2, cases))
    return unpaired_test(cluster_means(before), cluster_means(after * (rng.random(cases) > MARGIN / 0.9)))


SWAPS = [noisy_scores, rare_collapses, repeats, other_traffic, rare_collapses_in_other_traffic]


def approvals(swap, cases, trials):
    """How often a swap that is worse by exactly the margin is approved."""
    rng = np.random.default_rng(cases)
    return np.mean([margin_test(swap(rng, cases), MARGIN).within is True for _ in range(trials)])


def macro_f1(cases, classes, trials, accuracies=(0.9, 0.85)):
    """How often the interval covers the true difference, and a margin of just that size is approved."""
    rng, shares = np.random.default_rng(cases), 1 / np.arange(1, classes + 1)
    shares /= shares.sum()
    truths = [
        np.mean(2 * right * shares / (shares + right * shares + (1 - right) * np.roll(shares, 1)))
        for right in accuracies
    ]
    truth, found = truths[1] - truths[0], []
    for _ in range(trials):
        labels, common = rng.choice(classes, cases, p=shares), rng.random(cases)
        outcomes = {}
        for name, right in zip("ab", accuracies, strict=True):
            wrong = np.where(rng.random(cases) < 0.7, common, rng.random(cases)) > right
            outcomes[name] = [{"output": f"k{label}"} for label in (labels + wrong) % classes]
        run = make_run(outcomes, cases=[{"label": f"k{label}"} for label in labels])
        result = run.compare("a", "b", metric="macro_f1", margin=-truth)
        found.append((result.low <= truth <= result.high, result.within_margin is True))
    return dict(zip(("covered", "approved"), np.mean(found, axis=0), strict=True))
