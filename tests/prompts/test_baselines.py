"""Baselines classify without a model."""

import claude_evals as ce


def test_nearest_neighbour_baselines_vote(db):
    cases = [{"text": "A fee again"}]
    df = ce.Experiment(cases, baselines=ce.baselines(db, k=[1, 3])).run().df.set_index("variant")
    assert list(df["output"][["nearest neighbour", "3 nearest neighbours"]]) == ["{Fees}", "Cards"]
