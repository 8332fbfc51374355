"""How often a variant passes a case on every try."""

import json

import pytest

import claude_evals as ce
from tests.support.made_up import make_run


def test_an_error_is_not_a_failed_try():
    table = make_run({"a": [(True, True, None), (True, False, True)]}).consistency()
    assert table.loc["a"].to_dict() == pytest.approx({1: 5 / 6, 2: 2 / 3, 3: 0})


def test_the_published_pass_k_of_tau_bench(shared_data):
    rows = map(json.loads, (shared_data / "tau/gpt-4o.jsonl").read_text(encoding="utf-8").splitlines())
    log = [{"task": row["task"], "reply": row["reward"]} for row in rows]
    run = ce.score_logs(log, ce.scorers.number(1), case="task", progress=False)
    assert run.consistency().round(3).to_numpy().tolist() == [[0.42, 0.273, 0.22, 0.2]]
