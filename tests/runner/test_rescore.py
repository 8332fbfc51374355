"""A finished run can be scored again."""

import claude_evals as ce


def test_rescoring_keeps_a_column_that_was_added_by_hand():
    results = ce.Experiment([{"input": "Hi"}], models={"a": lambda r: "A", "b": lambda r: "B"}).run()
    results.df["note"] = ["first", "second"]
    assert list(results.rescore(ce.scorers.contains("A")).df["note"]) == ["first", "second"]
