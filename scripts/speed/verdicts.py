"""Time the verdicts on 100,000 rows beside a pandas groupby. Exits with 1 if one is too slow.

Each may take 20 times as long as the groupby, or a second.
"""

import sys
from timeit import repeat

import numpy as np

import claude_evals as ce
from claude_evals.core.table import make_table


def simulated_run(cases, variants):
    rng = np.random.default_rng(0)
    scores = (rng.beta(4, 2, (cases, 1)) + rng.normal(0, 0.1, (cases, variants))).clip(0, 1).tolist()
    rows = [
        {"case_id": f"c{case}", "variant": f"v{variant}", "repeat": 0, "status": "ok", "output": "reply"}
        | {"passed": score >= 0.5, "score": score, "cost": (1 + variant) / 1000, "latency": score}
        for case, own in enumerate(scores)
        for variant, score in enumerate(own)
    ]
    return ce.Results(make_table(rows, {f"c{n}": {"category": f"k{n % 77}"} for n in range(cases)}))


def measure(run):
    calls = {
        "groupby().mean()": lambda: run.df.groupby("variant").mean(numeric_only=True),
        "summary()": run.summary,
        "summary('category')": lambda: run.summary("category"),
        "compare(a, b)": lambda: run.compare("v0", "v1"),
        "compare()": run.compare,
        "recommend()": run.recommend,
        "recommend(scorer='score')": lambda: run.recommend(scorer="score"),
    }
    return {name: min(repeat(call, number=1, repeat=5)) for name, call in calls.items()}


if __name__ == "__main__":
    slow = False
    for cases, variants in ((50_000, 2), (5_000, 20)):
        print(f"{cases:,} cases, {variants} variants")
        times = measure(simulated_run(cases, variants))
        floor = times["groupby().mean()"]
        for name, seconds in times.items():
            print(f"  {name:<28}{1000 * seconds:6.0f} ms {seconds / floor:6.1f}x")
            slow |= seconds > max(20 * floor, 1)
    sys.exit(slow)
