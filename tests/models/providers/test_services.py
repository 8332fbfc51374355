"""The bill, the errors and the credentials, as the services really have them."""

import contextlib
import http.server
import os
import socket
import ssl
import subprocess
import threading
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.client import batches
from claude_evals.models.providers.base import CallError, Unreachable
from tests.models.providers.test_wire import openai_model, send
from tests.support.documents import pdf
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer, Failure, user_text
from tests.support.stand_in.models import MODELS

SEARCH = {"type": "web_search_20250305", "name": "web_search"}
HANDBOOK = [{"type": "text", "text": "word" * 5000, "cache_control": {"type": "ephemeral", "ttl": "1h"}}]


@pytest.fixture(autouse=True)
def hasty(monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.01)


@pytest.mark.parametrize(
    ("extra", "reply", "batch"),
    [
        ({"speed": "fast"}, "Hi", False),
        ({"inference_geo": "us"}, "Hi", True),
        ({}, Answer("Hi", usage={"inference_geo": "us"}), False),  # the workspace's default
        ({"system": HANDBOOK, "speed": "fast", "inference_geo": "us"}, "Hi", False),
        ({"tools": [SEARCH]}, Answer("Hi", searches=3), False),
        ({"tools": [SEARCH]}, Answer("Hi", searches=3), True),
        ({}, Answer(stop_reason="refusal", category="cyber"), False),
        ({}, Answer(stop_reason="refusal", category=None), False),
        ({}, Answer(stop_reason="refusal", category="bio"), False),
        ({}, Answer("Well,", stop_reason="refusal", category="cyber"), False),
    ],
)
def test_the_price_follows_the_usage(server, extra, reply, batch):
    server.reply, job = reply, echo_job(1, ce.Model("claude-opus-5", extra_body=extra))
    assert job.run(batch=batch).spent == pytest.approx(server.spent)
    assert job.run(batch=batch).df["cost"][0] == pytest.approx(server.spent)


@pytest.mark.parametrize(
    ("step", "dollars"),
    [
        ({"type": "message", "model": HAIKU}, 0.006),
        ({"type": "compaction"}, 0.012),
        ({"type": "advisor_message", "model": "claude-opus-5"}, 0.036),
        ({"type": "advisor_message", "model": "claude-unheard-of-9"}, None),
        ({"type": "fallback_message", "model": "claude-opus-5"}, None),
    ],
)
def test_steps_that_the_usage_leaves_out_are_priced_too(server, step, dollars):
    tokens = {"input_tokens": 1000, "output_tokens": 1000}
    server.reply = Answer("Hi", usage=tokens | {"iterations": [step | tokens]})
    assert echo_job(1).run().spent == pytest.approx(dollars)
    assert list(echo_job(1).run().df["cost"].dropna()) == pytest.approx([dollars] if dollars else [])


@pytest.mark.parametrize(
    "odd",
    [
        Answer(stop_reason="refusal"),
        Answer("Hi", usage={"iterations": [{"type": "compaction", "input_tokens": 9000}]}),
    ],
)
def test_rows_that_share_a_cache_write_still_add_up_to_the_bill(server, odd):
    server.reply = lambda body: odd if "Ticket 1" in str(body["messages"]) else "Hi"
    results = echo_job(4, prompts=ce.Prompt("{{input}}", system="A long handbook. " * 2000)).run()
    assert results.df["cost"].sum() == pytest.approx(results.spent)
    assert list(results.df["cost"][[2, 3]]) == pytest.approx([results.df["cost"][0]] * 2)


@pytest.mark.parametrize("extra", [{}, {"speed": "fast"}, {"system": HANDBOOK, "speed": "fast"}])
def test_the_worst_case_allows_for_surcharges(server, extra):
    server.reply = Answer("word " * 9000, usage={"inference_geo": "us"})
    job = echo_job(1, ce.Model("claude-opus-5", extra_body=extra))
    worst = job.estimate().worst
    job.run()
    assert worst / 3 < server.spent <= worst


def test_a_server_tool_cannot_be_capped(server):
    job = echo_job(20, ce.Model(HAIKU, extra_body={"tools": [SEARCH | {"max_uses": 1}]}))
    with pytest.raises(ce.EvalError, match=r"budget cannot be kept.*web_search"):
        job.run(budget=0.25)
    assert job.estimate().worst is None and not server.requests
    assert "leaves out what web_search" in repr(job.estimate())


