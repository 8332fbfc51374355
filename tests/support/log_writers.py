"""Made-up conversations, and a function for each log format that writes one as that format's records."""

import json
import random
from datetime import UTC, datetime
from typing import NamedTuple

MODEL = "claude-haiku-4-5"
START = 1_780_000_000
WORDS = ["order", "退款", "café", 'say "yes"', "{{input}}", "a\nb", "<b>", "7", "\\", "🙂", "null"]


class Call(NamedTuple):
    id: str
    name: str
    arguments: dict
    result: str


class Step(NamedTuple):
    """One response of the model. `question` is what the user said just before it, if anything."""

    question: str | None
    text: str
    calls: list[Call]
    tokens_in: int
    tokens_out: int


class Chat(NamedTuple):
    id: str
    steps: list[Step]


def make_chat(seed):
    """Return a chat of one to three questions. It has parallel calls, and words and calls that repeat."""
    rng = random.Random(seed)

    def words():
        return rng.choice(["Yes.", "So " + " ".join(rng.choices(WORDS, k=3))])

    steps = []
    for _ in range(rng.randint(1, 3)):
        rounds = rng.randint(0, 2)
        for number in range(rounds + 1):
            calls = [
                Call(
                    f"c{len(steps)}_{n}",
                    rng.choice(["find", "cancel"]),
                    {"order": rng.randint(7, 8)},
                    words(),
                )
                for n in range(rng.randint(1, 2) if number < rounds else 0)
            ]
            text = "" if calls and rng.random() < 0.5 else words()
            steps.append(
                Step(None if number else words(), text, calls, rng.randint(1, 900), rng.randint(1, 90))
            )
    return Chat(f"chat{seed}", steps)


def turns(steps, user, assistant, results):
    """Return the turns of `steps`. Each of the three functions returns a list of turns."""
    written = []
    for step in steps:
        written += user(step.question) if step.question else []
        written += assistant(step)
        written += results(step.calls) if step.calls else []
    return written


def exchanges(chat, write_turns):
    """Yield each step with its number, the turns that the model was sent, and the turns that it wrote."""
    for number, step in enumerate(chat.steps):
        answer = write_turns([step._replace(question=None)])
        result_count = len(answer) - len(write_turns([step._replace(question=None, calls=[], text="x")]))
        whole = write_turns(chat.steps[: number + 1])
        yield number, step, whole[: -len(answer)], answer[: len(answer) - result_count]


def plain_user(text):
    return [{"role": "user", "content": text}]


def totals(chat, name_in, name_out):
    return {name_in: sum(s.tokens_in for s in chat.steps), name_out: sum(s.tokens_out for s in chat.steps)}


def iso(seconds):
    return datetime.fromtimestamp(START + seconds, UTC).isoformat().replace("+00:00", "Z")


# Messages


def anthropic_blocks(step):
    text = [{"type": "text", "text": step.text}] if step.text else []
    return text + [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in step.calls]


def anthropic_result(call):
    return {"type": "tool_result", "tool_use_id": call.id, "content": call.result}


def anthropic_turns(steps):
    return turns(
        steps,
        plain_user,
        lambda step: [{"role": "assistant", "content": anthropic_blocks(step)}],
        lambda calls: [{"role": "user", "content": [anthropic_result(call) for call in calls]}],
    )


def anthropic_response(chat):
    usage = totals(chat, "input_tokens", "output_tokens")
    content = anthropic_blocks(chat.steps[-1])
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": MODEL,
        "content": content,
        "usage": usage,
    }


def anthropic(chat):
    request = {"model": MODEL, "max_tokens": 99, "messages": anthropic_turns(chat.steps)[:-1]}
    return [{"request": request, "response": anthropic_response(chat)}]


def message_batches(chat):
    return [
        {"custom_id": chat.id, "params": anthropic(chat)[0]["request"]},
        {"custom_id": chat.id, "result": {"type": "succeeded", "message": anthropic_response(chat)}},
    ]


def openai_turns(steps):
    def assistant(step):
        calls = [
            {
                "id": c.id,
                "type": "function",
                "function": {"name": c.name, "arguments": json.dumps(c.arguments)},
            }
            for c in step.calls
        ]
        return [{"role": "assistant", "content": step.text or None, "tool_calls": calls or None}]

    def results(calls):
        return [{"role": "tool", "tool_call_id": call.id, "content": call.result} for call in calls]

    return turns(steps, plain_user, assistant, results)


