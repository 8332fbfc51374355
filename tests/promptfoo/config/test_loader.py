"""Projects beyond the corpus: hooks, providers, graders, and what is refused."""

import json
import os
import pickle
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.projects import HAIKU, asserting, load, problem, rows, write
from tests.support.stand_in import Answer

SECRET = "sk-not-a-real-key-0123456789"
IN_CODE = {
    "files": {"p.py": "def call_api(*arguments): return {'output': 'Hi'}"},
    "providers": ["file://p.py"],
}


def test_only_two_names_are_public():
    assert dir(ce.promptfoo) == ["load_config", "read_results"]
    assert not hasattr(ce.promptfoo, "load_project")


def test_everything_unsupported_is_listed_at_once(server):
    message = problem(
        {"cases.csv": "text,__expected\na,contains:a\nb,ruby:true\n"},
        prompts=["file://ask.js", "exec:./ask.sh", "missing.txt", "langfuse://ask"],
        providers=[HAIKU, "bedrock:titan", "file://api.ts", "openai:image:dall-e-3"],
        defaultTest={"options": {"transform": "output.trim("}},
        tests=[
            "cases.csv",
            *asserting({"type": "assert-set", "assert": [{"type": "icontain"}]}),
            "https://a.test/t",
        ],
        redteam={"plugins": ["pii"]},
        extensions=["file://hooks.py:hook"],
    )
    places = [
        "prompts[0]",
        "prompts[1]",
        "prompts[2]",
        "prompts[3]",
        "providers[1]",
        "providers[2]",
        "providers[3]",
    ]
    places += ["cases.csv, row 3", "tests[1].assert[0].assert[0]", "tests[2]", "redteam", "extensions"]
    for words in (*places, "output.trim(", "Did you mean 'icontains'"):
        assert words in message
    assert "providers[0]" not in message and not server.requests


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"providers": []}, "providers: There is none"),
        ({"providers": [{"label": "a", "config": {}}]}, "needs an id"),
        ({"providers": [{"id": "echo", "env": {"A": "b"}}]}, "own env"),
        ({"providers": [{"id": "echo", "prompts": ["nope"]}]}, "no prompt 'nope'"),
        ({"providers": [{"id": HAIKU, "config": {"max_tokens": "many"}}]}, "max_tokens must be"),
        ({"providers": [{"id": HAIKU, "config": {"extra_body": {"thinking": 1}}}]}, "wrong shape"),
        ({"providers": [{"id": HAIKU, "config": {"inputCost": 1}}]}, "both inputCost"),
        ({"providers": [{"id": HAIKU, "config": {"apiKeyEnvar": "UNSET_NAME"}}]}, "UNSET_NAME"),
        ({"providers": ["anthropic:claude-agent-sdk"]}, "is not run here"),
        ({"providers": ["openai:codex-sdk"]}, "is not run here"),
        ({"providers": [{"id": HAIKU, "config": {"mcp": {"enabled": True}}}]}, "mcp is not run here"),
        (
            {"providers": [{"id": "ollama:a", "config": {"passthrough": {"options": {"num_ctx": 9}}}}]},
            "lacks num_ctx",
        ),
        ({"providers": [{"id": HAIKU, "config": {"tools": ["find_order"]}}]}, "A tool must hold"),
        ({"providers": ["anthropic:{{env.UNSET_NAME}}"]}, "UNSET_NAME is not set"),
        ({"prompts": [{"label": "a"}]}, "`raw` or `id`"),
        ({"prompts": ["file://none/*.txt"]}, "No file matches"),
        ({"tests": [{"text": "Hi"}]}, "Variables go under"),
        ({"tests": [{"vars": 3}]}, "vars must hold"),
        ({"files": {"a.mp3": ""}, "tests": [{"vars": {"text": "file://a.mp3"}}]}, "not read here"),
        ({"files": {"a.pdf": "no"}, "tests": [{"vars": {"text": "file://a.pdf"}}]}, "a.pdf is not a JPEG"),
        ({"prompts": ["{% for turn in _conversation %}{{turn.input}}{% endfor %}"]}, "follow_up"),
        ({"tests": [{"options": {"storeOutputAs": "a"}}]}, "storeOutputAs"),
        ({"tests": [{"$ref": "#/nowhere"}]}, "points at nothing"),
        ({"tests": asserting(providers=["eco"])}, "Did you mean 'echo'"),
        ({"tests": asserting(threshold="high")}, "threshold must be a number"),
        ({"tests": asserting({"type": "cost"})}, "needs a threshold"),
        ({"tests": asserting({"type": "equals", "normalizeUnicode": "NFX"})}, "NFX"),
        ({"tests": asserting({"type": "similar", "provider": "cohere:embed"})}, "does not embed"),
        ({"evaluateOptions": {"repeat": 0}}, "repeat must be"),
        ({"commandLineOptions": {"envPath": "none.env"}}, "none.env"),
    ],
)
def test_a_bad_setting_is_named(config, words):
    assert words in problem(**config)


