import re
import socket

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import (
    openai_model,
    send,
)
from tests.support.stand_in import Failure


@pytest.mark.parametrize("name", [HAIKU, "openai:any"])
def test_a_copied_request_differs_from_the_sdks_only_in_its_body(server, hasty, name):
    server.fail(None, None, 529, "drop")
    model = {
        "base_url": server.url + "/v1" * (name != HAIKU),
        "api_key": server.key,
        "extra_headers": {"x-team": "a"},
    }
    job = echo_job(6, ce.grid(name, temperature=[None, 0], **{key: [value] for key, value in model.items()}))
    assert job.run(concurrency=1).df["passed"].sum() == 12
    for warm in (False, True):
        sent = [
            {name: value for name, value in call.headers.items() if name.lower() != "content-length"}
            for call in server.requests
            if ("temperature" in call.body) == warm
        ]
        assert len(sent) >= 6 and all(headers == sent[0] for headers in sent)


def test_connections_are_kept_alive(server, monkeypatch):
    found, connect = [], socket.socket.connect

    def watched(self, address):
        found.append(self.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", watched)
    send(HAIKU), send(openai_model(server))
    assert len(found) == 2 and all(found)


@pytest.mark.parametrize("name", [HAIKU, "openai"])
def test_a_copied_request_fails_in_the_same_words_as_the_sdks(server, name):
    rejection = Failure(400, "That is not allowed.")
    server.fail(rejection, None, rejection)  # The third request is a copy of the second.
    df = echo_job(3, openai_model(server) if name == "openai" else name).run(concurrency=1).df
    first, third = (re.sub(r"req_\w+", "", error) for error in df.loc[df["status"] == "error", "error"])
    assert first == third and "That is not allowed." in first
