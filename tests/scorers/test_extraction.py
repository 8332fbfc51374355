"""`fields` scores extracted JSON, with a column for each field."""

import json

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from tests.support.scoring import score_outputs


def test_fields_report_precision_and_recall():
    score = s.fields('{"a": 1, "b": {"c": 2}, "d": 3, "e": 4}')('{"a": 1, "b": {"c": 5}}')
    assert score.parts == {"precision": 0.5, "recall": 0.25, "a": 1, "b.c": 0, "d": 0, "e": 0}
    assert score.value == pytest.approx(1 / 3)
    assert "Unexpected: b.c = 5" in score.reason


def test_each_field_has_a_column():
    reference = {"name": "Ada", "date": "2026-01-02", "address": {"city": "Oslo"}, "recall": 1}
    outputs = [json.dumps(reference | {"date": day}) for day in ("2026-01-02", "2026-02-01", None)]
    results = score_outputs([*outputs, "No."], s.fields(), reference=reference)
    assert results.df["score.fields.date"].tolist() == [1, 0, 0, 0]
    for name in ("name", "address.city", "field.recall"):
        assert results.df[f"score.fields.{name}"].tolist() == [1, 1, 1, 0]
    diagnosis = score_outputs(outputs, s.fields(), reference=reference).diagnose()
    assert (
        diagnosis.fields["wrong"].to_dict() == {"date": 2}
        and "date" in repr(diagnosis).split("gets wrong")[1]
    )
    people = s.fields([{"n": "a", "v": 1}, {"n": "b", "v": 2}])('[{"n": "b", "v": 2}, {"n": "c", "v": 1}]')
    assert (people.parts["n"], people.parts["v"]) == (0, 1)


def test_keys_that_are_data_get_no_columns():
    cases = [{"input": "{}", "reference": {f"key{n}": 1}} for n in range(201)]
    df = ce.Experiment(cases, None, lambda request: request.text, s.report_only(s.fields())).run().df
    assert [name for name in df if name.startswith("score.fields.")] == [
        "score.fields.precision",
        "score.fields.recall",
    ]
