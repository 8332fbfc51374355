"""Random mixes of applications, tools, turns, platforms, judges, embeddings, batches, faults and interrupts.

Whatever the mix, the printed bill equals the stand-in's ledger, the cap holds, and nothing is paid for twice.
"""

import json
import math
import os
import random
from collections import Counter as Tally
from contextlib import closing, suppress
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from tests.support.agents import Counter
from tests.support.documents import pdf, picture
from tests.support.embedding import EXAMPLES
from tests.support.interrupting import run_until
from tests.support.jobs import HAIKU
from tests.support.stand_in import Answer, StandIn

SEARCH = {"type": "web_search_20250305", "name": "web_search", "max_uses": 2}
LOOK = {"name": "look", "input_schema": {"type": "object", "properties": {}}}
VERDICT = json.dumps({"comment": "", "quality": 9, "claims": []})
MIXES = int(os.environ.get("MIXES", 8))  # more for a long check
FIRST_MIX = int(os.environ.get("FIRST_MIX", 0))
MAX_TOKENS = 120
ROUNDING = 1e-9


def read_all():
    """A result far longer than any request before it, in a script that takes many tokens."""
    return "页" * 3000


def spendthrift(seed):
    """A model that writes up to its limit, and goes on for as long as it may more often than not."""

    def reply(body):
        draw = random.Random(f"{seed} {body['messages'][0]} {len(body['messages'])}")
        if "output_config" in body:
            return VERDICT if draw.random() < 0.8 else "junk " * body["max_tokens"]
        tools = [tool.get("function", tool)["name"] for tool in body.get("tools", ())]
        calls = [(name, {"amount": 1} if name == "add" else {}) for name in tools if name != "web_search"]
        text = "word " * draw.choice([1, 60, 60, 60, 60, 1000])
        return Answer(text, tools=calls if draw.random() < 0.7 else (), searches=2 * ("web_search" in tools))

    return reply


def application(server, db, draw):
    original = server.client(max_retries=0)
    tracked, steps = ce.track(original), draw.randint(1, 4)
    streams, uses_gateway, searches = (draw.random() < 0.5 for _ in range(3))

    def answer(request):
        text, client = request.text, tracked
        if uses_gateway:
            client = original.with_options(base_url=request.gateway.url, api_key=request.gateway.key)
        if searches:
            with suppress(Exception):
                db.search(text * 50)
        for _ in range(steps):
            asked = {
                "model": HAIKU,
                "max_tokens": MAX_TOKENS,
                "messages": [{"role": "user", "content": text}],
            }
            with suppress(Exception):  # as applications do
                if streams:
                    with client.messages.stream(**asked) as stream:
                        text += stream.get_final_text()
                else:
                    text += client.messages.create(**asked).content[0].text
        return {"output": text, "found": ["a"]}

    return answer


def mix(server, draw):
    """A random experiment, and whether it can be batched."""
    small = {"max_tokens": MAX_TOKENS}
    db = ce.VectorDB("openai:small", base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(1, 0))
    db.load_data(EXAMPLES)
    haiku = ce.Model(HAIKU, **small)
    models = {
        "haiku": haiku,
        "sonnet": ce.Model("claude-sonnet-5-6", **small),
        "vertex": ce.Model("claude-haiku-4-5@20251001", client=server.client("vertex"), **small),
        "openai": ce.Model(
            "openai:small", base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(1, 5), **small
        ),
        "application": application(server, db, draw),
    }
    names = sorted(models) if draw.random() < 0.5 else ["application", "haiku", "sonnet"]
    models = {name: models[name] for name in draw.sample(names, 2)}
    direct = models.keys() <= {"haiku", "sonnet", "application"}
    user, tracked = ce.simulated_user("A customer.", model=haiku), ce.track(server.client())

    def delegate():
        """A tool, and a scorer too, that asks a model of its own."""
        messages = [{"role": "user", "content": "Help."}]
        return tracked.messages.create(model=HAIKU, max_tokens=MAX_TOKENS, messages=messages).content[0].text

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
        ce.scorers.similarity("{{reference}}", embedder=db.embedder),
    ]
    scorers = [ce.scorers.contains("word"), *draw.sample(judges, draw.randint(0, 3))]
    cases = [
        {"id": f"c{number}", "input": f"Question {number}", "reference": f"Answer {number} " * 100}
        for number in range(6)
    ]
    experiment = ce.Experiment(cases, prompt, models, scorers, repeats=draw.choice([1, 1, 2]))
    return experiment, direct


def replies_bought(server):
    """Count the replies in the stand-in's ledger that reached us and were fit to be stored."""
    bought = [(call.body, call.response) for call in server.requests if call.status == 200]
    for batch in server.batches:
        bodies = {request["custom_id"]: request["params"] for request in batch.requests}
        bought += [(bodies[item["custom_id"]], item["result"].get("message")) for item in batch.results]

    def is_fit(body, reply):
        if not body or not reply or "messages" not in body or "junk" in json.dumps(reply):
            return False
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        stop = reply.get("stop_reason") or reply["choices"][0]["finish_reason"]
        return limit == MAX_TOKENS or stop not in ("max_tokens", "length")  # or else the budget cut it off

    return sum(is_fit(body, reply) for body, reply in bought)


