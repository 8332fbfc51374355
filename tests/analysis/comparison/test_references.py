"""Two runs whose cases were edited in between: a reference was corrected, or a column was added."""

import pytest

import claude_evals as ce

pytestmark = pytest.mark.filterwarnings("ignore:These runs are not like for like")


def suite(wrong=0, ids=False, column="answer", **extra):
    """Twenty questions, of which the first few have a wrong reference."""
    return [
        {"question": f"Say {n}", column: "wrong" if n < wrong else f"is {n}"}
        | extra
        | ({"id": f"q{n}"} if ids else {})
        for n in range(20)
    ]


def run(cases, scorer, prompt="{{question}}", ending="", right=20):
    def model(request):
        number = int(request.case["question"].split()[-1])
        return f"is {number if number < right else 'unknown'}{ending}"

    return ce.Experiment(cases, {"rag": prompt}, model, {"right": scorer}).run(progress=False, cache=False)


def by_function(output, case):
    return output.startswith(case["gold"])


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize(
    ("column", "scorer", "change"),
    [
        ("answer", ce.scorers.equals("{{answer}}"), {}),
        ("gold", ce.scorers.contains("{{gold}}"), {"prompt": "Now: {{question}}", "ending": " indeed"}),
        ("gold", by_function, {}),
    ],
)
def test_corrected_references_are_no_gain(ids, column, scorer, change):
    old = ce.load_results(run(suite(8, ids, column), scorer).save("old.jsonl"))
    new = run(suite(0, ids, column), scorer, **change)
    for comparison in (new.compare(old), old.compare(new)):
        assert (comparison.cases, comparison.mean_a, comparison.mean_b) == (20, 1, 1)
        assert "today's version" in " ".join(comparison.notes)
    assert old.df["passed"].sum() == 12
    assert ce.gate(new, old).status == "inconclusive" and "Edited 8 cases" in ce.gate(new, old).markdown()


def test_corrected_references_do_not_hide_a_drop_from_the_gate():
    scorer = ce.scorers.equals("{{answer}}")
    old, new = run(suite(8), scorer), run(suite(), scorer, right=12)
    assert old.df["passed"].sum() == new.df["passed"].sum()
    assert "fell from 100.0% to 60.0%" in ce.gate(new, old, allow_removed=True).markdown()


def test_a_reply_that_cannot_be_scored_again_is_left_out():
    old = run(suite(8, True, "gold"), by_function)
    comparison = run(suite(0, True, "gold"), by_function, ending=" indeed").compare(old)
    assert (comparison.cases, comparison.difference) == (12, 0)
    assert "8 edited cases cannot be scored" in " ".join(comparison.notes)


def test_a_reply_to_another_question_is_not_held_to_the_new_reference():
    scorer = ce.scorers.equals("{{answer}}")
    edited = [
        case | {"question": f"Say {n + 1}", "answer": f"is {n + 1}"} for n, case in enumerate(suite(ids=True))
    ]
    comparison = run([*edited[:8], *suite(ids=True)[8:]], scorer).compare(run(suite(ids=True), scorer))
    assert (comparison.cases, comparison.difference) == (12, 0)


@pytest.mark.parametrize("added", [{"tier": "gold"}, {"ids": True}])
def test_cases_still_pair_after_a_column_is_added_or_removed(added):
    scorer = ce.scorers.equals("{{answer}}")
    old = run(suite(), scorer)
    new = run(suite(**added)[::-1], scorer, prompt="Now: {{question}}", right=10)
    assert not set(old.df["case_id"]) & set(new.df["case_id"])
    assert (new.compare(old).cases, new.compare(old).difference, old.compare(new).cases) == (20, -0.5, 20)
    gate = ce.gate(new, old)
    assert gate.status == "fail" and not gate.added and not gate.removed and len(gate.regressed) == 10


def test_other_questions_with_the_same_answers_do_not_pair():
    scorer = ce.scorers.equals("{{answer}}")
    other = [case | {"question": f"Shout {n}"} for n, case in enumerate(suite())]
    with pytest.raises(ce.EvalError, match="No case has a score for both"):
        run(other, scorer).compare(run(suite(), scorer))
