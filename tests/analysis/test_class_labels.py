"""Which label a case expects, and which one an output names."""

import claude_evals as ce
from tests.support.made_up import classified


def test_only_a_whole_label_counts():
    found = classified([("8", "18"), ("urgent", "not urgent"), ("urgent", " URGENT."), ("8", "")]).confusion()
    assert found.matrix.to_numpy().tolist() == [[0, 0, 2], [0, 1, 1]]
    assert found.invalid["output"].tolist() == ["18", "not urgent", ""]


def test_errors_and_unlabelled_cases_are_left_out_aloud():
    found = classified([("a", "a"), ("a", None), (None, "a"), ("b", "a")]).confusion()
    assert (found.coverage, found.accuracy.value) == (0.5, 0.5) and "2 of 4 rows" in repr(found)


def test_the_scorers_say_what_is_expected_and_what_is_valid():
    cases = [{"input": "Sales", "team": "Billing", "label": "x"}, {"input": "billing", "team": "Billing"}]
    for exact, row in ((False, [1, 1, 0]), (True, [1, 0, 1])):
        scorers = [ce.scorers.equals("{{team}}", exact=exact), ce.scorers.one_of(["Sales", "Billing"])]
        run = ce.Experiment(cases, models=lambda request: request.text, scorers=scorers).run(progress=False)
        assert run.confusion().matrix.loc["Billing"].tolist() == row
    assert run.confusion(expected="input", labels=["Other"]).matrix.index.tolist() == [
        "Other",
        "Sales",
        "billing",
    ]
