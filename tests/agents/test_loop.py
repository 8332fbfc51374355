"""The tool loop runs over HTTP, together with the cache, batches, judges and comparisons."""

import json
import re
from typing import Literal

import pytest
from anthropic import beta_tool

import claude_evals as ce
from claude_evals.client import batch_results, batches
from claude_evals.scorers import judge, tool_calls
from tests.support import bfcl
from tests.support.agents import Counter, counted_right, counting, counting_job
from tests.support.jobs import HAIKU, start, wait_until
from tests.support.stand_in import Answer, Failure, user_text
from tests.support.stand_in.wire import blocks, by_turn, turn
from tests.support.tool_runs import CASE, WEATHER, calling, double, is_user, run


def test_schemas_get_one_reply_and_nothing_is_run(server, model):
    server.reply = calling(("weather", {"city": "Oslo"}))
    cases = [
        CASE | {"tools": json.dumps([WEATHER]), "reference": [{"name": "weather", "input": {"city": "Oslo"}}]}
    ]
    results = run(ce.Prompt(tools="{{tools}}"), tool_calls(), cases, model)
    assert results.df[["passed", "trace.turns", "trace.tool_calls"]].iloc[0].tolist() == [True, 1, 1]
    results.save("run.jsonl")
    assert not ce.load_results("run.jsonl").rescore(tool_calls([])).df["passed"][0]
    assert len(server.bodies) == 1


def test_a_loop_has_fresh_state_in_each_row_and_the_whole_cost(server, model):
    server.reply, made = counting, []

    def make(case):
        made.append(case["id"])
        return Counter()

    job = counting_job(3, 4, model, tools=make)
    results = job.run(progress=False)
    assert results.df["passed"].all() and results.df["output"].eq("Done.").all()
    assert sorted(made) == ["c0", "c1", "c2"] and len(server.bodies) == len(results.calls) == 12
    line = results.summary().iloc[0]
    assert (line["turns"], line["tool_calls"]) == (4, 3)
    assert line["cost"] == pytest.approx(server.spent) == pytest.approx(results.spent)

    again = job.run(progress=False)
    assert again.df["passed"].all() and (len(made), len(server.bodies), again.spent) == (6, 12, 0)


def test_a_scorer_of_the_end_state_is_told_that_it_is_not_stored(server):
    server.reply = counting
    results = counting_job(1, 2).run(progress=False)
    assert "Run the experiment again" in results.rescore(counted_right).df["error"][0]


@pytest.mark.parametrize("tools", [Counter, lambda case: Counter()])
@pytest.mark.filterwarnings("ignore:The budget cannot cover")
def test_a_cached_agent_needs_no_budget(server, tools):
    server.reply, job = counting, counting_job(3, 3, tools=tools)
    job.run(progress=False)
    assert job.run(budget=0, progress=False).df["passed"].tolist() == [True] * 3 and len(server.bodies) == 9


def test_a_row_that_fails_half_way_keeps_its_conversation_and_its_cost(server):
    server.reply = by_turn(calling(("double", {"number": 21})), Failure(400))
    results = run(ce.Prompt(tools=[double]))
    assert results.df["status"][0] == "error" and results.df["cost"][0] == pytest.approx(server.spent)
    assert "Result of double: 42" in repr(results.show())


@pytest.mark.parametrize("follow_up", [None, ["Again."]])
def test_an_application_with_a_loop_of_its_own_has_a_trace(server, follow_up):
    server.reply = by_turn(calling(("double", {"number": "?"})), calling(("double", {"number": 2})), "Four.")
    client, seen = ce.track(server.client("anthropic")), []

    @beta_tool(name="double")
    def tool(number: int) -> str:
        return str(double(number))

    def app(request):
        seen.append(len(request.messages))
        asked = {"model": HAIKU, "max_tokens": 50, "messages": request.messages[-1:]}
        return client.beta.messages.tool_runner(**asked, tools=[tool]).until_done().content[0].text

    times = 2 if follow_up else 1
    scorers = [
        tool_calls([{"name": "double", "input": {"number": 2}}] * times),
        lambda output, case, trace: trace.tool_calls[-1].result == "4",
    ]
    for _ in range(2):  # the second time, the function's own answer is in the cache
        df = run(ce.Prompt(follow_up=follow_up), scorers, models=ce.Model(app, version="1")).df
        assert df[["passed", "trace.turns", "trace.tool_calls"]].iloc[0].tolist() == [
            True,
            3 * times,
            2 * times,
        ]
    assert seen == [1, 3][:times]


