"""`faithfulness` counts the claims that the context supports."""

import json

import pytest

import claude_evals as ce
from claude_evals.core.reply import Reply
from claude_evals.scorers import faithfulness, judge
from tests.support.stand_in import user_text
from tests.support.stand_in.models import MODELS

HAIKU = "claude-haiku-4-5"


CASE = {"input": "How long do refunds take?", "context": ["We refund within five days.", "Returns are free."]}


def claims(*supported):
    listed = [{"claim": f"Claim {n}.", "evidence": "", "supported": s} for n, s in enumerate(supported)]
    return json.dumps({"claims": listed})


def run(scorer, cases=(CASE,), model=lambda request: "Five days.", **options):
    return ce.Experiment(cases, models=model, scorers=scorer).run(progress=False, **options)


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


@pytest.mark.slow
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
