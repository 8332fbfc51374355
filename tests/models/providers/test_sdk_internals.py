"""The contract with the SDKs. When a release changes a private part that we use, a test here names it."""

import asyncio
import inspect
import re
from pathlib import Path

import anthropic
import httpx2
import openai
import pytest

import claude_evals
from claude_evals.models.providers import sdk_internals

LOGIN = {"api_key": "dummy", "base_url": "http://127.0.0.1:1"}


@pytest.mark.parametrize("client_type", [anthropic.Anthropic, openai.OpenAI])
def test_custom_headers_are_kept_in_one_attribute(client_type, monkeypatch):
    for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "x-token: secret")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "secret")
    with client_type(**LOGIN) as client:
        assert "secret" in client.default_headers.values(), "The SDK no longer reads *_CUSTOM_HEADERS."
        sdk_internals.drop_environment_headers(client, keep={"x-team": "ours"})
        assert "secret" not in client.default_headers.values(), "client._custom_headers has changed."
        assert client.default_headers["x-team"] == "ours", "client._custom_headers has changed."


@pytest.mark.parametrize("sdk", [anthropic, openai])
@pytest.mark.parametrize("through_a_proxy", [False, True])
def test_every_aiohttp_transport_takes_our_session(sdk, through_a_proxy, refusing_url, monkeypatch):
    class SessionWanted(Exception):
        pass

    def make_session(limits, ssl_context):
        assert isinstance(limits, httpx2.Limits), "The aiohttp transport's `limits` has changed."
        raise SessionWanted

    for name in ("NO_PROXY", "no_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    if through_a_proxy:
        monkeypatch.setenv("HTTP_PROXY", refusing_url)
    http_client = sdk.DefaultAioHttpClient()
    for name in ("_transport", "_mounts"):
        assert hasattr(http_client, name), f"httpx2.AsyncClient.{name} has changed."
    sdk_internals.set_session_factory(http_client, make_session)
    with pytest.raises(Exception) as caught:
        asyncio.run(http_client.get(refusing_url))
    assert caught.type is SessionWanted, "The aiohttp transport no longer calls its `client` attribute."


def test_the_default_pool_can_be_told_from_a_users_own():
    default = anthropic.AsyncAnthropic(**LOGIN)
    own = anthropic.AsyncAnthropic(**LOGIN, http_client=anthropic.DefaultAsyncHttpxClient())
    assert hasattr(default, "_client"), "client._client has changed."
    assert sdk_internals.has_default_async_pool(default), "AsyncHttpxClientWrapper has been renamed."
    assert not sdk_internals.has_default_async_pool(own)


@pytest.mark.parametrize("allowed", [False, True])
def test_the_tool_runner_asks_the_client_about_threads(server, allowed):
    with server.client() as client:
        assert hasattr(client, "_supports_message_threads"), "client._supports_message_threads has changed."
        sdk_internals.allow_threads_only_when(client, lambda: allowed)
        messages = [{"role": "user", "content": "Hello"}]
        runner = client.beta.messages.tool_runner(
            model="claude-haiku-4-5", max_tokens=9, messages=messages, tools=[]
        )
        runner.until_done()
    assert ("thread" in server.bodies[0]) == allowed, "The tool runner ignores _supports_message_threads."


@pytest.mark.parametrize("response_type", [anthropic.APIResponse, anthropic.AsyncAPIResponse])
def test_a_middleware_can_build_a_response(response_type):
    request = anthropic.APIRequest(options=None, cast_to=object)
    try:
        inspect.signature(response_type).bind(**sdk_internals.response_arguments(None, request, None))
    except (TypeError, AttributeError) as error:
        pytest.fail(f"The constructor of {response_type.__name__}, or APIRequest, has changed: {error}")


def test_no_other_module_touches_a_private_part_of_an_sdk():
    private_part = re.compile(
        r"\b(client|theirs|tracked|request|response|transport|sdk|anthropic|openai|voyageai|httpx2)"
        r"\._(?!open_workspace)[a-z]"  # That one is a field of our own `Request`.
    )
    modules = [path for path in Path(claude_evals.__file__).parent.rglob("*.py") if path.name != "_modidx.py"]
    offenders = [path.name for path in modules if private_part.search(path.read_text("utf-8"))]
    assert offenders == ["sdk_internals.py"]
