"""Jobs whose requests have changed since commit 060816d, because a default did.

`formats/released-old-defaults.jsonl` holds the replies that 060816d's code stored for them, from the stand-in.
Each job has one case that finished and one that was cut off.
"""

import claude_evals as ce
from tests.support.projects import write

NOWHERE = "http://127.0.0.1:9"  # This address is only ever looked up in a cache.
CASES = [{"id": "finished", "text": "finished"}, {"id": "cut", "text": "cut"}]


def plain(name, **settings):
    url = f"{NOWHERE}/v1" if name.startswith("openai:") else NOWHERE
    return lambda: ce.Experiment(
        CASES, "{{text}}", ce.Model(name, base_url=url, api_key="dummy-key", **settings)
    )


def project(provider_id, **config):
    url = NOWHERE if provider_id.startswith("anthropic") else f"{NOWHERE}/v1"
    provider = {"id": provider_id, "config": config | {"apiBaseUrl": url, "apiKey": "dummy-key"}}
    tests = [{"vars": {"text": case["text"]}} for case in CASES]
    return lambda: ce.promptfoo.load_config(write("project", providers=[provider], tests=tests))


JOBS = {
    "effort max": plain("claude-sonnet-5-6", effort="max"),
    "effort xhigh without thinking": plain("claude-opus-4-7", effort="xhigh"),
    "effort xhigh on another server": plain("openai:qwen", effort="xhigh"),
    "GPT-5 on another host": plain("openai:openai/gpt-5"),
    "promptfoo, a thinking model": project("anthropic:claude-opus-5"),
    "promptfoo, a thinking budget": project(
        "anthropic:claude-haiku-4-5", thinking={"type": "enabled", "budget_tokens": 1500}
    ),
    "promptfoo, an unlisted Claude": project("anthropic:claude-haiku-7"),
    "promptfoo, a dropped limit": project("openai:chat:gpt-5-mini", max_tokens=500),
    "promptfoo, Mistral": project("mistral:mistral-small"),
    "promptfoo, xAI": project("xai:grok-4"),
}
