"""Voyage's embeddings, and OpenAI's chat completions and embeddings."""

import base64
import math
import struct
import zlib

from .wire import Failure, blocks, check_fields, count_tokens, cut, in_range, require

VOYAGE_TOKENS = {
    **dict.fromkeys(("voyage-4-large", "voyage-3-large", "voyage-code-4"), 120_000),
    **dict.fromkeys(("voyage-4", "voyage-3.5", "voyage-2"), 320_000),
    **dict.fromkeys(("voyage-4-lite", "voyage-3.5-lite"), 1_000_000),
}
VOYAGE_FIELDS = ("input_type", "truncation", "output_dtype", "output_dimension", "encoding_format")
CHAT_FIELDS = {
    *("frequency_penalty", "max_completion_tokens", "max_tokens", "metadata", "n", "presence_penalty"),
    *("reasoning_effort", "response_format", "seed", "stop", "temperature", "tool_choice", "tools", "top_p"),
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
    return embeddings(body, dimensions, most_texts=2048, most_tokens=300_000, most_tokens_each=8192)


def check_chat(body):
    """Any model is served, unless its name holds "unknown"."""
    check_fields(body, "body", ("model", "messages"), CHAT_FIELDS)
    if "unknown" in body["model"]:
        raise Failure(404, f"The model `{body['model']}` does not exist.", code="model_not_found")
    require(None not in body.values(), "An option that is not set must be left out, not null.")
    require(body["messages"], "messages: at least one message is required")
    require(in_range(body.get("temperature", 1), 0, 2), "temperature: must be from 0 to 2")
    require(isinstance(body.get("stop"), str) or len(body.get("stop", ())) <= 4, "stop: at most 4 strings")
    if body["model"].startswith(("o1", "o3", "o4")):
        require("max_tokens" not in body, "Unsupported parameter: use 'max_completion_tokens' instead.")
    if (form := body.get("response_format", {})).get("type") == "json_schema":
        check_fields(form.get("json_schema"), "json_schema", ("name", "schema"), ("strict", "description"))


def chat_completion(body, answer):
    stops = [body["stop"]] if isinstance(body.get("stop"), str) else body.get("stop", ())
    room = body.get("max_completion_tokens", body.get("max_tokens", math.inf))
    text, reason, _ = cut("".join(answer.text), stops, room)
    finish = {"max_tokens": "length", "refusal": "content_filter"}.get(answer.stop_reason or reason, "stop")
    given = sum(count_tokens(b.get("text", "")) for m in body["messages"] for b in blocks(m["content"]))
    made = count_tokens(text)
    usage = {"prompt_tokens": given, "completion_tokens": made, "total_tokens": given + made}
    message = {"role": "assistant", "content": text or None}
    return {
        "id": "chatcmpl-stand-in",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": usage | (answer.usage or {}),
    }
