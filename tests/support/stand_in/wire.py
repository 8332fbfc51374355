"""What every endpoint shares: answers, failures and token counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass
class Answer:
    """What the model would write, before stop sequences and `max_tokens` cut it."""

    text: str | list[str] = ""  # a list gives one text block for each item
    thinking: str = ""
    stop_reason: str | None = None  # such as "refusal"
    usage: dict | None = None  # token counts to report and bill in place of the real ones
    tools: Sequence = ()  # calls, as (name, input); for OpenAI, a string is sent as the arguments, valid or not
    category: str | None = "cyber"  # of a refusal
    searches: int = 0  # web searches, as far as the request's tool allows them


class Failure(Exception):
    """An error response."""

    def __init__(self, status, message="The stand-in was told to fail.", *, code=None, retry_after=None):
        super().__init__(message)
        self.status, self.message, self.code, self.retry_after = status, message, code, retry_after

    def body(self, vendor="anthropic"):
        kind = ERROR_TYPES.get(self.status, "api_error" if self.status > 500 else "invalid_request_error")
        error = {"type": kind, "message": self.message}
        if vendor == "voyage":
            return {"detail": self.message}
        if vendor == "bedrock":
            return {"message": self.message}
        if vendor == "openai":
            return {"error": error | {"code": self.code, "param": None}}
        if self.code:
            error["details"] = {"error_code": self.code}
        return {"type": "error", "error": error, "request_id": "req_stand_in"}


def require(condition, message):
    if not condition:
        raise Failure(400, message)


def check_fields(value, where, required, optional=()):
    require(isinstance(value, dict), f"{where}: Input should be an object")
    for name in required:
        require(value.get(name) is not None, f"{where}.{name}: Field required")
    for name in value:
        require(name in required or name in optional, f"{where}.{name}: Extra inputs are not permitted")


def in_range(value, low, high):
    return type(value) in (int, float) and low <= value <= high


def count_tokens(text):
    """A token is four bytes of UTF-8."""
    try:
        return math.ceil(len(text.encode()) / 4)
    except UnicodeEncodeError:
        raise Failure(400, "The request body is not valid JSON: lone surrogate in string") from None


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def user_text(body):
    """The last user message of a request body."""
    content = next((m["content"] for m in reversed(body["messages"]) if m["role"] == "user"), "")
    return "".join(block.get("text", "") for block in blocks(content))


def turn(body):
    """How many replies the conversation already holds."""
    return sum(message["role"] == "assistant" for message in body["messages"])


def by_turn(*answers):
    """A `reply` that gives each conversation these answers in order, and then the last one again."""
    return lambda body: answers[min(turn(body), len(answers) - 1)]


def tool_results(body):
    """The text of each tool result so far, in a request to either vendor."""
    results = [message for message in body["messages"] if message["role"] == "tool"]
    results += [b for m in body["messages"] for b in blocks(m.get("content")) if b["type"] == "tool_result"]
    return ["".join(block.get("text", "") for block in blocks(result.get("content"))) for result in results]


def cut(text, stops, max_tokens):
    """The text as far as it gets, why it ends (None if it is whole), and the stop sequence that it met."""
    position, stop = min(((text.find(stop), stop) for stop in stops if stop in text), default=(None, None))
    text = text[:position]
    if count_tokens(text) > max_tokens:
        return text.encode()[: 4 * max_tokens].decode(errors="ignore"), "max_tokens", None
    return text, stop and "stop_sequence", stop
