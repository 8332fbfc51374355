"""A logged chat in a case is sent as turns that the model accepts, and a file is never sent as text."""

import json
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.documents import block, picture
from tests.support.stand_in import Answer
from tests.support.tool_runs import WEATHER, run

QUESTION = {"role": "user", "content": "How is Oslo?"}


def openai_call(call_id, city):
    function = {"name": "weather", "arguments": json.dumps({"city": city})}
    return {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}


@pytest.mark.parametrize("system", [None, "Be brief."])
@pytest.mark.parametrize("call_id", ["call_1", "functions.weather:0", None])
def test_an_openai_chat_is_sent_as_turns_without_the_expected_call(server, call_id, system):
    exchange = [
        QUESTION,
        openai_call(call_id, "Oslo"),
        {"role": "tool", "tool_call_id": call_id, "content": "Snow"},
    ]
    chat = [*exchange, *exchange, QUESTION, openai_call("call_9", "Bergen")]
    results = run(ce.Prompt(system=system, tools=[WEATHER]), cases=[{"input": json.dumps(chat)}])
    assert results.df[["status", "trace.tool_calls"]].iloc[0].tolist() == ["ok", 0]
    sent = json.dumps(server.bodies[0]["messages"])
    assert sent.count('"tool_use"') == sent.count('"tool_result"') == 2 and "Bergen" not in sent


@pytest.mark.parametrize("user", ["{{input}}", lambda case: case["input"]])
def test_thinking_that_comes_from_a_case_is_dropped(server, user):
    server.reply = lambda body: Answer("Cold.", thinking="Hmm.")
    first = run(ce.Prompt(system="Old.", follow_up=["Why?"]), models="claude-sonnet-5-6")
    logged = first.df["trace.messages"][0][1:-1]
    assert logged[1]["content"][0]["signature"]
    results = run(ce.Prompt(user, system="New."), cases=[{"input": logged}], models="claude-sonnet-5-6")
    assert results.df["status"][0] == "ok" and "signature" not in str(server.bodies[-1])


def test_an_image_in_a_chat_that_would_be_sent_as_text_is_refused(server):
    chat = json.dumps([{"role": "user", "content": [block(picture())]}])
    with pytest.raises(ce.EvalError, match="files="):
        run(ce.Prompt("Summarise {{input}}"), cases=[{"input": chat}])


@pytest.fixture
def photo_cases():
    Path("data/img").mkdir(parents=True)
    Path("data/img/0.png").write_bytes(picture())
    return Path("data/cases.csv")


@pytest.mark.parametrize("cell", ["img/0.png", " img\\0.png ", "['img/0.png']"])
def test_a_path_in_place_of_the_file_stops_the_run(server, photo_cases, cell):
    photo_cases.write_text(f"id,image\na,none\nb,{cell}\n", encoding="utf-8")
    with pytest.raises(ce.EvalError, match=r'0\.png.*files="\{\{image\}\}"'):
        run(ce.Prompt("What colour is {{image}}?"), cases=photo_cases)
    assert not server.bodies


def test_a_path_is_fine_where_the_file_can_be_opened_or_does_not_exist(server, photo_cases):
    photo_cases.write_text("image,other\nimg/0.png,img/1.png\n", encoding="utf-8")
    prompts = [
        ce.Prompt("{{image}}", files="{{image}}"),
        ce.Prompt("{{image}}", tools=[WEATHER]),
        "{{other}}",
    ]
    assert run(prompts, cases=photo_cases).df["status"].eq("ok").all()
    assert (
        run("{{image}}", cases=photo_cases, models=lambda request: request.text).df["output"][0]
        == "img/0.png"
    )
