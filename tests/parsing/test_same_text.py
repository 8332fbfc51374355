"""Every part of the package agrees on when two texts are the same."""

import pytest

from claude_evals import scorers as s
from tests.support.scoring import score_outputs


def test_the_confusion_matrix_reads_as_the_scorer_does():
    for scorer, reference, outputs in [
        (s.equals(), ["Mumbai", "Bombay"], ["Bombay", "<think>Delhi</think>$Mumbai$", "Delhi"]),
        (s.choice(), "C", ["A is tempting. ANSWER: C", "(c)", "I pick A"]),
    ]:
        results = score_outputs(outputs, scorer, reference=reference)
        assert results.confusion().accuracy.value == pytest.approx(2 / 3) == results.df["passed"].mean()
