"""Dummy keys are planted wherever a user can put one, and then looked for in all that we store or show."""

import json
import re
import string
import warnings
import zipfile
from pathlib import Path
from random import Random
from urllib.parse import quote

import anthropic
import pytest

import claude_evals as ce
from claude_evals.core.redaction import mask, redact, redact_message, remember_settings
from claude_evals.models.model import settings
from tests.support.command_line import cli
from tests.support.projects import write
from tests.support.secrets import forget_secrets
from tests.support.stand_in import Answer, Failure

HAIKU = "claude-haiku-4-5"
MCP_BETA = {"anthropic-beta": "mcp-client-2025-11-20"}


class Keys(dict):
    """Each place gets a random key of its own, with no prefix that would give it away."""

    def __init__(self, seed):
        self.random = Random(seed)

    def __missing__(self, place):
        characters = self.random.choices(string.ascii_letters + string.digits, k=self.random.randint(16, 60))
        self[place] = "".join(characters) + "7x"
        return self[place]

    def all(self):
        return " ".join(self.values())

    def found_in(self, texts):
        return [
            (place, name) for name, text in texts.items() for place, key in self.items() if key[:12] in text
        ]


def files_in(*folders):
    texts = {}
    for path in (path for folder in folders for path in Path(folder).rglob("*") if path.is_file()):
        texts[str(path)] = path.read_bytes().decode("latin-1")
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                texts[str(path)] = b"".join(map(book.read, book.namelist())).decode("latin-1")
    return texts


def everything_from(results):
    """Write every file, and return the text of each, with every display."""
    Path("out").mkdir(exist_ok=True)
    results.save("out/run.jsonl")
    for suffix in ("csv", "xlsx", "xml"):
        results.export(f"out/run.{suffix}")
    results.report("out/run.html")
    results.archive("out/archive")
    ce.Cache().export("out/replies.jsonl")
    displays = {
        "text": str(results),
        "html": results._repr_html_(),
        "cases": str(results.show()),
        "table": results.df.to_csv() + results.calls.to_csv(),
        "info": repr(results.info),
    }
    return displays | files_in("out", "cache")


def mcp(token):
    server = {"type": "url", "name": "shop", "url": "https://shop.invalid/mcp", "authorization_token": token}
    return {"mcp_servers": [server]}


def echo_keys(server, keys):
    """Let the server repeat every key, in an error or in a reply."""

    def reply(body):
        if "error" in str(body["messages"][0]):
            return Failure(400, f"{body.get('mcp_servers')} {keys.all()}")
        if "tools" in body and len(body["messages"]) == 1:
            return Answer(tools=[("look_up", {})])
        return f"{body.get('mcp_servers')} {keys.all()}"

    server.reply = reply


@pytest.mark.parametrize("seed", range(2))
def test_no_planted_key_is_stored_or_shown(server, monkeypatch, capsys, seed):
    keys = Keys(seed)
    server.key = keys["api key"]
    monkeypatch.setenv("ANTHROPIC_API_KEY", server.key)
    monkeypatch.setenv("SHOP_TOKEN", keys["environment"])
    monkeypatch.setenv("DATABASE_URL", f"postgres://me:{keys['database']}@db.invalid/shop")
    client = ce.track(server.client(default_headers={"x-team": keys["client's header"]}))
    in_application = Keys(seed + 200)  # Nobody knows this one until the application sends it.
    stranger = "sk-" + Keys(seed + 100)["never given to us"]

    def tracked(request):
        reply = client.messages.create(model=HAIKU, max_tokens=999, messages=request.messages)
        return {"output": reply.content[0].text, "debug": {"seen": [keys.all()]}}

    def through_gateway(request):
        with anthropic.Anthropic(base_url=request.gateway.url, api_key=request.gateway.key) as own:
            arguments = {"model": HAIKU, "max_tokens": 999, "extra_body": mcp(in_application["token"])}
            return (
                own.messages.create(messages=request.messages, extra_headers=MCP_BETA, **arguments)
                .content[0]
                .text
            )

    def raises(_):
        raise ValueError(f"{stranger} {keys.all()}")

    models = [
        ce.Model(HAIKU, extra_body=mcp(keys["mcp"]), extra_headers=MCP_BETA),
        ce.Model(
            HAIKU, extra_body=mcp(keys["other mcp"]), extra_headers=MCP_BETA | {"x-proxy": keys["header"]}
        ),
        ce.Model(HAIKU, label="client", client=server.client(default_query={"api-key": keys["query"]})),
        ce.Model("openai:gpt-4o", base_url=f"{server.url}/v1", api_key=server.key),
        ce.Model(tracked, version="1"),
        through_gateway,
        raises,
    ]
    unused = ce.Model(HAIKU, api_key=keys["setting"], base_url=f"http://me:{keys['url']}@127.0.0.1")
    database = ce.VectorDB(embedder="voyage-4", api_key=keys["embedder"], base_url=f"{server.url}/v1")
    judge = ce.Model(HAIKU, extra_body=mcp(keys["judge"]), extra_headers=MCP_BETA)
    scorers = {
        "quotes": lambda output, case: ce.Score(1, reason=output),
        "raises": lambda output, case: raises(output),
        "judge": ce.scorers.judge("Is it polite?", model=judge),
    }
    echo_keys(server, keys)
    cases = [{"input": "error"}, {"input": "reply", "note": keys["environment"]}]
    experiment = ce.Experiment(cases, models=models, scorers=scorers)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        shown = {
            "estimate": str(experiment.estimate()),
            "reprs": repr([experiment, models, unused, database]),
        }
        results = experiment.run()
        shown |= everything_from(results)
        server.fail(Failure(400, keys.all()))
        with pytest.raises(ce.EvalError) as embedding_error:
            database.load_data([{"text": "A text."}])
    shown["embedding"] = repr(embedding_error.value)
    shown["warnings"] = " ".join(str(warning.message) for warning in caught)
    shown["printed"] = "".join(capsys.readouterr())

    assert keys.found_in(shown) == in_application.found_in(shown) == []
    assert not any(stranger in text for text in shown.values())
    assert results.df["error"].str.contains("[key]", regex=False).all()
    assert results.df["output"].str.contains("[key]", regex=False).sum() == len(models) - 1
    assert keys["mcp"] in json.dumps(server.bodies)