@pytest.mark.parametrize("source", [{"type": "url", "url": "report"}, {"type": "file", "file_id": "report"}])
def test_a_pdf_that_we_cannot_see_stays_within_the_budget(server, source):
    server.files["report"], server.latency = pdf(*["word " * 200] * 90), 0.02
    content = [{"type": "document", "source": source}, {"type": "text", "text": "{{input}}"}]
    job = echo_job(30, prompts=[{"role": "user", "content": content}])
    assert "cannot be measured" in repr(job.estimate())
    with pytest.warns(UserWarning, match="budget"):
        results = job.run(budget=1)
    assert 0.5 < results.spent == pytest.approx(server.spent) and server.spent <= 1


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


def test_a_missing_file_fails_its_own_row_only(server):
    server.files = {f"Ticket {number}": pdf("Hi") for number in range(1, 12)}
    content = [{"type": "document", "source": {"type": "file", "file_id": "{{input}}"}}]
    df = echo_job(12, prompts=[{"role": "user", "content": content}]).run(concurrency=1).df
    assert list(df["status"]) == ["error"] + ["ok"] * 11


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


def test_a_refusal_keeps_its_category(server):
    reply = echo_job(1, "claude-sonnet-5-6", prompts="Use a scratchpad. {{input}}").run().calls.iloc[0]
    assert reply["refusal"] == "reasoning_extraction" and reply["cost"] == pytest.approx(server.spent) != 0


def test_the_catalogue_agrees_with_the_stand_in():
    from claude_evals.models.capabilities import capabilities_of

    for name, model in MODELS.items():
        ours = capabilities_of(name)
        expected = model.refuses_scratchpads, model.forced_tools, model.fast
        assert (ours.refuses_scratchpads, ours.forced_tools, bool(ours.fast_factor)) == expected


@pytest.mark.parametrize(
    ("name", "settings", "shown"),
    [
        ("claude-sonnet-5-6", {}, "Hm."),
        ("claude-opus-4-7", {"thinking": True}, "Hm."),
        ("claude-opus-4-6", {"thinking": True}, "Hm."),
        ("claude-opus-5", {"thinking": False}, ""),
        ("claude-opus-5", {"extra_body": {"thinking": {"type": "adaptive", "display": "omitted"}}}, ""),
    ],
)
def test_thinking_is_summarised(server, name, settings, shown):
    server.reply = Answer("Hi", thinking="Hm.")
    assert send(ce.Model(name, **settings)).thinking == shown and server.statuses == {200: 1}


def test_the_environments_headers_go_only_where_its_key_goes(server, monkeypatch):
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway: private")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")

    def sent():
        server.requests.clear()
        send(openai_model(server, extra_headers={"X-Team": "a"}))
        send(ce.Model(HAIKU, base_url=server.url, api_key=server.key))
        ce.VectorDB("openai:any", base_url=f"{server.url}/v1", api_key=server.key).load_data(
            [{"text": f"{os.urandom(9)}"}]
        )
        assert server.requests[0].headers["x-team"] == "a"
        return [list(call.headers.values()).count("private") for call in server.requests]

    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    assert sent() == [0, 0, 0]
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/")
    assert sent() == [3, 1, 3]


@pytest.mark.parametrize("how", ["direct", "batch", "openai", "client"])
def test_half_an_emoji_is_sent_as_a_replacement_character(server, how):
    model = openai_model(server) if how == "openai" else HAIKU
    if how == "client":
        model = ce.Model(HAIKU, client=server.client())
    job = ce.Experiment([{"input": "Thanks \ud83d"}, {"input": "Thanks 😀 \\ud83d"}], models=model)
    assert list(job.run(batch=how == "batch").df["output"]) == ["Thanks \ufffd", "Thanks 😀 \\ud83d"]


def test_connections_are_kept_alive(server, monkeypatch):
    found, connect = [], socket.socket.connect

    def watched(self, address):
        found.append(self.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", watched)
    send(HAIKU), send(openai_model(server))
    assert len(found) == 2 and all(found)


def test_an_auth_token_serves_as_the_key(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    Path(".env").write_text(f"ANTHROPIC_AUTH_TOKEN={server.key}")
    server.reply = lambda body: Failure(400, server.key) if user_text(body) == "Ticket 1" else user_text(body)
    df = echo_job(2).run().df
    assert df["passed"][0] and "[key]" in df["error"][1]
    assert server.requests[0].headers["authorization"] == f"Bearer {server.key}"
