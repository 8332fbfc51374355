"""Vendors, platforms, the `http` provider, files, embedders, and the graders that our scorers stand behind."""

import json
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

import claude_evals as ce
from claude_evals.promptfoo.providers.vendors import VENDORS
from tests.support.paths import CORPUS
from tests.support.projects import HAIKU, asserting, load, noise, problem, rows
from tests.support.recorded import application
from tests.support.stand_in import Answer, StandIn

COMPATIBLE = [name for name, vendor in VENDORS.items() if vendor.url]
MEDIA = CORPUS / "recorded" / "media"


@pytest.fixture(autouse=True)
def without_keys(monkeypatch):
    for vendor in VENDORS.values():
        for name in f"{vendor.keys} {vendor.url_variables}".split():
            monkeypatch.delenv(name, raising=False)


@pytest.fixture
def app():
    with application() as server:
        yield server


def test_each_vendor_gets_its_own_key_and_address():
    env = {name: f"key of {vendor}" for vendor, row in VENDORS.items() for name in row.keys.split()}
    env |= {"OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}
    models = load(env=env, providers=[f"{vendor}:chat:a-model" for vendor in COMPATIBLE]).models.values()
    assert [model.api_key for model in models] == [f"key of {vendor}" for vendor in COMPATIBLE]
    assert len({model.base_url for model in models} - {env["OPENAI_BASE_URL"]}) == len(COMPATIBLE)


def test_no_key_stands_in_for_another(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the key of OpenAI")
    with StandIn(key="no-key-given") as local:
        df = rows(
            env={"OLLAMA_BASE_URL": local.url},
            providers=[{"id": "ollama:chat:a:3b", "config": {"num_predict": 9}}],
        )
    assert df[["output", "cost"]].to_numpy().tolist() == [["Hi", 0]]
    assert local.bodies == [
        {"model": "a:3b", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    ]
    assert "the key of OpenAI" not in str(local.requests[0].headers)


@pytest.mark.parametrize(
    "config",
    [
        {"providers": [HAIKU, "groq:a"]},
        {"tests": asserting({"type": "llm-rubric", "value": "a", "provider": "groq:a"})},
    ],
)
def test_a_missing_key_allows_an_estimate_and_stops_a_run(config, server, monkeypatch):
    # The vendor is a server of our own, so that this reaches no real host even if the guard fails.
    monkeypatch.setitem(VENDORS, "groq", VENDORS["groq"]._replace(url=server.url.replace("http", "https")))
    experiment = load(**{"providers": [HAIKU]} | config)
    experiment.estimate()
    with pytest.raises(ce.EvalError, match="groq:a: set GROQ_API_KEY"):
        experiment.run()
    assert not server.requests


def test_ollama_takes_its_own_words():
    schema = {"type": "object", "properties": {"team": {"type": "string"}}}
    configs = [
        {"passthrough": {"format": schema, "options": {"seed": 3}}},
        {"format": "json", "think": False},
    ]
    shaped, plain = load(providers=[{"id": "ollama:a", "config": each} for each in configs]).models.values()
    assert shaped.extra_body == {
        "seed": 3,
        "response_format": {"type": "json_schema", "json_schema": {"name": "output", "schema": schema}},
    }
    assert (plain.extra_body, plain.effort) == ({"response_format": {"type": "json_object"}}, "none")


def test_a_host_from_the_environment():
    [model] = load(env={"OPENAI_API_HOST": "localhost:1"}, providers=["openai:gpt-4o"]).models.values()
    assert model.base_url == "https://localhost:1/v1"


def test_a_tests_text_in_a_tool_stays_text(server):
    Path("private.txt").write_text("private")
    texts = [f"file://{Path('private.txt').absolute()}", '{{7*6}} "']
    tool = {"name": "find", "description": "{{text}}", "input_schema": {"type": "object"}}
    config = {"tools": [tool], "apiBaseUrl": f"{server.url}/v1", "apiKey": server.key}
    files = {"t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in texts)}
    rows(files, providers=[{"id": "openai:gpt-4o", "config": config}], tests="t.jsonl")
    assert sorted(body["tools"][0]["function"]["description"] for body in server.bodies) == sorted(texts)


def test_gemini_takes_googles_words(server):
    schema = {"type": "object", "properties": {"team": {"type": "string"}}}
    config = {
        "apiBaseUrl": f"{server.url}/v1",
        "generationConfig": {"maxOutputTokens": 50, "response_schema": schema},
    }
    google = {"id": "google:gemini-2.5-flash", "config": config, "env": {"GOOGLE_API_KEY": server.key}}
    assert rows(providers=[google])["cost"][0] > 0
    [body] = server.bodies
    assert (body["max_tokens"], body["response_format"]["json_schema"]["schema"]) == (50, schema)
    [model] = load(
        providers=[{"id": "vertex:gemini-2.5-pro", "config": {"projectId": "shop"}}]
    ).models.values()
    assert (
        model.name == "openai:google/gemini-2.5-pro" and "/projects/shop/locations/global/" in model.base_url
    )


@pytest.mark.parametrize(
    ("name", "config", "path"),
    [
        ("bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0", {"region": "us-west-2"}, "/invoke"),
        ("vertex:claude-haiku-4-5@20251001", {"projectId": "shop"}, ":rawPredict"),
    ],
)
def test_claude_on_a_platform(name, config, path, server):
    df = rows(providers=[{"id": name, "config": config | {"apiKey": server.key, "apiBaseUrl": server.url}}])
    assert df["output"].tolist() == ["Hi"] and df["cost"][0] > 0
    assert server.requests[0].path.endswith(path) and server.bodies[0]["temperature"] == 0


def test_one_list_of_tools_serves_both_protocols(server):
    server.reply = Answer(tools=[("find_order", {"number": 7})])
    settings = {"tools": ["file://tools.yaml"], "tool_choice": "required"}
    openai = {
        "id": "openai:gpt-4o",
        "config": settings | {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key},
    }
    files = {"tools.yaml": (CORPUS / "recorded" / "tools" / "tools.yaml").read_bytes()}
    tests = asserting({"type": "is-valid-openai-tools-call"})
    df = rows(files, providers=[{"id": HAIKU, "config": settings}, openai], tests=tests)
    assert df["passed"].tolist() == [True, True]


def test_a_function_may_give_the_tools():
    files = {"t.py": "def tools(): return [{'name': 'refund'}]"}
    [model] = load(files, providers=[{"id": HAIKU, "config": {"tools": "file://t.py:tools"}}]).models.values()
    assert model.extra_body["tools"] == [
        {"name": "refund", "input_schema": {"type": "object", "properties": {}}}
    ]


def test_an_image_is_sent_as_one_and_stored_by_name(server):
    files = {name: (MEDIA / name).read_bytes() for name in ("red.png", "invoice.pdf")}
    blocks = [
        {"type": "image_url", "image_url": {"url": "data:image/jpeg;base64,{{picture}}"}},
        {
            "type": "document",
            "source": {"type": "base64", "media_type": "application/pdf", "data": "{{paper}}"},
        },
        {"type": "text", "text": "Hi"},
    ]
    df = rows(
        files,
        env={"PROMPTFOO_DISABLE_PDF_AS_TEXT": True},
        prompts=[json.dumps([{"role": "user", "content": blocks}])],
        providers=[HAIKU],
        tests=[{"vars": {"picture": "file://red.png", "paper": "file://invoice.pdf"}}],
    )
    assert df[["status", "picture", "paper"]].to_numpy().tolist() == [
        ["ok", "file://red.png", "file://invoice.pdf"]
    ]
    sent = server.bodies[0]["messages"][0]["content"]
    assert [block["source"]["media_type"] for block in sent[:2]] == ["image/png", "application/pdf"]


def test_other_embedders(server):
    code = "def call_embedding_api(text, options): return {'embedding': [text.count(c) for c in 'ax']}"
    ollama = {"id": "ollama:embeddings:nomic-embed-text", "env": {"OLLAMA_BASE_URL": server.url}}
    ollama["config"] = {"apiKey": server.key}
    checks = [
        {"type": "similar", "value": v, "provider": p} for p in (ollama, "file://e.py") for v in ("a a", "x")
    ]
    df = rows({"e.py": code}, tests=[asserting(check, text="a")[0] for check in checks])
    assert df["passed"].tolist() == [True, False, True, False]
    named = {
        "type": "similar",
        "value": "a",
        "provider": "huggingface:sentence-similarity:a/all-MiniLM-L6-v2",
    }
    [test] = load(tests=asserting(named)).scorers["assert"].tests.values()
    assert test.assertions[0].similarity.embedder.name == "local"


def test_closed_questions_and_faithfulness_use_our_scorers():
    asked = []

    def grader(request):
        asked.append(request)
        if "claims" not in json.dumps(request.schema):
            return json.dumps({"comment": "Marked.", "quality": int("polite" in request.system)})
        claims = [
            {"claim": "a", "evidence": "", "supported": found} for found in (True, "Lyon" in request.text)
        ]
        return json.dumps({"claims": claims})

    found = json.dumps({"answer": "Paris", "found": ["Lyon is big"]})
    from_reply = {
        "type": "context-faithfulness",
        "threshold": 1,
        "contextTransform": "JSON.parse(output).found",
    }
    tests = [
        *asserting({"type": "model-graded-closedqa", "value": "is polite"}),
        *asserting({"type": "model-graded-closedqa", "value": "is in French"}),
        *asserting({"type": "g-eval", "value": "is polite"}),
        *asserting(
            {"type": "context-faithfulness"}, vars={"text": "Hi", "query": "Where?", "context": "Nice"}
        ),
        *asserting(from_reply, text=found, options={"transform": "JSON.parse(output).answer"}),
        *asserting({"type": "context-recall", "value": "Lyon"}, vars={"text": "Hi", "context": "Nice"}),
    ]
    with StandIn() as server:
        server.reply = lambda body: grader(
            ce.Request(body["messages"], system=json.dumps(body["system"]), schema=body["output_config"])
        )
        options = {"provider": {"id": HAIKU, "config": {"apiKey": server.key, "apiBaseUrl": server.url}}}
        experiment = load(tests=tests, defaultTest={"options": options})
        assert experiment.estimate().df["judge_calls"].sum() == 6
        df = experiment.run().df
    assert df["score"].tolist() == [1, 0, 0.1, 0.5, 1, 1]
    assert df["passed"].tolist() == [True, False, False, True, True, True]
    assert any("Where?" in request.text and "Nice" in request.text for request in asked)
    df = rows(tests=asserting({"type": "context-faithfulness"}), defaultTest={"options": options})
    assert "has no context" in df["error"][0]


def test_a_grader_behind_a_url_sees_the_output_and_the_rubric(app):
    config = {"url": f"{app.url}/mirror", "method": "POST", "body": {"ask": "{{output}} / {{rubric}}"}}
    config["transformResponse"] = "({pass: true, score: 1, reason: 'Fine'})"
    check = {"type": "llm-rubric", "value": "greets", "provider": {"id": "https:grader", "config": config}}
    assert rows(tests=asserting(check))["passed"].all()
    assert json.loads(app.requests[0]["body"]) == {"ask": "Hi / greets"}


BODIES = {
    "object": ({"body": {"a": ["{{prompt}}"], "b": 1}}, lambda seen: json.loads(seen["body"])["a"][0]),
    "text": (
        {"body": '{"a": "{{ text }}", "b": 1}', "headers": {"Content-Type": "application/json"}},
        lambda seen: json.loads(seen["body"])["a"],
    ),
    "unquoted": ({"body": '{"a": {{text}}}'}, lambda seen: json.loads(seen["body"])["a"]),
    "loop": (
        {"body": {"a": '[{% for n in [1] %}"{{text}}"{% endfor %}]'}},
        lambda seen: json.loads(seen["body"])["a"][0],
    ),
    "form": ({"body": "a={{prompt}}&b=1"}, lambda seen: seen["form"]["a"]),
    "xml": (
        {"body": "<a>{{prompt}}</a>", "headers": {"Content-Type": "text/xml"}},
        lambda seen: ElementTree.fromstring(seen["body"]).text,
    ),
    "url": ({"url": "{{env.APP}}/mirror?a={{prompt}}"}, lambda seen: seen["query"]["a"]),
}


@pytest.mark.parametrize("name", BODIES)
def test_in_a_request_a_tests_text_stays_a_value(name, app):
    generator, (config, sent) = random.Random(0), BODIES[name]
    pieces = [
        '"',
        "\\",
        "\n",
        '", "b": "',
        "&b=2",
        "#",
        "%20",
        "+",
        "</a>",
        "{{7*6}}",
        "退😀",
        "\U0010fffc0\U0010fffc",
    ]
    texts = ['{"a": 1}', "[1]", *(f"x{n}{noise(generator, pieces)}" for n in range(10))]
    files = {"t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in texts)}
    provider = {"id": "http", "config": {"url": "{{env.APP}}/mirror", "method": "POST"} | config}
    rows(files, env={"APP": app.url}, providers=[provider], tests="t.jsonl")
    assert sorted(map(sent, app.requests)) == sorted(texts)


def test_a_prompt_of_messages_goes_as_a_list(app):
    provider = {"id": f"{app.url}/mirror", "config": {"method": "POST", "body": {"messages": "{{prompt}}"}}}
    rows(prompts=['[{"role": "user", "content": "{{text}}"}]'], providers=[provider])
    assert json.loads(app.requests[0]["body"]) == {"messages": [{"role": "user", "content": "Hi"}]}


def test_a_urls_key_stays_with_its_host_and_out_of_the_results(app, refusing_url):
    settings = {"auth": {"type": "bearer", "token": "{{env.SHOP_KEY}}"}, "maxRetries": 2}
    with application() as other:
        urls = [
            f"{app.url}/redirect?to={other.url}/text",
            f"{app.url}/mirror",
            f"{app.url}/status/429",
            refusing_url,
        ]
        providers = [
            {"id": "http", "config": settings | {"url": url, "transformResponse": "json.a"}} for url in urls
        ]
        results = load(env={"SHOP_KEY": "a-long-secret"}, providers=providers).run()
    for words, error in zip(
        ("redirects to", "[key]", "HTTP 429", "failed"), results.df["error"], strict=True
    ):
        assert words in error
    assert not other.requests and sum(seen["path"] == "/status/429" for seen in app.requests) == 3
    assert "a-long-secret" not in results.save("run.jsonl").read_text("utf-8")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"url": "http://{{text}}/a"}, "Only {{ env.NAME }}"),
        ({"url": "http://localhost{{text}}"}, "Only {{ env.NAME }}"),
        ({"body": {"a": 1}}, "method: POST"),
        ({"transformRespnse": "json"}, "Did you mean 'transformResponse'"),
        ({"sessionParser": "data.id"}, "not run here"),
        ({"auth": {"type": "oauth"}}, "auth is bearer"),
        ({"request": "hello"}, "Host header"),
        ({"transformResponse": "json."}, "not JavaScript"),
    ],
)
def test_a_bad_http_setting_is_named(config, words):
    assert words in problem(providers=[{"id": "http", "config": {"url": "http://localhost/a"} | config}])
