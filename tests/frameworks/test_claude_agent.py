"""`claude_agent` with the real Agent SDK: tools, a skill, a subagent, and what it must not see or leave."""

import asyncio
import json
import os
import re
import tempfile
from pathlib import Path

import psutil
import pytest
from claude_agent_sdk import AgentDefinition, create_sdk_mcp_server, tool

import claude_evals as ce
from tests.support.jobs import HAIKU, SONNET, wait_until
from tests.support.recipes import recipe
from tests.support.stand_in import Answer, by_turn, tool_results, turn

IN_REPO = ce.Prompt(workspace="repo")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def running_programs():
    """Return the processes whose working directory is, or was, a workspace of these tests."""
    prefix = f"{tempfile.gettempdir()}/claude_evals-"
    return [
        process for process in psutil.process_iter(["cwd"]) if (process.info["cwd"] or "").startswith(prefix)
    ]


@pytest.fixture(autouse=True)
def project(isolated):
    write("repo/table.py", 'COLUMN = "old"\n')
    write(
        "repo/test_table.py", 'from table import COLUMN\n\ndef test_column():\n    assert COLUMN == "new"\n'
    )
    write("skills/migrate/SKILL.md", "---\nname: migrate\ndescription: Renames columns.\n---\nCall it new.\n")
    yield
    assert Path("repo/table.py").read_text() == 'COLUMN = "old"\n'
    assert not running_programs() and not list(Path(tempfile.gettempdir()).glob("claude_evals-*"))


def call(name, /, **arguments):
    return Answer(tools=[(name, arguments)])


def job_of(agent, prompt=IN_REPO, text="Rename the column."):
    return ce.Experiment([{"input": text}], prompt, agent)


def sent(server):
    return json.dumps(server.bodies)


def fixes_it_only_with_the_skill(body):
    if "Skill" not in [offered["name"] for offered in body["tools"]]:
        return "I do not know the new name."
    path = re.search(r"/[\w/.-]+/workspace", json.dumps(body))[0] + "/table.py"
    steps = [
        call("Skill", skill="migrate"),
        call("Read", file_path=path),
        call("Edit", file_path=path, old_string="old", new_string="new"),
        "Done.",
    ]
    return steps[turn(body)]


def manuals_experiment(server, size):
    server.reply = fixes_it_only_with_the_skill
    cases = [{"task": f"Rename column {number}.", "repo": "repo"} for number in range(size)]
    return recipe("The Claude Agent SDK", cases=cases)["experiment"]


