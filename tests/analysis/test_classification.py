"""Confusion matrices, precision and recall."""

import random

import pytest
from sklearn import metrics

import claude_evals as ce
from tests.support.made_up import classified, make_run, sweep


@pytest.mark.parametrize("seed", range(5))
def test_the_confusion_agrees_with_scikit_learn(seed):
    rng, labels = random.Random(seed), ["NA", "None", "null", "退款"]
    truth = labels + rng.choices(labels, k=40)
    said = [rng.choice([label, rng.choice(labels[1:]), "Sorry?"]) for label in truth]
    found = classified(list(zip(truth, said, strict=True))).confusion()
    expected = metrics.confusion_matrix(truth, said, labels=[*labels, "Sorry?"])[:-1]
    assert found.matrix.to_numpy().tolist() == expected.tolist()
    figures = metrics.precision_recall_fscore_support(truth, said, labels=labels, zero_division=float("nan"))
    for name, values in zip(["precision", "recall", "f1", "support"], figures, strict=True):
        assert found.classes[name].tolist() == pytest.approx(values, nan_ok=True)
    assert found.macro_f1 == pytest.approx(metrics.f1_score(truth, said, labels=labels, average="macro"))
    assert found.accuracy.value == pytest.approx(metrics.accuracy_score(truth, said))


def test_repeats_add_to_the_counts_and_not_to_the_certainty():
    cases, right = [{"label": "right"}] * 10, (True,) * 5
    found = make_run({"a": [right] * 10}, cases=cases).confusion()
    assert found.classes.loc["right", ["support", "recall_low"]].tolist() == pytest.approx(
        [50, 0.7225], abs=1e-4
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_run({"a": [True]}).confusion(), "expected="),
        (lambda: sweep().confusion("rag"), "no variant 'rag'"),
        (lambda: sweep().confusion(expected="{{lable}}"), "Did you mean 'label'"),
        (lambda: classified([("a", None)]).confusion(), "both a label and a reply"),
        (lambda: classified([(str(n), "1") for n in range(1001)]).confusion(), "1,001 different labels"),
        (lambda: make_run({"a": [{"output": "x"}], "b": [{"output": "x"}]}).confusion(), "Name one"),
        (lambda: sweep().diagnose(by="lable"), "Did you mean 'label'"),
        (lambda: sweep().failures("nobody"), "no variant"),
    ],
)
def test_mistakes_name_their_fix(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call()


def test_of_equally_weak_classes_the_largest_comes_first():
    shown = repr(classified([("a", "b"), ("z", "b"), ("z", "b")]).confusion(labels=["a", "b", "unused", "z"]))
    assert [line.split()[0] for line in shown.split("\n\n")[1].splitlines()] == ["label", "z", "a", "b"]
