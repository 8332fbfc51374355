"""OpenAI's Responses API. A request is checked, and then answered as the chat request that says the same."""

from .other_vendors import chat_completion, check_chat_request
from .wire import check_fields, require

FIELDS = {
    *("include", "instructions", "max_output_tokens", "metadata", "parallel_tool_calls", "reasoning"),
    *("service_tier", "store", "temperature", "text", "tool_choice", "tools", "top_p", "user"),
}
PARTS = {"input_text": "text", "input_image": "image_url", "input_file": "file"}


def reasoning_item(number):
    return {"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": f"sealed {number}"}


def chat_content(content):
    if isinstance(content, str):
        return content
    for part in content:
        require(part["type"] in PARTS, f"input: Invalid value: '{part['type']}'.")
        require(isinstance(part.get("image_url", ""), str), "input: image_url must be a string")
    return [part | {"type": PARTS[part["type"]]} for part in content]


def chat_messages(items):
    """This is stricter than the service, which takes a call without its reasoning and then answers less well."""
    messages, reasoned = [], set()
    for item in items:
        kind = item.get("type", "message")
        if kind == "reasoning":
            number = item["id"].removeprefix("rs_")
            require(item == reasoning_item(number), "The encrypted content could not be verified.")
            reasoned.add(number)
        elif kind == "function_call":
            check_fields(item, "input", ("type", "call_id", "name", "arguments"))
            if item["call_id"].startswith("call_"):
                require(
                    item["call_id"].split("_")[1] in reasoned, "A function_call lacks its reasoning item."
                )
            if messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant"})
            function = {"name": item["name"], "arguments": item["arguments"]}
            call = {"id": item["call_id"], "type": "function", "function": function}
            messages[-1].setdefault("tool_calls", []).append(call)
        elif kind == "function_call_output":
            check_fields(item, "input", ("type", "call_id", "output"))
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]})
        else:
            check_fields(item, "input", ("role", "content"), ("type", "phase"))
            messages.append({"role": item["role"], "content": chat_content(item["content"])})
    return messages


def check_responses(body):
    """Return the request in the chat format."""
    check_fields(body, "body", ("model", "input"), FIELDS)
    require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens: must be 16 or more")
    check_fields(body.get("reasoning", {}), "reasoning", (), ("effort", "summary"))
    check_fields(body.get("text", {}), "text", (), ("format", "verbosity"))
    if (form := body.get("text", {}).get("format", {})).get("type") == "json_schema":
        check_fields(form, "text.format", ("type", "name", "schema"), ("strict", "description"))
    tools = []
    for tool in body.get("tools", ()):
        check_fields(tool, "tools", ("type", "name", "parameters"), ("description", "strict"))
        tools.append(
            {"type": "function", "function": {"name": tool["name"], "parameters": tool["parameters"]}}
        )
    chat = {
        "model": body["model"],
        "messages": chat_messages(body["input"]),
        "tools": tools or None,
        "temperature": body.get("temperature"),
        "max_completion_tokens": body.get("max_output_tokens"),
        "reasoning_effort": body.get("reasoning", {}).get("effort"),
    }
    chat = {name: value for name, value in chat.items() if value is not None}
    check_chat_request(chat)
    return chat


def response_object(body, as_chat, answer, number):
    completion = chat_completion(as_chat, answer, number)
    [choice], usage = completion["choices"], completion["usage"]
    output = [reasoning_item(number)]
    if text := choice["message"]["content"]:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output.append({"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content})
    for call in choice["message"].get("tool_calls", ()):
        output.append(
            {"type": "function_call", "id": f"fc_{number}", "call_id": call["id"], **call["function"]}
        )
    reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(choice["finish_reason"])
    return {
        "id": f"resp_{number}",
        "object": "response",
        "model": body["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": output,
        "usage": {
            "input_tokens": usage["prompt_tokens"],
            "input_tokens_details": usage.get("prompt_tokens_details", {}),
            "output_tokens": usage["completion_tokens"],
            "output_tokens_details": usage["completion_tokens_details"],
            "total_tokens": usage["total_tokens"],
        },
    }
