"""The gate's regressed cases."""

import claude_evals as ce
from tests.support.gated_runs import made_up


def test_regressed_cases_come_worst_first_with_both_outputs():
    gate = ce.gate(made_up({50: 0.7, 60: 0.1}, variants="ab"), made_up(variants="ab"))
    assert gate.regressed["case_id"].tolist() == ["t60", "t60", "t50", "t50"]
    assert gate.regressed.loc[0, ["old_output", "new_output", "category"]].tolist() == [
        "Reply 1.0",
        "Reply 0.1",
        "c6",
    ]
