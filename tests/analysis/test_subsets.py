"""`results.where`, and results that a user makes from a filtered table."""

import pytest

import claude_evals as ce
from tests.support.made_up import make_run

LANGUAGES = ["de", "DE ", "fr", "en", None]


@pytest.fixture
def paid(server):
    """A run that paid for its replies, in which the free baseline is as good as the model."""
    server.reply = "yes"
    cases = [
        {"text": f"Case {n} {'long ' * n}", "label": "yes", "language": LANGUAGES[n % 5], "tier": n % 2}
        for n in range(20)
    ]
    baselines = {"majority": ce.baselines(cases)["majority"]}
    scorers = {"right": ce.scorers.equals("{{label}}"), "no": ce.scorers.report_only(ce.scorers.equals("no"))}
    return ce.Experiment(cases, {"haiku": "{{text}}"}, "claude-haiku-4-5", scorers, baselines=baselines).run(
        progress=False
    )


def test_a_part_keeps_ids_and_roles_and_has_its_own_bill(paid):
    german = paid.where(language="de")
    assert german.df["case_id"].nunique() == 8 and set(german.df["case_id"]) < set(paid.df["case_id"])
    assert german.recommend().variant == "haiku" and german.info["scorers"] == paid.info["scorers"]
    assert german.spent == pytest.approx(german.df["cost"].sum()) and 0 < german.spent < paid.spent
    assert set(german.calls["case_id"]) == set(german.df["case_id"])
    rest = paid.where(language=["fr", "en", None])
    assert german.spent + rest.spent == pytest.approx(paid.spent)
    assert ce.load_results(german.save("de.jsonl")).spent == german.spent
    assert german.where(tier=1).spent == paid.where(paid.df["tier"] == 1, language="De").spent


def test_a_table_filtered_by_hand_is_right_with_or_without_its_info(paid):
    rows = paid.df[paid.df["language"] == "fr"]
    assert ce.Results(rows).recommend().variant == "haiku" and ce.Results(rows).spent is None
    for whole in (paid, ce.load_results(paid.save("run.jsonl"))):
        assert ce.Results(rows, whole.info).spent == pytest.approx(paid.where(language="fr").spent)
    assert len(ce.Results(rows, paid.info, paid.calls).calls) == len(paid.where(language="fr").calls)


def test_a_part_of_a_run_that_paid_nothing_paid_nothing(paid):
    assert paid.rescore(ce.scorers.equals("no"), progress=False).where(language="fr").spent == 0


def test_numbers_match_their_text_and_lists_match_their_items():
    cases = [{"tier": "1", "tags": ["a", "b"]}, {"tier": 2.0, "tags": ["b"]}, {"tier": None, "tags": []}]
    run = make_run({"A": [True, False, None], "a": [True] * 3}, cases=cases)
    sizes = [len(run.where(**query).df) for query in ({"tier": 1}, {"tier": "2"}, {"tags": "b"})]
    assert sizes == [2, 2, 4]
    assert len(run.where(variant="a").df) == 3
    assert len(run.where(passed=False).df) == len(run.where(~run.df["passed"]).df) == 1


@pytest.mark.parametrize(
    ("select", "message"),
    [
        (lambda run: run.where(txt="x"), "Did you mean 'text'"),
        (lambda run: run.where(text=["Case 0", "Cas 1"]), "Did you mean 'Case 1'"),
        (lambda run: run.where(text="Case 0", passed=False), "No row"),
        (lambda run: run.where("text == 1"), "A mask has"),
        (lambda run: run.where([True]), "A mask has"),
        (lambda run: run.where(run.df["score"]), "A mask has"),
    ],
)
def test_a_selection_that_cannot_be_meant_is_refused(select, message):
    with pytest.raises(ce.EvalError, match=message):
        select(make_run({"a": [True, False]}))


def test_a_part_does_not_name_an_application_that_it_left_out():
    def first_app(request):
        return "yes"

    def second_app(request):
        return "no"

    results = ce.Experiment([{"input": "Hi"}], models={"a": first_app, "b": second_app}).run()
    assert len(results.info["unseen"]) == 2
    assert results.where(variant="b").info["unseen"] == results.info["unseen"][1:]


def test_asking_for_passes_when_nothing_passed_gets_a_plain_message():
    results = ce.Experiment(
        [{"input": "Hi"}], models=lambda request: "No", scorers=ce.scorers.equals("Yes")
    ).run()
    with pytest.raises(ce.EvalError, match="No row has passed=True"):
        results.where(passed=True)