def openai_chat(chat):
    *asked, reply = openai_turns(chat.steps)
    usage = totals(chat, "prompt_tokens", "completion_tokens")
    choices = [{"index": 0, "message": reply, "finish_reason": "stop"}]
    return [
        {"messages": asked, "object": "chat.completion", "model": MODEL, "choices": choices, "usage": usage}
    ]


def openai_responses(chat):
    def assistant(step):
        message = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": step.text}],
        }
        calls = [
            {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": json.dumps(c.arguments)}
            for c in step.calls
        ]
        return [message, *calls] if step.text else calls

    def results(calls):
        return [{"type": "function_call_output", "call_id": call.id, "output": call.result} for call in calls]

    *asked, reply = turns(chat.steps, plain_user, assistant, results)
    usage = totals(chat, "input_tokens", "output_tokens")
    return [
        {
            "object": "response",
            "model": MODEL,
            "input": asked,
            "output": [reply],
            "usage": usage,
            "error": None,
        }
    ]


def bedrock(chat):
    def assistant(step):
        calls = [{"toolUse": {"toolUseId": c.id, "name": c.name, "input": c.arguments}} for c in step.calls]
        return [{"role": "assistant", "content": [{"text": step.text}, *calls] if step.text else calls}]

    def results(calls):
        blocks = [{"toolResult": {"toolUseId": c.id, "content": [{"text": c.result}]}} for c in calls]
        return [{"role": "user", "content": blocks}]

    *asked, reply = turns(
        chat.steps, lambda text: [{"role": "user", "content": [{"text": text}]}], assistant, results
    )
    usage = totals(chat, "inputTokens", "outputTokens")
    response = {"output": {"message": reply}, "stopReason": "end_turn", "usage": usage}
    return [{"request": {"modelId": MODEL, "messages": asked}, "response": response}]


def gemini(chat):
    def assistant(step):
        calls = [{"functionCall": {"name": call.name, "args": call.arguments}} for call in step.calls]
        return [{"role": "model", "parts": [{"text": step.text}, *calls] if step.text else calls}]

    def results(calls):
        return [
            {
                "role": "user",
                "parts": [{"functionResponse": {"name": c.name, "response": c.result}} for c in calls],
            }
        ]

    *asked, reply = turns(
        chat.steps, lambda text: [{"role": "user", "parts": [{"text": text}]}], assistant, results
    )
    usage = totals(chat, "promptTokenCount", "candidatesTokenCount")
    return [
        {"contents": asked, "candidates": [{"content": reply}], "modelVersion": MODEL, "usageMetadata": usage}
    ]


def sharegpt(chat):
    def assistant(step):
        calls = [json.dumps({"name": call.name, "arguments": call.arguments}) for call in step.calls]
        if calls and not step.text:
            return [{"from": "function_call", "value": f"[{', '.join(calls)}]"}]
        return [{"from": "gpt", "value": step.text + "".join(f"\n<tool_call>{c}</tool_call>" for c in calls)}]

    def results(calls):
        return [{"from": "observation", "value": call.result} for call in calls]

    return [
        {
            "conversations": turns(
                chat.steps, lambda text: [{"from": "human", "value": text}], assistant, results
            )
        }
    ]


def langchain(chat, save=lambda kind, fields: {"type": kind.lower(), "data": fields}):
    def assistant(step):
        fields = {
            "content": anthropic_blocks(step),
            "tool_calls": [{"name": c.name, "args": c.arguments, "id": c.id} for c in step.calls],
            "response_metadata": {"model_name": MODEL},
            "usage_metadata": {"input_tokens": step.tokens_in, "output_tokens": step.tokens_out},
        }
        return [save("AI", fields)]

    def results(calls):
        return [save("Tool", {"content": call.result, "tool_call_id": call.id}) for call in calls]

    return [
        {"messages": turns(chat.steps, lambda text: [save("Human", {"content": text})], assistant, results)}
    ]


def langchain_dumpd(chat):
    return langchain(
        chat, lambda kind, fields: {"lc": 1, "id": ["langchain", f"{kind}Message"], "kwargs": fields}
    )


def langchain_model_dump(chat):
    return langchain(chat, lambda kind, fields: fields | {"type": kind.lower()})


def vercel(chat):
    def assistant(step):
        calls = [
            {"type": "tool-call", "toolCallId": c.id, "toolName": c.name, "input": c.arguments}
            for c in step.calls
        ]
        return [{"role": "assistant", "content": anthropic_blocks(step._replace(calls=[])) + calls}]

    def results(calls):
        parts = [
            {"type": "tool-result", "toolCallId": c.id, "output": {"type": "text", "value": c.result}}
            for c in calls
        ]
        return [{"role": "tool", "content": parts}]

    usage = totals(chat, "inputTokens", "outputTokens")
    return [
        {"messages": turns(chat.steps, plain_user, assistant, results), "model": MODEL, "totalUsage": usage}
    ]


def vercel_ui(chat):
    messages = []
    for step in chat.steps:
        if step.question:
            messages.append({"role": "user", "parts": [{"type": "text", "text": step.question}]})
            messages.append({"role": "assistant", "parts": []})
        messages[-1]["parts"] += [{"type": "step-start"}, *anthropic_blocks(step._replace(calls=[]))]
        messages[-1]["parts"] += [
            {"type": f"tool-{c.name}", "toolCallId": c.id, "input": c.arguments, "output": c.result}
            for c in step.calls
        ]
    return [messages]


def message_rows(chat):
    return [turn | {"conversation_id": chat.id} for turn in openai_turns(chat.steps)]


def claude_code(chat):
    def assistant(step):
        blocks = anthropic_blocks(step)
        response = {"id": f"msg_{id(step)}", "role": "assistant", "model": MODEL}
        return [
            response
            | {"content": [block], "usage": {"input_tokens": step.tokens_in, "output_tokens": tokens}}
            for block, tokens in zip(blocks, [1] * (len(blocks) - 1) + [step.tokens_out], strict=True)
        ]

    def results(calls):
        return [{"role": "user", "content": [anthropic_result(call)]} for call in calls]

    lines = [
        {
            "type": turn["role"],
            "sessionId": chat.id,
            "uuid": f"{chat.id}-{n}",
            "timestamp": iso(n),
            "message": turn,
        }
        for n, turn in enumerate(turns(chat.steps, plain_user, assistant, results))
    ]
    return [{"type": "summary", "summary": "Orders", "leafUuid": "x"}, *lines]


# Traces


def genai_turns(steps):
    def assistant(step):
        calls = [
            {"type": "tool_call", "id": c.id, "name": c.name, "arguments": c.arguments} for c in step.calls
        ]
        text = [{"type": "text", "content": step.text}] if step.text else []
        return [{"role": "assistant", "parts": text + calls}]

    def results(calls):
        return [
            {
                "role": "tool",
                "parts": [{"type": "tool_call_response", "id": c.id, "response": c.result} for c in calls],
            }
        ]

    return turns(
        steps,
        lambda text: [{"role": "user", "parts": [{"type": "text", "content": text}]}],
        assistant,
        results,
    )


def flat(value, prefix):
    """Return a nested value as numbered attributes."""
    if not isinstance(value, dict | list):
        return {} if value is None else {prefix: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: inner for name, item in items for key, inner in flat(item, f"{prefix}.{name}").items()}


def genai_usage(tokens_in, tokens_out):
    return {
        "gen_ai.request.model": MODEL,
        "gen_ai.usage.input_tokens": tokens_in,
        "gen_ai.usage.output_tokens": tokens_out,
    }


def genai_tool(call):
    names = (
        "gen_ai.tool.call.id",
        "gen_ai.tool.name",
        "gen_ai.tool.call.arguments",
        "gen_ai.tool.call.result",
    )
    return dict(zip(names, (call.id, call.name, json.dumps(call.arguments), call.result), strict=True))


def genai_spans(chat):
    """Yield the attributes of each span in order. The first is the agent's, which repeats the total usage."""
    yield {"gen_ai.operation.name": "invoke_agent"} | genai_usage(*totals(chat, "in", "out").values())
    for _, step, asked, answer in exchanges(chat, genai_turns):
        messages = {"gen_ai.input.messages": json.dumps(asked), "gen_ai.output.messages": json.dumps(answer)}
        yield {"gen_ai.operation.name": "chat"} | messages | genai_usage(step.tokens_in, step.tokens_out)
        yield from map(genai_tool, step.calls)


def numbered_genai_spans(chat):
    yield {"http.method": "POST"}
    for _, step, asked, answer in exchanges(chat, openai_turns):
        attributes = flat(asked, "gen_ai.prompt") | flat(answer, "gen_ai.completion")
        attributes = {key.replace(".function.", "."): value for key, value in attributes.items()}
        yield attributes | genai_usage(step.tokens_in, step.tokens_out)


def openinference_spans(chat):
    def wrapped(messages):
        return [
            {"message": turn | {"tool_calls": [{"tool_call": call} for call in turn.get("tool_calls") or []]}}
            for turn in messages
        ]

    kind = "openinference.span.kind"
    yield {kind: "AGENT", "input.value": chat.steps[0].question, "output.value": chat.steps[-1].text}
    for _, step, asked, answer in exchanges(chat, openai_turns):
        usage = {"llm.token_count.prompt": step.tokens_in, "llm.token_count.completion": step.tokens_out}
        messages = flat(wrapped(asked), "llm.input_messages") | flat(wrapped(answer), "llm.output_messages")
        yield {kind: "LLM", "llm.model_name": MODEL} | usage | messages
        for call in step.calls:
            yield {
                kind: "TOOL",
                "tool.name": call.name,
                "input.value": json.dumps(call.arguments),
                "output.value": call.result,
            }


def timed(spans):
    """Return each span's id, parent, start, end and attributes, with the last span first."""
    root, *children = spans
    inner = [(f"s{n}", "root", n + 1, n + 2, attributes) for n, attributes in enumerate(children)]
    return [*reversed(inner), ("root", None, 0, len(children) + 2, root)]


def otlp(trace_id, spans, outer="resourceSpans", inner="scopeSpans"):
    """Return a record for each span, as a collector that writes small batches does."""

    def wrapped(value):
        return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}

    written = [
        {"traceId": trace_id, "spanId": span_id, "parentSpanId": parent or "", "name": "step"}
        | {"startTimeUnixNano": str((START + start) * 10**9), "endTimeUnixNano": str((START + end) * 10**9)}
        | {"attributes": [{"key": key, "value": wrapped(value)} for key, value in attributes.items()]}
        for span_id, parent, start, end, attributes in spans
    ]
    return [{outer: [{"resource": {}, inner: [{"spans": [span]}]}]} for span in written]


