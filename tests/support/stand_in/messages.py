"""Replies of the Messages API, and the prompt cache behind their usage."""

import json
import math
import re

from .conversation import AFTER_THINKING, signature
from .media import check_together, measure
from .rules import thinks
from .wire import Answer, blocks, count_tokens, cut, require

SEARCH_TOKENS = 5000  # what one web search adds to the input here; the service names no limit
SCRATCHPAD = re.compile(r"scratchpad|<thinking>|<reasoning>", re.IGNORECASE)


class Prompt:
    """A request's input: its size, and its prefixes as the prompt cache sees them."""

    def __init__(self, body, model, platform, files):
        self.model, self.platform, self.files, self.media = model, platform, files, []
        parts = [("tools", tool) for tool in body.get("tools", ())]
        parts += [("system", block) for block in blocks(body.get("system") or [])]
        parts += [(m["role"], block) for m in body["messages"] for block in blocks(m["content"])]
        if body.get("cache_control"):
            parts[-1] = parts[-1][0], parts[-1][1] | {"cache_control": body["cache_control"]}
        marks = [block["cache_control"] for _, block in parts if block.get("cache_control")]
        require(len(marks) <= 4, "A maximum of 4 blocks with cache_control may be provided.")
        self.for_an_hour = any(mark.get("ttl") == "1h" for mark in marks)

        self.tokens, self.prefixes, self.marked = 0, {}, []
        if body.get("tools"):  # the hidden instructions for using them: 286 to 804 tokens on the service
            self.tokens = 804 if model.version == 4.7 else 496
        key = hash((body["model"], str(body.get("thinking")), str(body.get("output_config"))))
        for role, block in parts:
            self.tokens += self.count(block)
            if len(self.marked) < len(marks):
                key = hash((key, role, block.get("text") or json.dumps(block | {"cache_control": None})))
                if self.tokens >= model.least_cached_tokens:
                    self.prefixes[key] = self.tokens
                if block.get("cache_control"):
                    self.marked.append(key)
        if self.media:
            check_together(self.media, model)
        most = 200_000 if model.version == 4.5 else 1_000_000
        require(self.tokens <= most, f"prompt is too long: {self.tokens} tokens > {most} maximum")

    def count(self, block):
        kind = block.get("type")
        if kind in ("image", "document"):
            self.media.append(measure(block, self.model, self.platform, self.files))
            return self.media[-1].tokens
        if kind == "tool_result":
            return 10 + sum(map(self.count, blocks(block.get("content") or [])))
        text = block.get("text") or json.dumps(block | {"cache_control": None}, ensure_ascii=False)
        return math.ceil(count_tokens(text) * (1.3 if self.model.version >= 4.7 else 1))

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


def asks_for_reasoning(body):
    """Whether a request names a scratchpad or a thinking section, or has a `reasoning` field in its schema."""
    asked = [body.get("system") or "", *(m["content"] for m in body["messages"] if m["role"] == "user")]
    schema = body.get("output_config", {}).get("format", {}).get("schema", {})
    return "reasoning" in schema.get("properties", ()) or any(
        SCRATCHPAD.search(block.get("text", "")) for content in asked for block in blocks(content)
    )


EXTRACTION = Answer(stop_reason="refusal", category="reasoning_extraction")


def searches(body, answer, number):
    """The blocks of the web searches that the request allows."""
    tool = next((tool for tool in body.get("tools", ()) if tool["name"] == "web_search"), {"max_uses": 0})
    for index in range(min(answer.searches, tool.get("max_uses", answer.searches))):
        name = f"srvtoolu_{number}_{index}"
        yield {"type": "server_tool_use", "id": name, "name": "web_search", "input": {"query": "stand-in"}}
        yield {"type": "web_search_tool_result", "tool_use_id": name, "content": []}


def message(body, model, answer, usage, number):
    """The reply to a valid request. Thinking comes first and spends `max_tokens`, shown or not."""
    content, room = [], body["max_tokens"]
    thinking, reason, stop = cut(answer.thinking, (), room)
    refused_outright = answer.stop_reason == "refusal" and not (answer.text or answer.tools)
    if thought := (answer.thinking or thinks(body, model)) and not refused_outright:
        display = body.get("thinking", {}).get("display", "omitted" if model.version >= 4.7 else "summarized")
        shown = thinking if display == "summarized" else ""
        signed = signature(shown, body, model, len(body["messages"]))
        content.append({"type": "thinking", "thinking": shown, "signature": signed})
        room -= count_tokens(thinking)
    if answer.searches and (found := list(searches(body, answer, number))):
        content += found
        usage = usage | {
            "input_tokens": usage["input_tokens"] + SEARCH_TOKENS * len(found) // 2,
            "server_tool_use": {"web_search_requests": len(found) // 2, "web_fetch_requests": 0},
        }
    for whole in [answer.text] if isinstance(answer.text, str) else answer.text:
        if reason:
            break
        text, reason, stop = cut(whole, body.get("stop_sequences", ()), room)
        room -= count_tokens(text)
        if text:
            content.append({"type": "text", "text": text})
    for index, (name, arguments) in enumerate(answer.tools):
        if reason:
            break
        needs = count_tokens(name + json.dumps(arguments))
        if needs > room:
            reason, arguments = "max_tokens", {}
        room -= min(needs, room)
        call = f"{AFTER_THINKING if thought else 'toolu_'}{number:06}_{index}"
        content.append({"type": "tool_use", "id": call, "name": name, "input": arguments})
    refusal = {"type": "refusal", "category": answer.category, "explanation": None}
    output = {
        "output_tokens": body["max_tokens"] - room,
        "output_tokens_details": {"thinking_tokens": count_tokens(thinking)},
        "speed": body.get("speed", "standard"),
        "inference_geo": body.get("inference_geo", "global"),
    }
    return {
        "id": f"msg_{number:06}",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_reason": answer.stop_reason or reason or ("tool_use" if answer.tools else "end_turn"),
        "stop_sequence": stop,
        "stop_details": refusal if answer.stop_reason == "refusal" else None,
        "usage": usage | output | (answer.usage or {}),
    }


def is_billed(message):
    """A refusal before any output is free, except in three categories."""
    if message["content"] or message["stop_reason"] != "refusal":
        return True
    return message["stop_details"]["category"] in ("bio", "frontier_llm", "reasoning_extraction")
