"""The requests that the Messages API refuses."""

from .conversation import check_history, check_tools
from .wire import blocks, check_fields, in_range, require

OLD_VERSION, NEW_VERSION = "2023-06-01", "2026-10-21"
SAMPLING = ("temperature", "top_p", "top_k")
OPTIONAL_FIELDS = {
    *SAMPLING,
    *("cache_control", "container", "diagnostics", "inference_geo", "metadata", "output_config"),
    "mcp_servers",
    *("service_tier", "speed", "stop_sequences", "stream", "system", "thinking", "tool_choice", "tools"),
}
BLOCKS = {"text", "image", "document", "search_result", "thinking", "redacted_thinking"}
BLOCKS |= {"tool_use", "tool_result", "server_tool_use"}
EFFORT_SINCE = {"low": 4.5, "medium": 4.5, "high": 4.5, "max": 4.6, "xhigh": 4.7}
BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
BOUNDS |= {"minLength", "maxLength", "maxItems"}
KEYWORDS = {
    *("$defs", "$ref", "$schema", "$id", "$comment", "definitions", "title", "description", "default"),
    *("examples", "type", "enum", "const", "properties", "required", "additionalProperties", "items"),
    *("minItems", "anyOf", "allOf", "format", "pattern"),
}
FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid")


def thinks(body, model):
    if "thinking" in body:
        return body["thinking"]["type"] in ("enabled", "adaptive")
    return model.version >= 5


def check_request(body, model, api_version):
    check_fields(body, "body", ("model", "max_tokens", "messages"), OPTIONAL_FIELDS)
    most = 64_000 if model.version == 4.5 else 128_000
    require(type(body["max_tokens"]) is int, "max_tokens: Input should be a valid integer")
    require(0 <= body["max_tokens"] <= most, f"max_tokens: must be from 0 to {most}")
    require(body.get("speed") != "fast" or model.fast, "speed: This model does not support fast mode.")
    require("inference_geo" not in body or model.version > 4.5, "inference_geo: not supported on this model")
    if "tools" in body or "tool_choice" in body:
        check_tools(body, model)
    check_output(body, model)
    check_thinking(body, model)
    check_sampling(body, model, api_version)
    check_messages(body, model)
    stops = body.get("stop_sequences", [])
    require(isinstance(stops, list), "stop_sequences: Input should be a valid list")
    for stop in stops:
        require(stop, "stop_sequences: each stop sequence must be non-empty")
        require(stop.strip(), "stop_sequences: each stop sequence must contain non-whitespace")


def check_sampling(body, model, api_version):
    for name in (name for name in SAMPLING if name in body):
        require(api_version == OLD_VERSION, f"`{name}` is not supported in API version {api_version}")
        require(in_range(body[name], 0, 1e9 if name == "top_k" else 1), f"{name}: range: 0..1")
        if name == "top_k" or body[name] != 1:
            require(model.version < 4.7, f"`{name}` is deprecated for this model.")
            require(not thinks(body, model), f"`{name}` may not be changed when thinking is enabled.")
    both = "temperature" in body and "top_p" in body
    require(not both, "`temperature` and `top_p` cannot both be specified for this model.")


def check_thinking(body, model):
    if "thinking" not in body:
        return
    check_fields(body["thinking"], "thinking", ("type",), ("budget_tokens", "display"))
    kind, budget = body["thinking"]["type"], body["thinking"].get("budget_tokens")
    display = body["thinking"].get("display")
    shown = kind in ("enabled", "adaptive") and display in ("summarized", "omitted")
    require(display is None or shown, "thinking.display: Extra inputs are not permitted")
    unsupported = f'"thinking.type.{kind}" is not supported for this model.'
    if kind == "enabled":
        require(model.version < 4.7, unsupported)
        require(in_range(budget, 1024, 1e9), "thinking.budget_tokens: must be 1024 or more")
        require(budget < body["max_tokens"], "`max_tokens` must be greater than `thinking.budget_tokens`.")
        return
    require(budget is None, "thinking.budget_tokens: Extra inputs are not permitted")
    if kind == "adaptive":
        require(model.version > 4.5, "adaptive thinking is not supported on this model")
        return
    require(kind == model.thinking_off, unsupported)
    if model.version >= 5 and body["model"] != "claude-sonnet-5":
        effort = body.get("output_config", {}).get("effort")
        require(effort not in ("xhigh", "max"), f"Thinking cannot be turned off at effort {effort}.")


