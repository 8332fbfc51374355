"""A judge sees what the model saw: every turn, tool result, image and PDF."""

import base64
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.core.reply import Reply
from claude_evals.core.trace import Trace
from claude_evals.scorers import faithfulness, judge, tool_calls
from claude_evals.scorers.judge_conversation import conversation_sections
from tests.support.documents import block, pdf, picture
from tests.support.jobs import HAIKU
from tests.support.stand_in.wire import blocks, by_turn, user_text
from tests.support.tool_runs import calling, run

VERDICT = json.dumps({"comment": "", "quality": 9, "better": "tie", "claims": []})
PHOTO = picture(1120, 1120)
PHOTO_TOKENS = 1120 * 1120 // 28**2
INVOICE = pdf("Total: 12 euros")
JUDGES = {
    "rubric": lambda **settings: judge("It is right.", **{"model": HAIKU} | settings),
    "faithfulness": lambda **settings: faithfulness(**{"model": HAIKU, "context": "{{id}}"} | settings),
}
each_judge = pytest.mark.parametrize("make_judge", JUDGES.values(), ids=JUDGES)


def answering(server, *answers):
    agent = by_turn(*answers)
    server.reply = lambda body: VERDICT if "output_config" in body else agent(body)


def judge_requests(server):
    return [body for body in server.bodies if "output_config" in body]


def files_in(body):
    content = blocks(body["messages"][0]["content"])
    return [base64.b64decode(part["source"]["data"]) for part in content if "source" in part]


def sections_in(body):
    return re.findall(r"<([a-z_]+?)(?:_\d+)?-\w+>\n(.*)", user_text(body))


def reloaded(results):
    return ce.load_results(results.save("run.jsonl"))


def the_one_request(server, results, scorer):
    """Return the judge's request, after checking that a saved run would make the very same one."""
    assert reloaded(results).rescore(scorer).df["status"].tolist() == results.df["status"].tolist() == ["ok"]
    [request] = judge_requests(server)
    return request


@each_judge
def test_a_judge_gets_the_files_of_the_prompt(server, make_judge):
    answering(server, "12 euros.")
    results = run(ce.Prompt(files=[PHOTO, INVOICE]), make_judge())
    assert files_in(the_one_request(server, results, make_judge())) == [PHOTO, INVOICE]


def test_a_pairwise_judge_gets_a_shared_file_once(server):
    answering(server, "12 euros.")
    prompts = {name: ce.Prompt(system=name, files=INVOICE) for name in ("a", "b")}
    assert reloaded(run(prompts)).pairwise("a", "b", judge=HAIKU).errors == 0
    assert [files_in(request) for request in judge_requests(server)] == [[INVOICE], [INVOICE]]


@each_judge
def test_the_estimate_counts_the_judges_files_and_finds_its_replies_in_the_cache(server, make_judge):
    def estimate(scorer):
        prompt = ce.Prompt(files=PHOTO)
        return ce.Experiment([{"id": "q1", "input": "Hello"}], prompt, HAIKU, scorer).estimate().df.iloc[0]

    assert estimate(make_judge())["input_tokens"] - estimate(None)["input_tokens"] > 0.9 * PHOTO_TOKENS
    answering(server, "White.")
    run(ce.Prompt(files=PHOTO), make_judge())
    assert estimate(make_judge())["judge_calls"] == 0


@each_judge
def test_a_judge_that_cannot_take_the_files_is_refused_before_any_call(server, make_judge):
    with pytest.raises(ce.EvalError, match=r"judge.*text only"):
        run(ce.Prompt(files=PHOTO), make_judge(model="local"))
    long_report = ce.Prompt(files=pdf(*["A page"] * 101))
    with pytest.raises(ce.EvalError, match=r"judge.*101 pages"):
        run(long_report, make_judge(), models="claude-sonnet-5-6")
    assert not server.bodies

    answering(server, "Long.")
    with pytest.raises(ce.EvalError, match=r"judge.*101 pages"):
        reloaded(run(long_report, models="claude-sonnet-5-6")).rescore(make_judge())
    assert not judge_requests(server)


DATA_URL = f"data:image/png;base64,{base64.b64encode(PHOTO).decode()}"


@pytest.mark.parametrize("spell", [list, json.dumps])
@pytest.mark.parametrize("image", [block(PHOTO), {"type": "image_url", "image_url": {"url": DATA_URL}}])
def test_an_image_in_a_chat_cell_is_an_image_for_the_model_and_the_judge(server, image, spell):
    answering(server, "White.")
    chat = [{"role": "user", "content": [image, {"type": "text", "text": "What colour?"}]}]
    scorer = JUDGES["rubric"]()
    the_one_request(server, run(ce.Prompt(), scorer, [{"input": spell(chat)}]), scorer)
    assert [files_in(body) for body in server.bodies] == [[PHOTO], [PHOTO]]
    assert len(user_text(server.bodies[1])) < 500


@each_judge
@pytest.mark.parametrize(
    "context",
    [
        DATA_URL,
        DATA_URL.partition(",")[2],
        ["A photo", block(PHOTO)],
        json.dumps([block(PHOTO)]),
        "photo.png",
    ],
    ids=["data URL", "base64", "block", "block as text", "path"],
)
def test_an_image_in_the_context_is_an_image(server, make_judge, context):
    Path("photo.png").write_bytes(PHOTO)
    answering(server, "White.")
    scorer = make_judge(context="{{context}}")
    request = the_one_request(server, run(ce.Prompt(), scorer, [{"input": "Hi", "context": context}]), scorer)
    assert files_in(request) == [PHOTO] and len(user_text(request)) < 500


