"""Scoring what an application retrieved, and what it made of it."""

import json

import pytest

import claude_evals as ce
from claude_evals.core.records import Reply
from claude_evals.scorers import faithfulness, judge, retrieval
from tests.support.paths import FORMATS
from tests.support.stand_in import user_text
from tests.support.stand_in.models import MODELS

HAIKU = "claude-haiku-4-5"
CASE = {"input": "How long do refunds take?", "context": ["We refund within five days.", "Returns are free."]}


def recall(relevant, retrieved, **options):
    scorer = retrieval("{{relevant}}", retrieved="{{retrieved}}", **options)
    return scorer("", {"relevant": relevant, "retrieved": retrieved})


def claims(*supported):
    listed = [{"claim": f"Claim {n}.", "evidence": "", "supported": s} for n, s in enumerate(supported)]
    return json.dumps({"claims": listed})


def run(scorer, cases=(CASE,), model=lambda request: "Five days.", **options):
    return ce.Experiment(cases, models=model, scorers=scorer).run(progress=False, **options)


def test_the_measures_are_those_of_trec_eval():
    """The file holds random rankings with the results of pytrec-eval-terrier 0.5.11."""
    lines = (FORMATS / "trec_eval.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 60
    for query in map(json.loads, lines):
        found = recall(query["relevant"], query["retrieved"], k=query["k"])
        assert [found.value, *found.parts.values()] == pytest.approx(query["measures"], abs=1e-8), query


@pytest.mark.parametrize(
    "relevant",
    [
        "101,102",
        " 101 ; 102 ",
        "101\n102\n",
        "101，102",
        "[101, 102]",
        "['101', '102']",
        [101.0, "102"],
        '{"101": 2, "102": 1}',
    ],
)
def test_ids_are_read_as_people_write_them(relevant):
    assert recall(relevant, [{"id": 102, "text": "..."}, 5, "101"]).value == 1
    assert recall(relevant, (101, 5)).reason == "Missed 102. Retrieved 101, 5."


def test_passages_of_one_document_are_found_once():
    found = recall(["a", "b"], ["a", "a", "a", "b"], k=3)
    assert (found.value, found.passed, found.parts["precision"]) == (0.5, False, 1)
    assert found.parts["ndcg"] == recall(["a", "b"], ["a", "x", "y"], k=3).parts["ndcg"]


def test_finding_nothing_scores_zero_and_expecting_nothing_is_left_out():
    assert [recall("a", nothing).value for nothing in ([], None, "")] == [0, 0, 0]
    assert recall("[]", ["a"]) is None


@pytest.mark.parametrize(
    ("relevant", "message"),
    [(None, r"write \[\]"), ("[a, b]", "not a list"), ({"a": "high"}, "grade"), ([["a"]], "not an id")],
)
def test_bad_ids_stop_the_run_before_any_call(server, relevant, message):
    cases = [CASE | {"id": "q1", "relevant": relevant, "retrieved": []}]
    with pytest.raises(ce.EvalError, match=f"case q1.*{message}"):
        run(retrieval("{{relevant}}", retrieved="{{retrieved}}"), cases, HAIKU)
    assert not server.bodies


def test_faithfulness_counts_the_claims_and_quotes_the_unsupported(server):
    server.reply = claims(True, False, True, True)
    row = run(faithfulness(context="{{context}}", model=HAIKU)).df.iloc[0]
    assert (row["score"], row["passed"], row["reason"]) == (
        0.75,
        False,
        'The context does not support "Claim 1."',
    )
    assert row["judge_cost"] == pytest.approx(server.spent)
    assert all(
        text in user_text(server.bodies[0]) for text in [*CASE["context"], CASE["input"], "Five days."]
    )


@pytest.mark.parametrize(("said", "calls"), [("I do not know.", 1), (" ", 0)])
def test_an_answer_without_a_claim_passes_and_says_so(server, said, calls):
    server.reply = claims()
    row = run(faithfulness(context="{{context}}", model=HAIKU), model=lambda request: said).df.iloc[0]
    assert (row["passed"], row["reason"], len(server.bodies)) == (True, "The answer makes no claim.", calls)


@pytest.mark.parametrize(
    "said", ["All true.", '{"claims": "none"}', '{"claims": [{"claim": "A", "supported": "no"}]}']
)
def test_an_unusable_list_of_claims_is_an_error_and_never_a_pass(server, said):
    server.reply = said
    row = run(faithfulness(context="{{context}}", model=HAIKU)).df.iloc[0]
    assert row["status"] == "error" and said in row["error"]


@pytest.mark.parametrize("make", [faithfulness, judge])
def test_a_misspelt_context_stops_a_prompt_before_any_call(server, make):
    with pytest.raises(ce.EvalError, match="Did you mean 'context'"):
        run(make(context="{{contxt}}", model=HAIKU), model=HAIKU)
    assert not server.bodies


def test_the_built_in_judges_are_not_refused_by_any_model(server):
    server.reply = json.dumps(json.loads(claims(True)) | {"comment": "Fine.", "quality": 9})
    history = [{"role": role, "content": "Hello"} for role in ("user", "assistant", "user")]
    for name in MODELS:
        scorers = [
            faithfulness(context="{{context}}", model=name),
            judge("It is polite.", model=name, context="{{context}}"),
        ]
        results = ce.Experiment(
            [CASE],
            ["{{input}}", ce.Prompt(history, system="{{input}}")],
            lambda request: "Five days.",
            scorers,
        ).run(progress=False)
        assert results.df["passed"].tolist() == [True, True], (name, results.df["error"].tolist())


def test_the_list_of_claims_has_room_on_a_compatible_server(server):
    server.reply = claims(True)
    model = ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key)
    assert run(faithfulness(context="{{context}}", model=model)).df["passed"].tolist() == [True]
    assert server.bodies[-1]["max_tokens"] == 4096


def test_a_refusing_judge_names_the_category():
    row = run(
        judge(model=lambda request: Reply("", status="refused", refusal="reasoning_extraction"))
    ).df.iloc[0]
    assert row["status"] == "error" and "The judge refused (reasoning_extraction)." in row["error"]
