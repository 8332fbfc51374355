"""The Message Batches API."""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field

from aiohttp import web

from .limits import timestamp
from .wire import Failure, check_fields, count_tokens, require

OUTCOMES = ("succeeded", "errored", "canceled", "expired")


@dataclass
class Batch:
    id: str
    requests: list
    api_version: str
    results: list
    created: float = field(default_factory=time.time)


class Batches:
    """A batch is answered and billed when it is accepted, and shows its results `batch_seconds` later."""

    def __init__(self, server):
        self.server = server

    async def create(self, call):
        server, version = self.server, call.headers["anthropic-version"]
        check_fields(call.body, "body", ("requests",))
        requests = call.body["requests"]
        count_tokens(json.dumps(requests, ensure_ascii=False))  # one lone surrogate fails the whole batch
        require(0 < len(requests) <= server.batch_limit, f"requests: 1 to {server.batch_limit} are allowed")
        for request in requests:
            check_fields(request, "requests", ("custom_id", "params"))
            valid = re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", request["custom_id"])
            require(valid, "custom_id: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'")
        require(len({r["custom_id"] for r in requests}) == len(requests), "custom_id: must be unique")
        results = [
            {"custom_id": r["custom_id"], "result": self.result(r["params"], version)} for r in requests
        ]
        server.random.shuffle(results)
        server.batches.append(Batch(f"msgbatch_{len(server.batches):06}", requests, version, results))
        return self.describe(server.batches[-1], ended=False)

    def result(self, body, version):
        try:
            outcome = self.server.batch_item(body)
            if outcome in ("expired", "canceled"):
                return {"type": outcome}
            if outcome:
                raise outcome if isinstance(outcome, Failure) else Failure(500)
            require(not body.keys() & {"stream", "speed"}, "stream and speed are not supported in a batch")
            require(body.get("max_tokens") != 0, "max_tokens: 0 is not supported in a batch")
            model, prompt = self.server.accept(body, version)
            usage = prompt.usage(cached=()) | {"service_tier": "batch"}  # hits are not guaranteed in a batch
            return {"type": "succeeded", "message": self.server.generate(body, model, usage)}
        except Failure as failure:
            return {"type": "errored", "error": failure.body()}

    def ended(self, batch):
        return time.time() >= batch.created + self.server.batch_seconds

    def describe(self, batch, ended):
        base = self.server.results_base or self.server.url
        counts = Counter(item["result"]["type"] if ended else "processing" for item in batch.results)
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {name: counts[name] for name in ("processing", *OUTCOMES)},
            "created_at": timestamp(batch.created).replace("Z", f".{int(batch.created % 1 * 1e6):06}Z"),
            "expires_at": timestamp(batch.created + 24 * 3600),
            "ended_at": timestamp(batch.created + self.server.batch_seconds) if ended else None,
            "archived_at": None,
            "cancel_initiated_at": None,
            "results_url": f"{base}/v1/messages/batches/{batch.id}/results" if ended else None,
        }

    def find(self, call):
        for batch in self.server.batches:
            if batch.id == call.path.split("/")[4]:
                return batch
        raise Failure(404, "No such batch.")

    async def retrieve(self, call):
        batch = self.find(call)
        return self.describe(batch, self.ended(batch))

    async def cancel(self, call):
        """Every call has been answered already, so this changes no result."""
        return self.describe(self.find(call), ended=False) | {"processing_status": "canceling"}

    async def list(self, call):
        """Newest first."""
        after, limit = call.query.get("after_id"), int(call.query.get("limit", 20))
        batches = [batch for batch in reversed(self.server.batches) if not after or batch.id < after]
        page = [self.describe(batch, self.ended(batch)) for batch in batches[:limit]]
        first, last = (page[0]["id"], page[-1]["id"]) if page else (None, None)
        return {"data": page, "has_more": len(batches) > limit, "first_id": first, "last_id": last}

    async def results(self, call):
        batch = self.find(call)
        require(self.ended(batch), "The batch has not ended.")
        lines = "".join(json.dumps(item) + "\n" for item in batch.results)
        return web.Response(text=lines, content_type="application/x-jsonl")
