"""How often the verdicts are wrong for people who look again, run until it is settled, or edit their prompts.

Every verdict comes from the public API. Two shortcuts keep a thousand trials cheap.

- A sequence of runs is made once, with a real cache, so that its `results.info` is real. Each trial then puts
  its own outcomes into those results.
- A yes needs a difference that is well clear of its threshold. A look whose interval falls short of that, even at
  a milder level, counts as a no without asking. `_Screen` fails if a yes comes near the point where it stops asking.
"""

import tempfile
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

import claude_evals as ce
from claude_evals.stats.paired import paired_scores_test

MARGIN = 0.05
JUST_OUTSIDE = 1e-4  # A variant that trails by the margin and this much more must not be shipped.
CLUSTER_SIZE = 5


def pass_or_fail(rng, cases, variants, gap, disagreement=0.1):
    """The first variant passes 80%. Each other one trails it by `gap`, and differs on a share `disagreement`."""
    first = rng.random((cases, 1)) < 0.8
    chance_of_flip = np.where(first, (disagreement + gap) / 2 / 0.8, (disagreement - gap) / 2 / 0.2)
    return np.hstack([first, first ^ (rng.random((cases, variants - 1)) < chance_of_flip)]).astype(float)


def graded(rng, cases, variants, gap):
    """The first variant scores 0.65. The others differ by noise, and collapse to zero on 2% of the cases."""
    first = rng.uniform(0.45, 0.85, (cases, 1))
    shape = (cases, variants - 1)
    others = first + rng.uniform(-0.1, 0.1, shape) + (0.65 - gap) / 0.98 - 0.65
    return np.hstack([first, others * (rng.random(shape) > 0.02)])


