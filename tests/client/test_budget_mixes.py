"""No mix of applications, tools, conversations, documents, platforms and judges passes the budget."""

import json
import os
import random
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from tests.support.agents import Counter
from tests.support.documents import pdf, picture
from tests.support.jobs import HAIKU
from tests.support.stand_in import Answer

SEARCH = {"type": "web_search_20250305", "name": "web_search", "max_uses": 2}
LOOK = {"name": "look", "input_schema": {"type": "object", "properties": {}}}
VERDICT = json.dumps({"comment": "", "quality": 9, "claims": []})
MIXES = int(os.environ.get("MIXES", 12))  # more for a long check


def read_all():
    """A result far longer than any request before it, in a script that takes many tokens."""
    return "页" * 3000


def spendthrift(seed):
    """A model that writes up to its limit, and goes on for as long as it may more often than not."""

    def reply(body):
        draw = random.Random(f"{seed} {body['messages'][0]} {len(body['messages'])}")
        if "output_config" in body:
            return VERDICT if draw.random() < 0.8 else "word " * body["max_tokens"]
        tools = [tool.get("function", tool)["name"] for tool in body.get("tools", ())]
        calls = [(name, {"amount": 1} if name == "add" else {}) for name in tools if name != "web_search"]
        text = "word " * draw.choice([1, 60, 60, 60, 60, 1000])
        return Answer(text, tools=calls if draw.random() < 0.7 else (), searches=2 * ("web_search" in tools))

    return reply


def application(server, draw):
    client, steps, streams = ce.track(server.client()), draw.randint(1, 4), draw.random() < 0.5

    def answer(request):
        text = request.text
        for _ in range(steps):
            asked = {"model": HAIKU, "max_tokens": 120, "messages": [{"role": "user", "content": text}]}
            with suppress(Exception):  # as applications do
                if streams:
                    with client.messages.stream(**asked) as stream:
                        text += stream.get_final_text()
                else:
                    text += client.messages.create(**asked).content[0].text
        return {"output": text, "found": ["a"]}

    return answer


def mix(server, draw):
    """A random experiment and the options of its run."""
    small = {"max_tokens": 120}
    haiku = ce.Model(HAIKU, **small)
    models = {
        "haiku": haiku,
        "sonnet": ce.Model("claude-sonnet-5-6", **small),
        "vertex": ce.Model("claude-haiku-4-5@20251001", client=server.client("vertex"), **small),
        "openai": ce.Model(
            "openai:small", base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(1, 5), **small
        ),
        "application": application(server, draw),
    }
    models = dict(draw.sample(sorted(models.items()), 2))
    direct = models.keys() <= {"haiku", "sonnet", "application"}
    user, tracked = ce.simulated_user("A customer.", model=haiku), ce.track(server.client())

    def delegate():
        """A tool, and a scorer too, that asks a model of its own."""
        messages = [{"role": "user", "content": "Help."}]
        return tracked.messages.create(model=HAIKU, max_tokens=120, messages=messages).content[0].text

    prompt = ce.Prompt(
        system=draw.choice([None, "A long rule. " * 400]),
        tools=draw.choice(
            [
                None,
                [LOOK],
                [read_all],
                [delegate],
                Counter,
                [SEARCH, read_all] if direct and draw.random() < 0.3 else Counter,
            ]
        ),
        follow_up=draw.choice([None, ["Why?", "And?"], user, lambda trace, case: "Go on."]),
        files=draw.choice([None, None, "scan.png", "terms.pdf"]),
        max_turns=draw.randint(2, 5),
    )
    judges = [
        ce.scorers.judge("Good.", model=haiku, votes=2),
        ce.scorers.faithfulness(context="{{input}}", model=haiku),
        lambda output, case: bool(delegate()),
    ]
    scorers = [ce.scorers.contains("word"), *draw.sample(judges, draw.randint(0, 2))]
    cases = [{"id": f"c{number}", "input": f"Question {number}"} for number in range(8)]
    experiment = ce.Experiment(cases, prompt, models, scorers, repeats=draw.choice([1, 1, 2]))
    manner = draw.choice([{}, {}, {"race": True}, {"batch": direct}])
    return experiment, {"budget": 0.02 * 15 ** draw.random(), **manner}


def try_mix(server, seed):
    """Run one mix under faults. Gives the share of its budget that it was billed, and whether that stopped it."""
    draw, before = random.Random(seed), server.spent
    server.reply, server.chat_price, server.faults = spendthrift(seed), (1, 5), (500, "late drop")
    experiment, options = mix(server, draw)
    server.fault_rate = 0 if options.get("batch") else draw.choice([0, 0.05])
    try:
        with warnings.catch_warnings(action="ignore"):
            results = experiment.run(progress=False, cache=f"{seed}.sqlite", **options)
    except ce.EvalError as error:
        assert "budget" in str(error) and server.spent == before, seed
        return 0, False
    billed, df = server.spent - before, results.df
    assert billed <= options["budget"], seed
    assert results.spent - 1e-9 <= billed <= results.spent + (results.info.get("maybe_spent") or 0) + 1e-9, (
        seed
    )
    assert df["error"][df["status"] == "error"].str.contains("judge|faithful|simulated").all(), seed
    if not options.get("race"):
        assert df["status"].eq("skipped").groupby(df["case_id"]).nunique().eq(1).all(), seed
    return billed / options["budget"], df["status"].eq("skipped").any()


@pytest.fixture(autouse=True)
def prepared(isolated, hasty, monkeypatch):
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.01)
    monkeypatch.setattr(batches, "QUIET", 0.05)
    Path("scan.png").write_bytes(picture(1000, 800))
    Path("terms.pdf").write_bytes(pdf("Terms and conditions"))


def test_no_mix_passes_the_budget(server):
    shares, stopped = zip(*(try_mix(server, seed) for seed in range(MIXES)), strict=True)
    print(f"{sum(stopped)} of {MIXES} stopped, {shares.count(0)} refused, at most {max(shares):.1%} billed")
    assert sum(stopped) >= MIXES / 4 and max(shares) > 0.7  # or the cap was never put to the test
