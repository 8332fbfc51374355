"""Helpers for calling a provider directly, one attempt at a time."""

import asyncio
from dataclasses import replace

import claude_evals as ce
from claude_evals.core.request import Request
from claude_evals.models.model import as_model
from claude_evals.models.providers.routing import provider_for
from tests.support.jobs import HAIKU, echo_job

HELLO = Request([{"role": "user", "content": "Hello"}])
SEARCH_TOOL = {"type": "web_search_20250305", "name": "web_search"}
SMALL_LOCAL_MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
HAIKU_IDS = {
    "anthropic": HAIKU,
    "bedrock": "global.anthropic.claude-haiku-4-5-20251001-v1:0",
    "mantle": "anthropic.claude-haiku-4-5",
    "vertex": "claude-haiku-4-5@20251001",
    "foundry": HAIKU,
}


def send(model, request=HELLO):
    """Make one attempt, without the cache or retries, and return the reply."""
    provider = provider_for(as_model(model))

    async def once():
        provider.open()
        try:
            reply, _ = await provider.send(provider.body(request), request)
            return reply
        finally:
            await provider.close()

    return asyncio.run(once())


def body_of(model, **request_fields):
    return provider_for(as_model(model)).body(replace(HELLO, **request_fields))


def user_message(*blocks):
    return {"messages": [{"role": "user", "content": list(blocks)}]}


def first_row(model=HAIKU, **options):
    return echo_job(1, model, **options).run().df.iloc[0]


def openai_model(server, **settings):
    return ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key, **settings)


def haiku_on(server, platform, asynchronous=False, **settings):
    return ce.Model(
        HAIKU_IDS[platform], client=server.client(platform, asynchronous=asynchronous), **settings
    )
