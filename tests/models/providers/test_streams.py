import pytest

import claude_evals as ce
from claude_evals.models.providers.base import CallError
from claude_evals.models.providers.routing import provider_for
from tests.support.jobs import HAIKU
from tests.support.providers import HELLO, SEARCH_TOOL, haiku_on, send
from tests.support.stand_in import Answer


def test_a_streamed_reply_is_the_unstreamed_one(server):
    server.reply = Answer(
        ["Looking 😀", " up."], thinking="Hm. " * 9, tools=[("find", {"a": [1] * 20})], searches=1
    )
    model = ce.Model("claude-opus-5", max_tokens=30_000, extra_body={"tools": [SEARCH_TOOL]})
    reply = send(model)
    assert (
        server.bodies[0]["stream"]
        and {**reply.envelope, "content": reply.blocks} == server.requests[0].response
    )
    assert provider_for(model).cost(reply) == pytest.approx(server.spent)
    assert "stream" not in provider_for(model).body(HELLO)


@pytest.mark.parametrize("platform", [None, "bedrock"])
@pytest.mark.parametrize(
    ("fault", "action", "billed"),
    [("stream early", "retry", True), ("stream drop", "retry", True), ("stream error", "slow down", False)],
)
def test_a_stream_that_ends_early_is_an_error(server, platform, fault, action, billed):
    server.fail(fault)
    with pytest.raises(CallError) as caught:
        send(
            haiku_on(server, platform, max_tokens=30_000) if platform else ce.Model(HAIKU, max_tokens=30_000)
        )
    assert (caught.value.action, caught.value.maybe_billed, server.spent > 0) == (action, billed, billed)


@pytest.mark.parametrize("own_client", [False, True])
def test_a_stream_that_cannot_be_read_may_have_been_billed(server, monkeypatch, own_client):
    monkeypatch.setattr(
        "tests.support.stand_in.server.server_sent", lambda event: b"event: message_start\ndata: {\n\n"
    )
    with pytest.raises(CallError, match="cannot be read") as caught:
        send(ce.Model(HAIKU, max_tokens=30_000, client=server.client() if own_client else None))
    assert caught.value.maybe_billed
