"""A scorer's spec is the same in every process and every release."""

from functools import partial

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from claude_evals.scorers.spec import recorded_specs
from tests.support.paths import FORMATS


@pytest.mark.parametrize("kind", [set, frozenset])
@pytest.mark.parametrize(
    "make",
    [
        s.equals,
        s.number,
        s.rouge,
        partial(s.similarity, embedder=len),
        partial(s.retrieval, retrieved="{{x}}"),
    ],
)
def test_a_set_is_recorded_in_one_order_so_that_a_gate_sees_no_change(make, kind):
    assert make(kind("3142")).spec == make(list("1234")).spec


def test_a_stored_record_comes_back_unchanged_from_its_spec():
    records = ce.load_results(FORMATS / "released-baseline.jsonl").info["scorers"]
    assert len(records) == 10
    assert {name: spec.to_record() for name, spec in recorded_specs(records).items()} == records


def test_only_a_judge_records_that_it_does_not_decide_when_it_is_a_part():
    judge = s.sampled(s.report_only(s.judge(model="claude-haiku-4-5")))
    rule = s.sampled(s.report_only(s.equals()))
    assert judge.spec.to_record()["parts"]["judge"]["decides"] is False
    assert "decides" not in rule.spec.to_record()["parts"]["equals"]
