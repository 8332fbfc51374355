"""These tests cover `claude_evals.promptfoo.providers.http_endpoint`."""

import json
import random
from xml.etree import ElementTree

import pytest

from tests.support.projects import load, noise, problem, rows
from tests.support.recorded import application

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
