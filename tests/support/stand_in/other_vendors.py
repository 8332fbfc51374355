"""Voyage's embeddings, and OpenAI's chat completions and embeddings."""

import base64
import json
import math
import re
import struct
import zlib

from .wire import Failure, blocks, check_fields, count_tokens, cut, in_range, require

VOYAGE_TOKENS = {
    **dict.fromkeys(("voyage-4-large", "voyage-3-large", "voyage-code-4"), 120_000),
    **dict.fromkeys(("voyage-4", "voyage-3.5", "voyage-2"), 320_000),
    **dict.fromkeys(("voyage-4-lite", "voyage-3.5-lite"), 1_000_000),
}
EMBEDDING_PRICES = {  # dollars for a million tokens
    "voyage-4-large": 0.12,
    "voyage-4": 0.06,
    "voyage-4-lite": 0.02,
    "text-embedding-3-large": 0.13,
    "text-embedding-3-small": 0.02,
}
VOYAGE_FIELDS = ("input_type", "truncation", "output_dtype", "output_dimension", "encoding_format")
CHAT_FIELDS = {
    *("frequency_penalty", "max_completion_tokens", "max_tokens", "metadata", "n", "presence_penalty"),
    *("reasoning_effort", "response_format", "seed", "stop", "temperature", "tool_choice", "tools", "top_p"),
    "parallel_tool_calls",
}


def embed(text, dimensions):
    """A unit vector of hashed words, so that texts which share words are near each other."""
    vector = [0.0] * dimensions
    for word in text.lower().split() or [""]:
        vector[zlib.crc32(word.encode()) % dimensions] += 1
    length = math.hypot(*vector)
    return [value / length for value in vector]


def embeddings(body, dimensions, *, most_texts, most_tokens, most_tokens_each=math.inf):
    texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
    require(0 < len(texts) <= most_texts, f"The batch size limit is {most_texts}, not {len(texts)}.")
    require(all(isinstance(text, str) and text for text in texts), "Input cannot contain empty strings.")
    tokens = [count_tokens(text) for text in texts]
    require(max(tokens) <= most_tokens_each, f"An input may have at most {most_tokens_each} tokens.")
    require(sum(tokens) <= most_tokens, f"The max allowed tokens per submitted batch is {most_tokens}.")
    vectors = [embed(text, dimensions) for text in texts]
    if body.get("encoding_format") == "base64":
        vectors = [base64.b64encode(struct.pack(f"<{dimensions}f", *vector)).decode() for vector in vectors]
    return {
        "object": "list",
        "model": body["model"],
        "data": [{"object": "embedding", "index": i, "embedding": v} for i, v in enumerate(vectors)],
        "usage": {"prompt_tokens": sum(tokens), "total_tokens": sum(tokens)},
    }


def voyage_embeddings(body):
    check_fields(body, "body", ("input", "model"), VOYAGE_FIELDS)
    require(body["model"] in VOYAGE_TOKENS, f"Model {body['model']} is not supported.")
    require(body.get("input_type") in (None, "query", "document"), "input_type: query or document")
    dimensions = body.get("output_dimension") or 1024
    require(dimensions in (256, 512, 1024, 2048), "output_dimension: 256, 512, 1024 or 2048")
    return embeddings(body, dimensions, most_texts=1000, most_tokens=VOYAGE_TOKENS[body["model"]])


def openai_embeddings(body):
    check_fields(body, "body", ("input", "model"), ("dimensions", "encoding_format", "user"))
    dimensions = body.get("dimensions", 1536)
    if "gemini" in body["model"]:  # It leaves out a field whose value is zero.
        result = embeddings(body, dimensions, most_texts=100, most_tokens=math.inf)
        del result["data"][0]["index"]
        return result
    return embeddings(body, dimensions, most_texts=2048, most_tokens=300_000, most_tokens_each=8192)


def gpt_version(name):
    found = re.search(r"(?:^|/)gpt-(\d(?:\.\d)?)(?!\d)", name)
    return float(found[1]) if found else 0


