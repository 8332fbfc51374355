"""The Berkeley Function Calling Leaderboard's cases, as a user would put them to `tools=` and `tool_calls`."""

import json
import re

TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def json_schema(part):
    if not isinstance(part, dict):
        return part
    return {
        key: TYPES.get(value, value) if key == "type" and isinstance(value, str) else json_schema(value)
        for key, value in part.items()
    }


def as_case(given):
    tools = [
        tool | {"name": tool["name"].replace(".", "_"), "parameters": json_schema(tool["parameters"])}
        for tool in given["functions"]
    ]
    names, reference = [tool["name"] for tool in given["functions"]], []
    for name, arguments in (given["possible_answer"] or {}).items():
        called = name if name in names else re.sub(r"[_ ]?\d+$", "", name)  # parallel calls are numbered
        options = {
            key: {"any_of": [None if v == "" else v for v in values]} for key, values in arguments.items()
        }
        reference.append({"name": called.replace(".", "_"), "input": options})
    return {"id": given["id"], "input": given["question"], "tools": tools, "reference": reference}
