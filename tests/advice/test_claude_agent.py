"""Follow the advice of `claude_agent`. A stand-in takes the place of the Agent SDK, and only repeats the prompt."""

import sys
from dataclasses import make_dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

import claude_evals as ce
from claude_evals.core.messages import Message
from tests.support.advice import follow_by_changing, table
from tests.support.jobs import SONNET, echo_job


@pytest.fixture(autouse=True)
def queries(monkeypatch, server):
    """The options of each query that reached the SDK."""
    names = ["allowed_tools", "cwd", "continue_conversation", "setting_sources", "settings", "system_prompt"]
    known = make_dataclass(
        "ClaudeAgentOptions",
        names,
        init=False,
        namespace={"__init__": SimpleNamespace.__init__},
        bases=(SimpleNamespace,),
    )
    seen = []

    async def query(prompt, options):
        seen.append(vars(options) | {"files": [path.name for path in options.cwd.iterdir()]})
        async for turn in prompt:
            text = Message(turn["message"]).text
            yield SimpleNamespace(
                subtype="success", stop_reason=None, is_error=False, structured_output=None, result=text
            )

    sdk = SimpleNamespace(
        __file__="sdk.py",
        ClaudeAgentOptions=known,
        HookMatcher=dict,
        ResultMessage=SimpleNamespace,
        query=query,
    )
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", sdk)
    return seen


def run(prompt=None, **options):
    return echo_job(1, ce.claude_agent(SONNET, **options), prompts=prompt).run(cache=False)


def test_giving_the_folder_as_a_workspace(queries):
    Path("repository").mkdir()
    Path("repository/app.py").touch()
    follow_by_changing(
        run,
        {"cwd": "repository"},
        'Give the folder as Prompt(workspace="...")',
        {"prompt": ce.Prompt(workspace="repository")},
    )
    assert queries[-1]["files"] == ["app.py"]


@table(
    (
        {"continue_conversation": True},
        "Give further turns as Prompt(follow_up=)",
        {"prompt": ce.Prompt(follow_up="{{input}}")},
    ),
    (
        {
            "prompt": lambda case: [
                {"role": role, "content": case["input"]} for role in ("user", "assistant", "user")
            ]
        },
        "Give later ones as Prompt(follow_up=)",
        {"prompt": ce.Prompt(follow_up="{{input}}")},
    ),
)
def test_giving_further_turns(queries, row):
    follow_by_changing(run, *row)
    assert [query["continue_conversation"] for query in queries] == [False, True]


def test_naming_a_file_of_settings(queries):
    Path("settings.json").write_text("{}")
    follow_by_changing(
        run,
        {"setting_sources": ["user"]},
        "Name a file with settings= instead",
        {"settings": "settings.json"},
    )
    assert Path(queries[-1]["cwd"], queries[-1]["settings"]) == Path("settings.json").absolute()


def look_up():
    """Return the state of the order."""


@table(
    (
        {"prompt": ce.Prompt(tools=[look_up])},
        "takes its tools as allowed_tools",
        {"allowed_tools": ["Read", "Edit"]},
    ),
    ({"allowed_tools": "Read"}, 'such as ["Read", "Edit"]', {"allowed_tools": ["Read", "Edit"]}),
)
def test_giving_tools(queries, row):
    follow_by_changing(run, *row)
    assert queries[-1]["tools"] == ["Read", "Edit"]


def test_renaming_a_skill(queries):
    for folder in ("ours/review", "theirs/review", "theirs/audit"):
        Path(folder).mkdir(parents=True)
        Path(folder, "SKILL.md").touch()
    follow_by_changing(
        run,
        {"skills": ["ours/review", "theirs/review"]},
        "Rename one of the folders",
        {"skills": ["ours/review", "theirs/audit"]},
    )
    assert queries[-1]["skills"] == ["review", "audit"]
