"""Follow the advice about proxies and certificates, with a server of our own that plays both parts."""

import base64
import http.server
import json
import os
import shutil
import ssl
import subprocess
import threading
from functools import partial

import pytest

import claude_evals as ce
from tests.support.advice import follow_by_changing
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import user_text

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="The openssl program is not installed.")
LOGIN = "name:password"


class Handler(http.server.BaseHTTPRequestHandler):
    """As a proxy, this wants a login, and then answers inside the tunnel itself."""

    def do_CONNECT(self):
        if self.headers["Proxy-Authorization"] != f"Basic {base64.b64encode(LOGIN.encode()).decode()}":
            self.send_error(407)
            return
        self.send_response(200)
        self.end_headers()
        with self.server.context.wrap_socket(self.connection, server_side=True) as tunnel:
            Handler(tunnel, self.client_address, self.server)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = {
            "type": "message",
            "role": "assistant",
            "model": HAIKU,
            "content": [{"type": "text", "text": user_text(body)}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", len(json.dumps(reply)))
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def listener(monkeypatch, hasty):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    making = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate"
    )
    subprocess.run(making.split(), check=True, capture_output=True)
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        listener.context.load_cert_chain("certificate", "key")
        yield listener
        listener.shutdown()


def serve(listener):
    threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
    return f"127.0.0.1:{listener.server_port}"


def run_at(address, monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return echo_job(1, ce.Model(HAIKU, base_url=f"https://{address}", api_key="dummy")).run()


def test_naming_a_certificate(listener, monkeypatch):
    listener.socket = listener.context.wrap_socket(listener.socket, server_side=True)
    attempt = partial(run_at, serve(listener), monkeypatch)
    follow_by_changing(attempt, {}, "name its certificate in SSL_CERT_FILE", {"SSL_CERT_FILE": "certificate"})


def test_giving_a_proxy_its_login(listener, monkeypatch):
    address = serve(listener)
    follow_by_changing(
        partial(run_at, address, monkeypatch, SSL_CERT_FILE="certificate"),
        {"HTTPS_PROXY": f"http://{address}"},
        "In HTTPS_PROXY, put NAME:PASSWORD@ before the host",
        {"HTTPS_PROXY": f"http://{LOGIN}@{address}"},
    )


def test_checking_the_address_of_a_proxy(listener, monkeypatch, refusing_url):
    address = serve(listener)
    follow_by_changing(
        partial(run_at, address, monkeypatch, SSL_CERT_FILE="certificate"),
        {"HTTPS_PROXY": refusing_url},
        "Check HTTPS_PROXY",
        {"HTTPS_PROXY": f"http://{LOGIN}@{address}"},
    )
