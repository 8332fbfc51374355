"""Comparing and gating by macro F1 or by the recall of one class."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import claude_evals as ce
from tests.support.swaps import alone, classifiers


@pytest.mark.slow
def test_macro_f1_is_compared_and_gated():
    run, labels, outputs = classifiers()
    found = run.compare("careful", "hasty", metric="macro_f1")
    scores = [f1_score(labels, own, average="macro") for own in outputs.values()]
    assert [found.mean_a, found.mean_b] == pytest.approx(scores)
    assert found.mean_b == pytest.approx(run.confusion("hasty").macro_f1) and found.verdict == "worse"

    def difference(truth, a, b):
        return f1_score(truth, b, average="macro") - f1_score(truth, a, average="macro")

    picks = np.random.default_rng(0).integers(len(labels), size=(60, len(labels)))
    spread = np.std([difference(*np.array([labels, *outputs.values()])[:, pick]) for pick in picks])
    assert found.high - found.low == pytest.approx(2 * 1.96 * spread, rel=0.3)
    old, new = alone(run, "careful"), alone(run, "hasty")
    assert ce.gate(new, old) and ce.gate(new, old, metric="macro_f1").status == "fail"
    assert ce.gate(old, old, metric="macro_f1", margin=0.1, min_score=0.9)
    assert ce.gate(new, metric="macro_f1", min_score=0.9).status == "fail"
    assert new.compare(old, metric="macro_f1", paired=False, cluster="label").difference == found.difference


def test_one_class_recall_is_compared_and_gated():
    run, labels, _ = classifiers()
    found = run.compare("careful", "hasty", metric="recall:Fraud")
    assert found.cases == (labels == "fraud").sum() and found.verdict == "worse"
    assert found.mean_b == pytest.approx(run.confusion("hasty").classes["recall"]["fraud"])
    old, new = alone(run, "careful"), alone(run, "hasty")
    assert ce.gate(new, old, metric="recall:card") and not ce.gate(new, old, metric="recall:fraud")
    assert ce.gate(old, old, metric="recall:fraud", margin=0.02).status == "inconclusive"


def test_errors_count_against_macro_f1_too():
    run, *_ = classifiers(600)
    old = alone(run, "careful")
    new = ce.Results(old.df.assign(status=np.where(old.df["label"] == "fraud", "error", "ok")))
    assert old.compare(old, metric="macro_f1", margin=0.05).within_margin
    assert new.compare(old, metric="macro_f1", margin=0.05).within_margin is None
