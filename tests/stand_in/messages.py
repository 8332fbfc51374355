"""Replies of the Messages API, and the prompt cache behind their usage."""

import json
import math

from .rules import thinks
from .wire import blocks, count_tokens, cut, require


class Prompt:
    """A request's input: its size, and its prefixes as the prompt cache sees them."""

    def __init__(self, body, model):
        parts = [("tools", tool) for tool in body.get("tools", ())]
        parts += [("system", block) for block in blocks(body.get("system") or [])]
        parts += [(m["role"], block) for m in body["messages"] for block in blocks(m["content"])]
        if body.get("cache_control"):
            parts[-1] = parts[-1][0], parts[-1][1] | {"cache_control": body["cache_control"]}
        marks = [block["cache_control"] for _, block in parts if block.get("cache_control")]
        require(len(marks) <= 4, "A maximum of 4 blocks with cache_control may be provided.")
        self.for_an_hour = any(mark.get("ttl") == "1h" for mark in marks)

        self.tokens, self.prefixes, self.marked = 0, {}, []
        key = hash((body["model"], str(body.get("thinking")), str(body.get("output_config"))))
        for role, block in parts:
            text = block.get("text") or json.dumps(block | {"cache_control": None})
            self.tokens += math.ceil(count_tokens(text) * (1.3 if model.version >= 4.7 else 1))
            if len(self.marked) < len(marks):
                key = hash((key, role, text))
                if self.tokens >= model.least_cached_tokens:
                    self.prefixes[key] = self.tokens
                if block.get("cache_control"):
                    self.marked.append(key)
        most = 200_000 if model.version == 4.5 else 1_000_000
        require(self.tokens <= most, f"prompt is too long: {self.tokens} tokens > {most} maximum")

    def usage(self, cached):
        """The input's usage, given the prefixes that are readable now."""
        read = max((tokens for key, tokens in self.prefixes.items() if key in cached), default=0)
        written = max(self.prefixes.values(), default=0) - read
        return {
            "input_tokens": self.tokens - read - written,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "cache_creation": {
                "ephemeral_5m_input_tokens": 0 if self.for_an_hour else written,
                "ephemeral_1h_input_tokens": written if self.for_an_hour else 0,
            },
            "service_tier": "standard",
        }


def message(body, model, answer, usage):
    """The reply to a valid request. Thinking comes first and spends `max_tokens`."""
    content, room = [], body["max_tokens"]
    thinking, reason, stop = cut(answer.thinking, (), room)
    refused_outright = answer.stop_reason == "refusal" and not answer.text
    if (answer.thinking or thinks(body, model)) and not refused_outright:
        content.append({"type": "thinking", "thinking": thinking, "signature": "stand-in"})
        room -= count_tokens(thinking)
    for whole in [answer.text] if isinstance(answer.text, str) else answer.text:
        if reason:
            break
        text, reason, stop = cut(whole, body.get("stop_sequences", ()), room)
        room -= count_tokens(text)
        if text:
            content.append({"type": "text", "text": text})
    refusal = {"type": "refusal", "category": "cyber", "explanation": None}
    output = {
        "output_tokens": body["max_tokens"] - room,
        "output_tokens_details": {"thinking_tokens": count_tokens(thinking)},
    }
    return {
        "id": "msg_stand_in",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_reason": answer.stop_reason or reason or "end_turn",
        "stop_sequence": stop,
        "stop_details": refusal if answer.stop_reason == "refusal" else None,
        "usage": usage | output | (answer.usage or {}),
    }
