"""Follow the advice about the settings, variables and output files of a promptfoo project."""

import json
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.advice import follow, follow_by_changing, table
from tests.support.command_line import cli
from tests.support.projects import HAIKU, asserting, load, write

IS_HI = {"type": "equals", "value": "Hi"}
APP = "def call_api(prompt, options, context):\n    return {'output': prompt}"


def run(files=None, **config):
    """Run a project whose one test passes if the reply is "Hi"."""
    return load(files, **{"tests": asserting(IS_HI)} | config).run(cache=False)


def with_variables(**variables):
    return {"tests": [{"vars": variables, "assert": [IS_HI]}]}


def chain(length):
    """Variables of which each refers to the next."""
    links = {f"v{n}": f"{{{{v{n + 1}}}}}" for n in range(length)}
    return with_variables(text="{{v0}}", **links, **{f"v{length}": "Hi"})


def in_a_sheet(path):
    return {
        "tests": "file://tests.csv",
        "files": {"tests.csv": f"text,__expected\nfile://{path},Hi", path: "Hi"},
    }


@table(
    (
        {"basePath": "data", "prompts": ["file://ask.txt"], "files": {"data/ask.txt": "{{text}}"}},
        "Remove the setting, and adjust the paths",
        {"prompts": ["file://data/ask.txt"]},
    ),
    ({"commandLineOptions": {"filterErrorsOnly": "old.json"}}, "This option is not run here. Remove it", {}),
    (
        {"providers": ["perplexity:sonar"]},
        "from a Python provider",
        {"providers": ["file://app.py"], "files": {"app.py": APP}},
    ),
    (
        in_a_sheet(".hidden/word.txt"),
        "Move the file there, or name it in YAML",
        in_a_sheet("word.txt"),
        with_variables(text="file://.hidden/word.txt"),
    ),
    (chain(120), "deep. Write them out", with_variables(text="Hi")),
    (with_variables(text="{{word}}" * 300, word="Hi"), "characters. Use fewer", chain(1)),
)
def test_changing_the_config(row, monkeypatch):
    monkeypatch.setattr("claude_evals.promptfoo.config.variables.MAX_CHARACTERS", 500)
    follow_by_changing(run, *row)


def test_using_fewer_references():
    def nested(depth):
        links = {f"d{n}": [{"$ref": f"#/metadata/d{n + 1}"}] for n in range(depth)}
        return run(metadata=links | {f"d{depth}": "end"})

    follow(lambda: nested(120), "Use fewer", lambda: nested(2))


def hosted(server, name, **config):
    return {
        "providers": [
            {"id": name, "config": {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key} | config}
        ]
    }


@table(
    (
        {"name": "openai:responses:gpt-5-pro"},
        "Write openai:chat:gpt-5-pro",
        {"name": "openai:chat:gpt-5-pro"},
    ),
    (
        {"name": "google:gemini-2.5-flash", "max_tokens": 50},
        "such as maxOutputTokens",
        {"name": "google:gemini-2.5-flash", "maxOutputTokens": 50},
    ),
    (
        {"name": "ollama:chat:llama3", "max_tokens": 50},
        "such as num_predict",
        {"name": "ollama:chat:llama3", "num_predict": 50},
    ),
)
def test_using_a_vendors_own_words(row, server):
    follow_by_changing(lambda **settings: run(**hosted(server, **settings)), *row)


def test_removing_a_setting_from_a_test(server):
    follow(
        lambda: run(providers=[HAIKU], tests=asserting(IS_HI, options={"omitDefaults": True})),
        "It is not run here. Remove it",
        lambda: run(providers=[HAIKU]),
    )


def test_removing_a_setting_of_an_embedder(server):
    def similar(**config):
        (embedder,) = hosted(server, "openai:embedding:text-embedding-3-small", **config)["providers"]
        return run(tests=asserting({"type": "similar", "value": "Hi", "provider": embedder}))

    follow_by_changing(similar, {"temperature": 0}, "Remove that", {})


def test_moving_a_rubric_prompt(server):
    def grade(options, own):
        rubric = {"type": "llm-rubric", "value": "Polite.", "provider": HAIKU} | own
        closed = {"type": "model-graded-closedqa", "value": "Polite.", "provider": HAIKU}
        return load(tests=asserting(rubric, closed, options=options))

    prompt = {"rubricPrompt": "Grade {{output}} by {{rubric}}."}
    follow(lambda: grade(prompt, {}), "Move that to the assertions that need it", lambda: grade({}, prompt))


@pytest.mark.parametrize(
    ("path", "advice"),
    [("tests.json", "Choose another name"), ("tests.json/out.json", "choose another place")],
)
def test_writing_and_reading_results(path, advice):
    write(tests="file://tests.json", files={"tests.json": json.dumps(asserting(IS_HI))})
    follow(
        lambda: " ".join(cli("run", "promptfooconfig.yaml", "-o", path).output.split()),
        advice,
        lambda: cli("run", "promptfooconfig.yaml", "-o", "out.json").exit_code == 0,
    )
    Path("out.html").touch()
    follow(
        lambda: ce.promptfoo.read_results("out.html"),
        "Give promptfoo's .csv, .json or .jsonl file",
        lambda: ce.promptfoo.read_results("out.json"),
    )


def test_adding_a_test_in_order_to_rescore_it():
    both = asserting(IS_HI) + asserting({"type": "contains", "value": "H"}, text="Ho")
    results = run(tests=both)
    follow(
        lambda: results.rescore(load(tests=both[:1]).scorers),
        "Add it to the config",
        lambda: results.rescore(load(tests=both).scorers),
    )