@pytest.mark.slow
def test_a_local_model_is_shown_its_tools_or_refused(tmp_path):
    tiny = ce.Model("local:HuggingFaceTB/SmolLM2-135M-Instruct", max_tokens=1)
    plain, armed = run([ce.Prompt(), ce.Prompt(tools=[WEATHER])], models=tiny).df["input_tokens"]
    assert armed > plain + 20

    template = b"[INST] {{ messages }}"
    field = b"tokenizer.chat_template\x08\0\0\0" + len(template).to_bytes(8, "little") + template
    (tmp_path / "other.gguf").write_bytes(b"GGUF" + field)
    with pytest.raises(ce.EvalError, match="no place for tools"):
        run(ce.Prompt(tools=[WEATHER]), models=f"local:{tmp_path / 'other.gguf'}")


@pytest.mark.parametrize(("limit", "status", "calls"), [(3, "truncated", 3), (4, "ok", 4)])
def test_the_bound_makes_a_row_truncated(server, limit, status, calls):
    server.reply = counting
    results = counting_job(1, 4, max_turns=limit).run(progress=False)
    assert (results.df["status"][0], len(server.bodies)) == (status, calls)
    assert ("max_turns" in repr(results)) == (status == "truncated")


def test_a_model_that_never_stops_is_stopped(server):
    server.reply = calling(("double", {"number": 1}))
    assert run(ce.Prompt(tools=[double])).df["status"][0] == "truncated" and len(server.bodies) == 20


@pytest.mark.parametrize(("reason", "status"), [("refusal", "refused"), ("max_tokens", "truncated")])
def test_the_calls_of_an_unfinished_reply_are_neither_run_nor_counted(server, reason, status):
    server.reply = Answer("Well", tools=[("add", {"amount": 1})], stop_reason=reason)
    scorers = [tool_calls([]), lambda output, case, trace: trace.tools.total == 0]
    row = run(ce.Prompt(tools=Counter), scorers).df.iloc[0]
    assert (row["status"], row["passed"], row["trace.tool_calls"]) == (status, True, 1)


def test_a_call_of_a_bare_schema_ends_a_loop(server):
    server.reply = by_turn(calling(("double", {"number": 1})), calling(("weather", {"city": "Oslo"})))
    row = run(ce.Prompt(tools=[double, WEATHER]), tool_calls(["double", "weather"])).df.iloc[0]
    assert (row["status"], row["passed"], len(server.bodies)) == ("ok", True, 2)


def test_a_paused_turn_is_sent_back(server):
    server.reply = by_turn(Answer(searches=1, stop_reason="pause_turn"), "Found it.")
    search = {"type": "web_search_20250305", "name": "web_search", "max_uses": 1}
    assert run(ce.Prompt(tools=[search, double])).df[["status", "output"]].iloc[0].tolist() == [
        "ok",
        "Found it.",
    ]


def judged(server):
    return [user_text(body) for body in server.bodies if "output_config" in body]


def test_a_judge_sees_the_whole_conversation_also_after_loading(server):
    agent = by_turn(
        Answer("Let me see.", thinking="Hmm.", tools=[("double", {"number": 21})]), "It is 42.", "Bye."
    )
    server.reply = lambda body: '{"comment": "", "quality": 9}' if "output_config" in body else agent(body)
    scorer = judge("It is polite.", model=HAIKU, question=None)
    results = run(ce.Prompt(system="Be kind.", tools=[double], follow_up=["Thanks."]), scorer)
    [text] = judged(server)
    assert re.findall(r"<([a-z_]+?)(?:_\d+)?-\w+>\n(.*)", text) == [
        ("system", "Be kind."),
        ("user", "Hello"),
        ("assistant", "Let me see."),
        ("tool_call", 'double({"number": 21})'),
        ("tool_result", "42"),
        ("assistant", "It is 42."),
        ("user", "Thanks."),
        ("assistant", "Bye."),
        ("answer", "Bye."),
    ]
    assert (
        ce.load_results(results.save("run.jsonl")).rescore(scorer).df["passed"][0]
        and len(judged(server)) == 1
    )


