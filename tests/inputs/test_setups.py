"""Cases reach the model as they were meant, and a set-up that cannot be meant is caught before any call."""

import json
import warnings
from datetime import time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import claude_evals as ce
from claude_evals import scorers as s
from claude_evals.inputs.cases import as_cases
from claude_evals.inputs.templates import render

CHAT = [
    {"role": "user", "content": "I'm Ada"},
    {"role": "assistant", "content": "Hello"},
    {"role": "user", "content": "Who am I? {{input}}"},
]


def requests(cases, prompt=None, scorers=None):
    seen = []
    ce.Experiment(cases, prompt, lambda request: seen.append(request) or "x", scorers).run()
    return seen


def saved(rows, suffix):
    frame, path = pd.DataFrame(rows), Path(f"cases.{suffix}")
    writers = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}
    writers.get(suffix, lambda path: frame.to_json(path, orient="records", lines=True))(path)
    return path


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


def test_nested_placeholders():
    case = {"doc": {"title": "A", "none": None}, "doc.title": "column", "tags": ["x"]}
    assert render("{{doc.title}}|{{doc.none.more}}|{{ user['name'] }}", case) == "column||{{ user['name'] }}"
    for slip, message in [
        ("doc.titel", "Did you mean 'title'"),
        ("tags[1]", "no key '1'"),
        ("docs['title']", "Did you mean 'doc'"),
    ]:
        with pytest.raises(ce.EvalError, match=message):
            render(f"{{{{{slip}}}}}", case)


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


CASES = [{"question": f"{n} + 1?", "reference": n + 1, "notes": None} for n in range(2)]


@pytest.mark.parametrize(
    ("prompt", "scorer", "cure"),
    [
        ("Answer: {question}", None, "two braces: {{question}}"),
        ("Answer: ${Question}", None, "two braces"),
        ("Answer: $question", None, "two braces"),
        ([{"role": "user", "content": "{ question }"}], None, "two braces"),
        ("prompts/support.txt", None, r"Path\('prompts/support.txt'\)"),
        ("file://support.md", None, r"Path\('support.md'\)"),
        (ce.Prompt("{{question}}", system="system.md"), None, "read_text"),
        ("{{question}}", s.equals("{reference}"), "{{reference}}"),
    ],
)
def test_a_certain_slip_stops_the_run(prompt, scorer, cure):
    with pytest.raises(ce.EvalError, match=cure):
        ce.Experiment(CASES, prompt, pytest.fail, scorer).run()


@pytest.mark.parametrize(
    ("prompt", "scorer", "cure"),
    [
        ("Answer: {query}", None, "uses no column.*question, reference"),
        ("Answer the question.", None, "uses no column"),
        ("{{question}} {notes}", None, "two braces"),
        ("{{question}} {{notes}}", None, "empty in every case"),
        ("{{question}} {{reference}}", s.number(), "scored against"),
        ("{{question}}", s.equals("reference"), "{{reference}}"),
    ],
)
def test_a_likely_slip_warns_before_any_call(prompt, scorer, cure):
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match=cure):
        ce.Experiment(CASES, prompt, pytest.fail, scorer).run()


@pytest.mark.parametrize(
    "prompt",
    [
        '{{question}} Reply as {"answer": 1} or {answer}.',
        ce.Prompt("Go.", system="{{question}}"),
        lambda case: "Hi",
    ],
)
def test_a_sound_prompt_gets_no_warning(prompt):
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(requests(CASES, prompt, s.number())) == 2


def test_narrow_floats_are_read_as_written():
    rows = {
        "a": np.float32([0.1]),
        "b": pd.array([0.1], "Float32"),
        "c": [np.float32([0.1])],
        "d": np.float16([0.1]),
    }
    for source in (
        pd.DataFrame(rows),
        saved(rows, "parquet"),
        [{name: column[0] for name, column in rows.items()}],
    ):
        assert list(as_cases(source).values()) == [{"a": 0.1, "b": 0.1, "c": [0.1], "d": 0.1}]


def test_parquet_keeps_whole_numbers_gaps_and_decimals():
    rows = {
        "id": pd.array([2**60 + 1, 7], "Int64"),
        "n": pd.array([None, 3], "Int64"),
        "price": [Decimal("1.50"), None],
    }
    assert ce.read_cases(saved(rows, "parquet")).values.tolist() == [[2**60 + 1, None, "1.50"], [7, 3, None]]
    Path("cases.parquet").write_bytes(Path("cases.parquet").read_bytes()[:-20])
    with pytest.raises(ce.EvalError, match="not a readable Parquet file"):
        ce.read_cases("cases.parquet")


