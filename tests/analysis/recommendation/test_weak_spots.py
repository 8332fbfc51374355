"""A recommendation names a category or a scorer that fell under a better total."""

import numpy as np
import pandas as pd

import claude_evals as ce
from tests.support.gate_simulations import blank_run, scored
from tests.support.made_up import make_run

CASES = [{"text": f"Case {n}", "language": ["de", "en", "fr", "es"][n // 100]} for n in range(400)]


def reason(lost):
    outcomes = {"old": [n % 100 < 80 or n < 100 for n in range(400)], "new": [n >= lost for n in range(400)]}
    advice = make_run(outcomes, cases=CASES).recommend()
    assert advice.variant == "new"
    return advice.reason


def test_a_fallen_language_is_named_with_its_certainty():
    assert 'in language "de", "new" is worse than "old", by 14.0 points' in reason(14)
    assert "Chance alone would do this about 1 time in" in reason(14)
    assert 'in language "de", "new" may be worse' in reason(5)
    assert "language" not in reason(1)


def test_a_fallen_scorer_is_named():
    numbers = np.arange(200)
    old = scored(blank_run(200), {"safe": numbers >= 0, "quality": numbers % 10 < 6})
    new = scored(blank_run(200), {"safe": numbers % 17 != 0, "quality": numbers >= 0})
    both = ce.Results(pd.concat([old.df, new.df.assign(variant="new")], ignore_index=True), old.info)
    assert 'by the scorer "safe", "new" is worse than "rag"' in both.recommend().reason
