"""Runs in which a judge's verdicts and the truth are both known."""

import numpy as np

from claude_evals.analysis.labels.label_file import LabelFile
from claude_evals.analysis.labels.sampling import draw_order
from tests.support.made_up import make_run

JUDGE = {"scorers": {"helpful": {"kind": "judge", "decides": True, "threshold": 0.5}}}


def judged_run(truths, verdicts, **options):
    """Both arguments have a list for each variant. A reply ends in "good" if it truly is."""
    outcomes = {
        name: [
            {"output": f"{name} is {'good' if truth else 'bad'}", "cost": 0.001}
            | dict.fromkeys(["passed", "passed.helpful"], bool(verdict))
            | dict.fromkeys(["score", "score.helpful"], float(verdict))
            for truth, verdict in zip(truths[name], verdicts[name], strict=True)
        ]
        for name in truths
    }
    return make_run(outcomes, info=JUDGE, **options)


def backwards_run(size=300, seed=0):
    """The variant "new" is truly the better, at 90% against 55%, but the judge prefers "old"."""
    rng = np.random.default_rng(seed)
    truths = {"old": rng.random(size) < 0.55, "new": rng.random(size) < 0.9}
    verdicts = {
        "old": truths["old"] | (rng.random(size) < 0.8),
        "new": truths["new"] & (rng.random(size) < 0.8),
    }
    cases = [{"text": f"Case {n}", "language": ("en", "de")[n % 2]} for n in range(size)]
    return judged_run(truths, verdicts, cases=cases)


def true_labels(rows):
    """A table of the right labels for some rows of a `judged_run`."""
    return rows[["case_id", "variant"]].assign(acceptable=rows["output"].str.endswith("good"))


def review_cases(results, cases, path="labels.jsonl"):
    """Mark the first cases that a review would draw, rightly."""
    file, rows = LabelFile(path), results.df.to_dict("records")
    for case in draw_order(results.to_table())[:cases]:
        for position in case:
            file.add(rows[position], rows[position]["output"].endswith("good"), sampled=True)
    return path
