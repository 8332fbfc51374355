"""Growing a suite, and holding a part of it out."""

import pytest

import claude_evals as ce

SUITE = [{"id": "t1", "text": "Where is my card?", "label": "card"}]


def test_logs_are_added_without_duplicates_or_clashing_ids(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("id,input\n1,where is my  card\nt1,退款呢？\n3,退款呢\n4,\n", encoding="utf-8")
    grown = ce.add_cases(SUITE, log)
    assert grown["text"].tolist() == ["Where is my card?", "退款呢？"]
    assert grown["id"][0] == "t1" != grown["id"][1]
    assert grown["label"].tolist() == ["card", None]
    assert ce.add_cases(grown, log).equals(grown)


def test_failures_are_added_once_and_without_the_runs_columns():
    cases = [{"text": "Refund me", "label": "refund"}, {"text": "Lost card", "label": "card"}]
    prompts, scorer = ["{{text}}", "{{text}}!"], ce.scorers.equals("{{label}}")
    failures = ce.Experiment(cases, prompts, lambda request: "card", scorer).run(progress=False).failures()
    grown = ce.add_cases(SUITE, failures)
    assert list(grown.columns) == ["id", "text", "label"]
    assert grown["text"].tolist() == ["Where is my card?", "Refund me"]
    assert len(ce.add_cases([], failures)) == len(ce.add_cases(SUITE, failures[:0])) == 1


def test_no_case_changes_sides_as_the_suite_grows_or_is_reordered():
    cases = [{"text": f"Ticket {n}", "customer": n % 50} for n in range(1000)]
    (tuning, held), (more_tuning, more_held) = ce.split_cases(cases[:300]), ce.split_cases(cases[::-1])
    assert set(tuning["text"]) < set(more_tuning["text"])
    assert set(held["text"]) < set(more_held["text"])
    assert 260 < len(more_held) == 1000 - len(more_tuning) < 340
    tuning, held = ce.split_cases(cases, by="customer")
    assert set(tuning["customer"]).isdisjoint(held["customer"])
    with pytest.raises(ce.EvalError, match="between 0 and 1"):
        ce.split_cases(cases, held_out=30)


def test_a_stratified_split_has_each_label_on_both_sides():
    sizes = {"common": 100, "rare": 10, "pair": 2}
    cases = [{"text": f"{label} {n}", "label": label} for label, size in sizes.items() for n in range(size)]
    for seed in range(5):
        tuning, held = ce.split_cases([*cases, cases[0]], stratify="label", seed=seed)
        assert held.drop_duplicates()["label"].value_counts().to_dict() == {
            "common": 30,
            "rare": 3,
            "pair": 1,
        }
        assert set(tuning["text"]).isdisjoint(held["text"])
        assert set(ce.split_cases(cases[::-1], stratify=True, seed=seed)[1]["text"]) == set(held["text"])


def test_a_logs_category_fills_a_suites_label_and_its_answer_does_not():
    suite = [{"text": "Late", "label": "delivery"}]
    assert ce.add_cases(suite, [{"问题": "退款", "类别": "refund"}])["label"].tolist() == [
        "delivery",
        "refund",
    ]
    assert "answer" in ce.add_cases(suite, [{"text": "Hi", "answer": "Hello"}])
