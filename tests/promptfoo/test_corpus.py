"""Our verdicts beside those recorded from promptfoo 0.126.0."""

import json
import shutil
from collections import Counter

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.core.files import read_yaml
from claude_evals.promptfoo.results_writer import write_output
from tests.support.paths import CORPUS, ROOT
from tests.support.projects import write
from tests.support.recorded import PROJECTS, cells, servers

ERROR = (False, 0, True)
ASSERTIONS = [json.loads(line) for line in (CORPUS / "assertions.jsonl").read_text("utf-8").splitlines()]

# Our (passed, score, error), where it is not promptfoo's.
DIFFERENT_ASSERTIONS = {
    # The one JavaScript oddity: it has no (?P<name>...), so promptfoo fails a pattern that matches.
    "regex/python-named-group": (True, 1, False),
    # These work here, on purpose.
    "regex/inline-flag": (True, 1, False),
    "python/dict-no-reason": (True, 1, False),
    "python/expression-with-newline": (True, 1, False),
    # contains-json needs valid JSON.
    "contains-json/unquoted-keys": (False, 0, False),
    "contains-json/single-quotes": (False, 0, False),
    "contains-json/prose-in-braces": (False, 0, False),
    "contains-json/truncated": (False, 0, False),
    # Chinese is segmented. Both have the same characters; then 7/8, 5/7, 3/6 and 2/5 of the n-grams match.
    "rouge-n/chinese-near": (True, 1, False),
    "bleu/chinese-near": (True, round((7 / 8 * 5 / 7 * 3 / 6 * 2 / 5) ** 0.25, 5), False),
    # Python that raises is an error, not a failure.
    "python/raises": ERROR,
    "python/re-not-imported": ERROR,
    "python/one-line-with-return": ERROR,
    "not-python/raises": ERROR,
}

# By project and place in expected.json: our (output, passed, score, error).
DIFFERENT_CELLS = {
    ("01", 33): (None, *ERROR),  # a bare file://check.py in a sheet raises in promptfoo too
    ("04", 6): ("[Dear {{who}}]", False, 0, False),  # a variable's file is not a template
    ("11", 3): ('object {"name":"李雷","age":9}', True, 1, False),  # objects print as JSON
    ("11", 4): ('lists 3,1,2 {"name":"Ada"},{"name":"Bo"} 312 3-1-2 Ada, Bo', True, 1, False),
    ("13", 6): ("Answer: forty two", True, 1, False),  # a dict without a reason works
    ("13", 7): ("Answer: forty two", True, 0.4, False),  # so does a dataclass
    ("13", 10): ("Answer: forty two", *ERROR),  # it raises
    ("13", 11): (None, *ERROR),  # the function does not exist, so no model is asked
}
REORDERED = {"04", "09", "12"}  # globs come in name order, and repeats stay with their case


def ours(row):
    return (
        row["passed"] is True,
        0 if pd.isna(row["score"]) else round(row["score"], 5),
        row["status"] == "error",
    )


def theirs(record):
    return record["pass"], round(record["score"], 5), bool(record.get("error"))


def read(path):
    return json.loads(path.read_text("utf-8"))


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    tests = [
        {key: case.get(key) for key in ("vars", "assert", "threshold")} | {"providerOutput": case["output"]}
        for case in ASSERTIONS
    ]
    folder = write(tmp_path_factory.mktemp("assertions"), prompts=["unused"], tests=tests)
    df = ce.promptfoo.load_config(folder).run(cache=False).df
    return {case["id"]: ours(row) for case, row in zip(ASSERTIONS, df.to_dict("records"), strict=True)}


@pytest.mark.parametrize("case", ASSERTIONS, ids=lambda case: case["id"])
def test_assertion(case, verdicts):
    assert verdicts[case["id"]] == DIFFERENT_ASSERTIONS.get(case["id"], theirs(case))
    assert DIFFERENT_ASSERTIONS.get(case["id"]) != theirs(case)


@pytest.mark.filterwarnings("ignore:.*prints as nothing")
@pytest.mark.parametrize("folder", sorted((CORPUS / "configs").iterdir()), ids=lambda folder: folder.name)
def test_project(folder):
    experiment, number = ce.promptfoo.load_config(folder), folder.name[:2]
    df, details = experiment.run().df, read(folder / "details.json")
    assert list(experiment.models) == details["provider_labels"]
    assert len(experiment.prompts) == len(details["prompt_labels"])

    def place(row):
        return [*experiment.cases].index(row["case_id"]), [*experiment.models].index(row["model"])

    found = sorted(df.to_dict("records"), key=place)
    expected = []
    for index, record in enumerate(read(folder / "expected.json")):
        output = record["output"]
        if not isinstance(output, str | None):
            output = json.dumps(output, ensure_ascii=False, separators=(",", ":"))
        expected.append(DIFFERENT_CELLS.get((number, index), (output, *theirs(record))))
    arrange = Counter if number in REORDERED else list
    assert arrange([(row["output"], *ours(row)) for row in found]) == arrange(expected)
    for row, detail in zip(found, details["rows"], strict=True):
        assert {name: row[f"score.assert.{name}"] for name in detail["named_scores"]} == detail[
            "named_scores"
        ]