def test_a_judge_sees_a_chat_history_also_when_rescoring(server):
    server.reply = lambda body: '{"comment": "", "quality": 9}' if "output_config" in body else "Ada."
    history = [("user", "I am Ada."), ("assistant", "Hello."), ("user", "Who am I?")]
    scorer = judge("It remembers.", model=HAIKU)
    run(
        ce.Prompt([{"role": role, "content": text} for role, text in history], system="{{id}}"), scorer
    ).rescore(scorer)
    [text] = judged(server)
    assert "I am Ada." in text and "q1" in text


def test_a_pairwise_judge_compares_conversations_that_end_alike(server):
    def reply(body):
        if "output_config" not in body:
            return "Bye." if turn(body) else blocks(body["system"])[0]["text"]
        polite_first = user_text(body).index("Good day") < user_text(body).index("What?")
        return json.dumps({"comment": "", "better": "first" if polite_first else "second"})

    server.reply = reply
    prompts = {name: ce.Prompt(system=name, follow_up=["Thanks."]) for name in ("What?", "Good day")}
    found = run(prompts).pairwise("What?", "Good day", judge=HAIKU)
    assert (found.wins, found.ties, found.flip_rate) == (1, 0, 0)


def two_agents(size, model=HAIKU):
    cases = [{"id": f"c{number}", "turns": 2} for number in range(size)]
    prompts = {
        name: ce.Prompt(f"{{{{id}}}}: {turns}", tools=Counter)
        for name, turns in {"right": 2, "wrong": 4}.items()
    }
    return ce.Experiment(cases, prompts, model, counted_right)


def test_variants_are_compared_by_turns_tool_calls_and_cost(server):
    server.reply = counting
    results = two_agents(8).run(progress=False)
    found = results.compare("right", "wrong")
    assert found.usage.loc[["turns", "tool_calls"], ["a", "b"]].to_numpy().tolist() == [[2, 4], [1, 3]]
    assert 8 * found.usage.loc["cost", ["a", "b"]].sum() == pytest.approx(server.spent)
    assert "2 more turns for each case (" in " ".join(found.notes) and "tool calls" in repr(results)


@pytest.fixture
def quick_batches(monkeypatch):
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.02)
    monkeypatch.setattr(batches, "QUIET", 0.3)


def test_a_batch_takes_one_round_a_turn_at_half_price(server, quick_batches):
    server.reply = counting
    results = counting_job(5, 3).run(batch=True, progress=False)
    assert results.df["passed"].all() and [len(batch.requests) for batch in server.batches] == [5, 5, 5]
    assert results.spent == pytest.approx(server.spent)
    assert counting_job(5, 3).run(cache=False, progress=False).spent == pytest.approx(2 * results.spent)


def test_a_batch_holds_the_simulated_user_and_leaves_out_a_model_that_has_none(server, quick_batches):
    agent = by_turn(calling(("double", {"number": 1})), "Two.")
    server.reply, server.chat_price = lambda body: "[END]" if is_user(body) else agent(body), (1, 5)
    other = ce.Model("openai:small", base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(1, 5))
    prompt = ce.Prompt(tools=[double], follow_up=ce.simulated_user("A customer.", model=HAIKU))
    results = run(prompt, tool_calls(["double"]), models=other, batch=True)
    assert results.df["passed"].all() and [len(batch.requests) for batch in server.batches] == [1]
    assert results.spent == pytest.approx(server.spent)


@pytest.mark.parametrize("model", [HAIKU, "openai:small"], indirect=True)
def test_a_race_drops_the_worse_agent(server, model):
    server.reply = counting
    results = two_agents(30, model).run(race=True, progress=False)
    assert list(results.info["race"]["dropped"]) == ["wrong"] and len(server.bodies) < 30 * 6
    assert results.summary().loc["right", "passed"] == 30


def test_a_growing_conversation_is_read_from_the_prompt_cache(server):
    server.reply = counting
    results = counting_job(4, 6, "claude-sonnet-5-6", system="A long rule. " * 1000).run(progress=False)
    assert results.df["passed"].all() and results.spent == pytest.approx(server.spent)
    assert results.df["cost"].sum() == pytest.approx(server.spent)
    assert (
        server.usage["input_tokens"] == 0
        and server.usage["cache_read_input_tokens"] > 0.8 * results.df["input_tokens"].sum()
    )