def test_a_missing_or_broken_config():
    for path, words in {
        ".": "no promptfooconfig.yaml",
        "promptfooconfig.js": "JavaScript",
        "a.yaml": "Cannot read",
    }.items():
        with pytest.raises(ce.EvalError, match=words):
            ce.promptfoo.load_config(path)
    assert "line 3" in problem({"promptfooconfig.yaml": "prompts: [a]\nproviders:\n\t- echo\n"})


def test_likely_slips_are_warned_of():
    with pytest.warns(UserWarning) as caught:
        load(prompts=["{{txet}}"], tests=asserting(asserts=[]), derivedMetrics=[{"name": "f1"}])
    for words in ("Did you mean 'text'", "Did you mean 'assert'", "derivedMetrics"):
        assert any(words in str(warning.message) for warning in caught)
    with pytest.warns(UserWarning, match="all will pass"):
        load({"t.csv": "text,Expected\nHi,Bye\n"}, tests="t.csv")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"defaultTests": {"assert": []}}, "'defaultTests' is ignored. Did you mean 'defaultTest'"),
        ({"tracing": {"enabled": True}}, "'tracing'"),
        ({"evaluateOptions": {"delay": 500}}, "delay is ignored"),
        ({"commandLineOptions": {"watch": True}}, "'watch'"),
        ({"env": {"PROMPTFOO_DISABLE_TEMPLATING": True}}, "PROMPTFOO_DISABLE_TEMPLATING"),
        ({"env": {"PROMPTFOO_SAFE_MODE": True}}, "PROMPTFOO_SAFE_MODE"),
        ({"env": {"OPENAI_TOP_P": 0.5}}, "OPENAI_TOP_P"),
        ({"prompts": [{"id": "ask", "content": "{{text}}"}]}, "prompt setting 'content'"),
        ({"providers": [{"id": "openai:gpt-5-mini", "config": {"temperature": 0}}]}, "takes none"),
        (
            IN_CODE | {"providers": [{"id": "file://p.py", "config": {"pythonExecutable": "a"}}]},
            "pythonExecutable",
        ),
        (IN_CODE | {"evaluateOptions": {"timeoutMs": 5}}, "timeoutMs"),
        ({"providers": [{"id": "echo", "delay": 500}]}, "provider setting 'delay'"),
        ({"providers": [{"id": HAIKU, "config": {"showThinking": True}}]}, "showThinking"),
        ({"providers": [HAIKU], "prompts": [{"raw": "a", "config": {"temprature": 1}}]}, "'temprature'"),
        ({"providers": [HAIKU], "tests": asserting(options={"tranform": "a"})}, "Did you mean 'transform'"),
        ({"tests": asserting(options={"runSerially": True})}, "'runSerially'"),
        ({"tests": asserting({"type": "is-json", "treshold": 1})}, "Did you mean 'threshold'"),
        ({"scenarios": [{"vars": {"text": "a"}}]}, "scenario setting 'vars'"),
    ],
)
def test_no_setting_is_dropped_in_silence(config, words):
    with pytest.warns(UserWarning, match=words):
        load(**config)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_settings_that_have_an_effect_get_no_warning():
    experiment = load(
        providers=[HAIKU],
        prompts=[{"raw": "{{text}}", "config": {"temperature": 1}}],
        evaluateOptions={"timeoutMs": 5000},
        assertionTemplates={"a": {}},
        sharing=False,
    )
    assert experiment.models[HAIKU].timeout == 5
    load(prompts=None, providers=["http://localhost/{{text}}"], env={"PROMPTFOO_DISABLE_TELEMETRY": 1})
    assert load(env={"PROMPTFOO_CACHE_ENABLED": False})._options["cache"] is False