def test_no_planted_key_leaves_a_promptfoo_project(server):
    keys = Keys(0)
    server.key = keys["api key"]
    url = f"{server.url}/v1/messages"
    http = {
        "method": "POST",
        "headers": {"x-api-key": server.key, "anthropic-version": "2023-06-01", "x-team": keys["header"]},
        "queryParams": {"key": keys["query"]},
        "auth": {"type": "basic", "username": "me", "password": keys["password"]},
        "body": {"model": HAIKU, "max_tokens": 999, "messages": [{"role": "user", "content": "{{prompt}}"}]},
    }
    providers = [
        {
            "id": f"anthropic:messages:{HAIKU}",
            "config": {"apiKey": server.key, "extra_body": mcp(keys["mcp"])},
        },
        {"id": f"{url}?token={keys['url']}", "config": http},
        {"id": "file://app.py", "config": {"clientSecret": keys["config"]}},
    ]
    code = "import os\ndef call_api(prompt, options, context):\n    raise OSError(options, os.environ['A_TOKEN'])"
    write(
        "project",
        {"app.py": code, ".env": f"A_TOKEN={keys['.env']}"},
        env={"B_TOKEN": keys["env"]},
        providers=providers,
        tests=[{"vars": {"text": text}} for text in ("error", "reply")],
    )
    echo_keys(server, keys)
    Path("out").mkdir()
    outputs = [f"out/run.{suffix}" for suffix in ("json", "jsonl", "csv", "html", "xml", "xlsx")]
    printed = cli("run", "project", "-o", *outputs).output
    shown = {"printed": printed} | files_in("out", "cache")
    assert keys.found_in(shown) == []
    assert all("[key]" in shown[name] for name in ("out/run.json", "out/run.csv"))


def test_a_scorer_sees_a_leaked_key_on_a_rerun_too(server, monkeypatch):
    secret = Keys(0)["leaked"]
    monkeypatch.setenv("SHOP_TOKEN", secret)
    server.reply = f"It is {secret}."
    experiment = ce.Experiment(
        [{"input": "Hi"}], models=HAIKU, scorers=lambda output, case: secret not in output
    )
    for _ in range(2):
        forget_secrets()
        df = experiment.run().df
        assert (df["output"][0], df["passed"][0]) == ("It is [key].", False)
    assert len(server.bodies) == 1


def test_a_key_in_a_tools_error_is_left_out_of_the_trace(server):
    secret = "sk-" + Keys(0)["tool"]

    def look_up():
        """Look up the order."""
        raise OSError(f"{secret} was refused")

    echo_keys(server, Keys(0))
    results = ce.Experiment([{"input": "Hi"}], ce.Prompt("{{input}}", tools=[look_up]), HAIKU).run()
    saved = results.save("run.jsonl").read_text("utf-8")
    assert "OSError: [key] was refused" in saved and secret not in saved


