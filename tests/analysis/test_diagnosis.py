"""Failures, weak categories, and cases that always fail or flip."""

from tests.support.made_up import classified, first, make_run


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