PROMPTS = """
from helper import NAME
with open("../data/word.txt") as file:
    WORD = file.read()
with open("imports.log", "a") as file:
    file.write("x")
def ask(context):
    import helper
    return f"{NAME} {helper.NAME} {WORD} {context['vars']['text']}"
"""


def test_two_projects_keep_their_own_modules_and_paths():
    experiments, before = {}, (os.getcwd(), list(sys.path))
    for name in "ab":
        files = {"prompts.py": PROMPTS, "helper.py": f"NAME = {name!r}", "../data/word.txt": name.upper()}
        folder = write(
            f"{name}/eval", files, prompts=["prompts.py:ask"], tests=[{"vars": {"text": ["1", "2"]}}]
        )
        experiments[name] = ce.promptfoo.load_config(folder)
    for name in "aba":
        assert experiments[name].run().df["output"].tolist() == [
            f"{name} {name} {name.upper()} {n}" for n in "12"
        ]
    assert Path("a/eval/imports.log").read_text() == "x"
    assert (os.getcwd(), sys.path) == before and "helper" not in sys.modules


def test_paths_from_the_current_folder_work_too():
    Path("word.txt").write_text("here")
    files = {
        "p.py": "import pathlib\nWORD = pathlib.Path('word.txt').read_text()\ndef ask(context): return WORD"
    }
    experiment = ce.promptfoo.load_config(write("project", files, prompts=["p.py:ask"]))
    assert experiment.run().df["output"].tolist() == ["here"]
    Path("word.txt").unlink()
    with pytest.raises(ce.EvalError, match="cannot be imported: FileNotFoundError"):
        ce.promptfoo.load_config("project")


def test_transforms_at_every_level():
    names = ("provider", "default", "test", "assertion")
    code = "".join(f"def {name}(output, context): return output + ' {name}'\n" for name in names)
    code += "def get_transform(output, context): return {'n': len(output), 'text': context['vars']['text']}\n"
    code += "def nothing(output, context): pass\ndef shout(variables, context): return {'text': 'HI'}"
    df = rows(
        {"t.py": code},
        providers=[{"id": "echo", "transform": "file://t.py:provider"}],
        defaultTest={"vars": {"text": "Hi"}, "options": {"transform": "file://t.py:default"}},
        tests=[
            {
                "assert": [
                    {"type": "regex", "value": "default assertion$", "transform": "file://t.py:assertion"}
                ]
            },
            {"options": {"transform": "file://t.py:test", "transformVars": "file://t.py:shout"}},
            {
                "options": {"transform": "file://t.py"},
                "assert": [{"type": "python", "value": "output['n'] == 11"}],
            },
            {"options": {"transform": "file://t.py:nothing"}},
        ],
    )
    assert df["output"].tolist() == ["Hi provider default", "HI provider test", '{"n":11,"text":"Hi"}', None]
    assert df["passed"][:3].all() and df["raw"].tolist() == ["Hi", "HI", "Hi", "Hi"]
    assert "returned nothing" in df["error"][3]


