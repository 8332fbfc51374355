"""These tests cover `claude_evals.promptfoo.providers.loader`."""

import json
from pathlib import Path

from tests.support.projects import HAIKU, load, rows


def test_a_tests_text_in_a_tool_stays_text(server):
    Path("private.txt").write_text("private")
    texts = [f"file://{Path('private.txt').absolute()}", '{{7*6}} "']
    tool = {"name": "find", "description": "{{text}}", "input_schema": {"type": "object"}}
    config = {"tools": [tool], "apiBaseUrl": f"{server.url}/v1", "apiKey": server.key}
    files = {"t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in texts)}
    rows(files, providers=[{"id": "openai:gpt-4o", "config": config}], tests="t.jsonl")
    assert sorted(body["tools"][0]["function"]["description"] for body in server.bodies) == sorted(texts)


def test_a_function_may_give_the_tools():
    files = {"t.py": "def tools(): return [{'name': 'refund'}]"}
    [model] = load(files, providers=[{"id": HAIKU, "config": {"tools": "file://t.py:tools"}}]).models.values()
    assert model.extra_body["tools"] == [
        {"name": "refund", "input_schema": {"type": "object", "properties": {}}}
    ]
