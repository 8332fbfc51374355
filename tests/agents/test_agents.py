"""Tools, follow-ups and simulated users, over HTTP."""

import asyncio
import json
import re
import sqlite3
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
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
from tests.support.stand_in.wire import blocks, by_turn, tool_results, turn

WEATHER = {"name": "weather", "input_schema": {"type": "object", "properties": {"city": {"type": "string"}}}}
CASE = {"id": "q1", "input": "Hello"}


def run(prompt, scorers=None, cases=(CASE,), models=HAIKU, **options):
    return ce.Experiment(cases, prompt, models, scorers).run(progress=False, **options)


def calling(*calls):
    return Answer(tools=calls)


def double(number: int):
    """Twice a number."""
    return 2 * number


def is_user(body):
    return "You play a user" in str(body.get("system"))


@pytest.fixture(params=[HAIKU, "claude-sonnet-5-6", "openai:small"])
def model(request, server):
    if request.param.startswith("claude"):
        return request.param
    server.chat_price = 1, 5
    return ce.Model(request.param, base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(1, 5))


# Tools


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


def test_the_model_is_told_of_each_mistake_and_may_recover(server, model):
    def fail():
        raise KeyError("order 7")

    wrong = calling(
        ("fail", {}), ("double", {"number": "two"}), ("duoble", {}), ("double", {"number": 2, "x": 1})
    )
    server.reply = by_turn(wrong, calling(("double", {"number": 2})), "Four.")
    results = run(
        ce.Prompt(tools=[fail, double]),
        tool_calls([{"name": "double", "input": {"number": 2}}]),
        models=model,
    )
    assert results.df[["status", "passed"]].iloc[0].tolist() == ["ok", True]
    said = tool_results(server.bodies[-1])
    fragments = [
        "KeyError: 'order 7'",
        "number: Input should be a valid integer",
        "Did you mean 'double'",
        "x: Unexpected",
    ]
    assert all(fragment in text for fragment, text in zip(fragments, said, strict=False)) and said[4] == "4"


def test_arguments_that_are_not_json_go_back_as_an_error(server):
    server.reply = by_turn(calling(("double", '{"number": ')), "Sorry.")
    model = ce.Model("openai:small", base_url=f"{server.url}/v1", api_key=server.key)
    assert run(ce.Prompt(tools=[double]), models=model).df["output"][0] == "Sorry."
    assert "must be a JSON object" in tool_results(server.bodies[-1])[0]


def test_every_kind_of_function_and_result(server):
    @dataclass
    class Order:
        day: date

    async def later(day: date):
        await asyncio.sleep(0)
        return Order(day)

    @beta_tool(name="renamed")
    def decorated() -> str:
        return "SDK"

    def spoil(items):
        items.clear()

    def blocks_back():
        return [{"type": "text", "text": "A block"}]

    calls = [
        ("later", {"day": "2026-01-02"}),
        ("renamed", {}),
        ("spoil", {"items": [1]}),
        ("blocks_back", {}),
    ]
    server.reply = by_turn(calling(*calls), "Done.")
    scorer = tool_calls([{"name": name, "input": arguments} for name, arguments in calls], ordered=True)
    assert run(ce.Prompt(tools=[later, decorated, spoil, blocks_back]), scorer).df["passed"][0]
    assert tool_results(server.bodies[-1]) == ['{"day": "2026-01-02"}', "SDK", "null", "A block"]


def test_partial_and_cached_functions_are_tools_and_hide_what_is_given(server):
    def look_up(table: dict, key: str, *, default: str):
        return table.get(key, default)

    calls = [("look_up", {"key": "a"}), ("look_up", {"key": "b", "default": "x"}), ("double", {"number": 2})]
    server.reply = by_turn(calling(*calls), "Done.")
    run(ce.Prompt(tools=lambda case: [partial(look_up, {"a": case["id"]}, default=""), cache(double)]))
    assert list(server.bodies[0]["tools"][0]["input_schema"]["properties"]) == ["key"]
    found, refused, doubled = tool_results(server.bodies[-1])
    assert (found, doubled) == ("q1", "4") and "default: Unexpected" in refused