def test_a_cell_that_cannot_be_scored_stops_a_run_that_would_pay(server):
    code = "def ask(context): return {'fine': 'Hi', 'none': None}[context['vars']['text']]\ndef get_var(*a): return 1"
    tests = [{"vars": {"text": text}} for text in ("fine", "none", "raises", "file://p.py")]
    for assertion in (
        {"type": "contains", "value": []},
        {"type": "python", "value": "1 +"},
        {"type": "llm-rubric"},
        {"type": "is-json", "metric": "{{ 1 + }}"},
        {"type": "regex", "value": "(unclosed"},
    ):
        tests += asserting(assertion, text="fine")
    paid = load({"p.py": code}, prompts=["p.py:ask"], providers=[HAIKU], tests=tests)
    for attempt in (paid.estimate, paid.run):
        with pytest.raises(ce.EvalError, match="no call was made") as caught:
            attempt()
        assert [f"tests[{place}]" in str(caught.value) for place in range(9)] == [False] + [True] * 8
    assert not server.requests
    free = rows({"p.py": code}, prompts=["p.py:ask"], tests=tests)
    assert free["status"].tolist() == ["ok"] + ["error"] * 7 + ["ok"] and not free["passed"][8]


def test_other_ways_to_write_prompts_providers_and_tests():
    files = {
        "p.csv": "prompt,label\nA {{text}},first\n",
        "p.jsonl": '[{"role": "user", "content": "B {{text}}"}]\n',
        "providers.yaml": "- echo: {label: mirror}",
        "default.yaml": "assert: [file://checks.yaml]",
        "checks.yaml": "- {type: contains, value: Hi}",
        "more/tests.yaml": "tests: [{vars: vars.yaml}]",
        "more/vars.yaml": "text: Hi",
        "make.py": "def generate_tests(config): return [{'vars': {'text': config['text']}}]",
        "scenario.yaml": "config: [{vars: {text: Hi there}}]",
    }
    df = rows(
        files,
        prompts={"file://p.csv": None, "file://p.jsonl": "chat"},
        providers="file://providers.yaml",
        defaultTest="file://default.yaml",
        tests=["file://more/{tests,none}.yaml", {"path": "file://make.py", "config": {"text": "Bye"}}],
        scenarios=["file://scenario.yaml"],
    )
    assert df["variant"].tolist() == ["first", "chat"] * 3 and set(df["model"]) == {"mirror"}
    assert df["passed"].tolist() == [True, True, False, False, True, True]


def test_the_special_columns_of_a_sheet():
    sheet = (
        "Text;__expected1;__expected2;__config:__expected2:threshold;__threshold;__metric;__prefix;__suffix;"
        "__description;__metadata:tags[];__metadata:team;__providerOutput\r\n"
        "退款;contains:<退款>;levenshtein:<退>;1;;both;<;>;first;a, b\\,c;red;\r\n"
        "x;contains:given;contains:no;;0.5;;;;;;;given\r\n"
    )
    df = rows({"t.csv": sheet.encode("utf-16")}, tests="t.csv")
    shown = df[["output", "passed", "score", "description", "tags", "team"]].to_numpy().tolist()
    assert shown == [
        ["<退款>", True, 1, "first", ["a", "b,c"], "red"],
        ["given", True, 0.5, "Row #2", None, None],
    ]
    assert df["score.assert.both"][0] == 1
    assert "row 2: __threshold must be" in problem({"t.csv": "text,__threshold\na,high\n"}, tests="t.csv")
    assert "has no tests" in problem({"t.csv": "text,__expected\n"}, tests="t.csv")


