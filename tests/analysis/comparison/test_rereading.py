"""A gate against a baseline that an earlier release scored judges the prompt, not the change in scoring."""

import pandas as pd

import claude_evals as ce
from claude_evals.analysis.comparison.rereading import reread
from tests.support import older_baseline
from tests.support.paths import FORMATS

BASELINE = FORMATS / "released-baseline.jsonl"


def test_the_same_replies_pass_though_the_pass_rate_has_halved():
    old, new = ce.load_results(BASELINE), older_baseline.run()
    assert (old.df["passed"].mean(), new.df["passed"].mean()) == (1, 0.5)
    gate = ce.gate(new, old, max_regressions=0)
    assert gate.status == "pass" and "changed 8 verdicts" in " ".join(line.finding for line in gate.findings)
    assert old.df["passed"].all()


def test_a_real_drop_still_fails():
    assert ce.gate(older_baseline.run(["Nigeria"] * 16), BASELINE).status == "fail"


def test_the_scores_are_those_of_a_new_run():
    old, new = ce.load_results(BASELINE), older_baseline.run().df
    run, done = reread(old.to_table(), list(old.info["scorers"]))
    assert set(old.info["scorers"]) - set(done) == {"staged"}
    columns = [
        name for name in new if name.startswith(("score", "passed", "reason.")) and "staged" not in name
    ]
    pd.testing.assert_frame_equal(run.df[columns], new[columns])


def test_where_that_is_not_free_the_gate_says_how():
    new = older_baseline.run()
    gate = ce.gate(new, BASELINE, scorer="staged")
    assert gate.status == "inconclusive" and any(".rescore(" in line.next_step for line in gate.findings)
    assert (
        ce.gate(new, ce.load_results(BASELINE).rescore(older_baseline.scorers()), scorer="staged").status
        == "pass"
    )
