"""`compare(by=)`."""

import pytest

import claude_evals as ce
from tests.support.made_up import make_run

CASES = [{"text": f"Case {n}", "language": ["de", "DE"][n % 2] if n < 100 else "en"} for n in range(300)]
OLD, NEW = [n < 260 for n in range(300)], [n >= 14 for n in range(300)]


def test_each_value_gets_one_comparison_of_a_family():
    run = make_run({"old": OLD, "new": NEW}, cases=CASES)
    table = run.compare("old", "new", by="language")
    assert table["verdict"].to_dict() == {"de": "worse", "en": "better"}
    assert table.loc["de", ["mean_a", "mean_b", "cases"]].tolist() == [1, 0.86, 100]
    alone = run.where(language="de").compare("old", "new")
    assert table.loc["de", "difference"] == alone.difference and table.loc["de", "low"] < alone.low
    assert table.loc["en", "p_value"] == pytest.approx(
        2 * run.where(language="en").compare("old", "new").p_value
    )
    assert table.equals(run.compare(by="language")) and table.equals(run.compare("old", by="language"))
    assert run.compare("old", "new", by="language", margin=0.02)["within_margin"].tolist() == [False, True]


def test_an_older_run_is_split_by_a_column_that_only_the_newer_has():
    table = make_run({"rag": NEW}, cases=CASES).compare(make_run({"rag": OLD}), by="language")
    assert table["verdict"].tolist() == ["worse", "better"]


def test_a_category_without_scores_is_undecided():
    run = make_run({"old": [None] * 100 + OLD[100:], "new": NEW}, cases=CASES)
    for paired in (True, False):
        assert run.compare("old", "new", by="language", paired=paired).loc["de", "verdict"] == "undecided"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "langauge"}, "Did you mean"),
        ({"by": ["language"]}, "one column"),
        ({"by": "language", "metric": "macro_f1"}, "metric"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(options, message):
    with pytest.raises(ce.EvalError, match=message):
        make_run({"old": OLD, "new": NEW}, cases=CASES).compare("old", "new", **options)


def test_a_column_that_tells_the_sides_apart_cannot_split_them():
    run = make_run({"old": OLD, "new": NEW}, cases=CASES)
    with pytest.raises(ce.EvalError, match="no value of 'variant' in common"):
        run.compare(by="variant")
    assert run.compare(run, by="variant").index.tolist() == ["old", "new"]


def test_a_grid_is_split_only_where_both_sides_have_the_value():
    models = {"a": lambda request: "yes", "b": lambda request: "no"}
    prompts = {"short": "{{text}}", "long": "Say: {{text}}"}
    run = ce.Experiment(CASES[:10], prompts, models, ce.scorers.equals("yes")).run()
    assert run.compare(by="model")["mean_a"].to_dict() == {"a": 1, "b": 0}
    assert len(run.compare(by="model")) == 2
