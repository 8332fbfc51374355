"""Follow the advice about a promptfoo project."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.promptfoo.providers.vendors import VENDORS
from claude_evals.retrieval import encoders
from tests.support.advice import follow, follow_by_changing, table
from tests.support.command_line import cli
from tests.support.documents import pdf
from tests.support.embedding import length
from tests.support.jobs import echo_job
from tests.support.projects import asserting, load, write
from tests.support.recorded import application
from tests.support.stand_in import Answer, by_turn


@pytest.fixture(autouse=True)
def without_keys(monkeypatch):
    for vendor in VENDORS.values():
        if vendor is not VENDORS["anthropic"]:
            for name in f"{vendor.keys} {vendor.url_variables}".split():
                monkeypatch.delenv(name, raising=False)


def run(files=None, **config):
    """Run a project whose one test passes if the reply is "Hi"."""
    tests = asserting({"type": "equals", "value": "Hi"})
    return load(files, **{"tests": tests} | config).run(cache=False)


def with_options(**options):
    return {"tests": asserting({"type": "equals", "value": "Hi"}, options=options)}


def checking(kind, value, **more):
    return {"tests": asserting({"type": kind, "value": value} | more)}


PROMPT_FUNCTION = {
    "prompts": ["file://ask.py:ask"],
    "files": {"ask.py": "def ask(context):\n    return context['vars']['text']"},
}
PYTHON_PROVIDER = {
    "providers": ["file://app.py"],
    "files": {
        "app.py": "def call_api(prompt, options, context):\n    return {'output': prompt, 'cost': 0.001}"
    },
}
SAYS_HI = f'exec:"{sys.executable}" -S -c "print(\'Hi\')"'
A_TEST = json.dumps(asserting({"type": "equals", "value": "Hi"}))


@table(
    ({"redteam": {"plugins": ["pii"]}}, "Remove the section", {}),
    ({"nunjucksFilters": {"shout": "shout.js"}}, "Use a prompt function", PROMPT_FUNCTION),
    (
        {"prompts": ["{{ text | replace(r/x/, 'y') }}"]},
        "Use a prompt function or transformVars",
        with_options(transformVars="({...vars, text: vars.text.replace(/x/, 'y')})"),
    ),
    ({"prompts": [{"text": None}]}, "Put quotes around one that starts with {{", {"prompts": ["{{text}}"]}),
    (
        {"prompts": ["{{_conversation}} {{text}}"]},
        "Write the earlier turns into the prompt",
        {"prompts": ["Hello. Hello! {{text}}"], **checking("contains", "Hi")},
    ),
    (with_options(runSerially=True), "Remove the option", {}),
    (
        with_options(transform={"a": 1}),
        "Put it in quotes",
        {"tests": asserting({"type": "is-json"}, options={"transform": "({a: 1})"})},
    ),
    (with_options(transform="output.nothing"), "Return the output", with_options(transform="output")),
    (with_options(storeOutputAs="earlier"), "Use a python assertion", checking("python", "output == 'Hi'")),
    ({"env": ["WORD=Hi"]}, "must hold `name: value` pairs", {"env": {"WORD": "Hi"}}),
    ({"tests": [{"text": "Hi"}]}, "Variables go under `vars`", {}),
    (
        {"providers": ["file://app.rb"]},
        "name it as a program, with exec:",
        {"providers": [SAYS_HI]},
        {"prompts": [SAYS_HI]},
    ),
    (
        checking("python", "file://check.rb"),
        "Otherwise rewrite it in Python",
        checking("python", "output == 'Hi'"),
    ),
    (
        {"tests": asserting({"type": "moderation"})},
        "Rewrite it as python",
        checking("python", "output == 'Hi'"),
    ),
    (
        {"tests": "https://example.invalid/tests.json"},
        "Save it as a file beside the config",
        {"tests": "file://tests.json", "files": {"tests.json": A_TEST}},
    ),
    (
        {
            "tests": ["file://a.yaml"],
            "files": {"a.yaml": '["file://b.yaml"]', "b.yaml": '["file://c.yaml"]', "c.yaml": A_TEST},
        },
        "Name it in the config instead",
        {"tests": ["file://c.yaml"]},
    ),
    (
        {"tests": [{"vars": {name: list("abcdefghij") for name in ("text", *"abcdefg")}}]},
        "keep a list whole with options.disableVarExpansion",
        {
            "tests": [
                {
                    "vars": {name: list("abcdefghij") for name in ("text", *"abcdefg")},
                    "options": {"disableVarExpansion": True},
                }
            ]
        },
    ),
    (
        {"providers": ["{{env.APP}}"]},
        "Set it, or put it in .env",
        {"providers": ["{{env.APP}}"], "files": {".env": "APP=echo"}},
    ),
    (
        {"prompts": ["{{env.WORD_KEY}}"], "env": {"WORD_KEY": "Hi"}},
        "If it is no secret, rename it",
        {"prompts": ["{{env.WORD}}"], "env": {"WORD": "Hi"}},
    ),
    (
        {"providers": [{"id": "echo", "env": {"WORD": "Hi"}}]},
        "Put these in the config's env",
        {"prompts": ["{{env.WORD}}"], "env": {"WORD": "Hi"}},
    ),
)
def test_changing_the_config(row):
    follow_by_changing(run, *row)


CHECK_FILE = {"check.py": "def get_assert(output, context):\n    return output == 'Hi'"}


@table(
    (checking("python", "return output == 'Hi'"), "without `return`", checking("python", "output == 'Hi'")),
    (
        checking("python", "output == {{text}}"),
        "Put its tag in quotes, or use context['vars']",
        checking("python", "output == '{{text}}'"),
        checking("python", "output == context['vars']['text']"),
    ),
    (
        checking("javascript", "output === {{text}}"),
        "Put its tag in quotes, or use context.vars",
        checking("javascript", "output === '{{text}}'"),
        checking("javascript", "output === context.vars.text"),
    ),
    (
        checking("python", "{% if text %}True{% endif %}"),
        "Read context['vars'] instead",
        checking("python", "bool(context['vars']['text'])"),
    ),
    (
        checking("python", "check.py") | {"files": CHECK_FILE},
        "write file://check.py, and in a sheet python:file://check.py",
        checking("python", "file://check.py"),
        {"tests": "file://tests.csv", "files": {"tests.csv": "text,__expected\nHi,python:file://check.py"}},
    ),
    (
        {"tests": asserting({"type": "cost", "threshold": 1}), "providers": [SAYS_HI]},
        "Have the provider report it",
        PYTHON_PROVIDER | {"tests": asserting({"type": "cost", "threshold": 1})},
    ),
)
def test_changing_an_assertion(row):
    follow_by_changing(run, *row)


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed.")
def test_moving_javascript_into_a_file():
    code = "require('path').basename(output) === 'Hi'"
    in_a_file = checking("javascript", "file://check.js") | {
        "files": {"check.js": f"module.exports = (output) => {code}"}
    }
    follow_by_changing(run, checking("javascript", code), "Move it into a file://NAME.js", in_a_file)


def test_sending_a_pdf_that_has_no_text():
    scan = {
        "files": {"scan.pdf": pdf("")},
        "tests": asserting({"type": "contains", "value": "application/pdf"}, text="file://scan.pdf"),
    }
    follow_by_changing(
        run,
        scan,
        "set PROMPTFOO_DISABLE_PDF_AS_TEXT=true",
        scan | {"env": {"PROMPTFOO_DISABLE_PDF_AS_TEXT": "true"}},
    )


def test_giving_a_context(server):
    def judge_sees_it(variables=None, **settings):
        assertion = {"type": "context-faithfulness", "provider": CLAUDE} | settings
        df = run(
            tests=[{"vars": {"text": "Hi", "query": "When?"} | (variables or {}), "assert": [assertion]}]
        ).df
        return any("at nine" in str(body) for body in server.bodies[-1:]) and "no context" not in str(
            df["error"]
        )

    advice = "Give the test a `context` variable, or a contextTransform"
    without_context = asserting(
        {"type": "context-faithfulness", "provider": CLAUDE}, vars={"text": "Hi", "query": "When?"}
    )
    follow(
        lambda: run(tests=without_context),
        advice,
        lambda: judge_sees_it({"context": "It opens at nine."}),
        lambda: judge_sees_it(contextTransform="output + ' at nine'"),
    )


def provider(name, **config):
    return {"id": name, "config": config}


CLAUDE = "anthropic:messages:claude-haiku-4-5"
GEMINI = "google:gemini-2.5-flash"
GPT = "openai:chat:gpt-4o"
A_FUNCTION = {
    "type": "function",
    "function": {"name": "find", "parameters": {"type": "object", "properties": {}}},
}
A_SCHEMA = {"type": "object", "properties": {"word": {"type": "string"}}}


@table(
    ({"name": "elsewhere:large"}, "use openai:chat:MODEL with apiBaseUrl", {"name": "openai:chat:large"}),
    ({"name": "openai:responses:gpt-4o"}, "Write openai:chat:gpt-4o", {"name": GPT}),
    (
        {"name": "openai:gpt-5.6", "seed": 1},
        "Remove that, or write openai:chat:gpt-5.6",
        {"name": "openai:gpt-5.6"},
        {"name": "openai:chat:gpt-5.6", "seed": 1},
    ),
    (
        {"name": GPT, "inputCost": 1e-6},
        "Give both inputCost and outputCost",
        {"name": GPT, "inputCost": 1e-6, "outputCost": 5e-6},
    ),
    (
        {"name": GPT, "tools": [{"type": "web_search"}]},
        "Write a function as {type: function",
        {"name": GPT, "tools": [A_FUNCTION]},
    ),
    ({"name": GEMINI, "max_tokens": 9}, "such as maxOutputTokens", {"name": GEMINI, "maxOutputTokens": 9}),
    (
        {"name": "ollama:chat:small", "max_tokens": 9},
        "such as num_predict",
        {"name": "ollama:chat:small", "num_predict": 9},
    ),
    ({"name": GEMINI, "passthrough": {"seed": 1}}, "which is not called here. Remove it", {"name": GEMINI}),
    (
        {"name": GEMINI, "responseSchema": json.dumps(A_SCHEMA)},
        "Write it as YAML, or as file://NAME",
        {"name": GEMINI, "responseSchema": A_SCHEMA},
        {"name": GEMINI, "responseSchema": "file://schema.json"},
    ),
    (
        {"name": "vertex:claude-haiku-4-5@20251001"},
        "Set projectId, or GOOGLE_CLOUD_PROJECT",
        {"name": "vertex:claude-haiku-4-5@20251001", "projectId": "shop"},
    ),
)
def test_changing_a_provider(server, row):
    def run_provider(name, **config):
        address = server.url if name.startswith("vertex") else f"{server.url}/v1"
        entry = provider(name, apiBaseUrl=address, apiKey=server.key, **config)
        return run({"schema.json": json.dumps(A_SCHEMA)}, providers=[entry])

    follow_by_changing(run_provider, *row)


def test_adding_a_provider(server):
    follow_by_changing(run, {"providers": []}, f"Add one, such as {CLAUDE}", {"providers": [CLAUDE]})


def test_setting_the_variable_that_holds_a_key(server):
    config = {"providers": [provider(GPT, apiBaseUrl=f"{server.url}/v1", apiKeyEnvar="SHOP_KEY")]}
    follow_by_changing(
        run, config, "Set it, or put it in .env", config | {"files": {".env": f"SHOP_KEY={server.key}"}}
    )


def test_giving_azure_its_address():
    def address(env=None, **config):
        [model] = load(
            env=env or {}, providers=[provider("azure:chat:small", apiKey="dummy", **config)]
        ).models.values()
        return model.base_url == "https://shop.invalid/openai/v1"

    follow_by_changing(
        address,
        {},
        "Set apiHost, or AZURE_API_HOST",
        {"apiHost": "shop.invalid"},
        {"env": {"AZURE_API_HOST": "shop.invalid"}},
    )


def test_pricing_a_model_for_a_cost_assertion(server):
    def config(**prices):
        entry = provider("openai:chat:own", apiBaseUrl=f"{server.url}/v1", apiKey=server.key, **prices)
        return {"providers": [entry], "tests": asserting({"type": "cost", "threshold": 1})}

    follow_by_changing(
        run, config(), "or set inputCost and outputCost", config(inputCost=1e-6, outputCost=5e-6)
    )


def test_setting_the_effort_in_each_test(server):
    def config(**settings):
        return {
            "providers": [
                provider("openai:chat:gpt-5", apiBaseUrl=f"{server.url}/v1", apiKey=server.key, **settings)
            ]
        }

    follow_by_changing(
        run,
        config(reasoning_effort="{{effort}}"),
        "Set it in each test's options",
        config() | with_options(reasoning_effort="low"),
    )
    assert server.bodies[-1]["reasoning_effort"] == "low"


@pytest.mark.slow
def test_choosing_an_embedder(server, monkeypatch):
    monkeypatch.setattr(encoders, "local", lambda texts, kind, model: length(texts))  # Nothing is downloaded.
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    local = checking("similar", "Hi", provider="local")
    voyage = checking("similar", "Hi", provider="voyage:voyage-4") | {
        "env": {"VOYAGE_BASE_URL": f"{server.url}/v1", "VOYAGE_API_KEY": server.key}
    }
    follow_by_changing(
        run, checking("similar", "Hi"), "Or give it `provider: local` or voyage:MODEL", local, voyage
    )
    follow_by_changing(
        run, checking("similar", "Hi", provider=CLAUDE), "voyage:MODEL, local or Python", local, voyage
    )


def test_calling_an_http_application():
    with application() as app, application() as moved:

        def call(url=f"{app.url}/text", **config):
            return run(providers=[provider("http", url=url, **config)], **checking("contains", "Plain"))

        body = {"body": {"text": "{{prompt}}"}}
        follow_by_changing(call, body | {"method": "GET"}, "Add method: POST", body | {"method": "POST"})
        follow_by_changing(
            call,
            {"url": f"{app.url}/redirect?to={moved.url}/text"},
            "Put the final address in the config",
            {"url": f"{moved.url}/text"},
        )
        follow(
            lambda: call(signatureAuth={"type": "pem"}),
            "Call the application from a Python provider",
            lambda: run(**PYTHON_PROVIDER),
        )


def test_finding_the_config():
    write("project", tests=asserting({"type": "equals", "value": "Hi"}))
    Path("config.js").touch()
    follow(
        lambda: ce.promptfoo.load_config("."),
        "or name the file",
        lambda: ce.promptfoo.load_config("project/promptfooconfig.yaml").run(),
    )
    follow(
        lambda: ce.promptfoo.load_config("config.js"),
        "write it as YAML",
        lambda: ce.promptfoo.load_config("project").run(),
    )


def test_opening_results_in_either_format():
    write(tests=asserting({"type": "equals", "value": "Hi"}))
    assert cli("run", "-o", "run.jsonl", "-o", "results.json").exit_code == 0
    read = ce.promptfoo.read_results
    follow(
        lambda: read("run.jsonl"),
        "Open it with load_results(), or write promptfoo's format with -o results.json",
        lambda: ce.load_results("run.jsonl"),
        lambda: read("results.json"),
    )
    follow(
        lambda: ce.load_results("results.json"),
        "use claude_evals.promptfoo.read_results()",
        lambda: read("results.json"),
    )
    follow(
        lambda: read("results.json", prompts="plain"),
        "Give prompts= a list",
        lambda: read("results.json", prompts=["plain"]),
    )


def test_running_tools_through_a_prompt(server):
    def find():
        """Return the state of the order."""
        return "shipped"

    server.reply = by_turn(Answer(tools=[("find", {})]), "Ticket 0")
    entry = provider(
        GPT,
        apiBaseUrl=f"{server.url}/v1",
        apiKey=server.key,
        functionToolCallbacks={"find": "file://find.js"},
    )
    follow(
        lambda: run(providers=[entry]),
        "use claude_evals.Prompt(tools=...)",
        lambda: echo_job(1, prompts=ce.Prompt(tools=[find])).run(),
    )
    assert "shipped" in str(server.bodies[-1])