def check_chat(body):
    """The rules of the Chat Completions endpoint itself, and then those of any request."""
    name, effort = body.get("model", ""), body.get("reasoning_effort")
    if gpt_version(name) and re.search("-pro|-codex", name) and "/" not in name:
        raise Failure(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
    if body.get("tools") and effort != "none" and "/" not in name:
        require(
            gpt_version(name) < (5.4 if effort else 5.6),
            f"Function tools with reasoning_effort are not supported for {name} in /v1/chat/completions.",
        )
    check_chat_request(body)


def check_chat_request(body):
    """Any model is served, unless its name holds "unknown"."""
    check_fields(body, "body", ("model", "messages"), CHAT_FIELDS)
    if "unknown" in body["model"]:
        raise Failure(404, f"The model `{body['model']}` does not exist.", code="model_not_found")
    require(None not in body.values(), "An option that is not set must be left out, not null.")
    require(body["messages"], "messages: at least one message is required")
    require(in_range(body.get("temperature", 1), 0, 2), "temperature: must be from 0 to 2")
    require(isinstance(body.get("stop"), str) or len(body.get("stop", ())) <= 4, "stop: at most 4 strings")
    if gpt_version(body["model"]) >= 5.5 and body.get("reasoning_effort") != "none":
        require("temperature" not in body, "Unsupported parameter: 'temperature' with this model.")
    if body["model"].startswith(("o1", "o3", "o4")) or gpt_version(body["model"]) >= 5:
        require("max_tokens" not in body, "Unsupported parameter: use 'max_completion_tokens' instead.")
    if (form := body.get("response_format", {})).get("type") == "json_schema":
        check_fields(form.get("json_schema"), "json_schema", ("name", "schema"), ("strict", "description"))
    require(body.get("tools", True), "tools: an empty array is not allowed")
    require("tools" in body or "tool_choice" not in body, "tool_choice is only allowed with tools")
    for tool in body.get("tools", ()):
        check_fields(tool, "tools", ("type", "function"))
        check_fields(tool["function"], "tools.function", ("name",), ("description", "parameters", "strict"))
        require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["function"]["name"]), "tools: invalid name")
    check_chat_messages(body["messages"], signs_calls="gemini-3" in body["model"])


def thought_signature(call_id):
    return {"google": {"thought_signature": f"signed {call_id}"}}


SKIP_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def check_chat_messages(messages, signs_calls):
    waiting = []
    for message in messages:
        calls = message.get("tool_calls")
        required = ("role", "tool_calls") if calls is not None else ("role", "content")
        check_fields(message, "messages", required, ("content", "name", "tool_call_id"))
        allowed = ("text", "image_url", "file") if message["role"] == "user" else ("text",)
        for part in blocks(message.get("content")):
            require(part.get("type") in allowed, f"Invalid value: '{part.get('type')}'. Supported: {allowed}")
        if message["role"] == "tool":
            require(message.get("tool_call_id") in waiting, "A 'tool' message must respond to 'tool_calls'.")
            waiting.remove(message["tool_call_id"])
            continue
        require(not waiting, "'tool_calls' must be followed by a 'tool' message for each id.")
        require(calls != [], "tool_calls: an empty array is not allowed")
        for call in calls or ():
            check_fields(call, "tool_calls", ("id", "type", "function"), ["extra_content"] * signs_calls)
            if signs_calls and call is calls[0]:
                valid = call.get("extra_content") in (thought_signature(call["id"]), SKIP_SIGNATURE)
                require(valid, "Function call is missing a thought_signature.")
            check_fields(call["function"], "tool_calls.function", ("name", "arguments"))
            require(isinstance(call["function"]["arguments"], str), "arguments: expected a string")
            waiting.append(call["id"])
    require(not waiting, "'tool_calls' must be followed by a 'tool' message for each id.")


def chat_completion(body, answer, number):
    stops = [body["stop"]] if isinstance(body.get("stop"), str) else body.get("stop", ())
    room = body.get("max_completion_tokens", body.get("max_tokens", math.inf))
    reasoning = count_tokens(answer.thinking)
    reasons_apart = "grok" in body["model"]  # Its reasoning is outside both the limit and the completion.
    if not reasons_apart:
        reasoning = min(reasoning, room)
        room -= reasoning
    text, reason, _ = cut("".join(answer.text), stops, room)
    finish = {"max_tokens": "length", "refusal": "content_filter"}.get(answer.stop_reason or reason, "stop")
    parts = [part for message in body["messages"] for part in blocks(message.get("content"))]
    given = sum(count_tokens(part["text"]) if "text" in part else 765 for part in parts)
    structures = [body.get("tools"), *(message.get("tool_calls") for message in body["messages"])]
    given += sum(count_tokens(json.dumps(structure)) for structure in structures if structure)
    made, message = count_tokens(text), {"role": "assistant", "content": text or None}
    for index, (name, arguments) in enumerate(answer.tools):
        written, reason, _ = cut(
            arguments if isinstance(arguments, str) else json.dumps(arguments), (), room - made
        )
        made += count_tokens(written)
        call = {
            "id": f"call_{number}_{index}",
            "type": "function",
            "function": {"name": name, "arguments": written},
        }
        if "gemini-3" in body["model"] and index == 0:
            call["extra_content"] = thought_signature(call["id"])
        message.setdefault("tool_calls", []).append(call)
        finish = "length" if reason else "tool_calls" if finish == "stop" else finish
    usage = {
        "prompt_tokens": given,
        "completion_tokens": made if reasons_apart else made + reasoning,
        "completion_tokens_details": {"reasoning_tokens": reasoning},
    } | (answer.usage or {})
    total = usage["prompt_tokens"] + usage["completion_tokens"] + (reasoning if reasons_apart else 0)
    return {
        "id": "chatcmpl-stand-in",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"total_tokens": total} | usage,
    }