def plain(body):
    """A request without what makes no difference: `stream: false`, and text wrapped in blocks."""

    def text(content):
        return content if isinstance(content, str) else "\n\n".join(block["text"] for block in content)

    body = {key: text(value) if key == "system" else value for key, value in body.items() if key != "stream"}
    return body | {"messages": [(message["role"], text(message["content"])) for message in body["messages"]]}


REQUESTS = read(CORPUS / "anthropic" / "requests.json")
REFUSED = {"top-p": "temperature or top_p", "ignored-keys": "'system'", "thinking": "while thinking"}
REFUSED |= {"no-sampling-model": "takes no temperature"}


def test_settings_that_promptfoo_drops_are_all_named(server):
    with pytest.raises(ce.EvalError) as caught:
        ce.promptfoo.load_config(CORPUS / "anthropic")
    for words in (*REFUSED.values(), "temprature", "maxTokens", "providers[3]", "providers[7]"):
        assert words in str(caught.value)
    assert not server.requests


@pytest.mark.parametrize(
    "record", REQUESTS, ids=lambda record: f"{record['test_index']}-{record['provider']}"
)
def test_request(record, server):
    config = read_yaml(CORPUS / "anthropic" / "promptfooconfig.yaml")
    [provider] = [entry for entry in config["providers"] if entry["label"] == record["provider"]]
    if record["provider"] in REFUSED:  # without what promptfoo dropped
        kept = ("top_p", "thinking", "effort")
        provider["config"] = {key: value for key, value in provider["config"].items() if key in kept}
    test = config["tests"][record["test_index"]] | {"providers": None, "prompts": [record["prompt"]]}
    files = {"prompts.py": (CORPUS / "anthropic" / "prompts.py").read_bytes()}
    ce.promptfoo.load_config(
        write(files=files, prompts=config["prompts"], providers=[provider], tests=[test])
    ).run()

    expected = plain(record["request"])
    if record["test_index"] in (1, 2, 3, 6):  # a plain prompt is sent as written
        expected = {k: v for k, v in expected.items() if k != "system"} | {
            "messages": [("user", test["vars"]["p"])]
        }
    [call] = server.requests
    assert plain(call.body) == expected
    assert call.headers.get("anthropic-beta") == record["anthropic_beta"]


# The tests of the recorded projects in which one cell differs, with our verdict. The manual lists each.
DIFFERENT = {
    "http": {"server failure": "error", "text that is JSON": True},
    "inline": {
        **dict.fromkeys(("body without return", "declaration and return", "return on one line"), True),
        **{"object without reason": True, "tag with a quote": True, "locale format": "error"},
    },
    "mixed": {"file in an object": True},
    "settings": {"as configured": True},  # DeepSeek's limit
    "tools": {"valid call": True},  # Claude's
}


@pytest.mark.filterwarnings("ignore:The temperature of")
@pytest.mark.parametrize("folder", PROJECTS, ids=lambda folder: folder.name)
def test_recorded_project(folder, monkeypatch):
    if (program := {"files": "node", "nested": "sh"}.get(folder.name)) and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    with servers() as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        experiment = ce.promptfoo.load_config(folder)
        found = cells(write_output(experiment, experiment.run(), "cells.json"))
    # One server echoes its bearer token. promptfoo stores that token, and we do not.
    expected = json.loads(
        (folder / "expected.json").read_text("utf-8").replace("Bearer dummy-token", "Bearer [key]")
    )
    assert found.keys() == expected.keys()
    different = [
        (name.split(" | ")[0], cell.get("pass", "error"))
        for name, cell in found.items()
        if cell != expected[name]
    ]
    assert sorted(different) == sorted(DIFFERENT.get(folder.name, {}).items())


def test_the_manual_gives_the_agreement_and_every_difference():
    manual = (ROOT / "nbs" / "promptfoo.ipynb").read_text("utf-8")
    total = sum(len(read(folder / "expected.json")) for folder in PROJECTS)
    names = [name for project in DIFFERENT.values() for name in project]
    assert f"{total - len(names)} of {total} cells" in manual and len(names) <= 0.05 * total
    assert [name for name in names if f"| {name} |" not in manual] == []