def test_data_cannot_fetch_secrets(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    Path("outside.txt").write_text(SECRET)
    texts = ["{{env.SHOP_KEY}}", f"file://{Path('outside.txt').absolute()}", "file:// links do not open"]
    files = {
        "t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in [*texts, "file://a.txt"]),
        "a.txt": "A",
    }
    experiment = ce.promptfoo.load_config(write("project", files, tests="t.jsonl"))
    assert experiment.run().df["output"].tolist() == [*texts, "A"]
    for name in (".env", "../outside.txt", "a.py"):
        assert "in test data" in problem({"t.csv": f"text\nfile://{name}\n"}, tests="t.csv")
    with pytest.raises(ce.EvalError, match="looks like a key"):
        rows(prompts=["{{env.SHOP_KEY}}"])


def test_keys_and_endpoints_come_from_the_project(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    folder = write(
        "project",
        {".env": f"ANTHROPIC_API_KEY={server.key}\nANTHROPIC_MAX_TOKENS=77\nLOCAL_KEY={server.key}"},
        env={"ANTHROPIC_BASE_URL": server.url},
        providers=[
            HAIKU,
            {
                "id": "openai:chat:gpt-4o",
                "config": {"apiBaseUrl": f"{server.url}/v1", "apiKey": "{{env.LOCAL_KEY}}", "seed": 3},
            },
        ],
    )
    assert ce.promptfoo.load_config(folder).run().df["output"].tolist() == ["Hi", "Hi"]
    bodies = {body["model"]: body for body in server.bodies}
    assert bodies["claude-haiku-4-5"]["max_tokens"] == 77
    assert [bodies["gpt-4o"][key] for key in ("temperature", "max_tokens", "seed")] == [0, 1024, 3]


def test_assertions_about_the_call(server):
    server.reply, server.latency = (
        Answer("Billing", thinking="Or a bug?", usage={"input_tokens": 10, "output_tokens": 0}),
        0.02,
    )
    checks = [
        ({"type": "cost", "threshold": 0.011}, True),
        ({"type": "cost", "threshold": 0.009}, False),
        ({"type": "latency", "threshold": 600_000}, True),
        ({"type": "latency", "threshold": 10}, False),
        ({"type": "finish-reason", "value": "stop"}, True),
        ({"type": "not-finish-reason", "value": "stop"}, False),
        ({"type": "equals", "value": "Billing"}, True),
        ({"type": "python", "value": "context['providerResponse']['tokenUsage']['prompt'] == 10"}, True),
    ]
    provider = {
        "id": HAIKU,
        "config": {"cost": 0.001, "thinking": {"type": "enabled", "budget_tokens": 1024}},
    }
    experiment = load(providers=[provider], tests=[asserting(check)[0] for check, _ in checks])
    for _ in ("paid", "cached"):
        assert experiment.run().df["passed"].tolist() == [passed for _, passed in checks]
    assert len(server.requests) == 1


def test_an_unknown_cost_is_an_error():
    files = {"p.py": "def call_api(prompt, options, context): return {'output': str(context['repeatIndex'])}"}
    tests = asserting({"type": "cost", "threshold": 1}, options={"repeat": 2}, provider="file://p.py")
    df = rows(files, tests=tests)
    assert sorted(df["output"]) == ["0", "1"] and df["error"].str.contains("cost is unknown").all()


def grader(body):
    text = json.dumps(body["messages"])
    if "Paris" in text:
        return json.dumps({"comment": "Compared.", "category": "D" if "Rome" in text else "B"})
    return (
        "Looks right to me."
        if "vague" in text
        else json.dumps({"reason": "Graded.", "pass": True, "score": 0.6})
    )


def test_graded_assertions(server):
    server.reply = grader
    rubric, facts = (
        {"type": "llm-rubric", "value": "Greets with {{text}}"},
        {"type": "factuality", "value": "Paris"},
    )
    tests = [
        *asserting(rubric),
        *asserting(rubric | {"threshold": 0.7}),
        *asserting(rubric | {"type": "not-llm-rubric"}),
        *asserting(facts, rubric, text="France"),
        *asserting(facts, text="Rome"),
        *asserting(facts, text="France", options={"factuality": {"superset": 0}}),
        *asserting(rubric, rubric | {"value": "vague"}, text="Hello"),
        *asserting(rubric, options={"provider": HAIKU, "rubricPrompt": "Is {{output}} as in '{{rubric}}'?"}),
    ]
    experiment = load(tests=tests)
    assert experiment.estimate().df["judge_calls"].sum() == 10
    df = experiment.run(budget=5).df
    assert df["passed"].fillna(False).tolist() == [True, False, False, True, False, False, False, True]
    assert df["score"].fillna(-1).tolist() == pytest.approx([0.6, 0.6, 0.4, 0.8, 0, 0, -1, 0.6])
    assert df["status"][6] == "error" and "Looks right to me." in df["error"][6] and df["judge_cost"][0] > 0
    [custom] = [body for body in server.bodies if body["model"] != "claude-sonnet-5"]
    assert custom["messages"][0]["content"] == "Is Hi as in 'Greets with Hi'?"
    asked = len(server.requests)
    experiment.run()
    assert len(server.requests) == asked + 3  # only the unreadable one, three times


def test_a_missing_grader_key_stops_the_run_first():
    for kind, words in {"llm-rubric": "ANTHROPIC_API_KEY", "similar": "OPENAI_API_KEY"}.items():
        with pytest.raises(ce.EvalError, match=words):
            rows(tests=asserting({"type": kind, "value": "Hi"}))


def test_similar(server):
    config = {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key}
    options = {"provider": {"embedding": {"id": "openai:embedding:text-embedding-3-small", "config": config}}}
    values = ["my card was stolen", "purple elephants", ["purple elephants", "{{text}}"]]
    tests = [asserting({"type": "similar", "value": value}, text=values[0])[0] for value in values]
    assert rows(defaultTest={"options": options}, tests=tests)["passed"].tolist() == [True, False, True]


def test_it_is_an_ordinary_experiment():
    experiment = load(
        prompts=[{"raw": "Say {{text}}", "label": "say"}],
        tests=asserting({"type": "contains", "value": "Hi"}),
    )
    assert isinstance(experiment, ce.Experiment) and repr(experiment.prompts["say"]) == "Prompt('say')"
    experiment.models["upper"] = ce.Model(lambda request: request.text.upper())
    experiment.prompts["plain"] = ce.Prompt("{{text}}!")
    experiment.scorers["short"] = ce.scorers.regex("^.{0,3}$")
    results = experiment.run()
    assert results.df["output"].tolist() == ["Say Hi", "SAY HI", "Hi!", "HI!"]
    assert results.df["passed"].tolist() == [False, False, True, False]
    assert results.rescore(experiment.scorers["assert"]).df["passed"].tolist() == [True, False, True, False]
    remade = ce.Experiment(
        experiment.cases, experiment.prompts["say"], lambda request: request.text, experiment.scorers
    )
    assert remade.run().df["passed.assert"].tolist() == [True]


def test_provenance_follows_the_files():
    def info(check="True", prompt="a", texts=("Hi",)):
        files = {"c.py": f"def get_assert(o, c): return {check}", "p.py": f"def ask(c): return {prompt!r}"}
        default = {"assert": [{"type": "python", "value": "file://c.py"}]}
        tests = [{"vars": {"text": text}} for text in texts]
        found = load(files, prompts=["p.py:ask"], defaultTest=default, tests=tests).run().info
        return found["scorers"], [variant["prompt"] for variant in found["variants"].values()]

    assert info() == info(texts=("Hi", "Bye"))
    assert info(check="1")[0] != info()[0] and info(prompt="b")[1] != info()[1]


def test_a_python_provider_can_go_to_another_process():
    files = {
        "p.py": "def call_api(prompt, options, context): return {'output': prompt + context['vars']['text']}"
    }
    experiment = load(files, providers=["file://p.py"])
    model, request = experiment._planner.request(experiment._variants()[0], *experiment.cases.values(), 1)
    function, request = pickle.loads(pickle.dumps((model.name, request)))
    assert function(request).text == "HiHi"


def test_an_included_file_is_read_again_after_an_edit():
    for text in ("one", "two"):
        assert rows({"part.txt": text}, prompts=['{% include "part.txt" %}'])["output"][0] == text


def test_a_number_that_json_lacks_is_null():
    files = {
        "tests.py": "def generate_tests(): return [{'vars': {'gap': float('nan'), 'far': [float('inf')]}}]",
        "check.js": "module.exports = (output, context) => context.vars.gap === null",
    }
    checks = [
        {"type": "javascript", "value": code} for code in ("context.vars.gap === null", "file://check.js")
    ]
    df = rows(files, prompts=["{{gap}} {{far | dump}}"], tests="tests.py", defaultTest={"assert": checks})
    assert df[["output", "reason"]].to_numpy().tolist() == [["NaN [null]", "All assertions passed"]]
