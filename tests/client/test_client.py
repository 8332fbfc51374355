"""A `ModelClient` makes calls without an experiment or a run."""

import asyncio
from contextlib import closing

import pytest

import claude_evals as ce
from claude_evals.client.budget import Halted
from claude_evals.client.client import ModelClient
from claude_evals.client.options import ClientOptions
from claude_evals.core.request import Request
from tests.support.jobs import HAIKU


def ask(client, *texts):
    """Send the texts one after another, and return the replies."""

    async def send_all():
        try:
            requests = [Request([{"role": "user", "content": text}]) for text in texts]
            return [await client.reply(client.prepare(ce.Model(HAIKU), request)) for request in requests]
        finally:
            await client.disconnect()

    with closing(client):
        return asyncio.run(send_all())


def test_a_call_is_retried_billed_once_and_cached(server, hasty):
    server.fail(500)
    client = ModelClient(ClientOptions())

    first, second = ask(client, "Hello", "Hello")

    assert (first.reply.text, first.cached) == ("Hello", False)
    assert (second.reply.text, second.cached) == ("Hello", True)
    assert client.budget.spent == pytest.approx(server.spent)
    assert server.spent > 0


def test_a_client_without_money_serves_the_cache_and_sends_nothing(server):
    ask(ModelClient(ClientOptions()), "Hello")

    [answer] = ask(ModelClient(ClientOptions(budget=0)), "Hello")
    with pytest.raises(Halted, match="used up"):
        ask(ModelClient(ClientOptions(budget=0)), "Goodbye")

    assert answer.cached
    assert len(server.bodies) == 1
