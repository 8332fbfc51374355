"""A finished message as a stream of events, whole or broken."""

import base64
import json
import struct
import zlib

STREAM_FAULTS = ("stream drop", "stream early", "stream error")
DELTAS = {"text": ("text_delta", "text"), "thinking": ("thinking_delta", "thinking")}


def block_events(index, block):
    kind = block["type"]
    if kind in DELTAS:
        (name, field), text = DELTAS[kind], block[kind]
        signed = [{"type": "signature_delta", "signature": block["signature"]}] if kind == "thinking" else []
        block = block | {field: ""} | ({"signature": ""} if signed else {})
    elif kind in ("tool_use", "server_tool_use"):
        name, field, text, signed = "input_json_delta", "partial_json", json.dumps(block["input"]), []
        block = block | {"input": {}}
    else:
        text, signed = "", []
    deltas = [{"type": name, field: text[start : start + 16]} for start in range(0, len(text), 16)] + signed
    yield {"type": "content_block_start", "index": index, "content_block": block}
    yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop", "index": index}


def events(message, fault):
    """A broken stream ends before the event that gives the stop reason and the true usage."""
    late = ("output_tokens", "output_tokens_details", "server_tool_use")
    ending = {name: message[name] for name in ("stop_reason", "stop_sequence", "stop_details")}
    usage = {name: value for name, value in message["usage"].items() if name not in late}
    opening = message | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": opening}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        yield from block_events(index, block)
    if fault == "stream error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    if fault not in STREAM_FAULTS:
        totals = {name: n for name, n in message["usage"].items() if name in late or name.endswith("_tokens")}
        yield {"type": "message_delta", "delta": ending, "usage": totals}
        yield {"type": "message_stop"}


def server_sent(event):
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()


def aws_frame(event):
    """Bedrock's binary framing: two lengths and a checksum, string headers, the payload, a checksum."""
    fields = {":message-type": "event", ":event-type": "chunk", ":content-type": "application/json"}
    headers = b"".join(
        struct.pack(f">B{len(name)}sBH{len(value)}s", len(name), name.encode(), 7, len(value), value.encode())
        for name, value in fields.items()
    )
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))