def test_an_estimate_reads_the_tools_of_a_class_and_runs_none_of_its_code(server):
    class Watched(Counter):
        def __init__(self):
            raise AssertionError

    server.reply = counting
    counting_job(3, 2).run(progress=False)
    watched = counting_job(3, 2, tools=Watched).estimate()
    assert watched.df["cached"].tolist() == [3] and "unknown until it runs" not in repr(watched)


def test_a_scorer_of_the_end_state_is_told_that_it_is_not_stored(server):
    server.reply = counting
    results = counting_job(1, 2).run(progress=False)
    assert "Run the experiment again" in results.rescore(counted_right).df["error"][0]


def test_a_row_keeps_to_one_thread_as_sqlite_demands(server):
    class Database:
        def __init__(self):
            self._connection = sqlite3.connect(":memory:")

        def add(self, amount: int):
            self._connection.execute(f"CREATE TABLE t{self.total} (a)")

        @property
        def total(self):
            return len(self._connection.execute("SELECT * FROM sqlite_master").fetchall())

    server.reply = counting
    assert counting_job(40, 2, tools=Database).run(progress=False).df["passed"].tolist() == [True] * 40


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


def unusable(thing: Counter):
    pass


class Unusable:
    def take(self, thing: Counter):
        pass


class Decorated:
    double = beta_tool(double)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tools": Counter()}, "All rows would share"),
        ({"tools": double}, "takes a list"),
        ({"tools": [lambda: 1]}, "function with a name"),
        ({"tools": [double, double]}, "Two tools"),
        ({"tools": [unusable]}, "unusable cannot be a tool"),
        ({"tools": Unusable}, "take cannot be a tool"),
        ({"tools": Decorated}, "Take the decorator off Decorated.double"),
        ({"tools": [WEATHER | {"name": "a.b"}]}, "letters, digits"),
        ({"tools": [WEATHER | {"input_schema": {"type": "dict"}}]}, '"type": "object"'),
        ({"tools": "{{input}}"}, "Tools are a list"),
        ({"tools": "{{tols}}"}, "no column"),
        ({"tools": [double], "prefill": "A"}, "prefill"),
        ({"tools": [double], "max_turns": 0}, "max_turns"),
        ({"follow_up": "{{turns}}"}, "no column"),
        ({"follow_up": [None]}, "user's next words"),
        ({"follow_up": lambda trace: None}, r"function of \(trace, case\)"),
        ({"follow_up": ce.simulated_user("{{persona}}", model=HAIKU)}, "no column"),
        (
            {"follow_up": ce.simulated_user("A", model=ce.Model("claude-opus-5-6", temperature=0))},
            "no temperature",
        ),
    ],
)
def test_a_mistake_is_named_before_any_call(server, settings, message):
    with pytest.raises(ce.EvalError, match=message):
        run(ce.Prompt(**settings))
    assert not server.bodies


def test_the_fingerprint_follows_the_tools_and_not_their_addresses():
    def fingerprint(**settings):
        [record] = run(ce.Prompt(**settings), models=lambda request: "[END]").info["variants"].values()
        return record["prompt"]

    def tool(factor):
        def scale(number: int):
            return factor * number

        return scale

    class Other(Counter):
        def reset(self):
            self.total = 0

    def user(persona, **settings):
        return ce.simulated_user(persona, model=ce.Model(HAIKU, base_url="http://127.0.0.1:1", **settings))

    from claude_evals.runner.provenance import identity

    kept = [tool(2), tool(2)]
    assert fingerprint(tools=kept[:1]) == fingerprint(tools=kept[1:])
    assert identity(ce.Prompt(follow_up=user("A", api_key="a"))) == identity(
        ce.Prompt(follow_up=user("A", api_key="b"))
    )
    tools = [kept[:1], [tool(3)], [beta_tool(tool(2))], [beta_tool(tool(3))], [WEATHER], Counter, Other]
    distinct = [{}, {"max_turns": 3}, *({"tools": given} for given in tools)]
    distinct += [{"follow_up": given} for given in (["A"], user("A"), user("B"), user("A", temperature=0))]
    assert len({identity(ce.Prompt(**settings)) for settings in distinct}) == len(distinct)


