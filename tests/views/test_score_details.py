"""These tests check what is shown for each scorer."""

import claude_evals as ce
from tests.support.made_up import make_run


def test_each_scorer_has_its_score_threshold_and_reason():
    scorers = {
        "label": lambda output, case: ce.Score(0.49999, reason="Close; tone aside.", parts={"recall": 0.25}),
        "tone": ce.scorers.report_only(lambda output, case: ce.Score(0.1, reason="Curt.")),
    }
    run = ce.Experiment(
        [{"input": "Hi"}], None, lambda request: "No", scorers, ce.extract_tag("answer")
    ).run()
    text = repr(run.show())
    assert "✕ label 0.49999 (threshold 0.5), recall 0.25: Close; tone aside.\n" in text
    assert "· tone 0.1 (threshold 0.5), reported only: Curt.\n" in text and "transform found nothing" in text


def test_a_reason_that_belongs_to_no_scorer_is_still_shown():
    row = {"passed": False, "score.label": 0.0, "score.tone": 1.0, "reason": "Checked elsewhere."}
    assert "comment : Checked elsewhere." in repr(make_run({"a": [row]}).show())
