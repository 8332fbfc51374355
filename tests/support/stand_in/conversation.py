"""The rules of a conversation: tools, their results, and thinking that must come back unchanged."""

import hashlib
import json
import re

from .wire import blocks, check_fields, require

TOOL_FIELDS = ("description", "strict", "type", "cache_control", "input_examples", "defer_loading")
TOOL_FIELDS += ("allowed_callers", "eager_input_streaming")
AFTER_THINKING = "toolu_t"  # such an id says that its turn began with a thinking block


def is_server_tool(tool):
    return tool.get("type", "").startswith(("web_search", "web_fetch", "code_execution", "tool_search"))


def check_tools(body, model):
    tools = body.get("tools", [])
    require(isinstance(tools, list), "tools: Input should be a valid list")
    for index, tool in enumerate(tools):
        require(isinstance(tool, dict), f"tools.{index}: Input should be an object")
        if tool.get("type") in (None, "custom"):
            check_fields(tool, f"tools.{index}", ("name", "input_schema"), TOOL_FIELDS)
            kind = isinstance(tool["input_schema"], dict) and tool["input_schema"].get("type")
            require(kind == "object", f"tools.{index}.input_schema.type: Input should be 'object'")
        require(tool.get("type") != "function", f"tools.{index}: Input tag 'function' is not expected")
        valid = re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", tool.get("name", ""))
        require(valid, f"tools.{index}.name: String should match pattern '^[a-zA-Z0-9_-]{{1,128}}$'")
    names = [tool["name"] for tool in tools]
    require(len(set(names)) == len(names), "tools: Tool names must be unique.")
    require(sum(bool(tool.get("strict")) for tool in tools) <= 20, "tools: at most 20 may be strict")
    if "tool_choice" not in body:
        return
    choice = body["tool_choice"]
    check_fields(choice, "tool_choice", ("type",), ("name", "disable_parallel_tool_use"))
    require(choice["type"] in ("auto", "any", "tool", "none"), "tool_choice.type: Input tag is not expected")
    if choice["type"] in ("any", "tool"):
        require(tools, "tool_choice may only be specified while providing tools")
        require(choice["type"] == "any" or choice.get("name") in names, "tool_choice.name: Tool not found")
        require(model.forced_tools, "tool_choice: forcing a tool is not supported for this model.")
        budgeted = body.get("thinking", {}).get("type") == "enabled"
        require(not budgeted, "Thinking may not be enabled when tool_choice forces tool use.")


def unmarked(content):
    return [{name: value for name, value in b.items() if name != "cache_control"} for b in blocks(content)]


def signature(thinking, body, model, position):
    """It binds the thinking and, on the 5.6 models, all that came before the message at `position`."""
    earlier = []
    if model.version >= 5.6:
        earlier = [body.get("system") or [], body.get("tools", [])]
        earlier += [message["content"] for message in body["messages"][:position]]
    text = json.dumps([thinking, *map(unmarked, earlier)], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def turns(messages):
    """The position, role and blocks of each turn. Neighbouring messages of one role are one turn."""
    found = []
    for position, message in enumerate(messages):
        if found and found[-1][1] == message["role"]:
            found[-1][2].extend(blocks(message["content"]))
        else:
            found.append((position, message["role"], list(blocks(message["content"]))))
    return found


def check_history(body, model):
    waiting, seen = [], set()
    for position, role, content in turns(body["messages"]):
        where = f"messages.{position}"
        results = [block for block in content if block["type"] == "tool_result"]
        for result in results:
            check_fields(result, where, ("type", "tool_use_id"), ("content", "is_error", "cache_control"))
            require(isinstance(result.get("content", ""), str | list), f"{where}: Input should be a string")
            require(result.get("content") or not result.get("is_error"), f"{where}: an error cannot be empty")
            require(result["tool_use_id"] in waiting, f"{where}: unexpected `tool_use_id` in `tool_result`")
        first = [block.get("tool_use_id", "") for block in content[: len(results)]]
        require(
            sorted(first) == sorted(waiting),
            f"{where}: each `tool_use` id needs one `tool_result` block immediately after, before any text",
        )
        waiting = []
        for block in content:
            if block["type"] == "tool_use":
                check_fields(block, where, ("type", "id", "name", "input"), ("cache_control", "caller"))
                require(role == "assistant", f"{where}: `tool_use` blocks belong to the assistant")
                require(isinstance(block["input"], dict), f"{where}.input: Input should be an object")
                require(re.fullmatch(r"[\w-]+", block["id"]), f"{where}.id: String should match pattern")
                require(block["id"] not in seen, f"{where}: `tool_use` ids must be unique")
                kept = not block["id"].startswith(AFTER_THINKING) or content[0]["type"] == "thinking"
                require(kept, f"{where}: `thinking` blocks cannot be removed or modified")
                seen.add(block["id"])
                waiting.append(block["id"])
            elif block["type"] == "thinking":
                check_fields(block, where, ("type", "thinking", "signature"))
                valid = block["signature"] == signature(block["thinking"], body, model, position)
                require(valid, f"{where}: Invalid `signature` in `thinking` block")
    require(not waiting, "messages: `tool_use` ids were found without `tool_result` blocks immediately after")