def test_a_workbook_is_read_as_shown():
    cells = [
        (time(10, 5), "h:mm", "10:05"),
        (time(9, 5), "hh:mm", "09:05"),
        (time(10, 5), "h:mm:ss", "10:05:00"),
        (time(10, 5, 7), "h:mm", "10:05:07"),
        (time(0, 5), r"[$-409]h:mm\ AM/PM;@", "12:05 AM"),
        (time(0, 30), "mm:ss", "30:00"),
        (time(0, 1, 2, 500_000), "mm:ss.0", "01:02.5"),
        (timedelta(hours=30), "[h]:mm", "30:00"),
        (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
        (timedelta(minutes=90), "[mm]:ss", "90:00"),
        ("#N/A", "General", None),
        ("#DIV/0!", "General", None),
        ("N/A", "General", "N/A"),
        (-1250.5, '"$"#,##0.00', "-$1,250.50"),
        (5, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\)', "$5.00"),
        (5, r"#,##0\ [$€-407]", "5 €"),
        (1250, "#,##0", "1250"),
        (1.239, '"$"0.00', "1.239"),
        (21340001, r"00000\-0000", "02134-0001"),
        (0.5, "# ?/?", "1/2"),
    ]
    book = Workbook()
    book.active.append(["id", "input"])
    for row, (value, number_format, _) in enumerate(cells, 2):
        book.active.append([row, value])
        book.active.cell(row, 2).number_format = number_format
    book.save("cases.xlsx")
    assert ce.read_cases("cases.xlsx")["input"].tolist() == [shown for *_, shown in cells]


@pytest.mark.parametrize(
    "text",
    [
        'id,input\n1,"a, ""b"" ,c" ',
        'id,input\n"1" ,"a, ""b"" ,c"\t\n',
        'id, input\n1, "a, ""b"" ,c"  \r\n',
        'id;input\n1;"a, ""b"" ,c" \n',
    ],
)
def test_a_space_after_a_closing_quote(text):
    Path("cases.csv").write_text(text)
    assert ce.read_cases("cases.csv").values.tolist() == [["1", 'a, "b" ,c']]


@pytest.mark.parametrize(
    "name",
    ["claude-hiaku-4-5", "claude-haku-4-5-20251001", "cluade-haiku-4-5", "haiku-4-5", "Claude-Haiku-4-5"],
)
def test_a_misspelt_model_gets_a_suggestion(name, server):
    with pytest.raises(ce.EvalError, match="Did you mean 'claude-haiku-4-5'") as caught:
        ce.Experiment(CASES, "{{question}}", name).run(budget=1)
    assert "price" not in str(caught.value) and not server.requests


def classifiers(**options):
    db = ce.VectorDB(lambda texts: [[len(text), 1] for text in texts]).load_data(
        [{"text": "Lost", "label": "Cards"}]
    )
    retrieving = (ce.prompts.rag_classify, ce.prompts.rag_chain_of_thought_classify)
    return [
        ce.prompts.simple_classify(["Cards"], **options),
        *(make(["Cards"], db, style=style, **options) for make in retrieving for style in ("chat", "xml")),
    ]


def test_the_classification_prompts_take_instructions():
    for plain, told in zip(classifiers(), classifiers(instructions="If unsure, say {{Other}}."), strict=True):
        before, after = (prompt.render({"text": "Hi"}) for prompt in (plain, told))
        assert (
            after.system == f"{before.system}\n\nIf unsure, say {{{{Other}}}}."
            and after.messages == before.messages
        )


def test_the_classification_prompts_are_refused_by_no_model(server):
    from claude_evals.models.capabilities import KNOWN_MODELS, capabilities_of

    df = ce.Experiment([{"text": "Hi"}], classifiers(), list(KNOWN_MODELS)).run().df
    assert set(df["status"]) == {"ok"}
    reasoned = df[df["prompt"].isin(["prompt 4", "prompt 5"])]
    for model, request in zip(reasoned["model"], reasoned["request"], strict=True):
        assert ("<evidence>" if capabilities_of(model).refuses_scratchpads else "<scratchpad>") in request


@pytest.mark.parametrize(
    ("name", "tag"),
    [("claude-haiku-6", "<evidence>"), ("claude-mythos-5", "<evidence>"), ("claude-3-haiku", "<scratchpad>")],
)
def test_a_model_newer_than_the_table_is_asked_for_no_scratchpad(name, tag):
    from claude_evals.models.providers.routing import provider_for

    provider = provider_for(ce.Model(name, base_url="http://127.0.0.1:9"))
    assert tag in provider.adapt(classifiers()[-1].render({"text": "Hi"})).text


def test_a_new_model_or_a_gateways_name_is_no_misspelling():
    from claude_evals.models.providers.routing import provider_for

    for name in ("claude-haiku-6", "claude-mythos-5", "claude-haiku-4.5", "claude-haiku-4-5-eu"):
        assert provider_for(ce.Model(name, base_url="http://127.0.0.1:9")).name == name
    with pytest.raises(ce.EvalError, match="Did you mean 'claude-haiku-4-5'"):
        provider_for(ce.Model("claude-haiku-4.5"))
