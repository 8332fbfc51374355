"""Schemas are validated rightly, and within a time limit."""

import pytest

import claude_evals as ce
from claude_evals import scorers as s


@pytest.mark.parametrize("target", ["#/patternProperties/^x/items", "#count", "#/properties/xs/items"])
def test_a_reference_may_lead_into_a_schema_that_has_pattern_properties(target):
    scorer = s.json_schema(
        {
            "patternProperties": {"^x": {"items": {"$anchor": "count", "type": "integer"}}},
            "properties": {"n": {"$ref": target}, "xs": {"items": {"type": "number"}}},
        }
    )
    assert scorer('{"n": 1}').passed and scorer('{"n": 1, "xs": [1]}').passed
    assert not scorer('{"n": "one"}').passed and not scorer('{"n": 1, "xs": [1.5]}').passed


def test_a_key_may_be_called_pattern_properties():
    scorer = s.json_schema({"dependentRequired": {"patternProperties": ["n"]}})
    assert scorer('{"n": 1}').passed and not scorer('{"patternProperties": 1}').passed


@pytest.mark.slow
def test_a_pattern_in_a_schema_has_a_time_limit():
    scorer = ce.scorers.json_schema({"items": {"pattern": "^(a|aa)+$"}})
    assert scorer('["aa", 1]').passed and "does not match" in scorer('["b"]').reason
    with pytest.raises(ce.EvalError, match="over 2 seconds"):
        scorer(f'["{"a" * 90}b"]')


@pytest.mark.parametrize("keyword", ["title", "additionalProperties", "unevaluatedProperties"])
def test_pattern_properties_have_a_time_limit(keyword, monkeypatch):
    monkeypatch.setattr("claude_evals.parsing.patterns.SECONDS", 0.05)
    scorer = s.json_schema(
        {keyword: "" if keyword == "title" else False, "patternProperties": {"^(a|aa)+$": {}}}
    )
    assert scorer('{"aa": 1}').passed
    with pytest.raises(ce.EvalError, match="took over"):
        scorer(f'{{"{"a" * 90}b": 1}}')
