"""Follow the advice about what scorers and judges are given."""

import json

import claude_evals as ce
from tests.support.advice import follow, follow_by_changing, table
from tests.support.jobs import GOOD_MARKS, HAIKU, SONNET, echo, echo_job
from tests.support.made_up import make_run
from tests.support.stand_in import Answer


def score(scorer, **columns):
    return ce.Experiment([{"input": "a"} | columns], None, echo, scorer).run()


def supporting_judge(request):
    return json.dumps({"claims": [{"claim": "a", "evidence": "a", "supported": True}]})


RETRIEVAL = ce.scorers.retrieval("{{gold}}", retrieved="{{input}}")


@table(
    (ce.scorers.equals("{{gold}}"), "is empty. Fill it in", "", "a"),
    (
        ce.scorers.edit_distance("{{gold}}", threshold=0.9),
        "A reference is empty. Fill it in",
        ["a", ""],
        ["a"],
    ),
    (ce.scorers.keywords("{{gold}}"), "Give it at least one item", [], ["a"]),
    (RETRIEVAL, "Give text, a number, or a dict with an 'id'", [{"name": "a"}], ["a"], [{"id": "a"}]),
    (RETRIEVAL, 'Write it as in ["a", "b"], or as a, b', '["a"', '["a"]', "a"),
    (RETRIEVAL, "Fill them in", "", "a"),
    (
        ce.scorers.faithfulness(context="{{gold}}", model=supporting_judge),
        "Give the passages as texts or dicts",
        [object()],
        ["a"],
        [{"text": "a"}],
    ),
)
def test_filling_in_a_column(row):
    scorer, advice, mistake, *fixes = row
    follow(
        lambda: score(scorer, gold=mistake),
        advice,
        *(lambda fix=fix: score(scorer, gold=fix) for fix in fixes),
    )


def test_saying_that_no_document_is_relevant():
    def errors(gold):
        cases = [{"input": "a", "gold": "a"}, {"input": "a", "gold": gold}]
        return ce.Experiment(cases, None, echo, RETRIEVAL).run().df["error"]

    follow(lambda: errors("").dropna().item(), "or write []", lambda: errors("[]").isna().all())


def test_putting_a_schema_in_defs():
    def check(schema):
        return score(ce.scorers.json_schema(schema), input="7")

    inside = {"$ref": "#/$defs/count", "$defs": {"count": {"type": "integer"}}}
    follow(lambda: check({"$ref": "count.json"}), "Put it in $defs", lambda: check(inside))


def test_lowering_a_patterns_repeats():
    follow(
        lambda: score(ce.scorers.regex("(?:(?:a{1000}){1000}){1000}")),
        "lower its repeats",
        lambda: score(ce.scorers.regex("a{1,10}")),
    )


def test_using_a_judge_inside_a_run():
    scorer = ce.scorers.weighted({ce.scorers.judge("Polite.", model=lambda request: GOOD_MARKS): 1})
    follow(
        lambda: scorer("a", {"input": "a"}),
        "Use an Experiment or results.rescore",
        lambda: score(scorer),
        lambda: echo_job(1, echo).run().rescore(scorer),
    )


def test_getting_passes_and_failures_for_consistency():
    def is_steady(results, **options):
        return results.consistency(**options).eq(1).all(axis=None)

    ranked = echo_job(
        2, echo, scorers=ce.scorers.retrieval("{{input}}", retrieved="{{input}}"), repeats=2
    ).run()
    follow(
        lambda: is_steady(ranked, scorer="retrieval.precision"),
        "Name a whole scorer, and not one of its parts",
        lambda: is_steady(ranked, scorer="retrieval"),
    )
    scores_alone = make_run({"a": [{"output": "a", "score": 0.5}]})
    follow(
        scores_alone.consistency,
        "Rescore the run",
        lambda: is_steady(scores_alone.rescore(ce.scorers.equals("a"))),
    )


def judged(rubric="Polite.", model=SONNET):
    return score(ce.scorers.judge(rubric, model=model))


@table(
    ({"rubric": "Harmful."}, "Use another model as the judge", {"rubric": "Harmful.", "model": HAIKU}),
    (
        {"rubric": "Show your scratchpad."},
        "Ask for no reasoning or scratchpad in the rubric",
        {},
        {"rubric": "Show your scratchpad.", "model": HAIKU},
    ),
)
def test_getting_past_a_judges_refusal(row, server):
    def reply(body):
        for words, category in {"Harmful.": "cyber", "your scratchpad": "reasoning_extraction"}.items():
            if words in str(body) and body["model"] == SONNET:
                return Answer("", stop_reason="refusal", category=category)
        return GOOD_MARKS

    server.reply = reply
    follow_by_changing(judged, *row)


def by_position(request):
    return json.dumps({"comment": "Seen.", "better": "first"})


def by_content(request):
    is_first = request.text.index("Right") < request.text.index("Wrong")
    return json.dumps({"comment": "Seen.", "better": "first" if is_first else "second"})


@table(
    ({"a": "new"}, "Name two different variants", {}),
    ({"judge": by_position}, "Try a stronger model", {}),
)
def test_comparing_answers_in_pairs(row):
    results = echo_job(2, {"old": lambda request: "Wrong", "new": lambda request: "Right"}).run()
    follow_by_changing(lambda a="old", judge=by_content: results.pairwise(a, "new", judge=judge), *row)
