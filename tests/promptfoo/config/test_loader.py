"""These tests cover `claude_evals.promptfoo.config.loader`."""

import json
import os
import random
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.promptfoo.config import documents
from tests.support.projects import HAIKU, asserting, problem, rows, write


def aliases(levels):
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x, x]"]
    lines += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels)]
    return {"files": {"promptfooconfig.yaml": "\n".join([*lines, "providers: [echo]"])}}


LIMITS = {
    "a billion aliases": (aliases(9), "aliases"),
    "a million aliases": (aliases(6), "aliases and \\$ref add"),
    "an alias in itself": ({"files": {"promptfooconfig.yaml": "tests: &a [*a]"}}, "nested"),
    "doubling references": (
        {f"r{n}": [{"$ref": f"#/r{n - 1}"}] * 2 if n else [1] * 50 for n in range(40)},
        "\\$ref add",
    ),
    "deep nesting": ({"files": {"promptfooconfig.yaml": "[" * 500 + "]" * 500}}, "nested"),
    "multiplying lists": ({"tests": [{"vars": {f"v{n}": list("abcdefghij") for n in range(30)}}]}, "200,000"),
    "multiplying scenarios": ({"scenarios": [{"config": [{}] * 500, "tests": [{}] * 500}]}, "250,000 tests"),
    "doubling variables": (
        {"tests": [{"vars": {f"v{n}": f"{{{{v{n - 1}}}}}" * 9 if n else "ab" for n in range(30)}}]},
        "grow past",
    ),
    "chained variables": (
        {"tests": [{"vars": {f"v{n}": f"{{{{v{n + 1}}}}}" for n in range(300)}}]},
        "100 deep",
    ),
    "a file that names itself": ({"files": {"t.yaml": "[file://t.yaml]"}, "tests": "t.yaml"}, "chain"),
    "endless repeats": ({"evaluateOptions": {"repeat": 10**9}}, "10,000"),
    "too many rows": (
        {"evaluateOptions": {"repeat": 10_000}, "tests": [{"vars": {"text": list(map(str, range(300)))}}]},
        "3,000,000 rows",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_runaway_input_is_refused(name, monkeypatch):
    monkeypatch.setattr(documents, "MAX_VALUES", 5000)  # to count up to the real one takes seconds
    config, words = LIMITS[name]
    with pytest.raises(ce.EvalError, match=words):
        rows(**config)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_any_misshapen_config_loads_or_is_refused():
    def config():
        checks = [
            {"type": "assert-set", "assert": [{"type": "contains", "value": "a", "weight": 1, "metric": "m"}]}
        ]
        checks += [{"type": "llm-rubric", "value": "a", "provider": {"id": "echo"}, "rubricPrompt": "a"}]
        checks += [
            {
                "type": "similar",
                "value": "a",
                "provider": {"id": "voyage:voyage-4", "config": {"apiKey": "a"}},
            }
        ]
        settings = {
            "temperature": 0,
            "max_tokens": 9,
            "headers": {"a": "b"},
            "effort": None,
            "thinking": None,
        }
        test = {
            "vars": {"text": "a"},
            "assert": checks,
            "options": {"repeat": 1},
            "metadata": {},
            "prompts": ["p"],
        }
        return {
            "prompts": [{"raw": "{{text}}", "label": "p", "config": {"top_k": 1}}],
            "providers": [
                {"id": HAIKU, "label": "h", "config": settings, "prompts": ["p"], "transform": None}
            ],
            "tests": [test | {"description": "a", "provider": None}],
            "defaultTest": {"threshold": 1, "options": {"prefix": "a"}},
            "scenarios": [{"config": [{"vars": {}}], "tests": [{}]}],
            "commandLineOptions": {
                "filterPattern": None,
                "filterMetadata": None,
                "filterFailing": None,
                "var": {},
            },
            "env": {"A": "b"},
            "outputPath": "a.csv",
        }

    def slots(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from slots(value[key])

    generator, loaded = random.Random(7), 0
    for _ in range(120):
        owner, key = generator.choice(list(slots(document := config())))
        owner[key] = generator.choice(
            [None, 1, -1.5, True, "", "a", "file://", "x" * 5000, "a\0.txt", [], [[1]], ["a"], {"a": 1}]
        )
        Path("config.json").write_text(json.dumps(document))
        try:
            loaded += bool(ce.promptfoo.load_config("config.json").cases)
        except ce.EvalError as error:
            assert str(error)
    assert 20 < loaded < 120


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


@pytest.mark.slow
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