def check_messages(body, model):
    messages = body["messages"]
    require(isinstance(messages, list) and messages, "messages: at least one message is required")
    if body.get("system") != "" and "system" in body:
        check_content(body["system"], "system")
    for index, message in enumerate(messages):
        check_fields(message, f"messages.{index}", ("role", "content"))
        require(message["role"] in ("user", "assistant", "system"), f"messages.{index}: Unexpected role")
        if message["role"] == "system":
            require(model.version >= 4.8, "role 'system' is not supported on this model")
            follows_user = index > 0 and messages[index - 1]["role"] == "user"
            before_reply = all(later["role"] == "assistant" for later in messages[index + 1 : index + 2])
            require(follows_user and before_reply, f"messages.{index}: a system message must follow the user")
        check_content(message["content"], f"messages.{index}.content")
    if any(not isinstance(message["content"], str) for message in messages):
        check_history(body, model)
    paused = blocks(messages[-1]["content"])[-1]["type"].endswith(("server_tool_use", "_tool_result"))
    if messages[-1]["role"] == "assistant" and not paused:
        require(model.version < 4.6, "This model does not support assistant message prefill.")
        require(not thinks(body, model), "Prefill is not supported when thinking is enabled.")
        require(not body.get("output_config", {}).get("format"), "Prefill is not supported with a format.")
        text = blocks(messages[-1]["content"])[-1].get("text", "")
        require(
            text == text.rstrip(), "messages: final assistant content cannot end with trailing whitespace"
        )


def check_content(content, where):
    require(isinstance(content, str | list) and content, f"{where}: must be non-empty")
    for block in blocks(content):
        require(isinstance(block, dict) and "type" in block, f"{where}.type: Field required")
        known = block["type"] in BLOCKS or block["type"].endswith("_tool_result")
        require(known, f"{where}: Input tag '{block['type']}' does not match any of the expected tags")
        if block["type"] == "tool_result" and isinstance(block.get("content"), list) and block["content"]:
            check_content(block["content"], where)
        if block["type"] == "text":
            check_fields(block, where, ("type", "text"), ("cache_control", "citations"))
            require(block["text"].strip(), f"{where}: text content blocks must contain non-whitespace text")


def check_output(body, model):
    config = body.get("output_config", {})
    check_fields(config, "output_config", (), ("effort", "format"))
    if (effort := config.get("effort")) is not None:
        require("haiku-4-5" not in body["model"], "This model does not support the effort parameter.")
        since = EFFORT_SINCE.get(effort)
        require(since and model.version >= since, f"This model does not support effort level '{effort}'.")
    if (form := config.get("format")) is not None:
        check_fields(form, "output_config.format", ("type", "schema"))
        require(form["type"] == "json_schema", "output_config.format.type: Input should be 'json_schema'")
        require(body["max_tokens"] > 0, "max_tokens: 0 is not supported with output_config.format")
    strict = [tool["input_schema"] for tool in body.get("tools", ()) if tool.get("strict")]
    schemas = [*strict, form["schema"]] if form else strict
    for schema in schemas:
        check_schema(schema, schema, model)
    properties = [found for schema in schemas for found in properties_of(schema)]
    require(sum(not required for _, required in properties) <= 24, "Too many optional parameters.")
    unions = sum("anyOf" in value or isinstance(value.get("type"), list) for value, _ in properties)
    require(unions <= 16, "Too many parameters with union types.")


def properties_of(schema):
    """Each property's schema at any depth, and whether it is required."""
    for name, value in schema.get("properties", {}).items():
        yield value, name in schema.get("required", ())
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for child in [*children, *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from properties_of(child)


def check_schema(schema, root, model, inside=("#",)):
    where = "output_config.format.schema"
    require(isinstance(schema, dict), f"{where}: Input should be an object")
    for keyword in schema:
        known = keyword not in BOUNDS and (model.version < 5.6 or keyword in KEYWORDS)
        require(known, f"{where}: '{keyword}' is not supported")
    require("oneOf" not in schema and "not" not in schema, f"{where}: 'oneOf' and 'not' are not supported")
    require(schema.get("format", "date") in FORMATS, f"{where}: this format is not supported")
    beside = "anyOf" in schema and schema.keys() & {"type", "properties", "required", "items"}
    require(not beside, f"{where}: 'anyOf' cannot be combined with {beside}")
    complex_parts = ("(?=", "(?!", "(?<=", "(?<!", "\\b", "\\1")
    require(not any(part in schema.get("pattern", "") for part in complex_parts), f"{where}: invalid regex")
    require(not any(isinstance(value, dict | list) for value in schema.get("enum", ())), f"{where}: enum")
    require(schema.get("minItems", 0) <= 1, f"{where}: 'minItems' above 1 is not supported")
    if "object" in schema.get("type", ()):
        closed = schema.get("additionalProperties") is False
        require(closed, f"{where}: For 'object' type, 'additionalProperties' must be set to false")
    if reference := schema.get("$ref"):
        require(reference not in inside, f"{where}: recursive schemas are not supported")
        target = root
        for step in reference.split("/")[1:]:
            require(step in target, f"{where}: {reference} cannot be resolved")
            target = target[step]
        check_schema(target, root, model, (*inside, reference))
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *schema.get("allOf", ())]
    for child in children + ([schema["items"]] if "items" in schema else []):
        check_schema(child, root, model, inside)
