"""The server: its settings, its faults and what it records."""

import asyncio
import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random

from aiohttp import web

from .batches import Batches
from .conversation import is_server_tool
from .limits import Limiter, Limits
from .messages import EXTRACTION, Prompt, asks_for_reasoning, is_billed, message
from .models import MODELS, RETIREMENTS, dollars, find_model
from .other_vendors import EMBEDDING_PRICES, chat_completion, check_chat, openai_embeddings, voyage_embeddings
from .platforms import ROUTES, as_messages_request, client_for
from .responses import check_responses, response_object
from .rules import NEW_VERSION, OLD_VERSION, check_request
from .streams import STREAM_FAULTS, aws_frame, events, server_sent
from .wire import Answer, Failure, blocks, require, user_text

BILLED = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


@dataclass
class Call:
    """One request, and what became of it. Times are `time.monotonic()`."""

    method: str
    path: str
    query: Mapping
    headers: Mapping  # names in any letter case
    time: float
    body: dict | None = None
    status: int | str | None = None  # "drop" for a dropped connection, None while in flight
    response: dict | None = None
    response_headers: dict = field(default_factory=dict)
    ended: float | None = None
    fault: object = None


@dataclass(kw_only=True, eq=False, repr=False)
class StandIn:
    """Serves on a thread inside a `with` block. Any setting can be changed while it runs."""

    reply: str | Answer | Failure | Callable = user_text  # or a function from the request body to one
    latency: float | Callable = 0  # seconds, or a function from the request body to them
    limits: Limits | dict = field(default_factory=Limits)  # for each model, or a dict by model name
    fault_rate: float = 0  # the share of requests that meet one of `faults`
    faults: tuple = (500, 529, "drop")
    seed: int = 0
    batch_seconds: float = 0
    batch_limit: int = 100_000
    batch_item: Callable = lambda body: None  # may return "errored", "expired", "canceled" or a Failure
    results_base: str | None = None  # where a batch's results_url points, if not here
    files: dict = field(default_factory=dict)  # the bytes behind each URL or file id
    deployments: dict = field(default_factory=dict)  # the model behind each name on Foundry
    refuse_scratchpads: bool = True  # on the models that do
    chat_price: tuple = (0, 0)  # what a million tokens of chat completions add to `spent`, in and out
    models: dict = field(default_factory=MODELS.copy)
    key: str = "dummy-key"
    port: int = 0  # any free one
    record: bool = True  # False leaves `requests` empty and keeps only the totals

    def __post_init__(self):
        self.requests, self.batches = [], []
        self.statuses, self.usage, self.temperatures = Counter(), Counter(), Counter()
        self.spent = 0.0  # dollars, whether or not the reply arrived
        self._numbers, self._threads = count(1), {}
        self._request_ids = count(1)
        self.in_flight = self.peak_concurrency = 0
        self.first_request = self.last_response = None
        self.random = Random(self.seed)
        self._script, self._limiters, self._cached_prefixes, self._bugs = [], {}, set(), []

    @property
    def bodies(self):
        return [call.body for call in self.requests if call.method == "POST"]

    def client(self, platform="anthropic", *, asynchronous=False, **options):
        """The SDK's client for "anthropic", "bedrock", "mantle", "vertex" or "foundry", aimed here.

        It is closed when the server stops.
        """
        client = client_for(platform, self.url, self.key, asynchronous, options)
        self.close_later(client)
        return client

    def close_later(self, client):
        """Close an SDK's client when the server stops."""
        self._clients.append(client)

    def fail(self, *faults, path=""):
        """Give the next requests (those whose path ends in `path`) these faults, one each.

        A fault is a status, a `Failure`, "html" (a proxy's page with status 200), "drop" (the connection closes
        and nothing is done), "late drop" (the work is done and billed first) or None (no fault).
        A stream can also stop part of the way: "stream drop" (billed), "stream early" (closed cleanly, billed)
        or "stream error" (an error event, free).
        """
        self._script += [(path, fault) for fault in faults]

    def totals(self):
        return {
            "statuses": self.statuses,
            "usage": self.usage,
            "spent": self.spent,
            "temperatures": list(self.temperatures.items()),
            "peak_concurrency": self.peak_concurrency,
            "seconds": self.last_response and self.last_response - self.first_request,
        }

    def __enter__(self):
        self._clients = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="stand-in", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def _close_clients(self):
        for client in self._clients:
            if client.is_closed():
                continue
            if asyncio.iscoroutinefunction(client.close):
                from claude_evals.core.threads import lasting_loop  # The package calls such a client there.

                asyncio.run_coroutine_threadsafe(client.close(), lasting_loop()).result()
            else:
                client.close()

    def __exit__(self, *error):
        self._close_clients()
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._bugs:
            raise self._bugs[0]

    async def _stop(self):
        await self._runner.cleanup()
        abandoned = asyncio.all_tasks() - {asyncio.current_task()}  # requests whose clients gave up
        for task in abandoned:
            task.cancel()
        await asyncio.gather(*abandoned, return_exceptions=True)

    async def _start(self):
        batches = Batches(self)
        app = web.Application(client_max_size=256_000_000)
        for method, path, endpoint in [
            ("POST", "/v1/messages", self._messages),
            ("POST", "/v1/messages/count_tokens", self._count_tokens),
            ("POST", "/v1/messages/batches", batches.create),
            ("GET", "/v1/messages/batches", batches.list),
            ("GET", "/v1/messages/batches/{id}", batches.retrieve),
            ("POST", "/v1/messages/batches/{id}/cancel", batches.cancel),
            ("GET", "/v1/messages/batches/{id}/results", batches.results),
            ("POST", "/v1/chat/completions", self._chat),
            ("POST", "/v1/responses", self._responses),
            ("GET", "/v1/models", self._models),
            ("POST", "/v1/embeddings", self._embeddings),
            *(("POST", path, partial(self._on_platform, name)) for name, path in ROUTES.items()),
        ]:
            app.router.add_route(method, path, partial(self._handle, endpoint))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _handle(self, endpoint, request):
        try:
            data = await request.read()
        except ConnectionError:  # the client left before it had sent everything
            return web.Response(status=400)
        call = Call(request.method, request.path, request.query, request.headers, time.monotonic())
        self.first_request = self.first_request or call.time
        self.in_flight += 1
        self.peak_concurrency = max(self.peak_concurrency, self.in_flight)
        call.fault = fault = self._next_fault(call.path)
        try:
            response = await self._respond(endpoint, call, data, fault)
        except Failure as failure:
            call.response = failure.body(vendor(call))
            response = web.json_response(call.response, status=failure.status)
            id_header = "request-id" if vendor(call) == "anthropic" else "x-request-id"
            call.response_headers[id_header] = f"req_{next(self._request_ids):06}"
            if failure.retry_after is not None:
                call.response_headers["retry-after"] = str(failure.retry_after)
        except Exception as bug:  # a client would retry the 500 and hide it, so it is raised again on exit
            self._bugs.append(bug)
            response = web.Response(status=500)
        finally:
            self.in_flight -= 1
        response.headers.update(call.response_headers)
        call.status = "drop" if fault in ("drop", "late drop") else response.status
        call.ended = self.last_response = time.monotonic()
        self.statuses[call.status] += 1
        if fault == "stream drop" and response.status == 200 and request.transport:
            headers = (
                f"HTTP/1.1 200 OK\r\ncontent-type: {response.content_type}\r\ntransfer-encoding: chunked"
            )
            request.transport.write(f"{headers}\r\n\r\n{len(response.body):x}\r\n".encode() + response.body)
            request.transport.close()
        if call.status == "drop" and request.transport:
            request.transport.abort()
        return response

    def _next_fault(self, path):
        for index, (ending, _) in enumerate(self._script):
            if path.endswith(ending):
                return self._script.pop(index)[1]
        return self.random.choice(self.faults) if self.random.random() < self.fault_rate else None

    async def _respond(self, endpoint, call, data, fault):
        try:
            call.body = json.loads(data) if data else None
        except ValueError:
            raise Failure(400, "The request body is not valid JSON.") from None
        finally:
            if self.record:
                self.requests.append(call)
        if fault in ("html", "drop"):
            return web.Response(
                text="<html><h1>Sign in to this network</h1></html>", content_type="text/html"
            )
        if fault and fault not in ("late drop", *STREAM_FAULTS):
            raise fault if isinstance(fault, Failure) else Failure(fault)
        self._check_headers(call)
        if len(data) > 32_000_000 and "batches" not in call.path:
            raise Failure(413, "Request exceeds the maximum allowed number of bytes.")
        result = await endpoint(call)
        if isinstance(result, web.Response):
            return result
        call.response = result
        return web.json_response(result)

    def _check_headers(self, call):
        bearer = call.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key not in (bearer, call.headers.get("x-api-key")):
            raise Failure(401, "invalid API key")
        if call.path.startswith("/v1/messages"):
            version = call.headers.getall("anthropic-version", [])
            require(version in ([OLD_VERSION], [NEW_VERSION]), f"anthropic-version: {version} is not valid")

    async def _wait(self, body):
        if seconds := self.latency(body) if callable(self.latency) else self.latency:
            await asyncio.sleep(seconds)

    def _answer(self, body):
        answer = self.reply(body) if callable(self.reply) else self.reply
        if isinstance(answer, Failure):
            raise answer
        return answer if isinstance(answer, Answer) else Answer(answer)

    def _limiter(self, name):
        limits = self.limits.get(name, Limits()) if isinstance(self.limits, dict) else self.limits
        key = ("claude-opus-4" if name.startswith("claude-opus-4") else name, limits)
        if key not in self._limiters:
            self._limiters[key] = Limiter(limits)
        return self._limiters[key]

    def accept(self, body, api_version, platform="anthropic"):
        """The model and the prompt of a Messages request, which must be valid."""
        model = find_model(body.get("model"), self.models)
        check_request(body, model, api_version)
        return model, Prompt(body, model, platform, self.files)

    def generate(self, body, model, usage, *, regional=False, free=False):
        """Answer a Messages request, and bill it."""
        refused = model.refuses_scratchpads and self.refuse_scratchpads and asks_for_reasoning(body)
        result = message(
            body, model, EXTRACTION if refused else self._answer(body), usage, next(self._numbers)
        )
        self.temperatures[body.get("temperature")] += 1
        if is_billed(result) and not free:
            self.usage.update({name: result["usage"][name] for name in BILLED})
            self.spent += dollars(body["model"], model, result["usage"], regional)
        return result

    async def _messages(self, call):
        if "thread" not in call.body:
            return await self._converse(call, call.body, call.headers["anthropic-version"])
        allowed = "message-threads-" in call.headers.get("anthropic-beta", "")
        require(allowed, "thread: Extra inputs are not permitted")
        body = dict(call.body)
        if (thread := body.pop("thread"))["type"] == "continue":
            if (earlier := self._threads.get(thread["previous_message_id"])) is None:
                raise Failure(404, "No such thread.", code="thread_not_found")
            require(
                not body.keys() & {"system", "tools"}, "system and tools are fixed when a thread is created"
            )
            body |= {name: earlier[name] for name in ("system", "tools") if name in earlier}
            body["messages"] = [*earlier["messages"], *body["messages"]]
        response = await self._converse(call, body, call.headers["anthropic-version"])
        said = {"role": "assistant", "content": call.response["content"]}
        self._threads[call.response["id"]] = body | {"messages": [*body["messages"], said]}
        return response

    async def _on_platform(self, platform, call):
        body, version, regional = as_messages_request(platform, call, self.deployments)
        try:
            return await self._converse(call, body, version, platform, regional)
        finally:
            call.response_headers = {}  # no platform reports its rate limits

    async def _converse(self, call, body, version, platform="anthropic", regional=False):
        model, prompt = self.accept(body, version, platform)
        usage, limiter = prompt.usage(self._cached_prefixes), self._limiter(body["model"])
        streamed = body.get("stream")
        assert streamed or call.fault not in STREAM_FAULTS, (
            f"{call.fault!r} met a request that is not streamed"
        )
        try:
            limiter.admit(prompt.tokens - usage["cache_read_input_tokens"])
            await self._wait(body)
            free = call.fault == "stream error"
            result = call.response = self.generate(body, model, usage, regional=regional, free=free)
            limiter.charge("output-tokens", result["usage"]["output_tokens"])
        finally:
            call.response_headers = limiter.headers()
        self._cached_prefixes.update(prompt.marked)
        if not streamed:
            return result
        encode, kind = server_sent, "text/event-stream"
        if platform == "bedrock":
            encode, kind = aws_frame, "application/vnd.amazon.eventstream"
        return web.Response(body=b"".join(map(encode, events(result, call.fault))), content_type=kind)

    async def _count_tokens(self, call):
        _, prompt = self.accept(call.body | {"max_tokens": 64_000}, call.headers["anthropic-version"])
        sources = [b.get("source", {}) for m in call.body["messages"] for b in blocks(m["content"])]
        require(
            all(s.get("type") not in ("url", "file") for s in sources), "Only base64 sources are counted."
        )
        require(not any(map(is_server_tool, call.body.get("tools", ()))), "Server tools are not counted.")
        return {"input_tokens": prompt.tokens}

    async def _chat(self, call):
        check_chat(call.body)
        self._limiter(call.body["model"]).admit(0)
        await self._wait(call.body)
        result = chat_completion(call.body, self._answer(call.body), next(self._numbers))
        usage = result["usage"]
        output = max(usage["completion_tokens"], usage["total_tokens"] - usage["prompt_tokens"])
        self._bill_openai(usage["prompt_tokens"], usage.get("prompt_tokens_details", {}), output)
        return result

    async def _responses(self, call):
        as_chat = check_responses(call.body)
        self._limiter(call.body["model"]).admit(0)
        await self._wait(as_chat)
        result = response_object(call.body, as_chat, self._answer(as_chat), next(self._numbers))
        usage = result["usage"]
        self._bill_openai(usage["input_tokens"], usage["input_tokens_details"], usage["output_tokens"])
        return result

    def _bill_openai(self, input_tokens, details, output_tokens):
        """A cache write costs a quarter more than other input."""
        weighted_input = input_tokens + 0.25 * details.get("cache_write_tokens", 0)
        self.spent += (weighted_input * self.chat_price[0] + output_tokens * self.chat_price[1]) / 1e6
        self.usage.update(input_tokens=input_tokens, output_tokens=output_tokens)

    async def _models(self, call):
        listed = [{"type": "model", "id": name, "retires_at": RETIREMENTS.get(name)} for name in self.models]
        return {"data": listed, "has_more": False}

    async def _embeddings(self, call):
        result = (voyage_embeddings if vendor(call) == "voyage" else openai_embeddings)(call.body)
        limiter, tokens = self._limiter(call.body["model"]), result["usage"]["total_tokens"]
        if (bucket := limiter.buckets.get("input-tokens")) and tokens > bucket.capacity:
            raise Failure(429, "The request is larger than your limit of tokens a minute.")
        limiter.admit(tokens)
        await self._wait(call.body)
        self.usage.update(embedding_tokens=tokens)
        self.spent += tokens * EMBEDDING_PRICES.get(call.body["model"], self.chat_price[0]) / 1e6
        return result


def vendor(call):
    if call.path.startswith("/model/"):
        return "bedrock"
    if not call.path.endswith(("/completions", "/responses", "/embeddings")):
        return "anthropic"
    return "voyage" if str((call.body or {}).get("model")).startswith("voyage") else "openai"
