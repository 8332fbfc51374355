"""A scorer that is rebuilt from its stored record gives the same scores."""

import json
import re

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals import scorers as s
from claude_evals.scorers.rebuilding import rebuild
from claude_evals.scorers.spec import ScorerSpec
from tests.support.scoring import score_outputs

REBUILDABLE = {
    "equals": s.equals("Paris", exact=True),
    "one_of": s.one_of({"Paris": 1, "Lyon": 2}),
    "contains": s.report_only(s.contains("Paris")),
    "keywords": s.keywords("Paris; Seine", threshold=0.5),
    "key_points": s.key_points(["It is Paris"]),
    "regex": s.regex(re.compile("^paris", re.IGNORECASE)),
    "number": s.number(10, tolerance=2, which="first"),
    "choice": s.choice("B"),
    "json_schema": s.json_schema({"type": "object"}, strict=True),
    "fields": s.fields({"a": ["x", "y"]}, ordered=True),
    "edit_distance": s.edit_distance("Pariss", exact=True),
    "bleu": s.bleu("It is Paris"),
    "chrf": s.chrf("Paris", threshold=0.2),
    "rouge": s.rouge("is it Paris", kind=1),
    "retrieval": s.retrieval("a, b", retrieved="{{found}}", k=1, threshold=0.5),
    "tool_calls": s.tool_calls(["pay"], only="pay"),
    "weighted": s.weighted({s.contains("Paris"): 3, s.rouge("It is"): 1}, threshold=0.8),
    "sampled": s.sampled(s.keywords("Paris; Seine", threshold=0.5), 0.5, seed=3),
    "borderline": s.borderline(s.rouge("It is Paris"), s.equals("Paris"), between=(0.1, 0.9)),
}
NOT_REBUILDABLE = {
    "judge": s.judge(model="claude-haiku-4-5"),
    "faithfulness": s.faithfulness(context="{{context}}", model="claude-haiku-4-5"),
    "similarity": s.similarity(embedder=len),
    "report_only": s.report_only(lambda output, case: True),
}


def test_these_tests_cover_every_built_in_scorer():
    assert {*REBUILDABLE, *NOT_REBUILDABLE} == set(s.__all__)


def test_a_rebuilt_scorer_has_the_same_record_and_scores():
    outputs = ["Paris", "paris", "It is Paris", "11, not 3", "B", '{"a": ["y", "x"]}', "```\n{}\n```"]
    original = score_outputs(outputs, REBUILDABLE, found=["a", "b"])
    records = json.loads(json.dumps(original.info["scorers"]))
    rebuilt = {name: rebuild(ScorerSpec.from_record(record)) for name, record in records.items()}
    again = original.rescore(rebuilt)
    assert again.info["scorers"] == records
    pd.testing.assert_frame_equal(again.df, original.df, check_like=True)


@pytest.mark.parametrize("name", NOT_REBUILDABLE)
def test_a_scorer_that_needs_code_or_a_model_says_so(name):
    with pytest.raises(ce.EvalError, match="cannot be rebuilt"):
        rebuild(NOT_REBUILDABLE[name].spec)