def clustered(rng, cases, variants, gap):
    """As `pass_or_fail`, but 70% of the cases have the outcomes of their cluster."""
    of_cluster = np.repeat(pass_or_fail(rng, cases // CLUSTER_SIZE, variants, gap), CLUSTER_SIZE, axis=0)
    return np.where(rng.random((cases, 1)) < 0.7, of_cluster, pass_or_fail(rng, cases, variants, gap))


class Setting(NamedTuple):
    draw: object
    variants: int = 2
    scorer: str | None = None
    cluster: str | None = None

    @property
    def options(self):
        return {"scorer": self.scorer, "cluster": self.cluster}


SETTINGS = {
    "pass or fail": Setting(pass_or_fail),
    "graded scores": Setting(graded, scorer="score"),
    "clusters": Setting(clustered, cluster="customer"),
    "15 variants": Setting(pass_or_fail, variants=15),
}


async def as_given(output, case):
    return float(output)


def experiment(outcomes, priced=True, asked=None):
    """Each variant replies with its column of `outcomes`, and costs less than the one before."""

    def model_for(column):
        async def model(request):
            number = request.case["number"]
            if asked is not None:
                asked.append(number)
            reply = str(outcomes[number, column])
            return {"output": reply, "cost": 0.9**column} if priced else reply

        return model

    models = {f"v{column}": model_for(column) for column in range(outcomes.shape[1])}
    return ce.Experiment(_cases(len(outcomes)), "{{text}}", models, as_given)


def _cases(size):
    return [{"id": n, "text": f"Case {n}", "number": n, "customer": n // CLUSTER_SIZE} for n in range(size)]


def with_outcomes(results, outcomes):
    """Return `results` with other outcomes, which have a row for each case and a column for each variant."""
    scores = outcomes.ravel()
    return ce.Results(results.df.assign(score=scores, passed=pd.array(scores >= 0.5)), results.info)


class _Screen:
    """This asks about a claim only at the looks that come close to supporting it."""

    SLACK = 0.4  # in standard errors, for a quick first pass

    def __init__(self, setting, threshold, claim, looks):
        """Each of the `looks` has the numbers of its cases, its level and its results."""
        self.setting, self.threshold, self.claim, self.looks = setting, threshold, claim, looks
        self.is_in_look = np.array([np.isin(looks[-1][0], numbers) for numbers, *_ in looks], float)
        self.levels = np.array([[level] for _, level, _ in looks])

    def close_calls(self, outcomes):
        """Return each look and variant that is anywhere near a yes, with the level that it is held to."""
        differences = outcomes[:, 1:] - outcomes[:, :1]
        sizes = self.is_in_look.sum(axis=1, keepdims=True)
        means = self.is_in_look @ differences / sizes
        if self.setting.cluster:
            deviations = self.is_in_look * (differences.T - means)
            squares = (deviations.reshape(len(sizes), -1, CLUSTER_SIZE).sum(axis=2) ** 2).sum(axis=1)[:, None]
        else:
            squares = self.is_in_look @ differences**2 - sizes * means**2
        errors = np.sqrt(np.maximum(squares, 1e-9)) / sizes
        levels = self.levels * np.full(means.shape, 1 / (self.setting.variants - 1))
        if self.claim == "ship":  # A variant that is ahead may be held to a milder level.
            levels = np.maximum(levels, self.levels * ndtr(-MARGIN / errors))
        is_close = (means - self.threshold) / errors > ndtri(1 - levels / 2) - self.SLACK
        return [(look, column + 1, levels[look, column]) for look, column in np.argwhere(is_close)]

    def ever_says_yes(self, outcomes):
        """Return whether the results of any look would make the claim, if they had these outcomes."""
        for look, variant, level in self.close_calls(outcomes):
            numbers, _, results = self.looks[look]
            clusters = numbers // CLUSTER_SIZE if self.setting.cluster else None
            test = paired_scores_test(outcomes[numbers, 0], outcomes[numbers, variant], clusters)
            if test.interval(1.2 * level).low <= self.threshold:
                continue
            if _says_yes(with_outcomes(results, outcomes[numbers]), self.setting, self.claim):
                near_misses = len(self.close_calls(outcomes)) > 1  # Another variant may have had the yes.
                assert near_misses or test.interval(1.1 * level).low > self.threshold
                return True
        return False


def _says_yes(results, setting, claim):
    """Return whether `results` makes the claim for any variant but the first, which is the best."""
    if claim == "ship":
        advice = results.recommend(margin=MARGIN, **setting.options)
        return advice.decision == "ship" and advice.variant != "v0"
    if claim == "better":
        return bool(results.compare("v0", **setting.options)["verdict"].eq("better").any())
    return any(results.compare("v0", margin=MARGIN, **setting.options)["within_margin"])


CLAIMS = {
    "better": 0,
    "within the margin": MARGIN + JUST_OUTSIDE,
    "ship": MARGIN + JUST_OUTSIDE,
}  # the true gaps


def _rows_of(cases, variants, priced=True):
    return experiment(np.ones((cases, variants)), priced=priced).run(cache=False, progress=False)


def _growing_runs(variants, looks, step):
    """Return results that grow by `step` cases. Their `info` is that of runs that grew by one case each."""
    df, runs = _rows_of(looks * step, variants).df, []
    with tempfile.TemporaryDirectory() as folder:
        for look in range(1, looks + 1):
            info = experiment(np.ones((29 + look, variants))).run(cache=folder, progress=False).info
            assert info["looks"] == look
            runs.append(ce.Results(df[df["number"] < look * step], info))
    return runs


def false_yes_over_looks(setting, trials, looks=30, step=30):
    """How often each false claim is made at any look, when `step` cases are added before each."""
    runs = _growing_runs(setting.variants, looks, step)
    each_look = [(np.arange(look * step), 0.05 / look, run) for look, run in enumerate(runs, 1)]
    shares = {}
    for claim, gap in CLAIMS.items():
        rng, screen = np.random.default_rng(1), _Screen(setting, -gap, claim, each_look)
        draws = (setting.draw(rng, looks * step, setting.variants, gap) for _ in range(trials))
        shares[claim] = np.mean([screen.ever_says_yes(outcomes) for outcomes in draws])
    return shares


def _planned_looks(cases, variants, margin, priced=True):
    """Return the cases of each look that `until` plans, its level, and the results if it stopped there."""
    asked = []
    never_settled = experiment(np.arange(cases)[:, None] % 2.0, asked=asked)
    never_settled.run(until="settled", cache=False, progress=False)
    assert len(asked) == cases
    whole, looks = _rows_of(cases, variants, priced), []
    for look in range(1, 11):
        numbers = np.sort(asked[: cases * look // 10])
        info = whole.info | {
            "until": {"margin": margin, "cases": cases, "cases_run": len(numbers), "stopped_early": False}
        }
        results = ce.Results(whole.df[whole.df["number"].isin(numbers)], info)
        looks.append((numbers, 0.04 if look == 10 else 0.002, results))
    return looks


def false_yes_under_until(setting, trials, cases=200):
    """How often each false claim is made by the results of `run(until="settled")`.

    The run is made if the claim would be made at any of the looks where it could stop.
    """
    looks, shares = _planned_looks(cases, setting.variants, MARGIN), {}
    for claim, gap in CLAIMS.items():
        rng, screen, wrong = np.random.default_rng(2), _Screen(setting, -gap, claim, looks), 0
        for _ in range(trials):
            outcomes = setting.draw(rng, cases, setting.variants, gap)
            if screen.ever_says_yes(outcomes):
                results = experiment(outcomes).run(
                    until="settled", margin=MARGIN, cache=False, progress=False
                )
                wrong += _says_yes(results, setting, claim)
        shares[claim] = wrong / trials
    return shares


def first_look_power(trials):
    """How often an equal model is approved on 200 cases, with 10% disagreement and a margin of 5 points."""
    run = _rows_of(200, 2)

    @cache  # The answer depends only on how many cases were gained and lost.
    def is_approved(gained, lost):
        outcomes = np.repeat(
            [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [gained, lost, 200 - gained - lost], axis=0
        )
        return with_outcomes(run, outcomes).compare("v0", "v1", margin=MARGIN).within_margin is True

    counts = np.random.default_rng(3).multinomial(200, [0.05, 0.05, 0.9], trials)
    return {"approved": np.mean([is_approved(gained, lost) for gained, lost, _ in counts.tolist()])}


# A habit returns the edit that is kept at the end of the day, and its outcomes on the cases of the day.


def _another_draw(rng, base, gap):
    """Return the outcomes of a prompt that trails `base` by `gap`. It differs on 10% of the cases or more."""
    disagreement = 0.1 - min(gap, 0)  # A real gain comes on top of the noise.
    chance_of_flip = np.where(base, (disagreement + gap) / 2 / 0.8, (disagreement - gap) / 2 / 0.2)
    return np.abs(base - (rng.random(len(base)) < chance_of_flip))


def independent_edits(rng, base, gap):
    edits = [_another_draw(rng, base, gap) for _ in range(10)]
    best = int(np.argmax(np.sum(edits, axis=1)))
    return best + 1, edits[best]


def keeping_each_gain(rng, base, gap):
    """Each of 30 edits draws a fifth of the outcomes again, and is kept if it passes more cases."""
    kept, outcomes = 1, _another_draw(rng, base, gap)
    for edit in range(2, 31):
        edited = np.where(rng.random(len(base)) < 0.2, _another_draw(rng, base, gap), outcomes)
        if edited.sum() > outcomes.sum():
            kept, outcomes = edit, edited
    return kept, outcomes


def patching_failures(rng, base, gap):
    outcomes = base.copy()
    outcomes[np.flatnonzero(base == 0)[:10]] = 1
    return 10, outcomes


HABITS = {
    "the best of 10 independent edits": (independent_edits, 10),
    "30 edits, keeping each gain": (keeping_each_gain, 30),
    "10 edits, each patching a failure": (patching_failures, 10),
}


def _run_edits(folder, cases, *edits):
    async def model(request):
        return "1"

    prompts = {f"v{edit}": f"Wording {edit}: {{{{text}}}}" for edit in edits}
    return ce.Experiment(_cases(cases), prompts, model, as_given).run(cache=folder, progress=False)


def _might_ship(outcomes, level):
    """Return whether the second variant is anywhere near being shown to be within two points of the first."""
    differences = outcomes[:, 1] - outcomes[:, 0]
    error = max(differences.std() / len(differences) ** 0.5, 1e-9)
    return (differences.mean() + 0.02) / error > ndtri(1 - level / 2) - _Screen.SLACK


def editing(habit, edits, trials, gap):
    """How often the edit that was kept is shipped, if it truly trails the original by `gap`.

    It is judged after 200 unseen cases are added. A worse edit is also judged on the 200 cases of the day.
    """
    rng, shipped, advice_on_seen = np.random.default_rng(4), [], {}
    with tempfile.TemporaryDirectory() as folder:
        for edit in range(edits + 1):
            _run_edits(folder, 200, *sorted({0, edit}))
        run_against_original = cache(lambda kept, cases: _run_edits(folder, cases, 0, kept))

        def advice_on(kept, outcomes):
            return with_outcomes(run_against_original(kept, len(outcomes)), outcomes).recommend()

        for _ in range(trials):
            base = (rng.random(400) < 0.8).astype(float)
            kept, on_seen = habit(rng, base[:200], gap)
            outcomes = np.column_stack([base, np.append(on_seen, _another_draw(rng, base[200:], gap))])
            advice = [advice_on(kept, outcomes)] if _might_ship(outcomes[200:], 0.05) else []
            if gap > 0 and _might_ship(outcomes[:200], 0.05):
                counts = (base[:200].sum(), on_seen.sum(), base[:200] @ on_seen)
                if counts not in advice_on_seen:  # The verdict depends only on these counts.
                    advice_on_seen[counts] = advice_on(kept, outcomes[:200])
                advice.append(advice_on_seen[counts])
            shipped.append(any(each.decision == "ship" and each.variant != "v0" for each in advice))
    return {"ship": np.mean(shipped)}


def _replayed_stop(outcomes, looks):
    """Return after how many cases `recommend` first says "ship" of the results that `until` would have."""
    for numbers, level, run in looks[:-1]:
        so_far = outcomes[numbers]
        is_worth_asking = _might_ship(so_far, level) or _might_ship(so_far[:, ::-1], level)
        if is_worth_asking and with_outcomes(run, so_far).recommend().decision == "ship":
            return len(numbers)
    return len(outcomes)


def saved_by_until(path, samples, cases=1000):
    """The share of calls that `until` saves over every pair of ZeroEval's models, on random samples of cases.

    A real run of 1,000 cases takes a second. So the first sample of each pair is run, and the others are replayed
    look by look. The replay must stop where the run does.
    """
    correct = pd.read_csv(path).filter(like=":correct")
    looks = _planned_looks(cases, 2, 0.02, priced=False)
    rng, stops = np.random.default_rng(5), []
    for pair in combinations(correct.columns, 2):
        answered = correct[list(pair)].dropna().to_numpy(float)
        for sample in range(samples):
            outcomes = answered[rng.choice(len(answered), cases, replace=False)]
            stops.append(_replayed_stop(outcomes, looks))
            if sample == 0:
                asked = []
                experiment(outcomes, priced=False, asked=asked).run(
                    until="settled", cache=False, progress=False
                )
                assert len(asked) == 2 * stops[-1]
    return 1 - np.mean(stops) / cases
