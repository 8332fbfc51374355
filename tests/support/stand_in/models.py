"""What each Claude model takes and costs, as documented in December 2026."""

from typing import NamedTuple

from .wire import Failure


class Claude(NamedTuple):
    version: float
    input_price: float  # dollars a million tokens
    output_price: float
    cache_read_price: float
    least_cached_tokens: int
    thinking_off: str | None = "disabled"  # the thinking type that turns it off
    forced_tools: bool = True
    refuses_scratchpads: bool = False
    fast: bool = False


MODELS = {
    "claude-fable-5-2": Claude(5.2, 8, 40, 0.20, 512, None),
    "claude-fable-5-1": Claude(5.1, 10, 50, 0.25, 512, None),
    "claude-fable-5": Claude(5.0, 10, 50, 1.00, 512, None),
    "claude-opus-5-6": Claude(5.6, 4, 20, 0.20, 512, None),  # the 5.6 cache figures are assumed from 5.5
    "claude-sonnet-5-6": Claude(5.6, 2, 10, 0.10, 512, None),
    "claude-opus-5-5": Claude(5.5, 4, 20, 0.20, 512, None),
    "claude-sonnet-5-5": Claude(5.5, 2, 10, 0.10, 512, "between_tools"),
    "claude-haiku-5-5": Claude(5.5, 0.10, 0.50, 0.01, 512),
    "claude-opus-5": Claude(5.0, 5, 25, 0.50, 512),
    "claude-sonnet-5": Claude(5.0, 2, 10, 0.20, 1024),
    "claude-opus-4-8": Claude(4.8, 5, 25, 0.50, 1024),
    "claude-opus-4-7": Claude(4.7, 5, 25, 0.50, 2048),
    "claude-opus-4-6": Claude(4.6, 5, 25, 0.50, 4096),
    "claude-sonnet-4-6": Claude(4.6, 3, 15, 0.30, 1024),
    "claude-opus-4-5": Claude(4.5, 5, 25, 0.50, 4096),
    "claude-haiku-4-5": Claude(4.5, 1, 5, 0.10, 4096),
}
for name, model in MODELS.items():
    MODELS[name] = model._replace(
        forced_tools=name == "claude-haiku-5-5" or model.version <= 5,
        refuses_scratchpads="fable" in name or name == "claude-opus-5" or model.version >= 5.5,
        fast=name in ("claude-opus-5", "claude-opus-5-5", "claude-fable-5-2"),
    )
MODELS["claude-opus-4-5-20251101"] = MODELS["claude-opus-4-5"]
MODELS["claude-haiku-4-5-20251001"] = MODELS["claude-haiku-4-5"]
RETIREMENTS = dict.fromkeys(("claude-opus-4-5", "claude-opus-4-5-20251101"), "2027-01-22T00:00:00Z")


def find_model(name, models):
    """Retired models are as unknown as any other."""
    if not isinstance(name, str) or name not in models:
        raise Failure(404, f"model: {name}")
    return models[name]


def dollars(name, model, usage, regional=False):
    written, read = usage["cache_creation_input_tokens"], usage["cache_read_input_tokens"]
    for_an_hour = usage["cache_creation"]["ephemeral_1h_input_tokens"]
    total = (
        model.input_price * (usage["input_tokens"] + 1.25 * (written - for_an_hour) + 2 * for_an_hour)
        + model.cache_read_price * read
        + model.output_price * usage["output_tokens"]
    )
    if name == "claude-haiku-5-5" and usage["input_tokens"] + written + read > 100_000:
        total *= 5
    total *= (2 if usage["speed"] == "fast" else 1) * (
        1.1 if regional or usage["inference_geo"] == "us" else 1
    )
    searches = usage.get("server_tool_use", {}).get("web_search_requests", 0)
    return total / (2e6 if usage["service_tier"] == "batch" else 1e6) + searches / 100