def otlp_genai(chat):
    return otlp(chat.id, timed(genai_spans(chat)))


def tempo_openinference(chat):
    return otlp(chat.id, timed(openinference_spans(chat)), "batches", "instrumentationLibrarySpans")


def jaeger_numbered_genai(chat):
    spans = [
        {
            "traceID": chat.id,
            "spanID": span_id,
            "startTime": (START + start) * 10**6,
            "duration": (end - start) * 10**6,
        }
        | {"references": [{"refType": "CHILD_OF", "spanID": parent}] if parent else []}
        | {"tags": [{"key": key, "value": value} for key, value in attributes.items()]}
        for span_id, parent, start, end, attributes in timed(numbered_genai_spans(chat))
    ]
    return [{"data": [{"traceID": chat.id, "spans": spans}], "errors": None}]


def langfuse_observations(chat):
    observations = []
    for number, step, asked, answer in exchanges(chat, anthropic_turns):
        shared = {"traceId": chat.id, "startTime": iso(9 * number), "endTime": iso(9 * number + 1)}
        usage = {
            "input": step.tokens_in,
            "output": step.tokens_out,
            "total": step.tokens_in + step.tokens_out,
        }
        observations.append(
            shared
            | {"id": f"g{number}", "type": "GENERATION", "model": MODEL, "usageDetails": usage}
            | {"input": json.dumps(asked), "output": json.dumps(answer[0])}
        )
        observations += [
            shared
            | {"id": call.id, "type": "TOOL", "name": call.name, "startTime": iso(9 * number + 2 + position)}
            | {"endTime": iso(9 * number + 5), "input": call.arguments, "output": call.result}
            for position, call in enumerate(step.calls)
        ]
    return observations[::-1]


def langfuse(chat):
    question, reply = (
        json.dumps(json.dumps({"prompt": chat.steps[0].question})),
        json.dumps(chat.steps[-1].text),
    )
    trace = {"id": chat.id, "projectId": "p", "timestamp": iso(0), "input": question, "output": reply}
    return [{"trace": trace, "observations": langfuse_observations(chat)}]


WITHOUT_USAGE = [sharegpt, vercel_ui, message_rows]
WRITERS = [
    *(anthropic, message_batches, openai_chat, openai_responses, bedrock, gemini, vercel, claude_code),
    *(langchain, langchain_dumpd, langchain_model_dump, langfuse, langfuse_observations),
    *(otlp_genai, tempo_openinference, jaeger_numbered_genai, *WITHOUT_USAGE),
]


def write_lines(path, records):
    """Write records as JSON Lines, and return the path."""
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path