def replies_stored():
    """Count the replies in the cache, apart from junk and from the gateway records, which have `extras`."""
    with closing(ce.Cache()._open()) as store:
        replies = [json.loads(reply) for (reply,) in store.database.query("SELECT reply FROM replies")]
    return sum("junk" not in reply["text"] and "extras" not in reply for reply in replies)


def model_requests(server):
    return sum(not call.path.endswith("/embeddings") for call in server.requests)


def texts_embedded_twice(server):
    calls = [call for call in server.requests if call.path.endswith("/embeddings") and call.status == 200]
    times = Tally(text for call in calls for text in call.body["input"])
    return [text for text in times if times[text] > 1]


class Account:
    """This runs one experiment again and again, and checks the printed bills against the ledger each time."""

    def __init__(self, server, experiment):
        self.server, self.experiment = server, experiment
        self.opening_balance = server.spent
        self.spent = self.maybe_spent = 0
        self.in_batches = {}  # the most that each abandoned batch can cost

    def run(self, interrupt_after=math.inf, **options):
        """Return the results, which are `None` if the budget was refused, and the dollars billed."""
        server, before = self.server, self.server.spent
        last_request = model_requests(server) + interrupt_after
        try:
            results = run_until(lambda: model_requests(server) >= last_request, self.experiment, **options)
        except ce.EvalError as error:
            assert "budget" in str(error) and server.spent - before <= options["budget"]
            self.opening_balance += server.spent - before  # A scorer's check may have embedded one text.
            return None, 0
        assert server.spent - before <= options.get("budget", math.inf)
        self.spent += results.spent
        self.maybe_spent += results.info["maybe_spent"]
        for batch in results.info["uncollected_batches"]:
            self.in_batches[batch["id"] or len(self.in_batches)] = batch["worst"]
        self.check_bill(unpaid=sum(self.in_batches.values()))
        return results, server.spent - before

    def check_bill(self, unpaid):
        billed = self.server.spent - self.opening_balance
        assert self.spent - ROUNDING <= billed <= self.spent + self.maybe_spent + unpaid + ROUNDING


def check_rows(results, options):
    df = results.df
    assert df["error"][df["status"] == "error"].str.contains("judge|faithful|simulated").all()
    if not options.get("race") and "interrupted" not in (results.info["stopped"] or ""):
        assert df["status"].eq("skipped").groupby(df["case_id"]).nunique().eq(1).all()


def try_mix(server, seed):
    """Run one mix three times. Give the highest share of a budget that was billed, and whether one stopped it."""
    draw = random.Random(seed)
    server.reply, server.chat_price = spendthrift(seed), (1, 5)
    experiment, can_batch = mix(server, draw)
    account = Account(server, experiment)

    server.faults = draw.choice([(500, 529), (500, "drop", "late drop")])
    server.fault_rate = draw.choice([0, 0.05])
    highest_share, was_stopped = 0, False
    for interrupt_after in (draw.randint(1, 20), math.inf):
        manner = draw.choice([{}, {"race": True}, {"batch": can_batch}, {"batch": can_batch}])
        budget = 0.01 * 15 ** draw.random()
        results, billed = account.run(interrupt_after, budget=budget, **manner)
        if results is not None:
            check_rows(results, manner)
            highest_share = max(highest_share, billed / budget)
            was_stopped |= "used up" in (results.info["stopped"] or "")

    server.fault_rate = 0
    results, _ = account.run()
    assert not results.df["status"].eq("skipped").any()
    account.check_bill(unpaid=0)
    assert account.maybe_spent == 0 or "drop" in server.faults
    assert replies_bought(server) == replies_stored()
    assert not texts_embedded_twice(server)
    return highest_share, was_stopped


@pytest.fixture(autouse=True)
def prepared(isolated, hasty, monkeypatch):
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.01)
    monkeypatch.setattr(batch_results, "SECONDS_TO_APPEAR", 0)
    monkeypatch.setattr(batches, "QUIET", 0.05)
    Path("scan.png").write_bytes(picture(1000, 800))
    Path("terms.pdf").write_bytes(pdf("Terms and conditions"))


@pytest.mark.slow
def test_the_bill_the_cap_and_the_cache_hold_in_every_mix(monkeypatch):
    outcomes = []
    for seed in range(FIRST_MIX, FIRST_MIX + MIXES):
        print(f"Mix {seed}")  # A failure shows the last of these lines.
        monkeypatch.setenv("CLAUDE_EVALS_CACHE", f"cache of mix {seed}")
        with StandIn(seed=seed) as server:
            monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
            monkeypatch.setenv("ANTHROPIC_API_KEY", server.key)
            outcomes.append(try_mix(server, seed))
    shares, stopped = zip(*outcomes, strict=True)
    print(f"{sum(stopped)} of {MIXES} were stopped, and at most {max(shares):.1%} of a budget was billed.")
    assert sum(stopped) >= MIXES / 4 and max(shares) > 0.7  # or the cap was never put to the test