@pytest.mark.slow
def test_a_killed_agent_resumes_without_paying_for_a_stored_call(server):
    server.reply = counting
    with start(
        "from tests.support.agents import *; counting_job(4, 20).run(concurrency=4, progress=False)"
    ) as process:
        wait_until(lambda: len(server.requests) >= 40)
        process.kill()
    assert counting_job(4, 20).run(progress=False).df["passed"].all()
    assert 80 <= len(server.requests) <= 80 + 4


def test_the_run_file_grows_in_proportion_to_the_turns(server):
    server.reply = counting
    small, medium, large = (
        counting_job(1, turns).run(progress=False).save("run.jsonl").stat().st_size for turns in (10, 20, 40)
    )
    assert (large - medium) / (medium - small) == pytest.approx(2, rel=0.05)


@pytest.mark.slow
def test_recorded_replies_get_the_verdict_of_the_berkeley_leaderboard(server, shared_data):
    cases = [bfcl.as_case(case) for case in bfcl.lines(shared_data / "bfcl" / "cases.jsonl")]
    recorded = {(r["model"], r["id"]): r for r in bfcl.lines(shared_data / "bfcl" / "claude_outputs.jsonl")}

    def replay(body):  # the models are retired, so the system prompt says whose reply to give
        found = recorded[tuple(body["system"].split())]
        return Answer(found["text"] or "", tools=[(call["name"], call["input"]) for call in found["calls"]])

    server.reply = replay
    prompts = {name: ce.Prompt(system=f"{name} {{{{id}}}}", tools="{{tools}}") for name, _ in recorded}
    df = run(prompts, tool_calls(), cases).df
    official = [recorded[key]["valid"] for key in zip(df["variant"], df["case_id"], strict=True)]
    agreed = df["passed"] == official
    print(df.loc[~agreed, ["case_id", "passed", "reason"]].to_string(), f"{agreed.sum()} of {len(df)}")
    assert len(server.bodies) == len(df) == 800 and df["status"].eq("ok").all() and agreed.sum() >= 0.97 * 800


@pytest.mark.slow
@pytest.mark.parametrize(("name", "path"), [("openai:smol", "/v1"), ("claude-smol", "")])
def test_a_tool_loop_runs_against_llama_cpp(llama_server, name, path):
    """The model is tiny, and needs an example. Only the tool's result can tell it that there is snow."""

    def weather(city: Literal["Oslo", "Paris"]):
        return "snowy"

    example = [
        {"role": "user", "content": "What is the weather in Paris?"},
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "a", "name": "weather", "input": {"city": "Paris"}}],
        },
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "sunny"}]},
        {"role": "assistant", "content": "It is sunny."},
        {"role": "user", "content": "What is the weather in Oslo?"},
    ]
    model = ce.Model(name, temperature=0, max_tokens=60, base_url=llama_server + path, api_key="dummy")
    scorers = [tool_calls([{"name": "weather", "input": {"city": "Oslo"}}]), ce.scorers.contains("snow")]
    row = run(ce.Prompt(example, tools=[weather], max_turns=3), scorers, models=model).df.iloc[0]
    assert (row["status"], row["passed"], row["trace.turns"]) == ("ok", True, 2), row["trace.messages"][5:]


def test_few_shot_turns_are_not_compared_as_an_agents(server):
    shots = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi"}]
    question = [{"role": "user", "content": "{{input}}"}]
    prompts = {"one": ce.Prompt(shots + question), "two": ce.Prompt(shots * 2 + question)}
    cases = [{"input": word} for word in "abc"]
    results = ce.Experiment(cases, prompts, "claude-haiku-4-5", ce.scorers.equals("{{input}}")).run()
    shown = str(results.compare("one", "two"))
    assert "cost" in shown and "For each case" not in shown


def test_max_turns_is_advised_only_where_a_row_took_turns(server):
    server.reply = "word " * 50
    shots = [{"role": role, "content": "Hi"} for role in ("user", "assistant", "user")]
    model = ce.Model("claude-haiku-4-5", max_tokens=5)
    assert "Raise max_tokens." in str(ce.Experiment([{"input": "Hi"}], ce.Prompt(shots), model).run())
    server.reply, endless = "Hi", ce.Prompt(follow_up=lambda trace, case: "And?", max_turns=2)
    assert "Raise max_turns" in str(ce.Experiment([{"input": "Hi"}], endless, model).run())
