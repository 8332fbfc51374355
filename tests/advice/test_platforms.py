"""Follow the advice about cloud platforms and users' own clients."""

from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.advice import follow
from tests.support.documents import pdf
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import HAIKU_IDS, haiku_on, openai_model


def run(model, **prompt):
    return echo_job(1, model, prompts=ce.Prompt("{{input}}", **prompt)).run(cache=False)


def test_giving_a_platforms_model_its_client(server):
    follow(
        lambda: run(HAIKU_IDS["bedrock"]),
        "as in Model(..., client=)",
        lambda: run(haiku_on(server, "bedrock")),
    )


def test_giving_a_client_of_the_right_sdk(server):
    def provoke():
        return run(ce.Model(HAIKU, client=object()))

    follow(provoke, "such as anthropic.AnthropicVertex(...)", lambda: run(haiku_on(server, "vertex")))
    follow(provoke, "use 'openai:NAME' with base_url", lambda: run(openai_model(server)))


def test_leaving_the_address_to_the_client(server):
    follow(
        lambda: run(haiku_on(server, "vertex", base_url=server.url)),
        "Leave out base_url and api_key",
        lambda: run(haiku_on(server, "vertex")),
    )


def test_keeping_a_client_open(server):
    with server.client() as client:
        model = ce.Model(HAIKU, client=client)
        assert run(model).df["passed"].all()
    follow(
        lambda: run(model),
        "Make a new one, or run inside its `with`",
        lambda: run(haiku_on(server, "anthropic")),
    )


def test_finding_structured_outputs_on_bedrock(server):
    schema = {"type": "object", "properties": {"colour": {"type": "string"}}}
    sonnet = ce.Model("global.anthropic.claude-sonnet-4-6", client=server.client("bedrock"))
    follow(
        lambda: run(haiku_on(server, "mantle"), schema=schema),
        "Ask for the JSON in the prompt, or use anthropic.AnthropicBedrock",
        lambda: run(haiku_on(server, "mantle"), system="Reply in JSON."),
        lambda: run(sonnet, schema=schema),
    )


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        (lambda server: haiku_on(server, "vertex"), "Give its path in files="),
        (openai_model, "Give the path of the file itself"),
    ],
)
def test_sending_a_file_by_its_path(server, model, advice):
    Path("terms.pdf").write_bytes(pdf("Terms"))
    follow(
        lambda: run(model(server), files=f"{server.url}/terms.pdf"),
        advice,
        lambda: run(model(server), files="terms.pdf").df["status"].eq("ok").all(),
    )


def test_paying_the_full_price_where_there_are_no_batches(server):
    job = echo_job(1, haiku_on(server, "foundry"))
    follow(lambda: job.run(batch=True), "Leave out batch=True, and pay the full price", job.run)
