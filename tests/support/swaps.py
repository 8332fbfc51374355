"""Made-up runs that compare one model with its replacement."""

import numpy as np

import claude_evals as ce
from tests.support.made_up import first, make_run

PRICES = {"large": {"cost": 0.003}, "small": {"cost": 0.001}}


def swap(gained, lost, size):
    """The large model fails the last tenth. The small one loses the first cases and gains the last."""
    large = first(size * 9 // 10, size)
    small = [n >= size - gained or (n >= lost and passed) for n, passed in enumerate(large)]
    return make_run({"large": large, "small": small}, parts=PRICES)


def alone(run, name):
    return ce.Results(run.df[run.df["variant"] == name], run.info)


def classifiers(size=300):
    rng = np.random.default_rng(0)
    labels = rng.choice(["card", "refund", "fraud"], size, p=[0.6, 0.33, 0.07])
    careful = np.where(rng.random(size) < 0.93, labels, "refund")
    hasty = np.where(labels == "fraud", np.where(rng.random(size) < 0.2, careful, "card"), careful)
    outputs = {"careful": careful.tolist(), "hasty": hasty.tolist()}
    outcomes = {name: [{"output": said, "passed": True} for said in own] for name, own in outputs.items()}
    return make_run(outcomes, cases=[{"label": label} for label in labels.tolist()]), labels, outputs
