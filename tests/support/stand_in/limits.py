"""Rate limits: continuously refilled token buckets for each model."""

import math
import time
from dataclasses import dataclass

from .wire import Failure


@dataclass(frozen=True)
class Limits:
    """What a model allows in a minute. A full bucket holds `burst` seconds of that."""

    requests: float | None = None
    input_tokens: float | None = None
    output_tokens: float | None = None
    burst: float = 60


def timestamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class Bucket:
    def __init__(self, limit, burst):
        self.limit, self.rate = limit, limit / 60
        self.capacity = self.rate * burst
        self.full_at = time.monotonic()

    @property
    def level(self):
        return self.capacity - max(0, self.full_at - time.monotonic()) * self.rate

    def wait(self, amount):
        """Seconds until `amount` fits. More than the bucket holds needs a full one, and leaves a debt."""
        return (min(amount, self.capacity) - self.level) / self.rate

    def take(self, amount):
        self.full_at = max(self.full_at, time.monotonic()) + amount / self.rate


class Limiter:
    """One model's buckets."""

    def __init__(self, limits):
        self.buckets = {
            kind: Bucket(limit, limits.burst)
            for kind in ("requests", "input-tokens", "output-tokens")
            if (limit := getattr(limits, kind.replace("-", "_")))
        }

    def admit(self, input_tokens):
        """Output is charged once it exists, so a request only needs that bucket not to be empty."""
        needs = {"requests": 1, "input-tokens": input_tokens, "output-tokens": 1}
        wait, kind = max(((b.wait(needs[kind]), kind) for kind, b in self.buckets.items()), default=(0, ""))
        if wait > 0:
            message = (
                f"This request would exceed your rate limit of {self.buckets[kind].limit} {kind} a minute."
            )
            raise Failure(429, message, retry_after=math.ceil(wait))
        self.charge("requests", 1)
        self.charge("input-tokens", input_tokens)

    def charge(self, kind, amount):
        if kind in self.buckets:
            self.buckets[kind].take(amount)

    def headers(self):
        buckets = dict(self.buckets)
        if tokens := [bucket for kind, bucket in buckets.items() if kind != "requests"]:
            buckets["tokens"] = min(tokens, key=lambda bucket: bucket.level)
        headers = {}
        for kind, bucket in buckets.items():
            level, name = max(0, bucket.level), f"anthropic-ratelimit-{kind}"
            headers[f"{name}-limit"] = str(int(bucket.limit))
            headers[f"{name}-remaining"] = str(int(level if kind == "requests" else round(level, -3)))
            headers[f"{name}-reset"] = timestamp(math.ceil(time.time() + bucket.wait(math.inf)))
        return headers
