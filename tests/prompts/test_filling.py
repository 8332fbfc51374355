"""A case's chats, lists and nested values reach the model as they were meant."""

import json

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from claude_evals.inputs.cases import as_cases
from tests.support.case_setups import requests, saved

CHAT = [
    {"role": "user", "content": "I'm Ada"},
    {"role": "assistant", "content": "Hello"},
    {"role": "user", "content": "Who am I? {{input}}"},
]


FORMATS = ["csv", "xlsx", "parquet", "jsonl"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_chats_lists_and_nested_values_survive_pandas(suffix):
    path = saved(
        [
            {
                "input": CHAT,
                "doc": {"title": "Refunds", "tags": ["a", "b"]},
                "reference": ["Leeds, UK", "York"],
            }
        ],
        suffix,
    )
    assert requests(path)[0].messages == CHAT
    assert (
        requests(path, """{{doc.title}} {{ doc['title'] }} {{doc["tags"][1]}} {{Doc.tags.0}}""")[0].text
        == "Refunds Refunds b a"
    )
    [case] = as_cases(path).values()
    assert [s.equals()(output, case).passed for output in ("Leeds, UK", "York", "UK")] == [True, True, False]
    assert s.keywords("{{reference}}")("York", case).value == 0.5
    assert s.regex("^{{doc.title}}!")("Refunds!", case).passed


def test_a_chat_joins_the_prompts_own_messages():
    system = {"role": "system", "content": "Be brief."}
    share_gpt = [
        {"from": {"user": "human", "assistant": "gpt"}[m["role"]], "value": m["content"]} for m in CHAT
    ]
    for prompt, chat in [
        ("{{input}}", [system, *CHAT]),
        (ce.Prompt("{{input}}", system="Be brief."), share_gpt),
        ([system, {"role": "user", "content": "{{input}}"}], CHAT),
        ([system, "{{input}}", {"role": "user", "content": "{{next}}"}], CHAT[:2]),
    ]:
        [request] = requests([{"input": chat, "next": CHAT[2]["content"]}], prompt)
        assert (request.system, request.messages) == ("Be brief.", CHAT)


def test_a_chat_that_is_material_stays_text():
    assert requests([{"input": CHAT}], "Summarise {{input}}")[0].text == f"Summarise {json.dumps(CHAT)}"
    assert requests([{"input": CHAT[:2]}], ce.Prompt("{{input}}", system="Rate it."))[0].text == json.dumps(
        CHAT[:2]
    )
    with pytest.warns(UserWarning, match="ends with the assistant's turn"):
        assert requests([{"input": CHAT[:2]}])[0].prefill == "Hello"


def test_an_image_in_a_template_is_refused():
    from PIL import Image

    block = {"type": "image", "source": {"type": "base64", "data": "AA=="}}
    for photo in (
        b"\x89PNG",
        Image.new("L", (1, 1)),
        {"bytes": b"x", "path": None},
        [block],
        "data:image/png;base64,AA==",
    ):
        for prompt in ("Describe {{photo}}", "{{photo}}", ce.Prompt("Hi", system="{{photo}}")):
            with pytest.raises(ce.EvalError, match="files="):
                ce.Experiment([{"photo": photo}], prompt, pytest.fail).run()
