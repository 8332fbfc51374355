import contextlib
import http.server
import os
import ssl
import subprocess
import threading

import pytest

import claude_evals as ce
from claude_evals.models.providers.base import CallError, Unreachable
from tests.support.jobs import HAIKU
from tests.support.providers import (
    send,
)
from tests.support.stand_in import Failure


class Proxy(http.server.BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(407)

    do_POST = do_CONNECT

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def listening(context=None):
    with http.server.HTTPServer(("127.0.0.1", 0), Proxy) as listener:
        if context:
            listener.socket = context.wrap_socket(listener.socket, server_side=True)
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{listener.server_port}"
        listener.shutdown()


@pytest.fixture(params=["claude", "openai", "client"])
def model_at(request, server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    if request.param == "client":
        return lambda url: ce.Model(HAIKU, client=server.client(base_url=url))
    return lambda url: ce.Model(
        HAIKU if request.param == "claude" else "openai:any", base_url=url, api_key="dummy"
    )


@pytest.mark.parametrize(
    ("fault", "action", "about_case"),
    [
        (Failure(400, "Unsupported image format"), "fail", False),
        (Failure(400, "Cannot parse 'my credit balance, thinking of usage limits'"), "fail", False),
        (Failure(429, "See your usage limits."), "slow down", False),
        (Failure(400, code="image_dimensions_too_large"), "fail", True),
        (Failure(404, code="file_expired"), "fail", True),
        (Failure(400, code="user_profile_required"), "fail", False),
        (Failure(400, code="organization_on_hold"), "stop run", False),
        (Failure(429, code="contract_spend_limit_reached"), "stop run", False),
    ],
)
def test_the_status_and_the_code_decide(server, fault, action, about_case):
    server.reply = fault
    with pytest.raises(CallError) as caught:
        send(HAIKU)
    assert caught.value.action == action and caught.value.about_case == about_case


def test_a_call_that_never_arrived_is_free_and_says_why(model_at, refusing_url, monkeypatch):
    def why(url):
        with pytest.raises(Unreachable) as caught:
            send(model_at(url))
        assert not caught.value.maybe_billed
        return str(caught.value)

    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out crt"
    subprocess.run(making.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("crt", "key")
    assert "connection was refused" in why(refusing_url)
    with listening(context) as secure, listening() as plain:
        assert "certificate" in why(f"https://{secure}")
        assert "TLS failed" in why(f"https://{plain}")
        for scheme in ("http", "https"):
            monkeypatch.setenv(f"{scheme}_proxy", f"http://{plain}")
            assert "proxy wants a login" in why(refusing_url.replace("http", scheme))