@each_judge
def test_a_context_path_beside_the_cases_is_attached_or_refused(server, make_judge):
    Path("data").mkdir()
    Path("data/invoice.pdf").write_bytes(INVOICE)
    Path("data/cases.csv").write_text("input,scan\nTotal?,invoice.pdf\n", encoding="utf-8")
    scorer = make_judge(context="{{scan}}")
    with pytest.raises(ce.EvalError, match="files="):
        run(ce.Prompt(), scorer, "data/cases.csv")
    assert not server.bodies
    answering(server, "12 euros.")
    results = run(ce.Prompt(files="{{scan}}"), scorer, "data/cases.csv")
    assert files_in(the_one_request(server, results, scorer)) == [INVOICE]


class Passage:
    def __init__(self, text):
        self.text = text
        self.api_key = "a secret"


TEXTS = [f"Rule {number}: {'a long sentence ' * 10}ends here." for number in range(70)]


@pytest.mark.parametrize("returned", [True, False])
@pytest.mark.parametrize("context", [pd.DataFrame({"text": TEXTS}), pd.Series(TEXTS), [*map(Passage, TEXTS)]])
def test_tables_and_plain_objects_are_passages(server, context, returned):
    answering(server, "Yes.")
    scorer = JUDGES["faithfulness"](context="{{context}}")
    if returned:
        results = run(ce.Prompt(), scorer, models=lambda request: {"output": "Yes.", "context": context})
    else:
        results = run(ce.Prompt("{{input}} {{context}}"), scorer, [{"input": "Hi", "context": context}])
        assert all(text in user_text(server.bodies[0]) for text in TEXTS)
    sections = sections_in(the_one_request(server, results, scorer))
    passages = [text for name, text in sections if name == "context"]
    assert all(text in passage for text, passage in zip(TEXTS, passages, strict=True))
    assert "a secret" not in Path("run.jsonl").read_text(encoding="utf-8")


def test_faithfulness_sees_the_conversation(server):
    answering(server, "Bikes, yes.", "Yes.")
    case = {"id": "q1", "input": "Can I return a bike?"}
    scorer = JUDGES["faithfulness"]()
    results = run(ce.Prompt(follow_up=["And a helmet?"]), scorer, [case])
    sections = sections_in(the_one_request(server, results, scorer))
    assert sections[-3:] == [("user", "And a helmet?"), ("assistant", "Yes."), ("answer", "Yes.")]


def test_a_judge_sees_the_search_results_and_images_that_a_tool_returns(server):
    def search():
        text = [{"type": "text", "text": "Within 30 days."}]
        return [{"type": "search_result", "source": "faq/3", "title": "Returns", "content": text}]

    def screenshot():
        return PHOTO

    answering(server, calling(("search", {}), ("screenshot", {})), "30 days.")
    scorer = JUDGES["rubric"]()
    request = the_one_request(server, run(ce.Prompt(tools=[search, screenshot]), scorer), scorer)
    assert "Within 30 days." in user_text(request) and files_in(request) == [PHOTO]


def test_a_judge_sees_what_server_and_mcp_tools_returned():
    document = {"type": "document", "source": {"type": "text", "data": "The page."}}
    fetched_pdf = block(INVOICE, "application/pdf")
    results = [
        {"type": "mcp_tool_result", "is_error": True, "content": [{"type": "text", "text": "No access."}]},
        {"type": "web_fetch_tool_result", "content": {"type": "web_fetch_result", "content": document}},
        {"type": "code_execution_tool_result", "content": {"type": "code_execution_result", "stdout": "42"}},
        {"type": "web_fetch_tool_result", "content": {"type": "web_fetch_result", "content": fetched_pdf}},
    ]
    sections = conversation_sections(Trace([Reply("", blocks=results).message]))
    assert sections["tool_error_1"] == "No access."
    assert "The page." in sections["tool_result_2"] and "42" in sections["tool_result_3"]
    description, file = sections["tool_result_4"]
    assert file.raw == fetched_pdf and len(description.text) < 200


EXAMPLE = [
    {"role": "user", "content": "Refund order 1."},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "refund", "input": {}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Refunded."}]},
    {"role": "assistant", "content": "Done."},
]
WITH_EXAMPLE = [*EXAMPLE, {"role": "user", "content": "{{input}}"}]


@each_judge
def test_a_prompts_example_turns_are_marked_as_the_prompts(server, make_judge):
    def has_the_example(output, case, trace):
        return trace.prompt_turns == EXAMPLE and trace.turns == 1

    answering(server, "No.")
    scorers = [make_judge(), has_the_example, tool_calls([])]
    results = run(ce.Prompt(WITH_EXAMPLE), scorers)
    assert results.df["passed"][0] and reloaded(results).rescore(scorers).df["passed"][0]
    [request] = judge_requests(server)
    assert [name for name, _ in sections_in(request)][-7:] == [
        *("prompt_user", "prompt_tool_call", "prompt_tool_result", "prompt_assistant"),
        *("user", "assistant", "answer"),
    ]
    assert "did not write them" in str(request["system"])


def test_a_pairwise_judge_is_told_which_turns_are_the_prompts(server):
    answering(server, "No.")
    reloaded(run({"a": ce.Prompt(WITH_EXAMPLE), "b": ce.Prompt()})).pairwise("a", "b", judge=HAIKU)
    assert all("_prompt_tool_call_2" in user_text(request) for request in judge_requests(server))
    assert len(judge_requests(server)) == 2


def test_a_judge_gets_an_image_that_the_prompt_wrote_in_openais_form(server):
    answering(server, "White.")
    prompt = ce.Prompt(
        [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "{{photo}}"}}]}]
    )
    scorer = JUDGES["rubric"]()
    results = run(prompt, scorer, [{"input": "Hi", "photo": DATA_URL}], models=lambda request: "White.")
    assert files_in(the_one_request(server, results, scorer)) == [PHOTO]