def test_a_token_that_an_earlier_release_stored_is_hidden_on_loading(server):
    token = Keys(0)["mcp"]
    path = (
        ce.Experiment([{"input": "Hi"}], models=ce.Model(HAIKU, extra_body=mcp("12345abc")))
        .run()
        .save("a.jsonl")
    )
    path.write_text(path.read_text("utf-8").replace("[key]", token), "utf-8")
    assert "authorization_token" in repr(ce.load_results(path).info)
    assert token not in repr(ce.load_results(path).info)


@pytest.mark.parametrize(
    "body",
    [
        {"top_k": 5, "prompt_cache_key": "tenant-0123456789abc", "eos_token": "<|endoftext|>"},
        {"tools": ({"input_schema": {"properties": {"password": {"type": "string"}}}},)},
        {"metadata": {"user_id": "3f2b1c0d9e8f7a6b5c4d"}, "url": "https://shop.invalid/?page=2"},
    ],
)
def test_settings_without_a_secret_are_recorded_as_they_are(body):
    assert settings(ce.Model(HAIKU, extra_body=body)) == {"extra_body": body}


@pytest.mark.parametrize("placeholder", ["x", "none", "EMPTY", "no-key", "ollama", "password", "12345678"])
def test_a_placeholder_for_a_key_does_not_damage_data(placeholder):
    remember_settings(api_key=placeholder)
    assert redact(f"Reset my {placeholder}.") == f"Reset my {placeholder}."


@pytest.mark.parametrize("password", ["qz", "4719", "marmot", "marmalade", "marm0t", "m@r m"])
def test_a_weak_password_is_hidden_beside_its_name_and_in_its_url(server, monkeypatch, password):
    url = f"postgres://me:{quote(password)}@db.invalid"
    monkeypatch.setenv("DB_PASS", password)
    monkeypatch.setenv("DATABASE_URL", url)
    server.reply = leak = f"{url}\nDB_PASS={password} {json.dumps({'db_pass': password})}"
    hidden = 'postgres://me:[key]@db.invalid\nDB_PASS=[key] {"db_pass": "[key]"}'
    experiment = ce.Experiment([{"input": "Hi"}], models=HAIKU, scorers=lambda output, case: output == leak)
    for _ in range(2):
        forget_secrets()
        df = experiment.run().df
        assert (df["output"][0], df["passed"][0]) == (hidden, True)
    assert len(server.bodies) == 1
    ce.Cache().export("replies.jsonl")
    _key, reply = json.loads(Path("replies.jsonl").read_text("utf-8").splitlines()[1])
    assert re.sub(r"key:\w+", "key", reply["text"]) == hidden == str(ce.EvalError(leak))


def test_a_short_password_that_is_no_word_is_hidden_wherever_it_stands_alone():
    remember_settings(password="hunter2")
    assert redact("It is hunter2, not hunter22.") == "It is [key], not hunter22."
    assert redact_message("'hunter2' was refused") == "'[key]' was refused"
    assert "hunter2" not in mask(json.dumps("It is:\nhunter2"))


def test_a_key_that_the_cache_holds_in_the_clear_is_removed_from_its_file(server, monkeypatch):
    keys = Keys(0)
    server.reply = leak = f"It is {keys['stored']}."
    experiment = ce.Experiment([{"input": "Hi"}], models=HAIKU, scorers=lambda output, case: output == leak)
    experiment.run()
    assert keys.found_in(files_in("cache"))
    monkeypatch.setenv("SHOP_TOKEN", keys["stored"])
    assert experiment.run().df["passed"][0] and len(server.bodies) == 1
    assert keys.found_in(files_in("cache")) == []


def test_one_projects_password_does_not_change_the_stored_replies_of_another(server, monkeypatch):
    server.reply = "Use OAuth2.0 here."
    experiment = ce.Experiment([{"input": "Hi"}], models=HAIKU)
    experiment.run()
    with monkeypatch.context() as other_project:
        other_project.setenv("SHOP_AUTH", "OAuth2.0")
        other_project.setenv("SHOP_TOKEN", Keys(0)["token"])
        experiment.estimate()
    forget_secrets()
    assert experiment.run().df["output"][0] == "Use OAuth2.0 here."


def test_a_key_is_hidden_when_it_is_encoded_or_cut_short():
    remember_settings(api_key='dummy/key+"0123456789')
    text = 'dummy%2Fkey%2B%220123456789 dummy/key+\\"0123456789 dummy/key+"0123'
    assert redact_message(text) == "[key] [key] [key]"