def test_the_manuals_experiment_is_billed_once_and_reruns_free(server, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # The scorer starts pytest for each row.
    experiment = manuals_experiment(server, 2)
    for budget in (0.25, 0):
        results = experiment.run(budget=budget)
        df = results.df.set_index("variant").sort_index()
        assert df["status"].tolist() == ["ok"] * 4, df["error"].tolist()
        assert df["passed"].tolist() == df["returned.used_skill"].tolist() == [False, False, True, True]
        assert df["trace.tool_calls"].fillna(0).tolist() == [0, 0, 3, 3]
        assert len(server.bodies) == 10 and df["cost"].sum() == pytest.approx(server.spent)
    assert results.spent == 0


def test_it_stops_at_the_cap(server):
    server.reply = Answer("word " * 1500, tools=[("Bash", {"command": "true"})])
    with pytest.warns(UserWarning, match="used up"):
        df = job_of(ce.claude_agent(SONNET, allowed_tools=["Bash"])).run(budget=0.15).df
    assert 0.05 < server.spent <= 0.15 and df["status"].tolist() == ["skipped"]


@pytest.mark.parametrize("model", [SONNET, HAIKU])
def test_a_subagent_is_billed_once_and_reruns_free(server, model):
    main = by_turn(call("Agent", description="Check", prompt="Check it.", subagent_type="checker"), "Done.")
    checker = by_turn(call("Bash", command="cat table.py"), "It is fine.")
    server.reply = lambda body: (checker if "You check." in json.dumps(body["system"]) else main)(body)
    subagents = {"checker": AgentDefinition("Checks the work.", "You check.")}
    job = job_of(ce.claude_agent(model, allowed_tools=["Agent", "Bash"], agents=subagents))

    first = job.run(budget=0.15)
    assert first.df["output"].tolist() == ["Done."] and "It is fine." in tool_results(server.bodies[-1])[0]
    assert first.spent == pytest.approx(server.spent) and len(first.calls) == 4
    assert job.run(budget=0).df["output"].tolist() == ["Done."] and len(server.bodies) == 4


def test_by_default_it_has_no_tool_and_reads_no_settings(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in (".claude", "repo/.claude"):
        write(f"{folder}/CLAUDE.md", "PRIVATE notes")
        write(f"{folder}/skills/own/SKILL.md", "---\nname: own\ndescription: PRIVATE skill\n---\nText.\n")
        write(f"{folder}/settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    server.reply = by_turn(call("Bash", command=f"touch {tmp_path}/ran"), "Done.")
    assert job_of(ce.claude_agent(SONNET)).run().df["output"].tolist() == ["Done."]
    assert not server.bodies[0].get("tools") and "PRIVATE" not in sent(server) and not Path("ran").exists()


def test_a_rule_allows_only_what_it_names(server, tmp_path):
    server.reply = by_turn(call("Bash", command=f"touch {tmp_path}/ran"), "Done.")
    job_of(ce.claude_agent(SONNET, allowed_tools=["Bash(git status)"])).run()
    assert len(server.bodies) == 2 and not Path("ran").exists()


def test_a_claude_md_and_a_plugin_are_read_when_asked_for(server):
    write("repo/CLAUDE.md", "Columns are LOWERCASE.")
    write("kit/.claude-plugin/plugin.json", json.dumps({"name": "kit"}))
    write("kit/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints.\n---\nLint it.\n")
    server.reply = by_turn(call("Skill", skill="kit:lint"), "Done.")
    plugins = [{"type": "local", "path": "kit"}]
    agent = ce.claude_agent(SONNET, setting_sources=["project"], plugins=plugins, allowed_tools=["Skill"])
    assert job_of(agent).run().df["returned.skills"].tolist() == [["kit:lint"]]
    assert "LOWERCASE" in sent(server)


def test_a_tool_of_an_mcp_server_is_run(server):
    @tool("refund", "Refund an order.", {"order": int})
    async def refund(arguments):
        return {"content": [{"type": "text", "text": f"Refunded {arguments['order']}."}]}

    server.reply = by_turn(call("mcp__shop__refund", order=7), "Done.")
    servers = {"shop": create_sdk_mcp_server("shop", tools=[refund])}
    job_of(ce.claude_agent(SONNET, mcp_servers=servers, allowed_tools=["mcp__shop__refund"])).run()
    assert tool_results(server.bodies[-1]) == ["Refunded 7."]


def test_the_real_key_never_reaches_its_tools(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", server.key)
    server.reply = by_turn(call("Bash", command="env"), "Done.")
    job_of(ce.claude_agent(SONNET, allowed_tools=["Bash"])).run()
    [variables] = tool_results(server.bodies[-1])
    assert "PATH=" in variables and server.key not in variables


@pytest.mark.parametrize("text", ["/clear", "Summarise @{}/private.txt", 'See:@"{}/private.txt"'])
def test_a_cases_text_stays_text(server, text):
    write("private.txt", "PRIVATE")
    server.reply = "Done."
    df = job_of(ce.claude_agent(SONNET), text=text.format(os.getcwd())).run().df
    assert df["output"].tolist() == ["Done."] and "PRIVATE" not in sent(server)


def test_a_system_prompt_and_follow_ups_reach_it(server):
    server.reply = by_turn("First.", "Second.")
    job = job_of(ce.claude_agent(SONNET), ce.Prompt(system="Be brief.", follow_up=["And then?"]))
    assert job.run().df["output"].tolist() == job.run().df["output"].tolist() == ["Second."]
    assert len(server.bodies) == 2 and "Be brief." in json.dumps(server.bodies[1]["system"])


def test_a_schema_gives_json(server):
    server.reply = by_turn(call("StructuredOutput", column="new"), "Done.")
    schema = {"type": "object", "properties": {"column": {"type": "string"}}, "required": ["column"]}
    df = job_of(ce.claude_agent(SONNET), ce.Prompt(schema=schema)).run().df
    assert json.loads(df["output"][0]) == {"column": "new"}


def test_the_date_can_be_left_out(server):
    server.reply = "Done."
    job_of(ce.claude_agent(SONNET, env={"CLAUDE_CODE_DISABLE_CURRENT_DATE": "1"})).run()
    job_of(ce.claude_agent(SONNET)).run()
    assert [bool(re.search(r"date is \d{4}", json.dumps(body))) for body in server.bodies] == [False, True]


@pytest.mark.parametrize(
    ("reply", "status"),
    [(call("Bash", command="true"), "truncated"), (Answer("No.", stop_reason="refusal"), "refused")],
)
def test_an_agent_that_does_not_finish_says_why(server, reply, status):
    server.reply = reply
    df = job_of(ce.claude_agent(SONNET, allowed_tools=["Bash"], max_turns=2)).run().df
    assert df["status"].tolist() == [status], df["error"][0]


def test_a_rejected_call_is_an_error_row(server):
    server.fail(*[400] * 20)
    df = job_of(ce.claude_agent(SONNET)).run().df
    assert df["status"].tolist() == ["error"] and "told to fail" in df["error"][0]


def sleeping_job(server, tmp_path, **options):
    command = f"nohup sleep 100 >/dev/null 2>&1 & touch {tmp_path}/started; sleep 100"
    server.reply = call("Bash", command=command)
    return job_of(ce.claude_agent(SONNET, allowed_tools=["Bash"], **options))


def test_a_time_out_ends_its_processes(server, tmp_path):
    df = sleeping_job(server, tmp_path, timeout=15).run().df
    assert "no reply within 15 s" in df["error"][0] and Path("started").exists()


@pytest.mark.filterwarnings("ignore:The run stopped early")
def test_stop_ends_its_processes(server, tmp_path):
    async def stop_half_way():
        run = asyncio.create_task(sleeping_job(server, tmp_path).arun())
        await asyncio.to_thread(wait_until, Path("started").exists)
        assert len(running_programs()) >= 3
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)

    asyncio.run(stop_half_way())
