"""Confusion matrices, weak spots, and the check of the data."""

import random

import pytest
from sklearn import metrics

import claude_evals as ce
from tests.support.made_up import classified, first, make_run, sweep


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


def test_only_a_whole_label_counts():
    found = classified([("8", "18"), ("urgent", "not urgent"), ("urgent", " URGENT."), ("8", "")]).confusion()
    assert found.matrix.to_numpy().tolist() == [[0, 0, 2], [0, 1, 1]]
    assert found.invalid["output"].tolist() == ["18", "not urgent", ""]


def test_errors_and_unlabelled_cases_are_left_out_aloud():
    found = classified([("a", "a"), ("a", None), (None, "a"), ("b", "a")]).confusion()
    assert (found.coverage, found.accuracy.value) == (0.5, 0.5) and "2 of 4 rows" in repr(found)


def test_the_scorers_say_what_is_expected_and_what_is_valid():
    cases = [{"input": "Sales", "team": "Billing", "label": "x"}, {"input": "billing", "team": "Billing"}]
    for exact, row in ((False, [1, 1, 0]), (True, [1, 0, 1])):
        scorers = [ce.scorers.equals("{{team}}", exact=exact), ce.scorers.one_of(["Sales", "Billing"])]
        run = ce.Experiment(cases, models=lambda request: request.text, scorers=scorers).run(progress=False)
        assert run.confusion().matrix.loc["Billing"].tolist() == row
    assert run.confusion(expected="input", labels=["Other"]).matrix.index.tolist() == [
        "Other",
        "Sales",
        "billing",
    ]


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
def test_mistakes_name_their_cure(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call()


def test_failures_are_not_errors():
    run = make_run({"a": [True, False, None, "skipped"], "b": [False] * 4})
    assert run.failures("a")[["text", "output"]].to_numpy().tolist() == [["Case 1", "wrong"]]
    assert len(run.failures()) == 5


def test_the_weakest_categories_and_commonest_confusions_come_with_examples():
    pairs = [("a", "a")] * 4 + [("b", "b"), ("b", "a")] + [("c", "b")] * 3 + [("c", "c")]
    found = classified(pairs).diagnose()
    assert found.weakest["pass_rate"].to_dict() == {"c": 0.25, "b": 0.5, "a": 1}
    assert found.weakest["example"].dropna().tolist() == ["Case 6", "Case 5"]
    assert found.confusions.iloc[0].tolist() == ["c", "b", 3, "Case 6", ["c6", "c7", "c8"]]


def test_essays_have_categories_and_no_confusions():
    cases = [
        {"question": f"Why {n}?", "reference": f"Because {n}.", "category": "ab"[n // 3]} for n in range(6)
    ]
    found = make_run({"a": first(4, 6)}, cases=cases).diagnose()
    assert found.weakest.index.tolist() == ["b", "a"] and found.confusions.empty


def test_cases_that_every_variant_fails_and_cases_that_flip():
    outcomes = {
        "a": [(False, False), (False, False), (True, False), (False, False)],
        "b": [(False, None), (True, True), (False, False), ("skipped", "skipped")],
        "random": [(True, False)] * 4,
    }
    found = make_run(outcomes, info={"variants": {"random": {"baseline": True}}}).diagnose("a")
    assert found.always_failed[["variants", "output"]].to_dict("index") == {
        "c0": {"variants": 2, "output": "wrong"}
    }
    assert found.flaky["variant"].to_dict() == {"c2": "a"}
    assert "check the label" in repr(found)


def test_a_perfect_run_has_nothing_to_show():
    assert repr(classified([("a", "a"), ("b", "b")] * 3).diagnose()).startswith("No weak group")


def test_leaks_duplicates_and_conflicts_are_found():
    examples = ["Where is my card?", "How do I reset my PIN code", "退款什么时候到账？", "Close my account"]
    cases = ["where is my card", "how do i  reset my pin code", "退款什么时候到账", "Rates?", "rates"]
    labels = ["card", "pin", "refund", "fees", "exchange"]
    found = ce.check_data(
        [{"text": text, "label": label} for text, label in zip(cases, labels, strict=True)],
        [{"text": text, "label": label} for text, label in zip(examples, labels, strict=False)],
    )
    assert dict(found.leaks[["text", "exact"]].to_numpy()) == {
        cases[0]: False,
        cases[1]: True,
        cases[2]: False,
    }
    assert found.duplicates["count"].tolist() == [2]
    assert found.conflicts["labels"].tolist() == [["fees", "exchange"]]
    assert not found.clean and "3 cases leaked" in repr(found)


def test_the_sample_tickets_are_clean():
    tickets = ce.datasets.tickets()
    assert ce.check_data(tickets.test, tickets.train).clean


def test_an_edited_document_is_a_near_leak():
    words = [f"word{n}x" for n in range(2000)]
    found = ce.check_data([{"body": " ".join(words[5:])}], [{"body": " ".join(words)}, {"body": "Other"}])
    assert found.leaks["exact"].tolist() == [False]


def test_the_data_check_asks_when_it_cannot_tell():
    with pytest.raises(ce.EvalError, match="Name it with text="):
        ce.check_data([{"subject": "a", "body": "b"}])
    with pytest.raises(ce.EvalError, match="near is a similarity"):
        ce.check_data([{"text": "a"}], near=90)


def test_banking77_has_seven_leaked_texts(shared_data):
    found = ce.check_data(shared_data / "banking77/test.csv", shared_data / "banking77/train.csv")
    assert found.leaks["exact"].sum() == 7