# Conversations


@pytest.mark.parametrize(
    ("model", "cell"),
    [
        (HAIKU, ["Why?", "Thanks"]),
        ("claude-sonnet-5-6", '["Why?", "Thanks"]'),
        ("openai:small", "['Why?', 'Thanks']"),
    ],
    indirect=["model"],
)
def test_fixed_turns_follow_one_another(server, model, cell):
    results = run(
        ce.Prompt(follow_up="{{turns}}"),
        cases=[CASE | {"turns": cell}, {"id": "q2", "input": "Hi"}],
        models=model,
    )
    assert results.df["output"].tolist() == ["Thanks", "Hi"] and results.df["trace.turns"].tolist() == [3, 1]
    said = [blocks(message["content"])[-1]["text"] for message in results.df["trace.messages"][0]]
    assert said == ["Hello", "Hello", "Why?", "Why?", "Thanks", "Thanks"]


def test_a_turn_from_a_case_is_never_a_template(server):
    cases = [CASE | {"turns": "[urgent] {{input}}"}]
    for follow_up in ("{{turns}}", ["{{turns}}"]):
        assert run(ce.Prompt(follow_up=follow_up), cases=cases).df["output"][0] == "[urgent] {{input}}"


def test_a_function_chooses_the_next_turn_and_an_empty_reply_does_not_end_it(server):
    server.reply = lambda body: "Sure." if user_text(body) == "Hello again" else ""

    def insist(trace, case):
        return None if trace.messages[-1]["content"] else f"{case['input']} again"

    row = run(ce.Prompt(follow_up=insist)).df.iloc[0]
    assert (row["status"], row["output"], row["trace.turns"]) == ("ok", "Sure.", 2)


def test_a_simulated_user_sees_only_what_a_user_would_and_costs_apart(server):
    agent = by_turn(Answer(thinking="Hmm.", tools=[("double", {"number": 21})]), "Which order?", "Refunded.")
    user = by_turn(None, "Order 7.", "[END]")
    server.reply = lambda body: (user if is_user(body) else agent)(body)
    customer = ce.simulated_user("You ask about {{id}}.", model="claude-sonnet-5-6")
    results = run(ce.Prompt(system="Secret rules.", tools=[double], follow_up=customer))
    assert results.calls["purpose"].tolist() == ["answer", "answer", "user", "answer", "user"]
    seen = json.dumps([body for body in server.bodies if is_user(body)])
    assert "You ask about q1." in seen and not re.search("Secret|Hmm|double|42", seen)
    line, costs = results.summary().iloc[0], results.calls.groupby("purpose")["cost"].sum()
    assert [line["cost"], line["user_cost"]] == pytest.approx([costs["answer"], costs["user"]])
    assert results.spent == pytest.approx(server.spent) == pytest.approx(costs.sum())
    assert "simulated user" in repr(results) and results.df["output"][0] == "Refunded."


@pytest.mark.parametrize(
    ("said", "status", "turns"),
    [
        ("**[END]**", "ok", 1),
        ("Yes, do. [END]", "ok", 2),
        ("More!", "truncated", 3),
        ("", "error", 1),
        (Answer(stop_reason="refusal"), "error", 1),
    ],
)
def test_how_a_simulated_conversation_ends(server, said, status, turns):
    server.reply = lambda body: said if is_user(body) else "Well?"
    row = run(ce.Prompt(follow_up=ce.simulated_user("A customer.", model=HAIKU), max_turns=3)).df.iloc[0]
    assert (row["status"], row.get("trace.turns")) == (status, turns)
    assert status != "error" or "The simulated user" in row["error"]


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


# Comparing, batches, races and resuming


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
    assert "+2 turns (" in " ".join(found.notes) and "tool calls" in repr(results)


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


# Outside checks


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
